"""Reading much of a campaign without holding up those who judge: in a file, nobody can commit during a read."""

import gc
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from assessor.store.database import Database, Transaction

Item = TypeVar("Item")
Result = TypeVar("Result")

_FIRST_BATCH = 8
_AIM_SECONDS = 0.1


def in_short_reads(
    database: Database, items: Sequence[Item], read: Callable[[Transaction, Sequence[Item]], Result]
) -> Iterator[Result]:
    """Each batch has a transaction of its own. Its size follows the time that the last took, since topics vary."""
    start, size = 0, _FIRST_BATCH
    while batch := items[start : start + size]:
        with not_collecting(), database.read() as transaction:
            began, worked = time.monotonic(), time.thread_time()
            result = read(transaction, batch)
            # Waiting counts for less, or a busy machine would read topic by topic, which takes twice the work.
            seconds = max(time.thread_time() - worked, (time.monotonic() - began) / 5)
        start += size
        size = size * 2 if seconds < _AIM_SECONDS / 2 else max(int(size * _AIM_SECONDS / seconds), 1)
        yield result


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
