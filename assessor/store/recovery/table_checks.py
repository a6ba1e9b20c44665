"""Checking a table and its indexes a stretch of rows at a time, so that others can commit in between.

SQLite's own check is one statement, which takes seconds for a large log. This does the same look-ups, and the checksum.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

from assessor.stopping import checkpoint
from assessor.store import checksums, tables
from assessor.store.bulk import BatchSize
from assessor.store.database import Reading, driver
from assessor.store.failures import Damage, suspecting
from assessor.store.queries.log import entry_from

_ATTEMPTS = 3
_FIRST_ROWS, _MOST_ROWS = 2000, 50_000
_CACHE_KIB = 64_000
_INDEXES = """SELECT list.name, list.origin, list.partial, sql
    FROM pragma_index_list(?) AS list LEFT JOIN sqlite_master USING (name)"""


class _Index(NamedTuple):
    name: str
    columns: list[str]
    condition: str
    """That of the rows which it lists."""


def check_table(reading: Reading, name: str) -> None:
    if not any(_check_stretches(reading, name) for _ in range(_ATTEMPTS)):
        with reading() as transaction:
            _check_stretches(lambda: nullcontext(transaction), name)


def check_no_gap(connection: sqlite3.Connection) -> None:
    """In a file, entries are numbered from 1 and none is ever removed."""
    query = "SELECT (SELECT count(*) FROM judgment) - (SELECT coalesce(max(sequence), 0) FROM judgment)"
    if connection.execute(query).fetchall() != [(0,)]:
        raise Damage("the number of its judgments")


@contextmanager
def larger_cache(connection: sqlite3.Connection) -> Iterator[None]:
    """For looking up every row in each index."""
    ((usual,),) = connection.execute("PRAGMA cache_size")
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA cache_size = {usual}")


def _check_stretches(reading: Reading, name: str) -> bool:
    """False if rows changed meanwhile. The log only grows, which does no harm."""
    size, key, damage = BatchSize(_FIRST_ROWS, _MOST_ROWS), _key(name), Damage(f'its table "{name}"')
    ends: list[Sequence[Any]] = []
    sums, rows, content = set[int | None](), 0, 0
    while True:
        with reading() as transaction, suspecting(), larger_cache(file := driver(transaction)), size.timed():
            sums.add(checksums.stored_content(file, name))
            if len(sums) > 1:
                return False
            stretch, bounds, end = _stretch(file, name, key, ends[-1] if ends else (), size.now)
            indexes = _indexes(file, name)
            found = " AND ".join(_look_ups(name, key, indexes))
            query = f'SELECT count(*), total({found}) FROM "{name}" AS t NOT INDEXED WHERE {stretch}'
            ((count, count_found),) = file.execute(query, bounds)
            # In a damaged table, the stretches could go round in a circle.
            if count_found != count or end in ends:
                raise damage
            rows, content = rows + count, content + checksums.content_of(file, name, stretch, bounds)
            if name == tables.judgment.name:
                _check_unread_entries(file, stretch, bounds)
            if not end:
                if sums != {content} or not _has_no_more(file, name, indexes, rows):
                    raise damage
                if name == tables.judgment.name:
                    check_no_gap(file)
                return True
        ends.append(end)
        checkpoint()


def _key(name: str) -> list[str]:
    """What the table's rows are stored by."""
    table = tables.metadata.tables[name]
    return ["rowid"] if table.dialect_options["sqlite"]["with_rowid"] else [each.name for each in table.primary_key]


def _stretch(
    file: sqlite3.Connection, name: str, key: list[str], after: Sequence[Any], size: int
) -> tuple[str, list[Any], Sequence[Any]]:
    """The condition for the next rows, its parameters, and their last key unless they reach the table's end."""
    columns, marks = ", ".join(key), ", ".join("?" * len(key))
    condition = f"({columns}) > ({marks})" if after else "1"
    query = f'SELECT {columns} FROM "{name}" NOT INDEXED WHERE {condition} ORDER BY {columns} LIMIT 1 OFFSET {size - 1}'
    end = next(iter(file.execute(query, after).fetchall()), ())
    return f"{condition} AND ({columns}) <= ({marks})" if end else condition, [*after, *end], end


def _indexes(file: sqlite3.Connection, name: str) -> list[_Index]:
    return [
        _Index(
            index,
            [column for (column,) in file.execute("SELECT name FROM pragma_index_info(?)", [index])],
            definition.partition(" WHERE ")[2] if is_partial else "1",
        )
        for index, origin, is_partial, definition in file.execute(_INDEXES, [name]).fetchall()
        if origin != "pk" or _key(name) == ["rowid"]
    ]


def _look_ups(name: str, key: list[str], indexes: list[_Index]) -> Iterator[str]:
    """Whether the row `t` is found by its key, and through each index."""

    def finds(way: str, columns: list[str], condition: str) -> str:
        same = " AND ".join(f'"{column}" IS t."{column}"' for column in columns)
        return f'(NOT ({condition}) OR EXISTS (SELECT 1 FROM "{name}" {way} WHERE {condition} AND {same}))'

    yield finds("NOT INDEXED", key, "1")
    for index in indexes:
        yield finds(f'INDEXED BY "{index.name}"', [*index.columns, *key], index.condition)


def _has_no_more(file: sqlite3.Connection, name: str, indexes: list[_Index], rows: int) -> bool:
    """Whether the stretches left out no row, and no index lists a row that is not there."""

    def count(way: str, condition: str = "1") -> int:
        # With count(*), SQLite would choose the index itself.
        return int(file.execute(f'SELECT total(1) FROM "{name}" {way} WHERE {condition}').fetchall()[0][0])

    return count("NOT INDEXED") == rows and all(
        count(f'INDEXED BY "{index}"', condition) == (rows if condition == "1" else count("NOT INDEXED", condition))
        for index, _, condition in indexes
    )


def _check_unread_entries(file: sqlite3.Connection, stretch: str, bounds: list[Any]) -> None:
    """Nothing else reads those outside the topics in use, and one of them may have had another topic."""
    outside = "topic_id IS NULL OR topic_id NOT IN (SELECT id FROM topic WHERE NOT set_aside)"
    for row in file.execute(f"SELECT * FROM judgment NOT INDEXED WHERE {stretch} AND ({outside})", bounds).fetchall():
        entry_from(row[1:])
