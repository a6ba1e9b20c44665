"""Creating a campaign's database, and opening one only if it is a campaign that this version understands."""

import errno
import os
import re
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from tempfile import mkdtemp
from uuid import uuid4
from weakref import finalize

from sqlalchemy import column, inspect, select, table

from assessor.errors import AssessorError, Damaged, StorageError
from assessor.model import no_progress
from assessor.store import checksums
from assessor.store.addresses import is_url
from assessor.store.database import Database, Location, Transaction, driver
from assessor.store.engines import connect_file
from assessor.store.failures import explaining_files, suspecting
from assessor.store.recovery.backups import back_up, copy_pages, put_in_place
from assessor.store.recovery.integrity import check_setup

APPLICATION_ID = 0x41535352
SCHEMA_VERSION = "0002"
"""The newest migration. Stated here because loading Alembic would slow every start."""

Fill = Callable[[Transaction], None]


def create_database(location: Location, fill: Fill) -> Database:
    """Make the schema and fill it, all or nothing. An existing file or campaign is never touched."""
    if is_url(str(location)):
        _build(Database(location), fill)
    else:
        _create_file(Path(location), fill)
    return Database(location)


def open_database(location: Location, *, copy_of: Path | None = None) -> Database:
    """The copy of another file goes by that file's name, and needs no backup before an upgrade."""
    database = Database(location, str(copy_of or ""))
    try:
        version = schema_version(database)
        if version > SCHEMA_VERSION:
            raise AssessorError(
                f"{database.location} has format {version}, from a newer Assessor; this one reads up to "
                f"{SCHEMA_VERSION}. Upgrade Assessor to open it."
            )
        if version < SCHEMA_VERSION:
            from assessor.store.migrations import migrate

            if database.path and not copy_of:
                back_up(database.path, before_upgrade=True)
            migrate(database, version)
    except BaseException:
        database.close()
        raise
    return database


def open_unchanged(file: Path) -> Database:
    """For reading. A file in an older format is upgraded in a copy, which lasts as long as the database."""
    with closing(Database(file)) as database:
        if schema_version(database) >= SCHEMA_VERSION:
            return open_database(file, copy_of=file)
    with explaining_files(file):
        copy = Path(mkdtemp(prefix="assessor-"), file.name)
        stand_in = Database(copy, original=file.resolve())
        finalize(stand_in, shutil.rmtree, copy.parent, ignore_errors=True)
        copy.touch()
        copy_pages(file.resolve(), copy, no_progress)
    open_database(copy, copy_of=file).close()
    return stand_in


def open_campaign(location: Location) -> Database:
    """An older file that cannot be upgraded, because it or its folder is read-only, can still be read."""
    path = None if is_url(str(location)) else Path(location).resolve()
    if path and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        return open_unchanged(path)
    return open_database(location)


def _create_file(path: Path, fill: Fill) -> None:
    draft = path.parent / f".{uuid4().hex}.tmp"
    try:
        _check_unused(path)
        draft.touch()
        _build(Database(draft, str(path)), fill)
        _check_unused(path)
        put_in_place(draft, path)
    except OSError as error:
        raise StorageError(f"{path} cannot be created: {error.strerror}. Choose another folder.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def check_name(path: Path) -> None:
    """The names of its journal and of its backups' folder are eight letters longer, and must fit too."""
    try:
        Path(f"{path}-journal").lstat()
    except OSError as error:
        if error.errno == errno.ENAMETOOLONG:
            raise StorageError(f"{path} has too long a name to be worked in. Give it a shorter one.") from None


def _check_unused(path: Path) -> None:
    check_name(path)
    if path.exists():
        raise AssessorError(f"{path} already exists. Choose another name, or open it.")
    # SQLite would play it back into the new file.
    if Path(f"{path}-journal").exists():
        raise AssessorError(f"{path}-journal is left from an earlier file of this name. Choose another name.")


def _build(database: Database, fill: Fill) -> None:
    from assessor.store.migrations import upgrade

    try:
        with database.write() as transaction:
            if inspect(transaction).get_table_names():
                raise AssessorError(f"{database.location} already holds tables. A campaign needs an empty database.")
            if database.path:
                transaction.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            elif transaction.exec_driver_sql("SHOW server_encoding").scalar() != "UTF8":
                raise AssessorError(f"{database.location} cannot hold all text. Create it with the encoding UTF8.")
            upgrade(transaction)
            fill(transaction)
            if database.path:
                checksums.seal(driver(transaction))
    finally:
        database.close()


def schema_version(database: Database) -> str:
    no_campaign = AssessorError(f"{database.location} is not a campaign. Choose one that Assessor created.")
    if database.path and _is_foreign(database.path):
        raise no_campaign
    with database.read() as transaction, suspecting() if database.path else nullcontext():
        if database.path:
            is_campaign = transaction.exec_driver_sql("PRAGMA application_id").scalar() == APPLICATION_ID
        else:
            is_campaign = {"alembic_version", "judgment", "campaign"} <= set(inspect(transaction).get_table_names())
        if not is_campaign:
            raise no_campaign
        version = transaction.scalar(select(column("version_num")).select_from(table("alembic_version")))
        if version == SCHEMA_VERSION and database.path:
            check_setup(driver(transaction))
    if not isinstance(version, str) or not re.fullmatch(r"(?!0000)[0-9]{4}", version):
        raise Damaged(database.location)
    return version


def _is_foreign(path: Path) -> bool:
    """Found out without locks or recovery, which would write to another program's database and beside it."""
    with explaining_files(path):
        if not path.is_file():
            raise AssessorError(f"There is no campaign file at {path}. Check the name, or create it first.")
    try:
        with closing(connect_file(path, "mode=ro&immutable=1")) as connection:
            return bool(connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,))
    except (sqlite3.Error, UnicodeError, MemoryError):
        # A campaign looks like this too in the middle of a commit, or after a crash until its journal is played back.
        return False
