"""What a search gives."""

from collections.abc import Iterable
from dataclasses import dataclass

from assessor.model import Original
from assessor.text.marks import Mark

COLUMNS = ("rank", "document", "score", "title")


@dataclass(frozen=True)
class Marked:
    """One line of plain text, and where it matches the query."""

    text: str = ""
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True)
class Hit:
    rank: int
    document: str
    score: float
    title: str
    """Empty if assessors are not shown titles."""
    heading: Marked = Marked()
    """The title, cut to a snippet's length."""
    snippet: Marked = Marked()
    picture: Original | None = None


@dataclass(frozen=True)
class Found:
    query: str
    hits: tuple[Hit, ...] = ()
    message: str = ""
    """If there are no hits, why."""


def hit_rows(hits: Iterable[Hit]) -> list[tuple[int, str, float, str]]:
    return [(hit.rank, hit.document, hit.score, hit.title) for hit in hits]
