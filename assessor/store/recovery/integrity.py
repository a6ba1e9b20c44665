"""Whether a campaign file is sound."""

import sqlite3
from contextlib import closing
from pathlib import Path

from assessor.errors import Cancelled, Damaged
from assessor.model import Progress
from assessor.store.engines import connect_file
from assessor.store.queries.log import checked_entry

_STEPS_BETWEEN_REPORTS = 20_000


def lenient_text(stored: bytes) -> str:
    return stored.decode(errors="replace")


def check_file(copy: Path, name: str, progress: Progress, *, entries: bool = True) -> None:
    """Refuse a damaged file by `name`. It is locked meanwhile, so give a copy."""
    cancelled = False

    def should_stop() -> bool:
        nonlocal cancelled
        try:
            progress("Checking", None)
        except Cancelled:
            cancelled = True
        return cancelled

    with closing(connect_file(copy)) as connection:
        connection.text_factory = lenient_text
        connection.set_progress_handler(should_stop, _STEPS_BETWEEN_REPORTS)
        try:
            sound = connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
            rows = connection.execute("SELECT * FROM judgment")
            sound = sound and not (entries and None in (checked_entry(row[1:]) for row in rows))
        except sqlite3.DatabaseError as error:
            if cancelled:
                raise Cancelled from None
            if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_IOERR:
                raise
            sound = False
    if not sound:
        raise Damaged(name, "is damaged. Restore the campaign from an earlier backup.")
