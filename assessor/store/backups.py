"""Copies of a campaign file, kept in a folder beside it."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from assessor.store.database import Database
from assessor.store.engines import connect_file


def back_up_before_migration(database: Database) -> None:
    if database.path is None:
        return
    folder = database.path.with_name(f"{database.path.name}.backups")
    folder.mkdir(exist_ok=True)
    target = folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S}-before-upgrade.assessor"
    with closing(connect_file(database.path)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)
