"""One document's pages: their text, their marks, and those that are drawn."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QImage

from assessor.errors import AssessorError
from assessor.gui.desk.document_text import marks_between
from assessor.model import Document
from assessor.text.marks import Mark, Marker

if TYPE_CHECKING:
    from assessor.formats.pdf.pdfium import Box

_LARGEST_SCALE = 1.7
"""Pixels to a point at the usual text size, however wide the window: print of 10 points then reads like the text."""
_TALLEST = 100_000
_MOST_TICKS = 400


class Sheet(NamedTuple):
    """A page, and its stretch of the document's text."""

    number: int
    """In the PDF, from 0."""
    start: int
    end: int


@dataclass(frozen=True)
class Drawn:
    image: QImage
    asked: QSize
    """The image is smaller where this is beyond the limits."""
    boxes: dict[int, "Box"]
    """By position in the document's text."""


class Pages:
    """Pages are named by their places in `sheets`: a passage has only some of its PDF's."""

    def __init__(self, document: Document) -> None:
        self.document = document
        spans = (span for span in document.structure if span.kind == "page")
        self.sheets = sorted(Sheet(span.numbers[0] - 1, span.start, span.end) for span in spans)
        self.points: list[tuple[float, float]] = []
        """The size of every page of the PDF. Empty until it is opened."""
        self.drawn: dict[int, Drawn] = {}
        self.problems: dict[int | None, str] = {}
        """Why a page cannot be drawn; under None, why none can."""
        self._data = b""
        self._marker: Marker | None = None
        self._marks: dict[int, list[Mark]] = {}
        self._ticks: dict[int, set[tuple[float, int]]] = {}

    def open(self) -> list[tuple[float, float]]:
        """For a worker. Gives `points`."""
        # Imported late, so that PDFium loads only for a PDF.
        from assessor.formats.pdf.drawing import page_sizes

        self._data = self.document.original.read() if self.document.original else b""
        points = page_sizes(self._data)
        if not self.sheets or self.sheets[-1].number >= len(points):
            raise AssessorError("The PDF does not have the pages that were imported. Import it again.")
        return points

    def draw(self, place: int, size: QSize) -> Drawn:
        """For a worker."""
        from assessor.formats.pdf.drawing import draw_page

        number, start, end = self.sheets[place]
        drawing = draw_page(self._data, number, self.document.text[start:end], size.width(), size.height())
        image = QImage(drawing.pixels, drawing.width, drawing.height, QImage.Format.Format_RGB32).copy()
        return Drawn(image, size, {start + position: box for position, box in drawing.boxes.items()})

    def keep(self, place: int, drawn: Drawn) -> None:
        self.drawn[place] = drawn
        self._ticks.pop(place, None)

    def size(self, place: int, room: int, zoom: float) -> QSize:
        """On the screen. Each page fits the width by itself, so that one large plan does not shrink the others."""
        width, height = self.points[self.sheets[place].number]
        scale = min(min(room / width, _LARGEST_SCALE) * zoom, _TALLEST / height)
        return QSize(max(int(width * scale), 1), max(int(height * scale), 1))

    def place_of(self, position: int) -> int:
        return max(bisect_right(self.sheets, position, key=lambda sheet: sheet.start) - 1, 0)

    def height_of(self, position: int, place: int) -> float:
        """As a share of its page. Until that is drawn, a guess from the text."""
        boxes = self.drawn[place].boxes if place in self.drawn else {}
        # White space has no box.
        box = boxes.get(position) or boxes.get(position - 1) or boxes.get(position + 1)
        _, start, end = self.sheets[place]
        return (box[1] + box[3]) / 2 if box else (position - start) / max(end - start, 1)

    def outline(self, place: int, start: int, end: int) -> list[QRectF]:
        """Around what a drawn page has of `text[start:end]`, line by line, in shares of the page."""
        boxes, sheet = self.drawn[place].boxes, self.sheets[place]
        positions = range(max(start, sheet.start), min(end, sheet.end))
        return _lines(boxes[position] for position in positions if position in boxes)

    def mark_with(self, marker: Marker | None) -> None:
        if marker is not self._marker:
            self._marker, self._marks, self._ticks = marker, {}, {}

    def marks(self, place: int) -> list[Mark]:
        if place not in self._marks:
            _, start, end = self.sheets[place]
            found = marks_between(self._marker, self.document.text, start, end) if self._marker and end > start else []
            self._marks[place] = [Mark(start + mark.start, start + mark.end, mark.group) for mark in found]
        return self._marks[place]

    def unmarked(self) -> int | None:
        """The first page whose marks have not been looked for."""
        return next((place for place in range(len(self.sheets)) if place not in self._marks), None)

    def ticks(self, place: int) -> set[tuple[float, int]]:
        """How far down the page its marks are, with their groups. None before they have been looked for."""
        if place in self._marks and place not in self._ticks:
            steps = _MOST_TICKS // len(self.sheets) + 1
            heights = ((self.height_of(mark.start, place), mark.group) for mark in self._marks[place])
            self._ticks[place] = {(round(height * steps) / steps, group) for height, group in heights}
        return self._ticks.get(place, set())


def _lines(boxes: Iterable["Box"]) -> list[QRectF]:
    """Neighbours are in one line if they are level, or, on a page that is turned, one above the other."""
    lines: list[QRectF] = []
    before = QRectF()
    for left, top, right, bottom in boxes:
        box = QRectF(left, top, right - left, bottom - top)
        both = box.united(before)
        is_level = both.height() < 1.4 * max(box.height(), before.height())
        if lines and (is_level or both.width() < 1.01 * max(box.width(), before.width())):
            lines[-1] = lines[-1].united(box)
        else:
            lines.append(box)
        before = box
    return lines
