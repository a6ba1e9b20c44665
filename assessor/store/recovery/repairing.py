"""Making a sound campaign of what can be read in a damaged file, for want of a backup."""

import shutil
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from assessor.errors import Damaged, StorageError
from assessor.model import Progress, counted, examples
from assessor.store import checksums, tables
from assessor.store.database import Transaction, driver
from assessor.store.engines import connect_file
from assessor.store.failures import explaining_files, suspecting
from assessor.store.opening import SCHEMA_VERSION, create_database
from assessor.store.queries.run_checksums import add_checksums
from assessor.store.queries.runs import delete_run
from assessor.store.queries.settings import load_settings
from assessor.store.recovery.backups import draft_beside
from assessor.store.recovery.integrity import check_values, lenient_text
from assessor.store.recovery.restoring import replacing
from assessor.store.recovery.salvage import salvage
from assessor.store.revisions import renew_revision

_NOT_COPIED = (tables.judgment, tables.desk_step, tables.table_checksum)
# The first format has no choice of topics' fields. None is shown until the organizer has made one.
_ASK_FOR_TOPIC_FIELDS = """UPDATE campaign SET shown_topic_fields = '[]',
    topic_fields_to_check = EXISTS (SELECT 1 FROM topic WHERE fields <> '{}') WHERE shown_topic_fields IS NULL"""


@dataclass
class Repaired:
    replaced: Path | None = None
    entries: int = 0
    lost_entries: int = 0
    lost_runs: list[str] = field(default_factory=list)
    doubtful_tables: list[str] = field(default_factory=list)
    """Taken as they were found, though they did not fit their checksums."""

    def __str__(self) -> str:
        lines = [f"Repaired, with {counted(self.entries, 'judgment')}."]
        if self.lost_entries > 0:
            lines.append(f"{counted(self.lost_entries, 'judgment')} could not be read, and must be made again.")
        if self.lost_runs:
            lines.append(f"Import these damaged runs again: {examples(self.lost_runs, 20)}.")
        if self.doubtful_tables:
            lines.append(
                f"Something in these tables was changed by damage or by another program, and is now taken to be right: "
                f"{', '.join(self.doubtful_tables)}. Look them over before you publish qrels or scores."
            )
        return "\n".join([*lines, f"The replaced file is kept as {self.replaced}."])


def repair_file(path: Path, progress: Progress) -> Repaired:
    repaired = Repaired()
    with explaining_files(path), draft_beside(path) as draft, replacing(path, draft) as kept:
        if kept is None:
            raise StorageError(f"There is no file at {path} to repair.")
        draft.unlink()
        try:
            create_database(draft, lambda transaction: _fill(transaction, kept, repaired, progress)).close()
        except Damaged:
            raise StorageError(f"{path} is too damaged to be repaired, and is unchanged. It needs a backup.") from None
        shutil.copymode(kept, draft)
    repaired.replaced = kept
    return repaired


def _fill(transaction: Transaction, source: Path, repaired: Repaired, progress: Progress) -> None:
    with suspecting(), closing(connect_file(source)) as damaged:
        damaged.text_factory = lenient_text
        ((version,),) = damaged.execute("SELECT version_num FROM alembic_version")
        if version > SCHEMA_VERSION:
            raise StorageError(f"It has format {version}. Only a newer Assessor can repair it.")
        present, summed = checksums.table_names(damaged), checksums.summed_tables(damaged)
        for table in tables.metadata.sorted_tables:
            progress("Repairing", None)
            # The first format lacks some tables, and has no checksums.
            if table not in _NOT_COPIED and (summed or table.name in present):
                _copy_rows(damaged, driver(transaction), table.name)
                if summed and not checksums.content_fits(damaged, table.name):
                    repaired.doubtful_tables.append(table.name)
        with suppress(sqlite3.DatabaseError):
            repaired.lost_entries = damaged.execute("SELECT coalesce(max(sequence), 0) FROM judgment").fetchone()[0]
        driver(transaction).execute(_ASK_FOR_TOPIC_FIELDS)
        check_values(driver(transaction))
        load_settings(transaction)
    repaired.lost_runs = add_checksums(transaction)
    for name in repaired.lost_runs:
        delete_run(transaction, name)
    repaired.entries = salvage(transaction, source, progress)[0]
    repaired.lost_entries -= repaired.entries
    renew_revision(transaction)


def _copy_rows(source: sqlite3.Connection, target: sqlite3.Connection, name: str) -> None:
    """A run's checksum is left out, to be made anew if its lines are sound."""
    columns = [each for each in checksums.columns_of(source, name) if (name, each) != ("run", "checksum")]
    listed = ", ".join(f'"{each}"' for each in columns)
    rows = source.execute(f"SELECT {listed} FROM {name} NOT INDEXED")
    target.executemany(f"INSERT INTO {name} ({listed}) VALUES ({', '.join('?' * len(columns))})", rows)
