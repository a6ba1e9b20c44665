"""Regenerate db/schema.sql. With a message, first draft the migration that the tables need."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command
from alembic.script import ScriptDirectory

from assessor import paths
from assessor.store.migrations import alembic_config
from assessor.store.opening import create_database


def schema_sql() -> str:
    with TemporaryDirectory() as folder:
        database = create_database(Path(folder, "empty"), lambda transaction: None)
        with database.read() as transaction:
            query = "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL ORDER BY tbl_name, type DESC, name"
            statements = transaction.exec_driver_sql(query).scalars().all()
        database.close()
    text = "-- Generated from the migrations by scripts/schema.py.\n\n" + ";\n\n".join(map(str.strip, statements)) + ";"
    return "".join(f"{line.rstrip()}\n" for line in text.splitlines())


def draft_migration(message: str) -> None:
    with TemporaryDirectory() as folder:
        database = create_database(Path(folder, "empty"), lambda transaction: None)
        with database.write() as transaction:
            config = alembic_config(transaction)
            number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
            command.revision(config, message, autogenerate=True, rev_id=f"{number:04}")
        database.close()


if __name__ == "__main__":
    if len(sys.argv) > 1:
        draft_migration(sys.argv[1])
    (paths.MIGRATIONS / "schema.sql").write_text(schema_sql(), encoding="utf-8", newline="\n")
