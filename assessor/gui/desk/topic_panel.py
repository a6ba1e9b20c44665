"""What the assessor judges by: the topic, the grades' descriptions and the guidelines."""

from math import ceil

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QTextBlockFormat, QTextCharFormat, QTextCursor, QTextFormat
from PySide6.QtWidgets import QTextEdit

from assessor.campaign.campaign import Settings
from assessor.formats.readers.guidelines import formatted_guidelines
from assessor.gui import theme
from assessor.gui.desk.document_view import text_size
from assessor.gui.desk.formatted_text import Typesetter
from assessor.gui.grades import grade_color, ink_on
from assessor.model import Topic
from assessor.structure import Structure
from assessor.text.display import display_text, is_right_to_left

_SHORT_TITLE = 60
_NO_LIMIT = 2**24 - 1
_LINE_HEIGHT_PERCENT = 112


class TopicPanel(QTextEdit):
    def __init__(self, name: str = "Topic", *, guidelines: bool = True) -> None:
        super().__init__()
        self._with_guidelines = guidelines
        self._most_height: int | None = None
        self._shown: tuple[Topic | None, Settings | None] = None, None
        self.setAccessibleName(name)
        self.setProperty("role", "topic")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self.follow_preferences()

    def show_topic(self, topic: Topic | None, settings: Settings | None = None) -> None:
        """With `settings`, the topic has its shown fields, and the grades and the guidelines follow if wanted."""
        if (topic, settings) != self._shown:
            self._shown = topic, settings
            self._write()

    def fit_to_text(self, most_height: int | None) -> None:
        """Be as tall as the text, up to this height. With None, take what the layout gives."""
        self._most_height = most_height
        if most_height is None:
            self.setMinimumHeight(0)
            self.setMaximumHeight(_NO_LIMIT)
        self._fit()

    def follow_preferences(self) -> None:
        font = self.font()
        font.setPointSizeF(text_size() * 0.875)
        self.setFont(font)
        self._write()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._write()

    def _fit(self) -> None:
        if self._most_height is not None:
            self.setFixedHeight(min(ceil(self.document().size().height()) + 2 * self.frameWidth(), self._most_height))

    def _write(self) -> None:
        topic, settings = self._shown
        self.clear()
        self.document().setDocumentMargin(12)
        strong = QTextCharFormat()
        strong.setFontWeight(QFont.Weight.DemiBold)
        if topic:
            title = QTextCharFormat(strong)
            title.setProperty(QTextFormat.Property.FontSizeAdjustment, int(len(topic.title) <= _SHORT_TITLE))
            self._add(topic.title, title)
            for name, text in (("Description", topic.description), ("Narrative", topic.narrative)):
                self._add_section(name, text)
            for name, text in topic.as_shown(settings.shown_topic_fields if settings else ()).fields.items():
                self._add_section(name.capitalize(), text)
        if settings and self._with_guidelines:
            self._add_caption("Grades")
            for grade in settings.scale.grades:
                chip, fill = QTextCharFormat(strong), grade_color(settings.scale, grade.value)
                chip.setBackground(fill)
                chip.setForeground(ink_on(fill))
                cursor = self._add(f" {grade.value} ", chip, gap=5, hanging=f" {grade.value}   ")
                cursor.insertText(display_text(f" {grade.label}"), strong)
                cursor.insertText(display_text(grade.description and f": {grade.description}"), QTextCharFormat())
            self._add_guidelines(*formatted_guidelines(settings.guidelines))
        self.setTextCursor(QTextCursor(self.document()))

    def _add_section(self, caption: str, text: str) -> None:
        if text.strip():
            self._add_caption(caption)
            self._add(text.strip(), QTextCharFormat())

    def _add_guidelines(self, text: str, structure: Structure) -> None:
        if structure:
            self._add_caption("Guidelines")
            cursor = self._add("", QTextCharFormat())
            list(Typesetter(cursor, QTextCharFormat(), QTextBlockFormat()).slices(text, structure))
        else:
            self._add_section("Guidelines", text)

    def _add_caption(self, caption: str) -> None:
        style = QTextCharFormat()
        style.setForeground(QColor(theme.colors().muted))
        style.setFontWeight(QFont.Weight.DemiBold)
        style.setProperty(QTextFormat.Property.FontSizeAdjustment, -1)
        self._add(caption, style, gap=12)

    def _add(self, text: str, style: QTextCharFormat, gap: int = 2, hanging: str = "") -> QTextCursor:
        paragraph = QTextBlockFormat()
        paragraph.setTopMargin(0 if self.document().isEmpty() else gap)
        paragraph.setLineHeight(_LINE_HEIGHT_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        paragraph.setLeftMargin(indent := self.fontMetrics().horizontalAdvance(hanging))
        paragraph.setTextIndent(-indent)
        paragraph.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if is_right_to_left(text) else Qt.LayoutDirection.LeftToRight
        )
        cursor = QTextCursor(self.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.setBlockFormat(paragraph) if self.document().isEmpty() else cursor.insertBlock(paragraph)
        cursor.insertText(display_text(text), style)
        return cursor
