"""A document in a comfortable column, with the topic's terms marked."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from PySide6.QtCore import QEvent, QSize, Qt, QTextBoundaryFinder, QTimer
from PySide6.QtGui import QFontMetricsF, QGuiApplication, QKeyEvent, QResizeEvent, QTextCursor, QTextOption
from PySide6.QtWidgets import QAbstractSlider, QTextEdit

from assessor.campaign.campaign import Settings
from assessor.gui.desk.card import TopPicture, card_parts
from assessor.gui.desk.document_text import SLICE_CHARACTERS, Part, append_slices, mark_ahead, marker_for, parts_of
from assessor.gui.desk.marks import MarkBar, current_format
from assessor.gui.pictures import is_card
from assessor.gui.preferences import preferences
from assessor.model import Document, Topic
from assessor.text.marks import Mark, Marker

TEXT_SIZES = range(8, 33)
_USUAL_SIZE, _USUAL_SIZE_ON_A_LARGE_SCREEN = 12, 14
_LARGE_SCREEN = QSize(1800, 1000)
_COLUMN_IN_EMS = 44
_MARGIN = 20
_MOST_TICKS = 200
_PAINT_FIRST_MILLISECONDS = 40
_TICKS_MILLISECONDS = 15
_LONGEST_PREPARED = 50_000
_FIRST_PARAGRAPHS = 60
"""Enough for a first screen, also where they are a table's cells and so hold few characters."""
_PARAGRAPH_ENDS = str.maketrans("\u2029\ufdd0\ufdd1", "\n\n\n")

_SCROLLING: dict[int, QAbstractSlider.SliderAction] = {
    Qt.Key.Key_Down: QAbstractSlider.SliderAction.SliderSingleStepAdd,
    Qt.Key.Key_Up: QAbstractSlider.SliderAction.SliderSingleStepSub,
    Qt.Key.Key_Home: QAbstractSlider.SliderAction.SliderToMinimum,
    Qt.Key.Key_End: QAbstractSlider.SliderAction.SliderToMaximum,
}


class DocumentView(QTextEdit):
    """Shows the first screen at once, and adds the rest of a long document while the assessor reads."""

    def __init__(self) -> None:
        super().__init__()
        self.marks: list[Mark] = []
        """The marks in the text that is loaded so far, with positions in Qt's UTF-16 units."""
        self._parts: list[Part] = []
        self._shown: object = None
        self._marker: Marker | None = None
        self._slices: Iterator[list[Mark]] = iter(())
        self._ticks: tuple[object, list[tuple[float, int]]] = None, []
        self._loading = QTimer(self, singleShot=True)
        self._loading.timeout.connect(self._load_more)
        self._marking = True
        self.setAccessibleName("Document")
        self.setProperty("role", "document")
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setVerticalScrollBar(MarkBar(self.mark_places))
        self._ticks_wait = QTimer(self, singleShot=True, interval=_TICKS_MILLISECONDS)
        self._ticks_wait.timeout.connect(self.verticalScrollBar().update)
        self.picture = TopPicture(self)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.follow_preferences()

    def show_document(
        self, document: Document | None, topic: Topic | None, settings: Settings, own_terms: Sequence[str] = ()
    ) -> None:
        """Showing the same document for the same topic again keeps the place and the selection."""
        marker = marker_for(settings.language, settings.matching, topic.title, tuple(own_terms)) if topic else None
        shown = (
            document,
            topic and topic.id,
            settings.shown_fields,
            settings.picture_field,
            document and document.picture,
        )
        if shown != self._shown:
            self._shown, self._marker = shown, marker
            self.open_document(document, settings)
        elif marker is not self._marker:
            self._marker = marker
            self._restyle()

    def open_document(self, document: Document | None, settings: Settings) -> None:
        self._parts = self.parts_to_show(document, settings) if document else []
        self.picture.show_for(document, settings)
        self._start()

    def prepare_marks(self, document: Document, settings: Settings) -> None:
        """For the document that probably comes next. A long one would hold up the reader of this one."""
        if self._marker and self._marking and len(document.text) <= _LONGEST_PREPARED:
            mark_ahead(parts_of(document, settings.shown_fields), self._marker)

    def parts_to_show(self, document: Document, settings: Settings) -> list[Part]:
        return (
            card_parts(document, settings) if is_card(document, settings) else parts_of(document, settings.shown_fields)
        )

    def follow_preferences(self) -> None:
        """Apply the stored preferences: the text size, and whether terms are marked."""
        self._marking = is_marking()
        self._restyle(text_size())

    @property
    def is_loading(self) -> bool:
        return self._loading.isActive()

    def comfortable_width(self) -> int:
        """For the whole column, with generous margins and the scroll bar."""
        return round(self._column_width()) + 5 * _MARGIN

    def full_text(self) -> str:
        """What the view holds once all of it is loaded."""
        return _full_text(tuple(self._parts))

    def selection(self) -> QTextCursor:
        """What counts of the selected text."""
        return self.textCursor()

    def selected_text(self) -> str:
        cursor = self.selection()
        # Of several cells, `selectedText` would run the words together.
        text = cursor.selection().toRawText() if cursor.hasComplexSelection() else cursor.selectedText()
        return text.translate(_PARAGRAPH_ENDS).strip()

    def clear_selection(self) -> None:
        scrolled, cursor = self.verticalScrollBar().value(), self.textCursor()
        cursor.clearSelection()
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)

    def select(self, start: int, end: int) -> None:
        self.setTextCursor(self.span(start, end))

    def select_sentence(self) -> None:
        """Select the sentence at the reading position, or extend the selection by one sentence."""
        cursor = self.textCursor()
        start = cursor.selectionStart() if cursor.hasSelection() else None
        position = self.reading_position() if start is None else cursor.selectionEnd()
        block = self.document().findBlock(position)
        while position >= block.position() + block.length() - 1 and block.next().isValid():
            block = block.next()
        sentences = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, block.text())
        sentences.setPosition(max(position - block.position(), 0))
        if sentences.toNextBoundary() >= 0:
            end = block.position() + sentences.position()
            start = block.position() + sentences.toPreviousBoundary() if start is None else start
            self.stop_pointing()
            self.select(start, end)

    def page(self, direction: int) -> None:
        """Scroll by a little less than a screen, so that the last lines read stay in view."""
        bar = self.verticalScrollBar()
        step = max(bar.pageStep() - 3 * self.fontMetrics().lineSpacing(), bar.singleStep())
        self.scroll_to(bar.value() + direction * step)

    def go_to_mark(self, direction: int) -> bool:
        """The next or previous mark, going round at the ends. False if there is none."""
        here = self.reading_position()
        after = here + (direction > 0 and self.is_pointing())
        while (not self.marks or self.marks[-1].start < after or (direction < 0 and here <= self.marks[0].start)) and (
            self._load_slice()
        ):
            pass
        if self.marks:
            number = bisect_left(self.marks, after, key=lambda mark: mark.start) - (direction < 0)
            mark = self.marks[number % len(self.marks)]
            self.point_at(mark.start, mark.end)
        return bool(self.marks)

    def stop_pointing(self) -> None:
        self.setExtraSelections([])

    def is_pointing(self) -> bool:
        """Whether a mark or a match is lit up at the reading position."""
        return any(each.cursor.selectionStart() == self.reading_position() for each in self.extraSelections())

    def reading_position(self) -> int:
        """The caret's position if it is in view, else the start of the first line in view."""
        in_view = 0 <= self.cursorRect().center().y() <= self.viewport().height()
        return (self.textCursor() if in_view else self.cursorForPosition(self.viewport().rect().topLeft())).position()

    def span(self, start: int, end: int) -> QTextCursor:
        while self.document().characterCount() <= end and self._load_slice():
            pass
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def point_at(self, start: int, end: int) -> None:
        """Bring a span into view and light it up, without selecting it."""
        lit = QTextEdit.ExtraSelection()
        lit.cursor = self.span(start, end)
        lit.format = current_format()
        self.setExtraSelections([lit])
        caret, bar, height = self.span(start, start), self.verticalScrollBar(), self.viewport().height()
        top = self.cursorRect(caret).top()
        if not 0 <= top < height * 0.85:
            self.scroll_to(bar.value() + top - height // 3)
        self.setTextCursor(caret)

    def mark_places(self) -> list[tuple[float, int]]:
        """For the scroll bar: how far down each mark is, as a share, and its group. None until the text is up."""
        if self._ticks_wait.isActive():
            return []
        height = max(self.document().size().height(), self.viewport().height())
        state = height, len(self.marks), self.viewport().width()
        if state != self._ticks[0] and not (self.is_loading and self._ticks[0]):
            stretch = self.document().characterCount() // _MOST_TICKS + 1
            apart = {(mark.start // stretch, mark.group): mark for mark in self.marks}.values()
            self._ticks = state, [(self._height_of(mark.start) / height, mark.group) for mark in apart]
        return self._ticks[1]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.setCursorWidth(1)
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            self.page(1 if key == Qt.Key.Key_PageDown else -1)
        elif key in _SCROLLING:
            while key == Qt.Key.Key_End and self._load_slice():
                pass
            self.verticalScrollBar().triggerAction(_SCROLLING[key])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._centre_column()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._parts:
            self._restyle()

    def _start(self) -> None:
        self.setExtraSelections([])
        # A blinking caret draws the eye, so it shows only once it is moved.
        if self.cursorWidth():
            self.setCursorWidth(0)
        self.document().clear()
        batch = QTextCursor(self.document())
        batch.beginEditBlock()
        self._centre_column()
        self.marks, self._ticks = [], (None, [])
        self._slices = append_slices(self.document(), self._parts, self._marker if self._marking else None)
        self._loading.start(_PAINT_FIRST_MILLISECONDS)
        self._ticks_wait.start()
        while self.document().characterCount() < SLICE_CHARACTERS and self._load_slice():
            if self.document().blockCount() > _FIRST_PARAGRAPHS:
                break
        batch.endEditBlock()
        self.setTextCursor(QTextCursor(self.document()))
        self.verticalScrollBar().setValue(0)
        self.verticalScrollBar().update()

    def _restyle(self, size: int | None = None) -> None:
        anchor, position = self.textCursor().anchor(), self.textCursor().position()
        first = self.cursorForPosition(self.viewport().rect().topLeft())
        top, above = first.position(), self.cursorRect(first).top()
        at_the_start = self.verticalScrollBar().value() == 0
        if size:
            self.document().clear()
            font = self.font()
            font.setPointSize(size)
            self.setFont(font)
        self._start()
        self.span(0, max(anchor, top))
        self.setTextCursor(self.span(anchor, position))
        moved = self.cursorRect(self.span(top, top)).top() - above
        self.scroll_to(0 if at_the_start else self.verticalScrollBar().value() + moved)

    def scroll_to(self, value: int) -> None:
        while self.document().size().height() < value + self.viewport().height() and self._load_slice():
            pass
        self.verticalScrollBar().setValue(value)

    def _load_slice(self) -> bool:
        marks = next(self._slices, None)
        if marks is None:
            self._loading.stop()
            self.verticalScrollBar().update()
            return False
        self.marks += marks
        return True

    def _load_more(self) -> None:
        self._loading.start(1)
        self._load_slice()

    def _height_of(self, position: int) -> float:
        block = self.document().findBlock(position)
        line = block.layout().lineForTextPosition(position - block.position())
        top = self.document().documentLayout().blockBoundingRect(block).top()
        return top + (line.rect().center().y() if line.isValid() else 0)

    def _column_width(self) -> float:
        return _COLUMN_IN_EMS * QFontMetricsF(self.font()).horizontalAdvance("\u2003")

    def _centre_column(self) -> None:
        side = max((self.viewport().width() - self._column_width()) // 2, _MARGIN)
        frame = self.document().rootFrame()
        style = frame.frameFormat()
        top = _MARGIN + self.picture.place(round(side), _MARGIN, self.font().pointSize() / usual_text_size())
        if (style.leftMargin(), style.topMargin()) != (side, top):
            style.setMargin(_MARGIN)
            style.setTopMargin(top)
            style.setLeftMargin(side)
            style.setRightMargin(side)
            frame.setFrameFormat(style)


@lru_cache(maxsize=1)
def _full_text(parts: tuple[Part, ...]) -> str:
    """Finding asks for it at every key."""
    return "\n".join(part.shown_text for part in parts)


@cache
def usual_text_size() -> int:
    is_large = QGuiApplication.primaryScreen().size().boundedTo(_LARGE_SCREEN) == _LARGE_SCREEN
    return _USUAL_SIZE_ON_A_LARGE_SCREEN if is_large else _USUAL_SIZE


def text_size() -> int:
    stored = str(preferences().value("desk/text_size", ""))
    return int(stored) if stored in map(str, TEXT_SIZES) else usual_text_size()


def is_marking() -> bool:
    return bool(preferences().value("desk/marking", True, bool))
