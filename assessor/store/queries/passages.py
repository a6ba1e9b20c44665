"""Which documents are passages, and of what."""

from collections.abc import Iterable, Mapping

from sqlalchemy import bindparam, delete, exists, select

from assessor.model import Passage
from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.tables import document
from assessor.store.tables import passage as table

NEIGHBOURS = 2
"""How many passages are shown on each side of one."""

_other = table.alias()
IS_PASSAGE = exists().where(_other.c.id == document.c.id)
IS_RANKED = ~exists().where(_other.c.parent_id == document.c.id) | IS_PASSAGE
"""True of every document but a parent, whose passages are ranked in its place."""

_SIBLINGS = select(table.c.id).where(table.c.parent_id == bindparam("parent")).limit(NEIGHBOURS)
_BEFORE = _SIBLINGS.where(table.c.number < bindparam("number")).order_by(table.c.number.desc())
_AFTER = _SIBLINGS.where(table.c.number > bindparam("number")).order_by(table.c.number)


def neighbour_ids(transaction: Transaction, passage: Passage) -> list[str]:
    """In their order."""
    place = {"parent": passage.parent, "number": passage.number}
    return [*reversed(transaction.scalars(_BEFORE, place).all()), *transaction.scalars(_AFTER, place)]


def all_neighbour_ids(transaction: Transaction, passages: Mapping[str, Passage]) -> set[str]:
    """Those that are not among these passages themselves."""
    found: set[str] = set()
    for siblings in passages_of(transaction, {passage.parent for passage in passages.values()}).values():
        ids = list(siblings)
        for place, each in enumerate(ids):
            if each in passages:
                found.update(ids[max(place - NEIGHBOURS, 0) : place + NEIGHBOURS + 1])
    return found.difference(passages)


def passages_of(transaction: Transaction, parents: Iterable[str]) -> dict[str, dict[str, Passage]]:
    """By parent, and then by id, in their order."""
    found: dict[str, dict[str, Passage]] = {}
    for batch in batches(parents):
        query = select(table).where(table.c.parent_id.in_(batch)).order_by(table.c.parent_id, table.c.number)
        for key, *passage in transaction.execute(query):
            found.setdefault(passage[0], {})[key] = Passage(*passage)
    return found


def load_parents(transaction: Transaction, ids: Iterable[str]) -> dict[str, str]:
    """Of those ids that are passages."""
    queries = (select(table.c.id, table.c.parent_id).where(table.c.id.in_(batch)) for batch in batches(ids))
    return {key: parent for query in queries for key, parent in transaction.execute(query)}


def all_parents(transaction: Transaction) -> dict[str, str]:
    return {row.id: row.parent_id for row in transaction.execute(select(table.c.id, table.c.parent_id))}


def any_passage(transaction: Transaction) -> bool:
    return transaction.execute(select(table.c.id).limit(1)).first() is not None


def unsplit_ids(transaction: Transaction) -> set[str]:
    """Of all documents but the passages that splitting made."""
    return set(transaction.scalars(select(document.c.id).except_(select(table.c.id).where(table.c.start >= 0))))


def insert_passages(transaction: Transaction, passages: Iterable[tuple[str, Passage]]) -> None:
    insert_rows(transaction, table, list(table.c.keys()), ((key, *passage) for key, passage in passages))


def delete_passages(transaction: Transaction, ids: Iterable[str], *, only_split: bool = False) -> None:
    """They stay as documents."""
    statement = delete(table).where(table.c.start >= 0) if only_split else delete(table)
    for batch in batches(ids):
        transaction.execute(statement.where(table.c.id.in_(batch)))
