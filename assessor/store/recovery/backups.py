"""Checked copies of a campaign file, kept in a folder beside it."""

import os
import re
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from statistics import median
from uuid import uuid4

from assessor.errors import StorageError
from assessor.model import Progress, no_progress
from assessor.store import checksums
from assessor.store.bulk import BATCH_SIZE
from assessor.store.engines import LOCK_WAIT_SECONDS, connect_file
from assessor.store.failures import explaining_files
from assessor.store.recovery.integrity import check_file

SPARE_BYTES = 200_000_000
"""A backup never takes the last of the disk, which judgments need."""

_PAGES_PER_STEP = 256
_PAGES_PER_SYNC = 8 * _PAGES_PER_STEP
_MOST_RESTARTS = 5
_LONGEST_STEP_SECONDS = 1
_STAMP = "%Y%m%d-%H%M%S-%f"
_NAME = re.compile(r"(\d{8}-\d{6}-\d{6})(-before-upgrade)?\.assessor")
_ABANDONED_SECONDS = 3600
_LAST_ENTRIES = 500
_UNREADABLE = (OSError, ValueError, MemoryError, sqlite3.Error)
_SUMMARY = "SELECT id, name, revision, (SELECT coalesce(max(sequence), 0) FROM judgment) FROM campaign"

Owner = tuple[object, ...]
"""The ids of a file's campaign and, if it is a packet, of its assessor."""


class Overtaken(StorageError):
    """The file was written to faster than it could be copied."""


@dataclass(frozen=True)
class Backup:
    path: Path
    made_at: datetime
    before_upgrade: bool
    size: int
    campaign_id: str
    campaign_name: str
    revision: str
    entries: int
    """The length of the judgment log."""


def backup_folder(path: Path) -> Path:
    resolved = path.resolve()
    return resolved.parent / f"{resolved.name}.backups"


def stamp() -> str:
    return datetime.now(UTC).strftime(_STAMP)


def list_backups(path: Path) -> list[Backup]:
    """Those that can be read, newest first."""
    backups = []
    for file in _files_beside(path):
        with suppress(*_UNREADABLE):
            backups.append(_describe(file))
    return backups


def owner_of(connection: sqlite3.Connection) -> Owner:
    (owner,) = connection.execute("SELECT id, packet_for FROM campaign")
    return tuple(owner)


def edit_ids(connection: sqlite3.Connection) -> set[str]:
    """Of the edits of assessors' topics, which the first format does not have."""
    has_table = "topic_edit" in checksums.table_names(connection)
    return {each for (each,) in connection.execute("SELECT id FROM topic_edit")} if has_table else set()


def copies_ahead(path: Path, *, backups_of: Path | None = None, every_entry: bool = False) -> list[Path]:
    """The file's backups, and its judgments that were kept apart, with entries or topics that it lacks. Newest first.

    Unless it is for `every_entry`, only the last ones of each are looked for: those are what an older copy lacks.
    """
    found = []
    for file in _files_beside(backups_of or path):
        if _NAME.fullmatch(file.name) or file.name.endswith("-answers.assessor"):
            with suppress(*_UNREADABLE), closing(connect_file(file)) as copy, closing(connect_file(path)) as present:
                if owner_of(copy) == owner_of(present) and _lacks(present, copy, every_entry=every_entry):
                    found.append(file)
    return found


def is_covered(backup: Backup, by: Backup) -> bool:
    """Whether the other backup is known to have all of this one's entries."""
    with suppress(*_UNREADABLE), closing(connect_file(backup.path)) as copy, closing(connect_file(by.path)) as other:
        return not _lacks(other, copy, every_entry=True)
    return False


def _files_beside(path: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(backup_folder(path).glob("*.assessor"), reverse=True)
    return []


def _lacks(present: sqlite3.Connection, copy: sqlite3.Connection, *, every_entry: bool) -> bool:
    if edit_ids(copy) - edit_ids(present):
        return True
    if every_entry:
        # Nearly always one log begins with the other, which is far quicker to find out.
        ((last, total),) = copy.execute("SELECT max(sequence), sum(checksum) FROM judgment")
        if present.execute("SELECT sum(checksum) FROM judgment WHERE sequence <= ?", [last]).fetchall() == [(total,)]:
            return False
    latest = "SELECT id FROM judgment ORDER BY sequence DESC LIMIT ?"
    with closing(copy.execute(latest, [-1 if every_entry else _LAST_ENTRIES])) as rows:
        # In batches, between which others can commit.
        while ids := [each for (each,) in rows.fetchmany(BATCH_SIZE)]:
            query = f"SELECT count(*) FROM judgment WHERE id IN ({', '.join('?' * len(ids))})"
            if present.execute(query, ids).fetchall() != [(len(ids),)]:
                return True
    return False


def back_up(path: Path, progress: Progress = no_progress, *, before_upgrade: bool = False) -> Backup:
    """A copy gets a backup's name only when it is whole, checked and on disk."""
    with explaining_files(path), draft_beside(path) as draft:
        copy_pages(path, draft, progress)
        # In an older format those are checked as they are read, once it has been upgraded.
        check_file(draft, str(path), progress, judgments_and_runs=not before_upgrade)
        target = draft.with_name(f"{stamp()}{'-before-upgrade' if before_upgrade else ''}.assessor")
        put_in_place(draft, target)
        return _describe(target)


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """An empty file in the backup folder, which is gone afterwards."""
    folder = backup_folder(path)
    folder.mkdir(exist_ok=True)
    for old in folder.glob(".*.tmp*"):
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                old.unlink()
    draft = folder / f".{uuid4().hex}.tmp"
    draft.touch()
    try:
        with suppress(OSError):
            # A private campaign has private backups.
            draft.chmod(path.stat().st_mode | 0o600)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def copy_pages(source: Path, target: Path, progress: Progress) -> None:
    """In short steps, between which others can commit. SQLite then starts over, so the copy is of one moment.

    If that keeps happening, a file that can be copied within a second is copied in one step.
    """
    if shutil.disk_usage(target.parent).free < source.stat().st_size + SPARE_BYTES:
        raise StorageError(f"There is too little room for a copy in {target.parent}. Free some space on that disk.")
    restarts, copied, moved_at, step_began = 0, 0, time.monotonic(), time.monotonic()
    estimates: list[float] = []

    def after_step(status: int, remaining: int, total: int) -> None:
        nonlocal restarts, copied, moved_at, step_began
        if status == sqlite3.SQLITE_OK:
            estimates.append((time.monotonic() - step_began) * total / _PAGES_PER_STEP)
            restarts += total - remaining <= copied
            if (total - remaining) % _PAGES_PER_SYNC == 0:
                # Little by little, because a judgment's own sync would queue behind one of the whole file.
                os.fsync(written.fileno())
            copied, moved_at = total - remaining, time.monotonic()
        if status != sqlite3.SQLITE_DONE and (
            restarts > _MOST_RESTARTS or time.monotonic() - moved_at > LOCK_WAIT_SECONDS
        ):
            raise Overtaken(f"{source} is being written to and could not be copied. Try again in a moment.")
        progress("Copying", copied / total if total else None)
        step_began = time.monotonic()

    def copy_in_steps(pages: int) -> None:
        with closing(connect_file(source)) as original, closing(connect_file(target)) as copy:
            # Waiting is left to the steps, where it can be cancelled. SQLite would sync while it holds the lock.
            original.execute("PRAGMA busy_timeout=0")
            copy.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            original.backup(copy, pages=pages, progress=after_step, sleep=0.02)

    with target.open("rb+") as written:
        try:
            copy_in_steps(_PAGES_PER_STEP)
        except Overtaken:
            if restarts <= _MOST_RESTARTS or median(estimates) > _LONGEST_STEP_SECONDS:
                raise
            restarts = 0
            written.truncate(0)
            copy_in_steps(-1)


def put_in_place(draft: Path, target: Path) -> None:
    with draft.open("rb+") as file:
        os.fsync(file.fileno())
    draft.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """Makes a rename outlast a power cut. Windows and some shares cannot do this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _describe(file: Path) -> Backup:
    if not (name := _NAME.fullmatch(file.name)):
        raise ValueError(file)
    with closing(connect_file(file)) as connection:
        (summary,) = connection.execute(_SUMMARY)
    made_at = datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC)
    return Backup(file, made_at, bool(name[2]), file.stat().st_size, *summary)
