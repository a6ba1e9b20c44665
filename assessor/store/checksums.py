"""A checksum for each table of a campaign file, since SQLite does not notice a changed value.

It is the sum of its rows' CRCs. Triggers add and subtract rows as they are written, so a write costs the same however
large the table is, and never hides earlier damage. Tables and columns are taken from the file, so new ones are covered.
A server has none: its assessors may not write such a table, and PostgreSQL can keep checksums of its own pages.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from zlib import crc32

# An entry and a run's lines carry their own checksums. Undo steps go into no output, and come with every key press.
ROWS_LEFT_OUT = {"judgment", "desk_step"}
# Of these only the type counts, which SQLite knows without reading the value. No grade depends on a document's wording.
_VALUES_LEFT_OUT = {
    "run": {"parquet", "checksum"},
    "document": {"title", "fields", "text", "structure", "original", "folder", "picture"},
    "original": {"data"},
}

_TABLES = """SELECT name FROM sqlite_master
    WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ('alembic_version', 'table_checksum')"""
_DEFINITION = "SELECT crc32(CAST(sql AS BLOB)) FROM sqlite_master WHERE type = 'table' AND name = ?"


def table_names(connection: sqlite3.Connection) -> list[str]:
    return [name for (name,) in connection.execute(_TABLES)]


def summed_tables(connection: sqlite3.Connection) -> list[str]:
    """None in the first format, or in a file that is still being built."""
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'table_checksum'").fetchall():
        return []
    return [name for (name,) in connection.execute("SELECT name FROM table_checksum")]


def seal(connection: sqlite3.Connection) -> None:
    """Take the file as it is now to be right."""
    connection.execute("DELETE FROM table_checksum")
    sums = [(name, _definition(connection, name), content_of(connection, name)) for name in table_names(connection)]
    connection.executemany("INSERT INTO table_checksum VALUES (?, ?, ?)", sums)


def follow_writes(connection: sqlite3.Connection) -> None:
    """Call this at the start of a write. The triggers are the connection's own, so other programs can read the file."""
    if connection.execute("SELECT 1 FROM sqlite_temp_master WHERE type = 'trigger' LIMIT 1").fetchall():
        return
    for name in set(summed_tables(connection)) - ROWS_LEFT_OUT:
        _create_triggers(connection, name)


@contextmanager
def summed_beforehand(connection: sqlite3.Connection, name: str, gain: int) -> Iterator[None]:
    """For statements that are known to add `gain` to a table's checksum. If they fail, the write must roll back."""
    for event in ("INSERT", "DELETE", "UPDATE"):
        connection.execute(f'DROP TRIGGER temp."{event} {name}"')
    yield
    connection.execute("UPDATE table_checksum SET content = content + ? WHERE name = ?", [gain, name])
    _create_triggers(connection, name)


def definition_fits(connection: sqlite3.Connection, name: str) -> bool:
    stored = connection.execute("SELECT definition FROM table_checksum WHERE name = ?", [name]).fetchall()
    return stored == [(_definition(connection, name),)]


def content_fits(connection: sqlite3.Connection, name: str) -> bool:
    return stored_content(connection, name) == content_of(connection, name)


def stored_content(connection: sqlite3.Connection, name: str) -> int | None:
    stored = connection.execute("SELECT content FROM table_checksum WHERE name = ?", [name]).fetchall()
    return stored[0][0] if len(stored) == 1 else None


def content_of(
    connection: sqlite3.Connection, name: str, condition: str = "", parameters: Sequence[object] = (), rows_in: str = ""
) -> int:
    """The checksum of a table, or of as many of its rows as fit in memory and meet a condition.

    `rows_in` is another table with the same columns, to be summed in its place.
    """
    if name in ROWS_LEFT_OUT:
        return 0
    rows = f"{rows_in} AS t" if rows_in else f'"{name}" AS t NOT INDEXED'
    if not condition:
        query = f"SELECT sum({_row_checksum(connection, name, 't')}) FROM {rows}"
        return connection.execute(query).fetchall()[0][0] or 0
    # A call into Python for each row would wait for other threads each time. No UTF-8 has the byte between the rows.
    query = (
        f"SELECT CAST(group_concat({_row_text(connection, name, 't')}, x'ff') AS BLOB) FROM {rows} WHERE {condition}"
    )
    return sum(map(crc32, (connection.execute(query, parameters).fetchall()[0][0] or b"").split(b"\xff")))


def columns_of(connection: sqlite3.Connection, name: str) -> dict[str, str]:
    """Their declared types, by name."""
    return dict(connection.execute("SELECT name, type FROM pragma_table_info(?)", [name]))


def _create_triggers(connection: sqlite3.Connection, name: str) -> None:
    new, old = (_row_checksum(connection, name, row) for row in ("NEW", "OLD"))
    for event, change in {"INSERT": f"+ {new}", "DELETE": f"- {old}", "UPDATE": f"+ {new} - {old}"}.items():
        connection.execute(
            f'CREATE TEMP TRIGGER "{event} {name}" AFTER {event} ON main."{name}" '
            f"BEGIN UPDATE table_checksum SET content = content {change} WHERE name = '{name}'; END"
        )


def _definition(connection: sqlite3.Connection, name: str) -> int | None:
    return next((checksum for (checksum,) in connection.execute(_DEFINITION, [name]).fetchall()), None)


def _row_checksum(connection: sqlite3.Connection, name: str, row: str) -> str:
    return f"crc32(CAST({_row_text(connection, name, row)} AS BLOB))"


def _row_text(connection: sqlite3.Connection, name: str, row: str) -> str:
    """As SQL. Stored files depend on it, so it can change only with the format."""
    parts = []
    for column, declared in columns_of(connection, name).items():
        value = f'{row}."{column}"'
        if column in _VALUES_LEFT_OUT.get(name, ()):
            parts.append(f"typeof({value})")
        elif declared in ("DOUBLE", "FLOAT"):
            # The digits that SQLite prints for a fraction differ between its versions.
            parts.append(f"(typeof({value}) IN ('real', 'integer')) || quote(CAST({value} * 1e9 AS INTEGER))")
        else:
            parts.append(f"quote({value})")
    return " || ',' || ".join(parts)
