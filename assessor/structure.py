"""A text's headings, lists, tables and emphasis, kept beside the text so that all else can ignore them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast

BlockKind = Literal["heading", "item", "quote", "code", "table", "cell", "page"]
InlineKind = Literal["marker", "bold", "italic", "underline", "struck", "mono", "raised", "lowered"]
Kind = BlockKind | InlineKind


class Span(NamedTuple):
    """The characters `text[start:end]`. An `item` is a list item's own lines, and a `marker` its bullet or number."""

    kind: Kind
    start: int
    end: int
    numbers: tuple[int, ...] = ()
    """A heading's level, an item's or a quote's depth, or a page's number, all from 1. For a cell: its row and its
    column, from 0, and how many rows and columns it covers."""


@dataclass(frozen=True)
class Structure:
    """Spans by their starts, outer ones first. They are decoded as they are asked for, and mostly never are."""

    encoded: str = ""

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Structure":
        ordered = sorted(spans, key=lambda span: (span.start, -span.end))
        return cls(";".join(" ".join(map(str, (kind, start, end, *numbers))) for kind, start, end, numbers in ordered))

    def __bool__(self) -> bool:
        return bool(self.encoded)

    def __iter__(self) -> Iterator[Span]:
        return self._decoded("[^;]+")

    def of_kind(self, *kinds: Kind) -> Iterator[Span]:
        return self._decoded(f"(?:{'|'.join(kinds)}) [^;]+")

    def within(self, start: int, end: int) -> "Structure":
        """That of `text[start:end]`."""
        return self.pieces([(start, end)])[0]

    def pieces(self, ranges: Iterable[tuple[int, int]]) -> list["Structure"]:
        """That of each range, in one pass. The ranges are in the order of their starts, and may overlap."""
        spans, pieces = iter(self), []
        reaching: list[Span] = []
        waiting = next(spans, None)
        for start, end in ranges:
            while waiting and waiting.start < end:
                reaching.append(waiting)
                waiting = next(spans, None)
            reaching = [span for span in reaching if span.end > start or span.start >= start]
            pieces.append(Structure.of(_cut(span, start, end) for span in reaching if span.start < end))
        return pieces

    def _decoded(self, pattern: str) -> Iterator[Span]:
        for span in re.finditer(pattern, self.encoded):
            kind, start, end, *numbers = span[0].split()
            yield Span(cast(Kind, kind), int(start), int(end), tuple(map(int, numbers)))


PLAIN = Structure()


def _cut(span: Span, start: int, end: int) -> Span:
    return span._replace(start=max(span.start - start, 0), end=min(span.end, end) - start)
