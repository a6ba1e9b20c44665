"""Statements over many rows."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

from sqlalchemy import Table

from assessor.store.checksums import ROWS_LEFT_OUT
from assessor.store.database import Transaction

Item = TypeVar("Item")

BATCH_SIZE = 2000
"""Well below both engines' limits on a statement's parameters."""
_ROWS_PER_STATEMENT = 200
_AIM_SECONDS = 0.15


class BatchSize:
    """For work in many short transactions. It follows the time that the last batch took, since rows and topics vary."""

    def __init__(self, first: int, most: int) -> None:
        self.now, self._most = first, most

    @contextmanager
    def timed(self) -> Iterator[None]:
        began, worked = time.monotonic(), time.thread_time()
        yield
        # Waiting counts for less, or a busy machine would take tiny batches, which doubles the work.
        seconds = max(time.thread_time() - worked, (time.monotonic() - began) / 4)
        fitting = self.now * 2 if seconds < _AIM_SECONDS / 2 else int(self.now * _AIM_SECONDS / seconds)
        self.now = min(max(fitting, 1), self._most)


def batches(items: Iterable[Item], size: int = BATCH_SIZE) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def placeholders(transaction: Transaction, count: int) -> str:
    return ", ".join(["?" if transaction.dialect.paramstyle == "qmark" else "%s"] * count)


def insert_rows(
    transaction: Transaction, table: Table, columns: Sequence[str], rows: Iterable[tuple[object, ...]]
) -> None:
    """Insert tuples of plain values. Going to the driver directly is several times faster than a list of dicts."""
    marks = placeholders(transaction, len(columns))
    statement = f"INSERT INTO {table.name} ({', '.join(columns)}) VALUES ({marks})"
    if transaction.dialect.name == "sqlite" and table.name not in ROWS_LEFT_OUT:
        # Where triggers keep a checksum, each statement has a journal of its own, which costs more than a row.
        for batch in batches(rows, _ROWS_PER_STATEMENT):
            transaction.exec_driver_sql(statement + f", ({marks})" * (len(batch) - 1), tuple(chain(*batch)))
    else:
        for batch in batches(rows):
            transaction.exec_driver_sql(statement, batch)
