"""Connections to an SQLite file or a PostgreSQL server."""

import re
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Engine, QueuePool, create_engine, make_url
from sqlalchemy.exc import ArgumentError

from assessor.errors import AssessorError

LOCK_WAIT_SECONDS = 5


def is_url(location: str) -> bool:
    return "://" in location


def without_password(location: str) -> str:
    """A path or URL that is fit for titles, messages and lists."""
    if not is_url(location):
        return location
    url = _parse(location)
    query = {key: value for key, value in url.query.items() if "password" not in key}
    return URL.create("postgresql", url.username, None, url.host, url.port, url.database, query).render_as_string()


def server_url(address: str, password: str) -> str:
    """With the password, if there is one, encoded as a URL needs it."""
    url = _parse(address.strip())
    return url.set(password=password or None).render_as_string(hide_password=False)


def without_secrets(text: str) -> str:
    """For a traceback, which may quote a URL or connection options."""
    return re.sub(r"(://[^:/\s]*:).*(?=@)|(password['\"]?\s*[=:]\s*).+", r"\1\2***", text, flags=re.IGNORECASE)


def connect_file(path: Path) -> sqlite3.Connection:
    """A connection that never creates the file, and in which only an explicit BEGIN starts a transaction."""
    # An empty authority before the path keeps Windows network paths valid for SQLite.
    uri = path.as_uri().replace("file://", "file:////", 1) if path.drive.startswith("\\\\") else path.as_uri()
    return sqlite3.connect(
        f"{uri}?mode=rw", uri=True, timeout=LOCK_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )


def file_engine(path: Path) -> Engine:
    def connect() -> sqlite3.Connection:
        connection = connect_file(path)
        try:
            # EXTRA also syncs the journal's deletion, which is the commit itself; macOS needs fullfsync besides.
            connection.executescript("PRAGMA foreign_keys=ON; PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    return create_engine("sqlite://", creator=connect, poolclass=QueuePool, hide_parameters=True)


def server_engine(location: str) -> Engine:
    url = _parse(location).set(drivername="postgresql+psycopg")
    try:
        return create_engine(
            url,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": LOCK_WAIT_SECONDS, "client_encoding": "utf8"},
        )
    except ImportError:
        raise AssessorError("A campaign on a server needs Assessor's `postgres` extra. Install it first.") from None


def _parse(location: str) -> URL:
    problem = AssessorError(
        "That is not a PostgreSQL URL. Write it as postgresql://user@host:5432/database, "
        "with special characters in a password percent-encoded."
    )
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise problem from None
    # A bare @ in a password puts the rest of it in the host, where messages would show it.
    if url.get_backend_name() not in {"postgresql", "postgres"} or "@" in f"{url.host}{url.database}":
        raise problem
    return url
