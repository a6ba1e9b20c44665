"""Running the migrations in db/."""

from alembic import command
from alembic.config import Config

from assessor import paths
from assessor.errors import StorageError
from assessor.store.database import Database, Transaction


def alembic_config(transaction: Transaction) -> Config:
    config = Config(attributes={"connection": transaction})
    config.set_main_option("script_location", str(paths.MIGRATIONS).replace("%", "%%"))
    return config


def upgrade(transaction: Transaction) -> None:
    command.upgrade(alembic_config(transaction), "head")


def migrate(database: Database) -> None:
    """Bring an older campaign up to date, all or nothing."""
    try:
        with database.connection() as connection:
            if database.path:
                # SQLite alters a table by rebuilding it. This pragma is ignored inside a transaction.
                connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            database.take_turn(connection)
            upgrade(connection)
            if database.path and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StorageError(f"{database.location} could not be upgraded without loss, and is unchanged.")
            connection.commit()
    finally:
        # Drops the connection that has its foreign keys off.
        database.close()
