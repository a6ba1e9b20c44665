"""The files that documents are shown from. Documents with the same bytes share one row."""

from collections.abc import Iterable
from functools import partial

from sqlalchemy import delete, insert, select

from assessor.errors import AssessorError
from assessor.model import Original, digest_of
from assessor.store import tables
from assessor.store.bulk import batches
from assessor.store.database import Database, Transaction, database_of
from assessor.store.tables import original as table


def reference(original: Original) -> str:
    """What a document's row holds."""
    return f"{original.kind} {original.digest}"


def referred_to(transaction: Transaction, reference: str) -> Original:
    """Its bytes are read later, in a transaction of their own."""
    kind, _, digest = reference.partition(" ")
    return Original(kind, digest, partial(_read, database_of(transaction), reference))


def insert_originals(transaction: Transaction, originals: Iterable[Original]) -> None:
    """Those that are not here yet, with one in memory at a time."""
    for batch in batches(originals):
        new = {reference(original): original for original in batch}
        for known in transaction.scalars(select(table.c.reference).where(table.c.reference.in_(new))).all():
            del new[known]
        for key, original in new.items():
            transaction.execute(insert(table).values(reference=key, data=original.read()))


def any_originals(transaction: Transaction) -> bool:
    return transaction.execute(select(table.c.reference).limit(1)).first() is not None


def delete_unused_originals(transaction: Transaction) -> None:
    if any_originals(transaction):
        used = [
            select(each).where(each.is_not(None)) for each in (tables.document.c.original, tables.picture.c.original)
        ]
        if unused := transaction.scalars(select(table.c.reference).except_(*used)).all():
            for batch in batches(unused):
                transaction.execute(delete(table).where(table.c.reference.in_(batch)))


def _read(database: Database, reference: str) -> bytes:
    with database.read() as transaction:
        data: bytes | None = transaction.scalar(select(table.c.data).where(table.c.reference == reference))
    if data is None or not reference.endswith(digest_of(data)):
        raise AssessorError("The stored file of a document is damaged, or was replaced. Import the file again.")
    return data
