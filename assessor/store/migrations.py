"""Running the migrations in db/."""

from alembic import command
from alembic.config import Config
from sqlalchemy import inspect
from sqlalchemy.exc import DBAPIError

from assessor import paths
from assessor.errors import StorageError
from assessor.store import checksums
from assessor.store.accounts import extend_rights
from assessor.store.database import Database, Transaction, create_beside_campaign, driver
from assessor.store.failures import suspecting
from assessor.store.queries.run_checksums import add_checksums
from assessor.store.queries.settings import load_settings
from assessor.store.recovery.integrity import check_values, check_whole


def alembic_config(transaction: Transaction) -> Config:
    config = Config(attributes={"connection": transaction})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(transaction: Transaction) -> None:
    command.upgrade(alembic_config(transaction), "head")


def migrate(database: Database, version: str) -> None:
    """Bring an older campaign up to date, all or nothing."""
    try:
        with database.connection() as connection:
            if database.path:
                # SQLite alters a table by rebuilding it. This pragma is ignored inside a transaction.
                connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            database.take_turn(connection)
            if database.path:
                # Or the new checksums would vouch for old damage.
                check_whole(driver(connection), judgments_and_runs=False)
            else:
                create_beside_campaign(connection)
                _keep_old_tables(connection, version)
            before = inspect(connection).get_table_names()
            upgrade(connection)
            if not database.path:
                extend_rights(connection, set(inspect(connection).get_table_names()).difference(before))
            if database.path and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StorageError(f"{database.location} could not be upgraded without loss, and is unchanged.")
            _seal(connection) if database.path else add_checksums(connection)
            connection.commit()
    except DBAPIError as error:
        raise StorageError(f"{database.location} could not be upgraded, and is unchanged: {error.orig}") from None
    finally:
        # Drops the connection that has its foreign keys off.
        database.close()


def _seal(transaction: Transaction) -> None:
    check_values(driver(transaction))
    with suspecting():
        load_settings(transaction)
        add_checksums(transaction)
        checksums.seal(driver(transaction))


def _keep_old_tables(transaction: Transaction, version: str) -> None:
    """A server's backup before a migration. Another window may have upgraded it while this one waited its turn."""
    names = inspect(transaction).get_table_names()
    quote = transaction.dialect.identifier_preparer.quote
    for name in names:
        if not name.startswith("backup_") and (copy := f"backup_{version}_{name}") not in names:
            transaction.exec_driver_sql(f"CREATE TABLE {quote(copy)} AS TABLE {quote(name)}")
