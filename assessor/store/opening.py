"""Creating a campaign's database, and opening one only if it is a campaign that this version understands."""

from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from sqlalchemy import column, inspect, select, table

from assessor.errors import AssessorError, StorageError
from assessor.store.backups import back_up, put_in_place
from assessor.store.database import Database, Location, Transaction
from assessor.store.engines import is_url

APPLICATION_ID = 0x41535352
SCHEMA_VERSION = "0001"
"""The newest migration. Stated here because loading Alembic would slow every start."""

Fill = Callable[[Transaction], None]


def create_database(location: Location, fill: Fill) -> Database:
    """Make the schema and fill it, all or nothing. An existing file or campaign is never touched."""
    if is_url(str(location)):
        _build(Database(location), fill)
    else:
        _create_file(Path(location), fill)
    return Database(location)


def open_database(location: Location, *, back_up_first: bool = True) -> Database:
    database = Database(location)
    try:
        version = _schema_version(database)
        if version > SCHEMA_VERSION:
            raise AssessorError(
                f"{database.location} has format {version}, from a newer Assessor; this one reads up to "
                f"{SCHEMA_VERSION}. Upgrade Assessor to open it."
            )
        if version < SCHEMA_VERSION:
            from assessor.store.migrations import migrate

            if database.path and back_up_first:
                back_up(database.path, before_upgrade=True)
            migrate(database)
    except BaseException:
        database.close()
        raise
    return database


def _create_file(path: Path, fill: Fill) -> None:
    if path.exists():
        raise AssessorError(f"{path} already exists. Choose another name, or open it.")
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        draft.touch()
        _build(Database(draft), fill)
        put_in_place(draft, path)
    except OSError as error:
        raise StorageError(f"{path} cannot be created: {error.strerror}. Choose another folder.") from None
    finally:
        if draft.exists():
            draft.unlink()


def _build(database: Database, fill: Fill) -> None:
    from assessor.store.migrations import upgrade

    try:
        with database.write() as transaction:
            if inspect(transaction).get_table_names():
                raise AssessorError(f"{database.location} already holds tables. A campaign needs an empty database.")
            if database.path:
                transaction.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            upgrade(transaction)
            fill(transaction)
    finally:
        database.close()


def _schema_version(database: Database) -> str:
    if database.path and not database.path.is_file():
        raise AssessorError(f"There is no campaign file at {database.path}. Check the name, or create it first.")
    with database.read() as transaction:
        if database.path:
            is_campaign = transaction.exec_driver_sql("PRAGMA application_id").scalar() == APPLICATION_ID
        else:
            is_campaign = {"alembic_version", "judgment", "campaign"} <= set(inspect(transaction).get_table_names())
        if not is_campaign:
            raise AssessorError(f"{database.location} is not a campaign. Choose one that Assessor created.")
        return str(transaction.scalar(select(column("version_num")).select_from(table("alembic_version"))))
