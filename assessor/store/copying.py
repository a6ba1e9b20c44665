"""Copying a whole campaign into a new file or an empty database."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import LargeBinary, Table, func, insert, select

from assessor.errors import StorageError
from assessor.model import Progress
from assessor.store import tables
from assessor.store.addresses import without_password
from assessor.store.bulk import BATCH_SIZE
from assessor.store.database import Database, Location, Transaction, driver
from assessor.store.failures import explaining
from assessor.store.opening import create_database
from assessor.store.queries.log import entry_from
from assessor.store.queries.run_checksums import check_lines
from assessor.store.recovery.backups import copy_pages
from assessor.store.recovery.integrity import check_whole
from assessor.store.revisions import renew_revision


def copy_database(source: Database, destination: Location, progress: Progress) -> str:
    """All or nothing, and of one moment. Returns the copy's location, without a password."""

    def fill(writing: Transaction) -> None:
        with _standing_in(source, progress) as stand_in, stand_in.read() as reading:
            if source.path:
                check_whole(driver(reading), judgments_and_runs=False)
            copied = [table for table in tables.metadata.sorted_tables if table is not tables.table_checksum]
            counts = (reading.scalar(select(func.count()).select_from(table)) for table in copied)
            total, done = sum(count or 0 for count in counts), 0
            for table in copied:
                for rows in _batches(reading, table):
                    progress("Copying", done / total)
                    for row in rows:
                        if table is tables.judgment:
                            entry_from(list(row.values()))
                        elif table is tables.run:
                            check_lines(row["name"], row["parquet"], row["checksum"])
                    # Or a failure of the destination would be blamed on the source, whose block this is too.
                    with explaining(without_password(str(destination))):
                        writing.execute(insert(table), rows)
                    done += len(rows)
        renew_revision(writing)

    with closing(create_database(destination, fill)) as copy:
        return copy.location


@contextmanager
def _standing_in(source: Database, progress: Progress) -> Iterator[Database]:
    """Nobody can commit to a file while its rows are read, which takes far longer than copying its pages."""
    with ExitStack() as ending:
        stand_in = source
        # If it cannot be had, as on a full disk, a copy is all the more needed.
        with suppress(StorageError, OSError, sqlite3.Error):
            if source.path:
                with source.read():
                    pass  # A file that was overwritten gets its judgments back.
                copy = Path(ending.enter_context(TemporaryDirectory(prefix="assessor-")), "copy")
                copy.touch()
                copy_pages(source.path, copy, lambda step, _: progress(step, 0))
                stand_in = ending.enter_context(closing(Database(copy, source.location)))
        yield stand_in


def _batches(transaction: Transaction, table: Table) -> Iterator[list[dict[str, Any]]]:
    """A counter is left out and its order kept, so that the destination's own counter stays ahead of its rows."""
    counter = table.autoincrement_column
    query = select(*(column for column in table.c if column is not counter)).order_by(counter)
    size = 1 if any(isinstance(column.type, LargeBinary) for column in table.c) else BATCH_SIZE
    with transaction.execute(query.execution_options(yield_per=size)) as result:
        for rows in result.mappings().partitions():
            yield [dict(row) for row in rows]
