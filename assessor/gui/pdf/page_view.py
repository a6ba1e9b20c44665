"""Reading on the pages: marks, pointing and selecting. Positions count the characters of the document's text."""

import re
from collections.abc import Iterator
from itertools import chain

from PySide6.QtCore import QPointF, QRectF, Qt, QTextBoundaryFinder, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPainterPath
from PySide6.QtWidgets import QApplication

from assessor.gui.desk.marks import MarkBar, paint_current, paint_mark, paint_selection
from assessor.gui.pdf.page_scroller import PageScroller
from assessor.gui.pdf.pages import Pages
from assessor.model import Document
from assessor.text.marks import Mark, Marker

_DIMMED = QColor(225, 225, 225, 165)
_PAINT_FIRST_MILLISECONDS = 40
_LONGEST_SENTENCE = 2000
_HALF_A_LINE = 12


class PageView(PageScroller):
    """It has the methods for reading that `DocumentView` has."""

    selection_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._lit: tuple[int, int] | None = None
        self._anchor = self._caret = 0
        self._pressed: int | None = None
        self._sought: int | None = None
        """A position to bring into view as soon as its page is drawn."""
        self._marking = QTimer(self, singleShot=True)
        self._marking.timeout.connect(self._mark_more)
        self._drawer.progressed.connect(self._seek)
        self.setAccessibleName("Pages")
        self.setVerticalScrollBar(MarkBar(self.mark_places))
        self.verticalScrollBar().actionTriggered.connect(self._stop_seeking)
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)

    def show_document(self, document: Document | None, marker: Marker | None) -> None:
        """Showing the same document again keeps the place and the selection."""
        if document != (self.pages.document if self.pages else None):
            self._lit, self._sought = None, 0 if document and document.passage else None
            self.show_pages(document)
            self.select(0, 0)
            self._seek()
        if self.pages:
            self.pages.mark_with(marker)
            self._marking.start(_PAINT_FIRST_MILLISECONDS)
            self.viewport().update()

    def full_text(self) -> str:
        return self.pages.document.text if self.pages else ""

    def selected_text(self) -> str:
        return self.full_text()[slice(*self._selection)].strip()

    def select(self, anchor: int, caret: int) -> None:
        before, self._anchor, self._caret = self.selected_text(), anchor, caret
        self.viewport().update()
        if before != self.selected_text():
            self.selection_changed.emit()

    def clear_selection(self) -> None:
        self.select(self._caret, self._caret)

    def select_sentence(self) -> None:
        """Select the sentence at the reading position, or extend the selection by one sentence."""
        (start, end), text = self._selection, self.full_text()
        position = end if start < end else self.reading_position()
        position += len(ahead := text[position : position + _LONGEST_SENTENCE]) - len(ahead.lstrip())
        lead = max(position - _LONGEST_SENTENCE, 0)
        # Qt would count each character beyond U+FFFF twice.
        around = re.sub("[\U00010000-\U0010ffff]", "x", text[lead : position + _LONGEST_SENTENCE])
        sentences = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, around)
        sentences.setPosition(position - lead)
        if (last := sentences.toNextBoundary()) >= 0:
            self.stop_pointing()
            self.select(start if start < end else lead + sentences.toPreviousBoundary(), lead + last)
            self.reveal(position if start < end else self._anchor)

    def go_to_mark(self, direction: int) -> bool:
        """The next or previous mark, going round at the ends. False if there is none."""
        mark = next(self._marks_from(self.reading_position() + (direction > 0 and self.is_pointing()), direction), None)
        if mark:
            self.point_at(mark.start, mark.end)
        return mark is not None

    def point_at(self, start: int, end: int) -> None:
        """Bring a span into view and light it up, without selecting it."""
        self._lit = start, end
        self.select(start, start)
        self.reveal(start)

    def stop_pointing(self) -> None:
        self._lit = None
        self.viewport().update()

    def is_pointing(self) -> bool:
        return self._lit is not None and self._lit[0] == self.reading_position()

    def reveal(self, position: int) -> None:
        self._sought = position
        self._seek()

    def reading_position(self) -> int:
        """The caret's position if it is in view, else that of the first character in view."""
        pages, in_view = self.pages, self.in_view()
        if self._sought is not None or not (pages and in_view):
            return self._sought or 0
        top, bar = self.verticalScrollBar().value(), self.verticalScrollBar()

        def is_in_view(position: int, place: int) -> bool:
            return 0 <= self.height_at(place, pages.height_of(position, place)) - top <= bar.pageStep()

        if is_in_view(self._caret, pages.place_of(self._caret)):
            return self._caret
        placed = ((each, place) for place in in_view if place in pages.drawn for each in pages.drawn[place].boxes)
        return next((each for each, place in placed if is_in_view(each, place)), pages.sheets[in_view[-1]].start)

    def mark_places(self) -> list[tuple[float, int]]:
        """For the scroll bar: how far down each mark is, as a share, and its group."""
        pages, height = self.pages, max(self.whole_height, self.viewport().height())
        if not (pages and self.in_view()):
            return []
        places = range(len(pages.sheets))
        return [(self.height_at(each, share) / height, group) for each in places for share, group in pages.ticks(each)]

    def page(self, direction: int) -> None:
        self._stop_seeking()
        super().page(direction)

    def decorate(self, painter: QPainter, pages: Pages, place: int) -> None:
        frame = QRectF(self.frame_of(place))

        def outline(start: int, end: int) -> list[QRectF]:
            return [_within(frame, line) for line in pages.outline(place, start, end)]

        if pages.document.passage:
            rest, passage = QPainterPath(), QPainterPath()
            rest.addRect(frame)
            passage.setFillRule(Qt.FillRule.WindingFill)
            for line in outline(0, len(pages.document.text)):
                passage.addRect(line.adjusted(-4, -3, 4, 3))
            painter.fillPath(rest.subtracted(passage), _DIMMED)
        for mark in pages.marks(place):
            for line in outline(mark.start, mark.end):
                paint_mark(painter, line, mark.group)
        paint_selection(painter, outline(*self._selection))
        for line in outline(*self._lit) if self._lit else ():
            paint_current(painter, line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy) and self.selected_text():
            QApplication.clipboard().setText(self.selected_text())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._position_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        if self._pressed is not None:
            self.stop_pointing()
            self.select(self._pressed, self._pressed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and (position := self._position_at(event.position())) is not None:
            self.select(self._pressed, position)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._pressed, position = None, self._position_at(event.position())
        if position is not None:
            words = re.compile(r"\w+").finditer(self.full_text(), max(position - 100, 0), position + 100)
            self.select(*next((word.span() for word in words if word.end() >= position), (position, position)))

    @property
    def _selection(self) -> tuple[int, int]:
        return min(self._anchor, self._caret), max(self._anchor, self._caret)

    def _position_at(self, point: QPointF) -> int | None:
        """Before or after the nearest character, whichever is nearer."""
        place = self.place_at(self.verticalScrollBar().value() + round(point.y()))
        if not (self.pages and place in self.pages.drawn and (boxes := self.pages.drawn[place].boxes)):
            return None
        frame = self.frame_of(place)
        x, y = (point.x() - frame.x()) / frame.width(), (point.y() - frame.y()) / frame.height()

        def distance(position: int) -> float:
            left, top, right, bottom = boxes[position]
            # A point beside the end of a line means that line, and not a longer one above it.
            return max(left - x, x - right, 0) + 20 * max(top - y, y - bottom, 0)

        nearest = min(boxes, key=distance)
        return nearest + (2 * x > boxes[nearest][0] + boxes[nearest][2])

    def _marks_from(self, position: int, direction: int) -> Iterator[Mark]:
        """Once round the document. A page's marks are looked for only when it is reached."""
        if pages := self.pages:
            first, count = pages.place_of(position), len(pages.sheets)
            here = [mark for mark in pages.marks(first)[::direction] if (mark.start >= position) == (direction > 0)]
            others = (pages.marks((first + step * direction) % count)[::direction] for step in range(1, count + 1))
            yield from chain(here, chain.from_iterable(others))

    def _seek(self) -> None:
        pages, position, down, across = self.pages, self._sought, self.verticalScrollBar(), self.horizontalScrollBar()
        if position is None or not (pages and self.in_view()):
            return
        place = pages.place_of(position)
        height = self.height_at(place, pages.height_of(position, place))
        if not _HALF_A_LINE <= height - down.value() < 0.85 * down.pageStep():
            down.setValue(height - down.pageStep() // 3)
        if place in pages.drawn:
            self._sought = None
            for line in pages.outline(place, position, position + 1):
                left = round(_within(QRectF(self.frame_of(place)), line).left())
                if not 0 <= left < 0.85 * across.pageStep():
                    across.setValue(across.value() + left - across.pageStep() // 3)

    def _stop_seeking(self) -> None:
        self._sought = None

    def _mark_more(self) -> None:
        if self.pages and (place := self.pages.unmarked()) is not None:
            self.pages.marks(place)
            self._marking.start(1)
        else:
            self.verticalScrollBar().update()


def _within(frame: QRectF, shares: QRectF) -> QRectF:
    width, height = frame.width(), frame.height()
    left, top = frame.x() + shares.x() * width, frame.y() + shares.y() * height
    return QRectF(left, top, shares.width() * width, shares.height() * height)
