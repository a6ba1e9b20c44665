"""A first look at a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from assessor.formats.options import Kind, ReadOptions, Source
from assessor.model import Topic


@dataclass(frozen=True)
class Preview:
    format: str = ""
    columns: tuple[str, ...] = ()
    header: tuple[str, ...] = ()
    rows: list[tuple[str, ...]] = field(default_factory=list)
    problem: str = ""


def guess_kind(source: Source, options: ReadOptions) -> Kind | None:
    kinds: tuple[Kind, ...] = ("qrels", "runs", "topics", "documents")
    return next((kind for kind in kinds if kind[:-1] in str(source)), None)


def preview(
    source: Source, kind: Kind, options: ReadOptions, known_topics: Sequence[Topic] = (), limit: int = 20
) -> Preview:
    return Preview(problem="This file has no preview.")
