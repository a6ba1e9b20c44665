"""Noticing that an open file was overwritten, and putting back the judgments that it had."""

import logging
import sqlite3
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from assessor.errors import AssessorError, Damaged, StorageError
from assessor.model import counted, no_progress
from assessor.paths import file_id
from assessor.store.database import Database, Transaction, driver
from assessor.store.engines import FileConnection
from assessor.store.failures import Replaced, suspecting
from assessor.store.opening import create_database, open_database, schema_version
from assessor.store.recovery.backups import Owner, backup_folder, copies_ahead, edit_ids, owner_of, stamp
from assessor.store.recovery.integrity import check_database
from assessor.store.recovery.salvage import Remains, Rows, lacks_work, salvage, take_over

LATEST_ENTRIES = 20_000
"""Of the entries that a file has on opening, or gains at once, so many are held in memory. Backups have the rest."""

_OTHER_WORK = ("topic_notes", "topic_edit", "training_answer")
"""What assessors write besides entries."""
_SETUP = ("campaign", "grade", "assessor", "model_prompt", "rewording")
"""What entries need in order to be put back, and to mean the same there."""
_STATE = f"""SELECT id, packet_for,
    (SELECT version_num FROM alembic_version), (SELECT sum(rootpage) FROM sqlite_master),
    revision, (SELECT sum(content) FROM table_checksum WHERE name IN {_OTHER_WORK}),
    (SELECT coalesce(max(sequence), 0) FROM judgment), (SELECT id FROM judgment WHERE sequence = ?) FROM campaign"""
_TOTAL = "SELECT coalesce(sum(checksum), 0) FROM judgment WHERE sequence > ? AND sequence <= ?"


@dataclass(frozen=True)
class _Mark:
    """How the file was at one moment. From there its log can only grow."""

    layout: tuple[object, ...]
    """Whose it is, its format, and where its tables are."""
    revision: str = ""
    other_work: int | None = None
    """The checksum of those tables."""
    last: int = 0
    last_id: str | None = None
    start: int = 0
    total: int = 0
    """Of the checksums of the entries after `start`."""


@dataclass(frozen=True)
class Sight:
    """What a transaction found to be new."""

    since: _Mark | None
    mark: _Mark
    entries: Rows
    tables: dict[str, Rows]


class Watch:
    """Every transaction of the database begins with `look`. Threads may share it."""

    def __init__(self, database: Database, path: Path) -> None:
        self.notices: list[str] = []
        self._database, self._path = database, path
        self._mark: _Mark | None = None
        self._owner: Owner | None = None
        self._entries: dict[str, Any] = {}
        self._tables: dict[str, Rows] = {}
        self._kept: tuple[_Mark | None, Path] | None = None
        self._was_lost = False
        self._remembering, self._recovering = Lock(), Lock()

    def look(self, connection: FileConnection) -> Sight:
        """Raises `Replaced` unless this is still the file that was seen, or a later state of it."""
        since, known = self._mark, self._tables
        with suspecting():
            ((*layout, revision, other_work, last, last_id),) = connection.execute(_STATE, [since.last if since else 0])
            mark = since or _Mark(tuple(layout))
            is_same = (tuple(layout), last_id) == (mark.layout, mark.last_id) and self._owner in (None, (*layout[:2],))
            tables: dict[str, Rows] = {}
            if is_same and revision != mark.revision:
                # Two copies that merged the same packet end with the same entry.
                is_same = _total(connection, mark.start, mark.last) == mark.total
                tables |= _rows(connection, _SETUP)
            if is_same and other_work != mark.other_work:
                tables |= _rows(connection, _OTHER_WORK)
                is_same = not (since and lacks_work(Remains(**tables), Remains(**known)))
            if not is_same or connection.file != file_id(self._path):
                raise Replaced(f"{self._path} was moved, replaced or deleted while open. Try again.")
            if tables:
                mark = replace(mark, revision=revision, other_work=other_work)
            mark, entries = _read_on(connection, mark, last)
        return Sight(since, mark, entries, tables)

    def remember(self, sight: Sight) -> None:
        """Once it is committed."""
        with self._remembering:
            self._entries.update((row[1], row) for row in sight.entries)
            # Another thread may have seen more meanwhile.
            if self._mark == sight.since or (self._mark and sight.since and self._mark.last < sight.mark.last):
                self._mark, self._owner = sight.mark, (*sight.mark.layout[:2],)
                self._tables = self._tables | sight.tables

    def recover(self) -> None:
        """After `look` has failed. If the file is not this campaign's any more, keeps the judgments and raises."""
        with self._recovering:
            try:
                self._require_own()
                notice = self._take_back(self._remains(), self._mark.last if self._mark else 0)
            except AssessorError as error:
                problem = self._keeping_judgments(error)
                if self._owner and str(problem) not in self.notices[-1:]:
                    self.notices.append(str(problem))
                self._was_lost = True
                raise problem from None
            self._database.recoveries += 1
            self._database.is_checked, self._database.damage = False, None
            was_lost, self._was_lost = self._was_lost, False
            with self._remembering:
                self._mark = None
        if notice or was_lost:
            self._tell(notice or f"{self._path.name} is back, with all its judgments.")

    def take_back_from_backups(self, *, every_entry: bool = False) -> None:
        """For a file that was overwritten while it was closed."""
        with self._recovering:
            if not (copies := copies_ahead(self._path, every_entry=every_entry)):
                return
            try:
                with closing(open_database(self._path)) as database:
                    check_database(database, with_pages=True)
                    with database.change() as transaction:
                        edits = edit_ids(driver(transaction))
                        taken = sum(salvage(transaction, each, no_progress)[0] for each in copies)
                        took_edits = edit_ids(driver(transaction)) != edits
            except Damaged:
                raise
            except StorageError as error:
                self._tell(f"{copies[0]} has judgments that are missing here, and cannot be taken back: {error}")
                return
        if taken:
            self._tell(
                f"{self._path.name} lacked {counted(taken, 'judgment')} that its backups have, as happens when an "
                f"older copy is saved over it. {_taken_back(taken)}"
            )
        elif took_edits:
            self._tell(f"{self._path.name} lacked assessors' topics that its backups have. They were taken back.")

    def _require_own(self) -> None:
        with closing(Database(self._path)) as database:
            schema_version(database)
            with database.read() as transaction, suspecting():
                owner = owner_of(driver(transaction))
        if self._owner and owner != self._owner:
            other = "another campaign" if owner[0] != self._owner[0] else "another person's packet"
            if owner[0] == self._owner[0] and None in (owner[1], self._owner[1]):
                other = "a packet" if owner[1] else "the whole campaign"
            raise StorageError(
                f"{self._path} was overwritten by {other} while it was open. "
                "Put any copy of the right file back, or restore a backup: its judgments then return by themselves."
            )

    def _take_back(self, remains: Remains, had: int) -> str:
        """Returns what there is to say, if the file lacked anything."""
        with closing(open_database(self._path)) as database:
            check_database(database, with_pages=True)
            copies = copies_ahead(self._path, every_entry=True)
            with database.read() as transaction:
                ids = {each for (each,) in driver(transaction).execute("SELECT id FROM judgment")}
                has_all = not lacks_work(Remains(**_rows(driver(transaction), _OTHER_WORK)), remains)
            if has_all and not copies and len(ids) >= had and ids.issuperset(row[1] for row in remains.judgment):
                return ""
            with database.change() as transaction:
                taken = sum(salvage(transaction, each, no_progress)[0] for each in copies)
                taken += take_over(transaction, remains)
        return _overwritten(self._path, taken, had - len(ids) - taken)

    def _remains(self) -> Remains:
        with self._remembering:
            # Numbered anew, because they may come from several files.
            entries = [(number, *row[1:]) for number, row in enumerate(self._entries.values())]
            return Remains(judgment=entries, **self._tables)

    def _keeping_judgments(self, error: AssessorError) -> AssessorError:
        """Memory may be the only place that still has them, so they go into a file of their own."""
        if not (self._entries or any(self._tables.get(name) for name in _OTHER_WORK)):
            return error
        if self._kept is None or self._kept[0] != self._mark:
            if not (path := _keep(self._remains(), self._path)):
                return error
            self._kept = self._mark, path
        advice = (
            f"A copy of its last {counted(len(self._entries), 'judgment')} is kept in {self._kept[1]}, "
            "which the organizer can merge like a packet."
        )
        if isinstance(error, Damaged):
            return Damaged(error.location, f"{error.cause} {advice}")
        return StorageError(f"{error} {advice}")

    def _tell(self, notice: str) -> None:
        self.notices.append(notice)
        logging.getLogger("assessor").warning(notice)


def _rows(connection: sqlite3.Connection, names: tuple[str, ...]) -> dict[str, Rows]:
    return {name: connection.execute(f"SELECT * FROM {name}").fetchall() for name in names}


def _total(connection: sqlite3.Connection, start: int, last: int) -> int:
    return int(connection.execute(_TOTAL, [start, last]).fetchall()[0][0])


def _read_on(connection: sqlite3.Connection, mark: _Mark, last: int) -> tuple[_Mark, Rows]:
    if last == mark.last:
        return mark, []
    after = max(mark.last, last - LATEST_ENTRIES)
    entries = connection.execute("SELECT * FROM judgment WHERE sequence > ? ORDER BY sequence", [after]).fetchall()
    start, total = (mark.start, mark.total) if after == mark.last else (after, 0)
    total += sum(row[13] for row in entries)
    return replace(mark, last=last, last_id=entries[-1][1], start=start, total=total), entries


def _keep(remains: Remains, beside: Path) -> Path | None:
    name = f"{stamp()}-answers.assessor"
    with suppress(AssessorError, OSError):
        backup_folder(beside).mkdir(exist_ok=True)
        return _write(remains, backup_folder(beside) / name)
    # The campaign's disk may be what has gone.
    with suppress(AssessorError, OSError):
        return _write(remains, Path(tempfile.mkdtemp(prefix="assessor-"), name))
    return None


def _write(remains: Remains, path: Path) -> Path:
    create_database(path, partial(_fill, remains)).close()
    return path


def _fill(remains: Remains, transaction: Transaction) -> None:
    for name in _SETUP:
        for row in getattr(remains, name):
            transaction.exec_driver_sql(f"INSERT INTO {name} VALUES ({', '.join('?' * len(row))})", row)
    take_over(transaction, remains)


def _overwritten(path: Path, taken: int, missing: int) -> str:
    notice = f"{path.name} was overwritten by an older copy while it was open."
    if not taken and missing <= 0:
        return f"{notice} Assessors' newer notes and topics were taken back. All else is as in the older copy."
    notice += f" That copy lacked {counted(taken + max(missing, 0), 'judgment')}."
    if missing > 0:
        return (
            f"{notice} {taken:,} were taken back, but at least {missing:,} are in no backup. "
            "Import or merge again what was added last."
        )
    return f"{notice} {_taken_back(taken)}"


def _taken_back(count: int) -> str:
    return f"{'It was' if count == 1 else 'They were'} taken back. All else is as in the older copy."
