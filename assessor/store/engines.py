"""Connections to an SQLite file or a PostgreSQL server."""

import json
import sqlite3
import sys
from pathlib import Path
from weakref import finalize
from zlib import crc32

from sqlalchemy import Engine, QueuePool, create_engine

from assessor.errors import AssessorError
from assessor.paths import FileId, file_id, open_in_sqlite
from assessor.store.addresses import parse_url
from assessor.store.failures import Damage, suspecting

LOCK_WAIT_SECONDS = 5
SILENCE_SECONDS = 20
"""After this long without a sign of life, either end of a server connection gives the other up."""

_SERVER_DEFAULTS = {
    "connect_timeout": LOCK_WAIT_SECONDS,
    "application_name": "Assessor",
    "keepalives_idle": SILENCE_SECONDS // 2,
    "keepalives_interval": 2,
    "keepalives_count": SILENCE_SECONDS // 4,
    "tcp_user_timeout": SILENCE_SECONDS * 1000,
}


class FileConnection(sqlite3.Connection):
    file: FileId | None = None
    """The one that it has open, whatever has that name by now."""
    follows_writes = False
    """Whether its triggers for the tables' checksums are committed."""

    def close(self) -> None:
        super().close()
        open_in_sqlite.pop(id(self), None)


def connect_file(path: Path, options: str = "mode=rw") -> FileConnection:
    """A connection that never creates the file, and in which only an explicit BEGIN starts a transaction."""
    # An empty authority before the path keeps Windows network paths valid for SQLite.
    uri = path.as_uri().replace("file://", "file:////", 1) if path.drive.startswith("\\\\") else path.as_uri()
    file = file_id(path)
    connection = sqlite3.connect(
        f"{uri}?{options}",
        uri=True,
        timeout=LOCK_WAIT_SECONDS,
        isolation_level=None,
        check_same_thread=False,
        factory=FileConnection,
    )
    connection.file = open_in_sqlite[id(connection)] = file
    finalize(connection, open_in_sqlite.pop, id(connection), None)
    connection.create_function("crc32", 1, crc32, deterministic=True)
    return connection


def file_engine(path: Path, *, read_only: bool = False) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = connect_file(path)
        try:
            # EXTRA also syncs the journal's deletion, which is the commit itself; macOS needs fullfsync besides.
            connection.executescript("PRAGMA foreign_keys=ON; PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON")
            # Or a row that INSERT OR REPLACE removes would stay in its table's checksum.
            connection.execute("PRAGMA recursive_triggers=ON")
            if read_only:
                connection.execute("PRAGMA query_only=ON")
        except BaseException:
            connection.close()
            # These statements were the first to read the tables' definitions.
            with suspecting():
                raise
        return connection

    return create_engine(
        "sqlite://",
        creator=connect,
        poolclass=QueuePool,
        max_overflow=-1,
        hide_parameters=True,
        json_deserializer=_stored_json,
    )


def _stored_json(stored: str) -> object:
    try:
        return json.loads(stored)
    except ValueError:
        raise Damage from None


def server_engine(location: str) -> Engine:
    url = parse_url(location).set(drivername="postgresql+psycopg")
    defaults = {key: value for key, value in _SERVER_DEFAULTS.items() if key not in url.query}
    try:
        return create_engine(
            url,
            # Whatever the server's default: a writer must see what was committed while it waited for its turn.
            isolation_level="READ COMMITTED",
            # Few are kept open, because a team's windows share the server's hundred connections.
            pool_size=2,
            max_overflow=-1,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args=defaults | {"client_encoding": "utf8"},
        )
    except ImportError:
        raise AssessorError(
            "A campaign on a server needs Assessor's `postgres` extra, which is not installed. "
            f'Add it with: {sys.executable} -m pip install "psycopg[binary]"'
        ) from None
