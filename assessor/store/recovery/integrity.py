"""Whether a campaign file is sound."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, nullcontext
from contextvars import copy_context
from pathlib import Path

from sqlalchemy.dialects.sqlite.base import SQLiteDialect

from assessor.errors import Cancelled
from assessor.model import Progress
from assessor.stopping import holding
from assessor.store import checksums, tables
from assessor.store.database import Database, Transaction, driver
from assessor.store.engines import connect_file
from assessor.store.failures import Damage, explaining, suspecting
from assessor.store.queries.log import entry_from
from assessor.store.queries.run_checksums import check_lines
from assessor.store.queries.team import ADJUDICATOR, BASE, MODEL, PERSON
from assessor.store.recovery.table_checks import check_no_gap, check_table, larger_cache

_STEPS_BETWEEN_REPORTS = 20_000
_SMALL_TABLES = ("campaign", "grade", "topic", "assessor", "topic_owner", "pool_round", "run")
_UNFIT_VALUE = {
    "TEXT": "typeof({0}) <> 'text'",
    "BLOB": "typeof({0}) <> 'blob'",
    "INTEGER": "typeof({0}) <> 'integer'",
    "BIGINT": "typeof({0}) <> 'integer'",
    "DOUBLE": "typeof({0}) <> 'real'",
    "BOOLEAN": "{0} NOT IN (0, 1)",
    "JSON": "typeof({0}) = 'blob' OR NOT json_valid({0})",
}


def lenient_text(stored: bytes) -> str:
    return stored.decode(errors="replace")


def check_setup(connection: sqlite3.Connection) -> None:
    """The tables' definitions, and the tables that are small in any campaign."""
    with suspecting():
        if not all(checksums.definition_fits(connection, name) for name in _own_tables()):
            raise Damage("the definition of its tables")
        for name in _SMALL_TABLES:
            _check_content(connection, name)


def check_database(database: Database, transaction: Transaction | None = None, *, with_pages: bool = False) -> None:
    """Before anything is derived from a file. Done once; entries and runs are checked each time that they are read.

    Without a transaction it takes many short ones, between which others can commit. `with_pages` adds a long one, for
    the parts of the file that hold no row, where a fault would show only in a later write.
    """
    if database.path is None or database.is_checked:
        return
    if with_pages:
        with database.read() as whole, suspecting():
            if driver(whole).execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise Damage

    def reading() -> AbstractContextManager[Transaction]:
        return nullcontext(transaction) if transaction else database.read()

    def check(*names: str) -> None:
        for name in names:
            if not database.is_checked:
                check_table(reading, name)

    others = [name for name in _own_tables() if name not in checksums.ROWS_LEFT_OUT]
    if transaction:
        check(*others, tables.judgment.name)
        database.is_checked = True
        return
    with holding(database.checking):
        while not database.is_checked:
            recoveries = database.recoveries
            # The log takes as long as all the rest, and SQLite checks it without Python's lock.
            with ThreadPoolExecutor(1) as beside:
                of_log = beside.submit(copy_context().run, check, tables.judgment.name)
                check(*others)
                of_log.result()
            database.is_checked = database.recoveries == recoveries


def check_whole(connection: sqlite3.Connection, *, judgments_and_runs: bool = True) -> None:
    """All that can be checked. Leave out `judgments_and_runs` in an older format, or if they are read next."""
    with suspecting():
        with larger_cache(connection):
            if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                raise Damage
        for name in checksums.summed_tables(connection):
            if not checksums.definition_fits(connection, name):
                raise Damage("the definition of its tables")
            _check_content(connection, name)
        check_no_gap(connection)
        if judgments_and_runs:
            for row in connection.execute("SELECT * FROM judgment"):
                entry_from(row[1:])
            for run in connection.execute("SELECT name, parquet, checksum FROM run"):
                check_lines(*run)


def check_file(copy: Path, name: str, progress: Progress, *, judgments_and_runs: bool = True) -> None:
    """Refuse a damaged file by `name`. It is locked meanwhile, so give a copy."""
    cancelled = False

    def should_stop() -> bool:
        nonlocal cancelled
        try:
            progress("Checking", None)
        except Cancelled:
            cancelled = True
        return cancelled

    with explaining(name), closing(connect_file(copy)) as connection:
        connection.set_progress_handler(should_stop, _STEPS_BETWEEN_REPORTS)
        try:
            check_whole(connection, judgments_and_runs=judgments_and_runs)
        finally:
            if cancelled:
                raise Cancelled from None


def check_values(connection: sqlite3.Connection) -> None:
    """What can be told without checksums: the columns, the types of their values, and assessors' kinds."""
    with suspecting():
        for name in _own_tables():
            table = tables.metadata.tables[name]
            types = {each.name: each.type.compile(SQLiteDialect()) for each in table.c}
            keys = {(each.column.table.name, each.parent.name, each.column.name) for each in table.foreign_keys}
            found = {row[2:5] for row in connection.execute(f"PRAGMA foreign_key_list({name})")}
            if not (types.items() <= checksums.columns_of(connection, name).items() and keys <= found):
                raise Damage("the definition of its tables")
            unfit = {f'"{column}"': _UNFIT_VALUE.get(kind, "0") for column, kind in types.items()}
            tests = [f"({column} IS NOT NULL AND ({test.format(column)}))" for column, test in unfit.items()]
            if name == tables.assessor.name:
                tests.append(f"kind NOT IN {(PERSON, MODEL, BASE, ADJUDICATOR)}")
            if connection.execute(f"SELECT 1 FROM {name} WHERE {' OR '.join(tests)} LIMIT 1").fetchall():
                raise Damage(f'its table "{name}"')


def _own_tables() -> list[str]:
    return [name for name in tables.metadata.tables if name != tables.table_checksum.name]


def _check_content(connection: sqlite3.Connection, name: str) -> None:
    if not checksums.content_fits(connection, name):
        raise Damage(f'its table "{name}"')
