"""Plain messages for the failures that are the environment's, not the program's."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from assessor.errors import ConnectionLost, StorageError

_LOCKED = "is locked by another program or window. Wait a moment and try again."
_FULL = "cannot be written because the disk is full. Free some space and try again."
_DAMAGED = "is damaged. Restore it from a backup."

_SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "is not a campaign, or is damaged. Choose another file, or restore it from a backup.",
    sqlite3.SQLITE_READONLY: "is read-only. Make the file and its folder writable, or work on a copy elsewhere.",
    sqlite3.SQLITE_READONLY_DBMOVED: "was moved, replaced or deleted while open. Put it back, or open it anew.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is still there, and that its folder is writable.",
    sqlite3.SQLITE_PERM: "may not be used by you. Check its permissions.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk is connected and not full.",
}

_POSTGRES_CAUSES = {
    "55P03": _LOCKED,
    "53100": _FULL,
    "25006": "is read-only for this account. Ask whoever runs the server.",
    "42501": "may not be used in this way by this account. Ask whoever runs the server.",
}
_POSTGRES_CONNECTION_STATES = ("08", "57P", "53300")


@contextmanager
def explaining(location: str | Path) -> Iterator[None]:
    """Around work on a campaign's database or on the files beside it."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise StorageError(f"{error.filename or location} cannot be used: {cause}. Check the folder.") from None
    except (DBAPIError, sqlite3.Error) as error:
        if explained := explain(getattr(error, "orig", error), str(location)):
            raise explained from None
        raise


def explain(error: BaseException, location: str) -> StorageError | None:
    """The message for a driver's error, or None if it points to a bug."""
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0)
        cause = _SQLITE_CAUSES.get(code) or _SQLITE_CAUSES.get(code & 0xFF)
        return StorageError(f"{location} {cause}") if cause else None
    state = getattr(error, "sqlstate", None)
    if state in _POSTGRES_CAUSES:
        return StorageError(f"{location} {_POSTGRES_CAUSES[state]}")
    # psycopg gives no state when it is the client that finds the connection gone or refused.
    if state.startswith(_POSTGRES_CONNECTION_STATES) if state else type(error).__name__ != "ProgrammingError":
        reason = str(error).partition("\n")[0]
        return ConnectionLost(f"{location} cannot be reached: {reason}")
    return None
