"""Stored topics."""

from collections.abc import Collection, Iterable

from sqlalchemy import insert, select, update

from assessor.model import Topic, id_order
from assessor.store.bulk import batches
from assessor.store.database import Transaction
from assessor.store.tables import topic as table


def load_topics(transaction: Transaction) -> dict[str, Topic]:
    """All topics, those set aside too, in reading order."""
    rows = transaction.execute(select(*table.c["id", "title", "description", "narrative", "fields"]))
    return {row.id: Topic(*row) for row in sorted(rows, key=lambda row: id_order(row.id))}


def load_shown_topics(transaction: Transaction, shown_fields: Collection[str]) -> dict[str, Topic]:
    return {key: topic.as_shown(shown_fields) for key, topic in load_topics(transaction).items()}


def field_names(transaction: Transaction) -> list[str]:
    """The topics' other fields, in the order in which they first appear."""
    return list(dict.fromkeys(name for topic in load_topics(transaction).values() for name in topic.fields))


def ids_in_use(transaction: Transaction) -> list[str]:
    return sorted(transaction.scalars(select(table.c.id).where(~table.c.set_aside)), key=id_order)


def insert_topics(transaction: Transaction, topics: Iterable[Topic]) -> None:
    for batch in batches(topics):
        transaction.execute(insert(table).values(set_aside=False), [_row(topic) for topic in batch])


def update_topic(transaction: Transaction, topic: Topic) -> None:
    transaction.execute(update(table).where(table.c.id == topic.id).values(_row(topic)))


def mark_set_aside(transaction: Transaction, ids: Collection[str], set_aside: bool) -> None:
    for batch in batches(ids):
        transaction.execute(update(table).where(table.c.id.in_(batch)).values(set_aside=set_aside))


def _row(topic: Topic) -> dict[str, object]:
    return vars(topic) | {"fields": dict(topic.fields)}
