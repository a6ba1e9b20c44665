"""A text with a structure, as the lines and tables that the desk shows. They are made as they are asked for."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple, get_args

from assessor.structure import InlineKind, Span, Structure
from assessor.text.display import LONGEST_PARAGRAPH, break_position, display_text

_CELLS_AT_ONCE = 60
"""Qt lays out a table as a whole, so a long one is shown as several with the same columns."""
_CODE_AT_ONCE = 1500
_MEASURED_CELLS = 400
_MOST_COLUMNS = 24
"""The rows of a wider table are shown as lines."""
_PAGE_WIDTH, _LONGEST_WORD, _PADDING = 84, 18, 4
"""In characters."""


class Line(NamedTuple):
    """A paragraph, or several lines of code."""

    text: str
    spans: Sequence[Span] = ()
    """Those that reach into it, counted from its start."""
    is_apart: bool = False
    """Whether a blank line stands before it."""


class Cell(NamedTuple):
    row: int
    column: int
    rows: int
    columns: int
    lines: Sequence[Line]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)


class Grid(NamedTuple):
    cells: Sequence[Cell]
    """They cover it without a gap, in reading order."""
    rows: int
    widths: Sequence[float]
    """Of the columns, as shares."""
    continues: bool
    """Whether it is a further piece of the table before it."""

    @property
    def text(self) -> str:
        """Qt keeps an empty paragraph after a table."""
        return "".join(f"{cell.text}\n" for cell in self.cells)


Block = Line | Grid


def has_shape(structure: Structure) -> bool:
    """A PDF's pages do not change how its text looks."""
    return any(span.kind != "page" for span in structure)


def blocks(text: str, structure: Structure) -> Iterator[Block]:
    """The first is a line. Joined by line ends, their texts have the positions that they get in Qt."""
    lines, cells, position = _Lines(text, structure), structure.of_kind("cell"), 0
    waiting = next(cells, None)

    def cells_before(end: int) -> Iterator[Span]:
        nonlocal waiting
        while waiting and waiting.start < end:
            yield waiting
            waiting = next(cells, None)

    for table in structure.of_kind("table"):
        yield from lines.between(position, table.start) if position or text[: table.start].strip() else [Line("")]
        yield from _grids(cells_before(table.end), lines)
        position = table.end
    yield from lines.between(position, len(text))


class _Lines:
    """It is asked for stretches of the text in their order."""

    def __init__(self, text: str, structure: Structure) -> None:
        self.text = text
        self._spans = structure.of_kind("heading", "item", "quote", "code", *get_args(InlineKind))
        self._waiting = next(self._spans, None)
        self._reaching: list[Span] = []

    def between(self, start: int, end: int) -> Iterator[Line]:
        is_apart = False
        while start < end:
            code = next((span for span in self._spans_in(start, start + 1) if span.kind == "code"), None)
            stop = self._line_end(start, max(min(code.end, start + _CODE_AT_ONCE), start) if code else start, end)
            spans = self._spans_in(start, stop + (stop == start))
            if code or self.text[start:stop].strip():
                yield self._line(start, stop, spans, is_apart)
                is_apart = False
            else:
                is_apart = True
            start = stop + self.text[stop : stop + 1].isspace()

    def _line_end(self, start: int, earliest: int, end: int) -> int:
        """A line that is too long for Qt ends where `display_text` would break it."""
        latest = start + LONGEST_PARAGRAPH
        if (found := self.text.find("\n", min(earliest, end), min(end, latest + 1))) >= 0:
            return found
        if end <= latest:
            return end
        stop = start + break_position(self.text[start : latest + 1])
        return stop - (self.text[stop - 1] == " ")

    def _spans_in(self, start: int, end: int) -> list[Span]:
        while self._waiting and self._waiting.start < end:
            self._reaching.append(self._waiting)
            self._waiting = next(self._spans, None)
        self._reaching = [span for span in self._reaching if span.end > start]
        return self._reaching

    def _line(self, start: int, end: int, spans: Sequence[Span], is_apart: bool) -> Line:
        length, text = end - start, self.text[start:end]
        shown = text if text.isprintable() else display_text(text)
        own = [Span(kind, max(first - start, 0), min(last - start, length), rest) for kind, first, last, rest in spans]
        if len(shown) != length:
            own = [span._replace(end=len(shown)) for span in own if (span.start, span.end) == (0, length)]
        return Line(shown, own, is_apart)


def _grids(cells: Iterator[Span], lines: _Lines) -> Iterator[Block]:
    measured = list(islice(cells, _MEASURED_CELLS))
    columns = sorted({cell.numbers[1] for cell in measured})
    widths = _widths(measured, columns, lines.text)
    for number, piece in enumerate(_pieces(chain(measured, cells))):
        if not (found := {cell.numbers[1] for cell in piece}).issubset(columns):
            columns = sorted(found.union(columns))
            widths = _widths(measured + piece, columns, lines.text)
        if len(columns) > _MOST_COLUMNS:
            yield from lines.between(piece[0].start, piece[-1].end)
        else:
            rows = sorted({cell.numbers[0] for cell in piece})
            yield Grid(list(_covering(piece, rows, columns, lines)), len(rows), widths, number > 0)


def _pieces(cells: Iterator[Span]) -> Iterator[list[Span]]:
    """Whole rows. A cell that reaches down is not cut, unless it reaches very far."""
    piece: list[Span] = []
    reach = 0
    for row, following in groupby(cells, lambda cell: cell.numbers[0]):
        is_full = len(piece) >= _CELLS_AT_ONCE or (piece and piece[-1].end - piece[0].start > LONGEST_PARAGRAPH)
        if is_full and (row >= reach or len(piece) >= _MEASURED_CELLS):
            yield piece
            piece = []
        for cell in following:
            piece.append(cell)
            reach = max(reach, row + cell.numbers[2])
    if piece:
        yield piece


def _covering(piece: Sequence[Span], rows: Sequence[int], columns: Sequence[int], lines: _Lines) -> Iterator[Cell]:
    """Rows and columns in which no cell starts are left out."""
    starting = {cell.numbers[:2]: cell for cell in piece}
    covered: set[tuple[int, int]] = set()

    def is_free(down: int, across: int) -> bool:
        return (rows[down], columns[across]) not in starting and (down, across) not in covered

    for down, row in enumerate(rows):
        for across, column in enumerate(columns):
            if cell := starting.get((row, column)):
                high = wide = 1
                bottom, right = bisect_left(rows, row + cell.numbers[2]), bisect_left(columns, column + cell.numbers[3])
                while across + wide < right and is_free(down, across + wide):
                    wide += 1
                own = range(across, across + wide)
                while down + high < bottom and all(is_free(down + high, each) for each in own):
                    high += 1
                covered.update((lower, each) for lower in range(down, down + high) for each in own)
                yield Cell(down, across, high, wide, list(lines.between(cell.start, cell.end)))
            elif (down, across) not in covered:
                yield Cell(down, across, 1, 1, ())


def _widths(cells: Sequence[Span], columns: Sequence[int], text: str) -> list[float]:
    """Each column has room for its words, and the rest goes to those with the most text."""
    least, most = dict.fromkeys(columns, 1), dict.fromkeys(columns, 1)
    for _, start, end, (_, column, _, wide) in cells:
        if wide == 1:
            words = text[start : min(end, start + _PAGE_WIDTH)].split()
            least[column] = max(least[column], min(max(map(len, words), default=1), _LONGEST_WORD))
            most[column] = max(most[column], min(end - start, _PAGE_WIDTH))
    spare = max(_PAGE_WIDTH - sum(least.values()) - _PADDING * len(columns), 0)
    share = min(spare / max(sum(most.values()) - sum(least.values()), 1), 1)
    widths = [_PADDING + least[column] + share * (most[column] - least[column]) for column in columns]
    total = sum(widths)
    return [width / total for width in widths]
