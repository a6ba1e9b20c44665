"""Putting a backup, or what is left of a damaged file, in a campaign file's place."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from assessor.model import Progress, counted
from assessor.store.engines import connect_file
from assessor.store.failures import explaining_files
from assessor.store.opening import open_database
from assessor.store.recovery.backups import (
    backup_folder,
    copies_ahead,
    copy_pages,
    draft_beside,
    put_in_place,
    stamp,
)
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
    """Whenever this fails, is cancelled or is killed, the campaign's file is either as it was or restored."""
    with explaining_files(path), draft_beside(path) as draft:
        with explaining_files(backup):
            copy_pages(backup, draft, progress)
            open_database(draft, copy_of=backup).close()
            check_file(draft, str(backup), progress)
        # An earlier version's restore may have been cut short after it moved the campaign's file away.
        earlier = [] if path.exists() else sorted(backup_folder(path).glob("*-replaced.assessor"))[-1:]
        others = copies_ahead(draft, backups_of=path, every_entry=True)
        recovered = sum(_take_over(draft, source, progress)[0] for source in others + earlier)
        with replacing(path, draft) as kept:
            newer, was_sound = _take_over(draft, kept, progress) if kept else (0, False)
    return Restored(recovered + newer, kept, was_sound)


@contextmanager
def replacing(path: Path, draft: Path) -> Iterator[Path | None]:
    """Gives a copy of the file, which is kept if the block succeeds. The draft then takes the file's place in one step.

    Nobody can commit to the file meanwhile, and whoever has it open notices afterwards that it was replaced.
    """
    kept, journal = backup_folder(path) / f"{stamp()}-replaced.assessor", Path(f"{path}-journal")
    with ExitStack() as held, ExitStack() as undo:
        if exists := path.exists():
            # Opened first and closed last, because closing any descriptor of a file drops the process's locks on it.
            original = held.enter_context(path.open("rb"))
            _lock(path, held)
            with draft_beside(path) as copy:
                with copy.open("wb") as written:
                    shutil.copyfileobj(original, written)
                put_in_place(copy, kept)
            undo.callback(kept.unlink)
        yield kept if exists else None
        if journal.is_file():
            # SQLite would play it back into the new file.
            journal.replace(f"{kept}-journal")
            undo.callback(Path(f"{kept}-journal").replace, journal)
        if os.name == "nt":
            held.close()
        put_in_place(draft, path)
        undo.pop_all()


def _take_over(draft: Path, source: Path, progress: Progress) -> tuple[int, bool]:
    progress("Taking over newer judgments", None)
    with closing(open_database(draft)) as database, database.change() as transaction:
        return salvage(transaction, source, progress)


def _lock(path: Path, held: ExitStack) -> None:
    """This also takes back a write that a crash interrupted. A file that is too damaged to lock takes no commits."""
    with ExitStack() as lock:
        try:
            lock.enter_context(closing(connect_file(path))).execute("BEGIN IMMEDIATE")
        except (sqlite3.DatabaseError, UnicodeError, MemoryError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                raise
        # Windows' locks would keep us from reading. It replaces no file that anybody has open, which is as safe.
        if os.name != "nt":
            held.push(lock.pop_all())
