"""Reading much of a campaign without holding up those who judge: in a file, nobody can commit during a read."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from assessor.stopping import checkpoint, stoppable
from assessor.store.bulk import BatchSize
from assessor.store.database import Database, Transaction
from assessor.store.queries import log

ENTRIES_AT_ONCE = 5000

Item = TypeVar("Item")
Result = TypeVar("Result")


def topics_at_once() -> BatchSize:
    """Never many, because a stretch of empty topics may be followed by large ones."""
    return BatchSize(4, 32)


def in_short_reads(
    database: Database, items: Sequence[Item], read: Callable[[Transaction, Sequence[Item]], Result]
) -> Iterator[Result]:
    """Each batch has a transaction of its own."""
    start, size = 0, topics_at_once()
    while batch := items[start : start + size.now]:
        checkpoint()
        with not_collecting(), database.read() as transaction, size.timed():
            result = read(transaction, batch)
        start += len(batch)
        yield result


def whole_log(database: Database, last: int) -> Iterator[log.Entry]:
    """Up to the entry with the sequence number `last`."""
    for after in stoppable(range(0, last, ENTRIES_AT_ONCE)):
        with not_collecting(), database.read() as transaction:
            entries = log.entries_between(transaction, after, min(after + ENTRIES_AT_ONCE, last))
        yield from entries


@contextmanager
def not_collecting() -> Iterator[None]:
    """Among the millions of objects of a large campaign, Python's cycle collector takes a second. It can wait."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
