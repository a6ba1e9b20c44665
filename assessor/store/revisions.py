"""A campaign's revision, which also says whose pairs the last few changes touched.

Its first line is a random name, so that a restored or copied file is never mistaken for the one that a cache saw. Each
further line is an earlier name, newest first, and a mark for each topic whose pairs were touched right after it. Being
stored, this reaches other windows too. A reader whose own revision is not listed loads everything.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from uuid import uuid4
from zlib import crc32

from sqlalchemy import Connection, select, update

from assessor.store.tables import campaign

_LONGEST = 3000
"""In characters. Every transaction reads the revision, so it stays within a page of the file."""


@dataclass
class Touched:
    """By one transaction: the topics whose pool, assignments or documents it changed."""

    topics: set[str] = field(default_factory=set)
    everything: bool = False


def touch(transaction: Connection, topics: Iterable[str]) -> None:
    """Each query that changes a pool or an assignment calls this."""
    _touched(transaction).topics.update(topics)


def touch_everything(transaction: Connection) -> None:
    _touched(transaction).everything = True


def renew_revision(transaction: Connection) -> None:
    """After which every open window and cache starts afresh."""
    transaction.execute(update(campaign).values(revision=uuid4().hex))


def advance_revision(transaction: Connection) -> None:
    """After which readers load the setup again, and the topics that this transaction touched."""
    touched, lines = _touched(transaction), [uuid4().hex]
    if not touched.everything:
        name, *earlier = transaction.execute(select(campaign.c.revision)).scalar_one().split("\n")
        lines += [" ".join([name, *map(_mark, touched.topics)]), *earlier]
    while len(revision := "\n".join(lines)) > _LONGEST:
        lines.pop()
    transaction.execute(update(campaign).values(revision=revision))


def touched_since(earlier: str, revision: str, topics: Iterable[str]) -> set[str] | None:
    """Those of the topics that may have been touched between two different revisions; None if that is not known."""
    wanted, marks = earlier.partition("\n")[0], set[str]()
    for line in revision.split("\n")[1:]:
        name, *marked = line.split(" ")
        marks.update(marked)
        if name == wanted:
            return {topic for topic in topics if _mark(topic) in marks}
    return None


def _touched(transaction: Connection) -> Touched:
    touched: Touched = transaction.get_execution_options()["touched"]
    return touched


def _mark(topic: str) -> str:
    """Short, whatever the id. Two topics with one mark are only loaded once too often."""
    return f"{crc32(topic.encode()) & 0xFFFFF:x}"
