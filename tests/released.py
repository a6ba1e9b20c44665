"""Copies of what releases stored, on either engine."""

import shutil
from contextlib import closing
from pathlib import Path

from alembic import command
from sqlalchemy import MetaData, insert, select

from assessor.store.database import Database
from assessor.store.migrations import alembic_config

FIXTURES = Path(__file__).parent / "fixtures"
_COUNTERS = {"judgment": "sequence", "desk_step": "number"}


def copy_of_format(version, folder):
    return shutil.copytree(FIXTURES / f"format-{version}", folder / "copy")


def campaign_at(location, folder, version):
    """Where the released campaign is: its file, or a server that holds the same rows in the same format."""
    if "://" not in str(location):
        return folder / "campaign.assessor"
    with (
        closing(Database(folder / "campaign.assessor")) as file,
        closing(Database(location)) as server,
        file.read() as reading,
        server.write() as writing,
    ):
        command.upgrade(alembic_config(writing), version)
        (tables := MetaData()).reflect(reading)
        for table in tables.sorted_tables:
            if table.name in ("alembic_version", "table_checksum"):
                continue
            counter = table.c.get(_COUNTERS.get(table.name, ""))
            rows = reading.execute(select(*(each for each in table.c if each is not counter)).order_by(counter))
            if listed := [dict(row) for row in rows.mappings()]:
                writing.execute(table.delete())  # A migration may have put a first row there.
                writing.execute(insert(table), listed)
    return location
