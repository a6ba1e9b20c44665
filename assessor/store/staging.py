"""Writing the pairs of many topics all or nothing, without holding a file for long.

Nearly all the time of such a write goes into handing rows to SQLite and summing their checksums. Both are done
beforehand, in a temporary table, which locks nothing. The write itself is then one statement.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import chain, groupby
from operator import itemgetter

from sqlalchemy import Table, bindparam, delete

from assessor.stopping import stoppable
from assessor.store import checksums
from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Database, Transaction, driver
from assessor.store.engines import FileConnection
from assessor.store.revisions import touch

Rows = Sequence[tuple[object, ...]]

_KEY = "topic_id, document_id"
_ROWS_AT_ONCE, _TOPICS_AT_ONCE = 10_000, 500


class Staged:
    """Whole rows by topic, for a table that is keyed by pair. They take the place of any that their pairs have.

    With `removing` they are only pairs, whose rows go.
    """

    def __init__(self, table: Table, rows: Mapping[str, Rows], *, removing: bool = False) -> None:
        self._table, self._removing = table, removing
        self._rows = {topic: rows[topic] for topic in sorted(rows) if rows[topic]}
        self._name = f"temp.staged_{table.name}"
        self._content: int | None = None
        """The table's checksum when the rows were staged."""
        self._gain = 0

    def apply(self, transaction: Transaction, *, leave_out: Collection[str] = ()) -> None:
        """`leave_out` the topics that have changed meanwhile. It is quick in a `staged_write` of these rows."""
        name, topics = self._table.name, self._rows.keys() - set(leave_out)
        touch(transaction, topics)
        file = None if self._content is None else driver(transaction)
        if file and topics and checksums.stored_content(file, name) == self._content:
            for batch in self._batches(self._rows.keys() - topics):
                self._gain -= self._gain_of(file, batch)
                file.execute(f"DELETE FROM {self._name} WHERE {_among(batch)}", batch)
            with checksums.summed_beforehand(file, name, self._gain):
                if self._removing:
                    file.execute(f"DELETE FROM {name} WHERE ({_KEY}) IN (SELECT {_KEY} FROM {self._name})")
                else:
                    file.execute(f"INSERT OR REPLACE INTO {name} SELECT * FROM {self._name}")
        elif topics:
            self._write_directly(transaction, [tuple(row) for topic in sorted(topics) for row in self._rows[topic]])
        if file:
            file.execute(f"DROP TABLE {self._name}")

    def stage(self, file: FileConnection) -> None:
        if not self._rows:
            return
        name = self._table.name
        # With the table's own types, so that a value is stored, and summed, as it will be there.
        columns = [f"{column} {kind}" for column, kind in checksums.columns_of(file, name).items()]
        columns = columns[:2] if self._removing else columns
        file.execute(f"DROP TABLE IF EXISTS {self._name}")
        file.execute(f"CREATE TABLE {self._name} ({', '.join(columns)}, PRIMARY KEY ({_KEY})) WITHOUT ROWID")
        insert = f"INSERT INTO {self._name} VALUES ({', '.join('?' * len(columns))})"
        self._content, self._gain = checksums.stored_content(file, name), 0
        for batch in stoppable(self._batches(self._rows)):
            file.execute("BEGIN")
            file.executemany(insert, chain.from_iterable(self._rows[topic] for topic in batch))
            file.execute("COMMIT")
            self._gain += self._gain_of(file, batch)

    def _gain_of(self, file: FileConnection, topics: Sequence[str]) -> int:
        """What these topics' rows add to the table's checksum."""
        name, among = self._table.name, _among(topics)
        new = 0 if self._removing else checksums.content_of(file, name, among, topics, rows_in=self._name)
        replaced = f"({_KEY}) IN (SELECT {_KEY} FROM {self._name} WHERE {among})"
        return new - checksums.content_of(file, name, replaced, topics)

    def _batches(self, topics: Collection[str]) -> Iterator[list[str]]:
        batch, rows = list[str](), 0
        for topic in topics:
            batch.append(topic)
            rows += len(self._rows[topic])
            if rows >= _ROWS_AT_ONCE or len(batch) == _TOPICS_AT_ONCE:
                yield batch
                batch, rows = [], 0
        if batch:
            yield batch

    def _write_directly(self, transaction: Transaction, rows: Rows) -> None:
        table = self._table
        of_topic = table.c.topic_id == bindparam("topic"), table.c.document_id.in_(bindparam("ids", expanding=True))
        for topic, own in groupby(rows, itemgetter(0)):
            for ids in batches(row[1] for row in own):
                transaction.execute(delete(table).where(*of_topic), {"topic": topic, "ids": ids})
        if not self._removing:
            insert_rows(transaction, table, table.c.keys(), rows)


def staged_write(database: Database, *staged: Staged) -> AbstractContextManager[Transaction]:
    """As `Database.write`."""

    def stage(connection: Transaction) -> None:
        for each in staged if database.path else ():
            each.stage(driver(connection))

    return database.write(beforehand=stage)


def _among(topics: Sequence[str]) -> str:
    return f"topic_id IN ({', '.join('?' * len(topics))})"
