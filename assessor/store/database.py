"""A campaign's database and its transactions."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from os import PathLike
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, cast

from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from assessor.errors import Damaged, StorageError
from assessor.paths import file_id
from assessor.stopping import checkpoint, ignore_checkpoints
from assessor.store import checksums
from assessor.store.addresses import is_url, without_password
from assessor.store.engines import LOCK_WAIT_SECONDS, SILENCE_SECONDS, FileConnection, file_engine, server_engine
from assessor.store.failures import Locked, Replaced, explaining, suspecting
from assessor.store.overlapping import Readers
from assessor.store.revisions import Touched, advance_revision

if TYPE_CHECKING:
    from assessor.store.recovery.watching import Watch

Location = str | PathLike[str]
Transaction = Connection
Reading = Callable[[], AbstractContextManager[Transaction]]
"""Gives a new short transaction each time, or always one that is open."""

CAMPAIGN_SCHEMA = """coalesce(
    (SELECT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
     WHERE pg_class.oid = to_regclass('judgment')),
    current_schema())"""
"""Where the campaign's tables are. An account that has a schema of its own has that as its `current_schema()`."""

_READ_ON_SERVER = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
_TAKE_TURN_ON_SERVER = f"""
    SET LOCAL lock_timeout = '{LOCK_WAIT_SECONDS}s';
    SET LOCAL synchronous_commit = on;
    -- A laptop that vanishes during its turn would otherwise hold up the team for hours.
    SET LOCAL tcp_keepalives_idle = {SILENCE_SECONDS // 2};
    SET LOCAL tcp_keepalives_interval = 2;
    SET LOCAL tcp_keepalives_count = {SILENCE_SECONDS // 4};
    SET LOCAL tcp_user_timeout = '{SILENCE_SECONDS}s';
    SELECT pg_advisory_xact_lock({0x41535352}, hashtext({CAMPAIGN_SCHEMA}))
"""
_SETTLING_SECONDS = 2
_PATIENCE_SECONDS = 60


class _FoundDamage(NamedTuple):
    error: Damaged
    at: float
    last_write: tuple[int, int] | None


class Database:
    """Safe to share between threads. Writers take turns, on a server too, so the log's order is its commit order."""

    def __init__(self, location: Location, name: str = "", *, original: Path | None = None) -> None:
        """`name` is for a draft, whose own would mean nothing in a message.

        A copy that stands in for an `original` takes no writes, because they would be lost with it.
        """
        given = str(location)
        self.path = None if is_url(given) else Path(given).resolve()
        self.original = original
        self.location = name or (str(original or self.path) if self.path else without_password(given))
        self.engine = file_engine(self.path, read_only=original is not None) if self.path else server_engine(given)
        self.watch: Watch | None = None
        """With one, a file that was overwritten gets its judgments back before the next transaction."""
        self.recoveries = 0
        """How often that has happened. What was read before may be of another file."""
        self.is_checked = False
        self.checking = Lock()
        self.damage: _FoundDamage | None = None
        """The last that a transaction came upon."""
        self._was_refused = False
        self._readers = Readers()

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """One consistent view. Keep it short: in a file, nobody can commit meanwhile."""
        with (
            self._readers.joined() if self.path else nullcontext(),
            self._transaction(self._begin_reading) as connection,
        ):
            yield connection

    @contextmanager
    def write(self, *, beforehand: Callable[[Connection], None] | None = None) -> Iterator[Transaction]:
        """All or nothing, and on disk when the block ends. For what a desk writes; see `change` for the rest.

        `beforehand` gets the connection while others can still write.
        """

        def begin(connection: Connection) -> None:
            if beforehand:
                beforehand(connection)
            self.take_turn(connection)

        if self._was_refused:
            # Readers have connected since, perhaps while the file was still read-only.
            self._was_refused = False
            self.engine.dispose()
        with ExitStack() as ending:
            connection = self._waiting_for_others(lambda: ending.enter_context(self._transaction(begin)))
            file = driver(connection) if self.path else None
            if file and not file.follows_writes:
                with suspecting():
                    checksums.follow_writes(file)
            yield connection
            sight = self.watch.look(file) if self.watch and file else None
            ignore_checkpoints()
            connection.commit()
            if self.watch and file and sight:
                file.follows_writes = True
                self.watch.remember(sight)

    @contextmanager
    def change(self) -> Iterator[Transaction]:
        """A write that every open window and cache has to follow. Its queries say which topics they `touch`."""
        with self.write() as transaction:
            yield transaction
            advance_revision(transaction)

    def _waiting_for_others(self, begin: Callable[[], Connection]) -> Connection:
        """A large import is one long write. A grade waits for it, as long as the file shows that it is getting on."""
        give_up_at = time.monotonic() + _PATIENCE_SECONDS
        while True:
            before = self._last_write()
            try:
                return begin()
            except Locked:
                if self._last_write() == before or time.monotonic() > give_up_at:
                    raise
            checkpoint()

    def lasting_damage(self) -> Damaged | None:
        """A file also looks damaged while another is being copied over it, so it must have stayed as it was since."""
        found = self.damage
        if found and time.monotonic() - found.at > _SETTLING_SECONDS and found.last_write == self._last_write():
            return found.error
        return None

    def _last_write(self) -> tuple[int, int] | None:
        with suppress(OSError):
            if self.path:
                status = self.path.stat()
                return status.st_size, status.st_mtime_ns
        return None

    def take_turn(self, connection: Connection) -> None:
        _begin_file(connection, "BEGIN IMMEDIATE") if self.path else connection.exec_driver_sql(_TAKE_TURN_ON_SERVER)

    def _begin_reading(self, connection: Connection) -> None:
        _begin_file(connection, "BEGIN") if self.path else connection.exec_driver_sql(_READ_ON_SERVER)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        with explaining(self.location), self.engine.connect() as connection:
            try:
                yield connection.execution_options(database=self, touched=Touched())
            except (DBAPIError, sqlite3.Error):
                # Never reuse it: a failed commit leaves its transaction open, and read-only stays read-only.
                connection.invalidate()
                if self.path:
                    self._was_refused = True
                    self.engine.dispose()
                raise

    @contextmanager
    def _transaction(self, begin: Callable[[Connection], object]) -> Iterator[Connection]:
        try:
            try:
                ending, connection = self._begin(begin)
            except StorageError as error:
                is_gone = self.path is not None and file_id(self.path) is None
                if not (self.watch and (is_gone or isinstance(error, Damaged | Replaced))):
                    raise
                self.engine.dispose()
                self.watch.recover()
                ending, connection = self._begin(begin)
            with ending:
                yield connection
        except Damaged as damage:
            if damage.location == self.location:
                self.damage = _FoundDamage(damage, time.monotonic(), self._last_write())
            raise

    def _begin(self, begin: Callable[[Connection], object]) -> tuple[ExitStack, Connection]:
        with ExitStack() as ending:
            connection = ending.enter_context(self.connection())
            if self.watch:
                # SQLite trusts its cached pages while a counter in the file is the same, as it may be in another file.
                driver(connection).execute("PRAGMA shrink_memory")
            begin(connection)
            if self.watch:
                self.watch.remember(self.watch.look(driver(connection)))
            return ending.pop_all(), connection


def database_of(transaction: Transaction) -> Database:
    return cast(Database, transaction.get_execution_options()["database"])


def driver(transaction: Transaction) -> FileConnection:
    """The connection beneath a file's transaction."""
    return cast(FileConnection, transaction.connection.driver_connection)


def _begin_file(connection: Connection, statement: str) -> None:
    # Through SQLAlchemy a statement takes several times as long, and every key press at a desk begins with this one.
    if not connection.in_transaction():
        connection.begin()
    driver(connection).execute(statement)


def create_beside_campaign(transaction: Transaction) -> None:
    """For the rest of a transaction on a server, new tables and views go into the campaign's schema."""
    transaction.exec_driver_sql(f"SELECT set_config('search_path', quote_ident({CAMPAIGN_SCHEMA}), true)")
