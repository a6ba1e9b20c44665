"""A campaign's database and its transactions."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from uuid import uuid4

from sqlalchemy import Connection, update
from sqlalchemy.exc import DBAPIError

from assessor.store import tables
from assessor.store.engines import LOCK_WAIT_SECONDS, file_engine, is_url, server_engine, without_password
from assessor.store.failures import explain

Location = str | PathLike[str]
Transaction = Connection

_WRITER_LOCK_KEY = 0x41535352


class Database:
    """Safe to share between threads. Writers take turns, on a server too, so the log's order is its commit order."""

    def __init__(self, location: Location) -> None:
        given = str(location)
        self.path = None if is_url(given) else Path(given).resolve()
        self.location = str(self.path) if self.path else without_password(given)
        self.engine = file_engine(self.path) if self.path else server_engine(given)

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view. Keep it short: in a file, nobody can commit meanwhile."""
        with self.connection() as connection:
            connection.exec_driver_sql("BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """All or nothing, and on disk when the block ends. For what a desk writes; see `change` for the rest."""
        with self.connection() as connection:
            self.take_turn(connection)
            yield connection
            connection.commit()

    @contextmanager
    def change(self) -> Iterator[Transaction]:
        """A write after which every open window and cache starts afresh."""
        with self.write() as transaction:
            yield transaction
            renew_revision(transaction)

    def take_turn(self, connection: Connection) -> None:
        if self.path:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(
                f"SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s'; SET LOCAL synchronous_commit = on; "
                f"SELECT pg_advisory_xact_lock({_WRITER_LOCK_KEY})"
            )

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                try:
                    yield connection
                except DBAPIError:
                    # Never reuse it: a failed commit leaves its transaction open, and read-only stays read-only.
                    connection.invalidate()
                    self.engine.dispose()
                    raise
        except DBAPIError as error:
            if error.orig and (explained := explain(error.orig, self.location)):
                raise explained from None
            raise


def renew_revision(transaction: Transaction) -> None:
    # Random, not a counter, so that a restored or copied file is never mistaken for the one that a cache saw.
    transaction.execute(update(tables.campaign).values(revision=uuid4().hex))
