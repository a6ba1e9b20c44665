"""Reading pools."""

from collections.abc import Sequence

from xopen import xopen

from assessor.formats.options import ReadOptions, Source
from assessor.model import Pair, Topic


def read_pool(source: Source, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic] = ()) -> list[Pair]:
    with xopen(source, encoding=options.encoding or "utf-8-sig", threads=0) as file:
        return [(topic, document) for topic, document in map(str.split, file)]
