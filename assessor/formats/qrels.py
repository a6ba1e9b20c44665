"""Reading qrels."""

from collections.abc import Sequence
from pathlib import Path

from assessor.formats.options import ReadOptions, Source
from assessor.model import Topic


def read_qrels(
    source: Source, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic] = ()
) -> dict[str, dict[str, int]]:
    qrels: dict[str, dict[str, int]] = {}
    for topic, _, document, grade in map(
        str.split, Path(source).read_text(options.encoding or "utf-8-sig").splitlines()
    ):
        qrels.setdefault(topic, {})[document] = int(grade)
    return qrels
