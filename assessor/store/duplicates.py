"""The fingerprints of documents that are not pooled yet, to tell what pooling them would cost."""

from collections.abc import Iterable

from sqlalchemy import func, select

from assessor.store.bulk import batches
from assessor.store.database import Transaction
from assessor.store.tables import document

_FINGERPRINTS = select(document.c.id, document.c.fingerprint).where(document.c.fingerprint.is_not(None))


def fingerprints_of(transaction: Transaction, ids: Iterable[str]) -> dict[str, str]:
    queries = (_FINGERPRINTS.where(document.c.id.in_(batch)) for batch in batches(ids))
    return {row.id: row.fingerprint for query in queries for row in transaction.execute(query)}


def shared_fingerprints(transaction: Transaction) -> dict[str, str]:
    """Of every document that reads the same as another. It goes through all documents."""
    other = document.alias()
    shared = select(other.c.fingerprint).group_by(other.c.fingerprint).having(func.count() > 1)
    rows = transaction.execute(_FINGERPRINTS.where(document.c.fingerprint.in_(shared)))
    return {row.id: row.fingerprint for row in rows}
