"""Plain messages for the failures that are the environment's, not the program's."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from assessor.errors import ConnectionLost, Damaged, StorageError

_LOCKED = "is locked by another program or window. Wait a moment and try again."
_FULL = "cannot be written because the disk is full. Free some space and try again."

_SQLITE_CAUSES = {
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: "is read-only. Make the file and its folder writable, or work on a copy elsewhere.",
    sqlite3.SQLITE_READONLY_DBMOVED: "was moved, replaced or deleted while open. Put it back, or open it anew.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is still there, and that its folder is writable.",
    sqlite3.SQLITE_PERM: "may not be used by you. Check its permissions.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check that the disk is connected and not full.",
}

_UNFIT = "cannot hold one of these values, such as a very large number or text with a NUL character. Correct it."

_POSTGRES_CAUSES = {
    "55P03": _LOCKED,
    "40P01": _LOCKED,
    "57014": "took longer than the server allows. Try again, or ask whoever runs the server.",
    "53100": _FULL,
    "25006": "is read-only for this account. Ask whoever runs the server.",
    "42501": "may not be used in this way by this account. Ask whoever runs the server.",
    "3F000": "has no schema in which this account may create tables. Ask whoever runs the server.",
    "54000": "cannot hold an id or a name this long. On a server, keep them under 1,000 bytes.",
    "22003": _UNFIT,
    "22021": _UNFIT,
}
_POSTGRES_CONNECTION_STATES = ("08", "57P", "53300", "25P03")
_REFUSED_ACCOUNT = re.compile(r"password|authentication|pg_hba|does not exist|permission denied")


class Damage(Exception):
    """Found where the campaign's name is not at hand. `explaining` makes it `Damaged`."""

    def __init__(self, part: str = "", remedy: str = "Restore it from a backup.") -> None:
        super().__init__(f"is damaged: {part} is not as it was stored. {remedy}" if part else f"is damaged. {remedy}")


class Locked(StorageError):
    """Somebody else holds the file."""


class Replaced(StorageError):
    """An open file is not the one that was there before."""


@contextmanager
def suspecting() -> Iterator[None]:
    """Around reading a file that may be damaged. A changed byte can break any statement, and change a value's type."""
    try:
        yield
    except (sqlite3.Error, DBAPIError) as error:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
        if code in _SQLITE_CAUSES or code == sqlite3.SQLITE_NOTADB:
            raise
        raise Damage from None
    except (ValueError, TypeError, LookupError, MemoryError, SQLAlchemyError):
        raise Damage from None


@contextmanager
def explaining(location: str | Path) -> Iterator[None]:
    """Around work on a campaign's database. An error that points to a bug passes through."""
    try:
        yield
    except Damage as damage:
        raise Damaged(location, str(damage)) from None
    except sqlite3.Error as error:
        if explained := _of_file(error, location):
            raise explained from None
        raise
    except DBAPIError as error:
        explain = _of_file if isinstance(error.orig, sqlite3.Error) else _of_server
        if error.orig and (explained := explain(error.orig, location)):
            raise explained from None
        raise


@contextmanager
def explaining_files(location: Path) -> Iterator[None]:
    """Around work on a campaign's file and on those beside it."""
    try:
        with explaining(location):
            yield
    except OSError as error:
        cause = error.strerror or error
        raise StorageError(
            f"{error.filename or location} cannot be used: {cause}. "
            "Check that its folder is writable, and that no other window or program has it open."
        ) from None


def _of_file(error: BaseException, location: str | Path) -> StorageError | None:
    code = getattr(error, "sqlite_errorcode", 0)
    # The sqlite3 module gives no code for stored text that is not UTF-8.
    if code & 0xFF == sqlite3.SQLITE_CORRUPT or str(error).startswith("Could not decode to UTF-8"):
        return Damaged(location)
    if code == sqlite3.SQLITE_NOTADB:
        return Damaged(location, "is not a campaign, or is damaged. Choose another file, or restore it from a backup.")
    cause = _SQLITE_CAUSES.get(code) or _SQLITE_CAUSES.get(code & 0xFF)
    return (Locked if cause == _LOCKED else StorageError)(f"{location} {cause}") if cause else None


def _of_server(error: BaseException, location: str | Path) -> StorageError | None:
    # psycopg gives no state when it is the client that finds something wrong, as in every failure to connect.
    state, kind = getattr(error, "sqlstate", None) or "", type(error).__name__
    reason = str(error).partition("\n")[0].rpartition("failed: ")[2].removeprefix("FATAL:").strip().rstrip(".")
    if cause := _POSTGRES_CAUSES.get(state, _UNFIT if kind == "DataError" and not state else None):
        return StorageError(f"{location} {cause}")
    if not state and "certificate" in reason:
        # libpq's advice is on the lines that follow, and trying again would not help.
        advice = [line.strip() for line in takewhile(_is_advice, str(error).splitlines()[1:])]
        return StorageError(" ".join([f"{location} cannot be opened: {reason}.", *advice]))
    if not state and ("connection option" in reason or _REFUSED_ACCOUNT.search(reason)):
        return StorageError(f"{location} cannot be opened: {reason}. Check the address and the password.")
    if state.startswith(_POSTGRES_CONNECTION_STATES) if state else kind != "ProgrammingError":
        return ConnectionLost(f"{location} cannot be reached: {reason}.")
    return None


def _is_advice(line: str) -> bool:
    return not line.startswith(("connection to server", "Multiple connection"))
