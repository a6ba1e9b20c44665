"""Making a text and its structure of what a parser finds, in reading order."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from assessor.structure import BlockKind, Kind, Span, Structure

SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"
_GAPS = ("", SPACE, LINE, PARAGRAPH)
_BLOCKS = get_args(BlockKind)
_BULLETS = "•◦▪"
_MOST_COLUMNS = 100
"""Cells beyond these cover no others."""
_LONGEST_CELL = 2500
"""In characters. A table with a longer cell lays out a page, and would be hard to read as a table."""
_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl")),
    *((10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)


class Composer:
    """Gaps and spans wait for the next word, so that neither is ever empty or doubled."""

    def __init__(self) -> None:
        self.length = 0
        self._parts: list[str] = []
        self._spans: list[Span] = []
        self._gap = self._marker = ""
        self._begun: defaultdict[Kind, list[tuple[int, ...]]] = defaultdict(list)
        self._starts: dict[Kind, tuple[int, tuple[int, ...]]] = {}
        self._last: dict[Kind, int] = {}
        """Where in `_spans` each kind's latest is."""

    def begin(self, kind: Kind, *numbers: int) -> None:
        """Within one of its own kind, it interrupts that until `end`."""
        self._close(kind)
        self._begun[kind].append(numbers)

    def end(self, kind: Kind) -> None:
        self._close(kind)
        self._begun[kind].pop()
        if kind == "item":
            self._marker = ""

    def depth(self, kind: Kind) -> int:
        return len(self._begun[kind])

    def mark(self, marker: str) -> None:
        """A bullet or a number, to stand before the next word."""
        self._marker = marker

    def gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_GAPS.index)

    def write(self, text: str) -> None:
        """Any white space in it is one space."""
        if text[:1].isspace():
            self.gap(SPACE)
        if words := " ".join(text.split()):
            self._append(words)
            self._gap = SPACE * text[-1].isspace()

    def write_verbatim(self, text: str) -> None:
        """Less the white space at the ends of its lines."""
        if words := LINE.join(line.rstrip() for line in text.rstrip().split(LINE)):
            self._append(re.sub(r"\A\s*\n", "", words) if self._gap == PARAGRAPH or not self.length else words)

    def table(self, rows: Sequence[Sequence["Cell"]]) -> None:
        """Its text has a line for each row, and tabs between the cells."""
        filled = list(_placed(rows))
        self.gap(PARAGRAPH)
        if len({column for _, column, _ in filled}) < 2 or any(
            cell.content.length > _LONGEST_CELL for *_, cell in filled
        ):
            for *_, cell in filled:
                self._include(cell.content, with_tables=True)
                self.gap(PARAGRAPH)
            return
        start, last_row, last_column = None, filled[0][0], 0
        for row, column, cell in filled:
            gap = "\t" * (column - last_column) if row == last_row else LINE + "\t" * column
            self._gap = self._gap if start is None else gap
            begins = self._include(cell.content, with_tables=False)
            start, last_row, last_column = begins if start is None else start, row, column
            numbers = row, column, min(cell.rows, len(rows) - row), cell.columns
            self._spans.append(Span("cell", begins, self.length, numbers))
        self._spans.append(Span("table", start or 0, self.length))
        self.gap(PARAGRAPH)

    def finish(self) -> tuple[str, Structure]:
        return self._text(), Structure.of(self._spans)

    def _text(self) -> str:
        for kind in list(self._starts):
            self._close(kind)
        return "".join(self._parts)

    def _include(self, other: "Composer", *, with_tables: bool) -> int:
        start = self._append(other._text())
        kept = (span for span in other._spans if with_tables or span.kind not in ("table", "cell"))
        self._spans += [span._replace(start=start + span.start, end=start + span.end) for span in kept]
        return start

    def _append(self, text: str) -> int:
        """Returns where it starts."""
        if self.length:
            self._add(self._gap)
        for kind, begun in self._begun.items():
            if begun and kind not in self._starts:
                self._starts[kind] = self.length, begun[-1]
        if self._marker:
            self._spans.append(Span("marker", self.length, self.length + len(self._marker)))
            self._add(self._marker + SPACE)
        self._gap = self._marker = ""
        self._add(text)
        return self.length - len(text)

    def _add(self, text: str) -> None:
        self._parts.append(text)
        self.length += len(text)

    def _close(self, kind: Kind) -> None:
        if kind not in self._starts:
            return
        start, numbers = self._starts.pop(kind)
        last = self._last.get(kind)
        if last is not None and kind not in _BLOCKS and self._spans[last].end == start:
            self._spans[last] = self._spans[last]._replace(end=self.length)
        else:
            self._last[kind] = len(self._spans)
            self._spans.append(Span(kind, start, self.length, numbers))


@dataclass
class Cell:
    content: Composer = field(default_factory=Composer)
    rows: int = 1
    columns: int = 1


def bullet(depth: int) -> str:
    return _BULLETS[(depth - 1) % len(_BULLETS)]


def numeral(number: int, like: str) -> str:
    """Written as `1`, `a`, `A`, `i` or `I` is. After z comes aa, and then bb, as in Word."""
    if like not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number)
    letters = ""
    if like in "aA":
        letters = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        for value, sign in _ROMAN:
            times, number = divmod(number, value)
            letters += sign * times
    return letters.upper() if like.isupper() else letters


def _placed(rows: Sequence[Sequence[Cell]]) -> Iterator[tuple[int, int, Cell]]:
    """The row and the column of each cell that holds something."""
    free_from: dict[int, int] = {}
    for row, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while free_from.get(column, 0) > row:
                column += 1
            cell.rows, cell.columns = max(cell.rows, 1), max(min(cell.columns, _MOST_COLUMNS - column), 1)
            if cell.rows > 1 and column < _MOST_COLUMNS:
                free_from.update(dict.fromkeys(range(column, column + cell.columns), row + cell.rows))
            if cell.content.length:
                yield row, column, cell
            column += cell.columns
