"""Putting a backup in a campaign file's place."""

import os
import sqlite3
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from assessor.model import Progress, counted
from assessor.store.engines import connect_file
from assessor.store.failures import explaining_files
from assessor.store.opening import open_database
from assessor.store.recovery.backups import backup_folder, copy_pages, draft_beside, list_backups, put_in_place, stamp
from assessor.store.recovery.integrity import check_file
from assessor.store.recovery.salvage import salvage


@dataclass(frozen=True)
class Restored:
    recovered: int
    """How many entries newer than the backup were taken over."""
    replaced: Path | None
    """Where the replaced file is now; None if it was missing."""
    was_sound: bool

    def __str__(self) -> str:
        lines = [f"Restored, with {counted(self.recovered, 'judgment')} newer than the backup."]
        if not self.was_sound:
            lines.append("The campaign's file was damaged or missing, so its last judgments may have to be made again.")
        if self.replaced:
            lines.append(f"The replaced file is kept as {self.replaced}.")
        return "\n".join(lines)


def restore_file(path: Path, backup: Path, progress: Progress) -> Restored:
    """If this fails or is cancelled, the campaign's file is where it was."""
    with explaining_files(path), draft_beside(path) as draft:
        with explaining_files(backup):
            copy_pages(backup, draft, progress)
            check_file(draft, str(backup), progress, entries=False)
            open_database(draft, copy_of=backup).close()
            check_file(draft, str(backup), progress)
        # An earlier restore may have been cut short after it moved the campaign's file away.
        earlier = [] if path.exists() else sorted(backup_folder(path).glob("*-replaced.assessor"))[-1:]
        newest = [each.path for each in list_backups(path)[:1] if each.path != backup]
        recovered = sum(_take_over(draft, source, progress)[0] for source in newest + earlier)
        kept = backup_folder(path) / f"{stamp()}-replaced.assessor"
        # From here on another window's commit fails, rather than going into the replaced file.
        _move(path, kept)
        try:
            newer, was_sound = _take_over(draft, kept, progress) if kept.exists() else (0, False)
            put_in_place(draft, path)
        except BaseException:
            _move(kept, path)
            raise
    return Restored(recovered + newer, kept if kept.exists() else None, was_sound)


def _take_over(draft: Path, source: Path, progress: Progress) -> tuple[int, bool]:
    progress("Taking over newer judgments", None)
    with closing(open_database(draft)) as database, database.change() as transaction:
        return salvage(transaction, source, progress)


def _move(source: Path, target: Path) -> None:
    """With its journal, which SQLite would otherwise play back into the next file of that name."""
    with ExitStack() as lock:
        try:
            lock.enter_context(closing(connect_file(source))).execute("BEGIN IMMEDIATE")
        except (sqlite3.DatabaseError, UnicodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                raise
        if os.name == "nt":
            # Windows moves no file that anybody has open, which keeps other windows safe as the lock does elsewhere.
            lock.close()
        for suffix in ("", "-journal"):
            if Path(f"{source}{suffix}").is_file():
                Path(f"{source}{suffix}").rename(f"{target}{suffix}")
