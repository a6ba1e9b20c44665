"""The pane that shows one topic or document in full."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPalette, QResizeEvent, QShortcut, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from assessor.campaign.campaign import Settings
from assessor.gui.desk.actions import ACTIONS
from assessor.gui.pdf.pages_or_text import PagesOrText
from assessor.gui.pictures import PictureView, missing_note
from assessor.model import Document, Original, picture_of
from assessor.text.display import display_text

LONGEST_SHOWN = 200_000

_MARGIN = 12


class Reading(NamedTuple):
    sections: Sequence[tuple[str, str]] = ()
    picture: Original | None = None
    missing: str = ""
    """What to say if there is no picture."""
    document: Document | None = None

    @classmethod
    def of(cls, document: Document | None, settings: Settings, sections: Sequence[tuple[str, str]]) -> "Reading":
        return cls(sections, picture_of(document) if document else None, missing_note(document, settings), document)


def shown_first(document: Document, settings: Settings) -> list[tuple[str, str]]:
    """Its other fields, beginning with those that assessors see."""
    names = dict.fromkeys([*settings.shown_fields, *document.fields])
    return [(name, document.fields[name]) for name in names if name in document.fields]


class Reader(QPlainTextEdit):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__(readOnly=True, placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(_MARGIN)
        self._ground = QWidget(self, autoFillBackground=True)
        self._ground.setBackgroundRole(QPalette.ColorRole.Base)
        self._ground.hide()
        self._picture = PictureView(self._ground)
        self._sections: list[tuple[str, str]] = []

    def show_reading(self, reading: Reading) -> None:
        self.show_sections(reading.sections)
        self._picture.show_picture(reading.picture, reading.missing)
        self._place_picture()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_picture()
        super().resizeEvent(event)

    def _place_picture(self) -> None:
        """Above the text or, in a wide and low pane, beside it."""
        room, is_wide = self.contentsRect().size() - QSize(2 * _MARGIN, 2 * _MARGIN), self.width() > 2 * self.height()
        size = self._picture.size_within(
            QSize(room.width() // 3, room.height()) if is_wide else QSize(room.width(), room.height() // 2)
        )
        self._picture.move(_MARGIN, _MARGIN)
        self._picture.resize(size)
        taken = QSize(0, 0) if self._picture.isHidden() else size + QSize(_MARGIN, _MARGIN)
        self.setViewportMargins(taken.width() * is_wide, taken.height() * (not is_wide), 0, 0)
        self._ground.setGeometry(self.contentsRect())
        self._ground.lower()
        self._ground.setVisible(not self._picture.isHidden())

    def show_sections(self, sections: Iterable[tuple[str, str]]) -> None:
        """Show each heading with its text. Showing the same sections again keeps the scroll position."""
        filled = [(heading, text) for heading, text in sections if text.strip()]
        if filled == self._sections:
            return
        self._sections = filled
        self.clear()
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        cursor = QTextCursor(self.document())
        for heading, text in filled:
            cut = "…" if len(text) > LONGEST_SHOWN else ""
            cursor.insertText(f"{heading}\n", bold)
            cursor.insertText(f"{display_text(text[:LONGEST_SHOWN])}{cut}\n\n", QTextCharFormat())
        self.moveCursor(QTextCursor.MoveOperation.Start)


class DocumentReader(PagesOrText):
    def __init__(self) -> None:
        super().__init__(reader := Reader("Document", "Select a document to read it."))
        self._reader = reader
        key = QShortcut(ACTIONS["pages_or_text"].sequences[0], self, self.switch)
        key.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def show_reading(self, reading: Reading) -> None:
        self.show_again = partial(self.show_reading, reading)
        if not self.offer(reading.document, reading.document.title if reading.document else ""):
            self._reader.show_reading(reading)
