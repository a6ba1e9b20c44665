"""Whether a campaign knows any of some document ids."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, select

from assessor.store.database import Transaction
from assessor.store.tables import document, judgment


def a_judged_id(transaction: Transaction, among: Sequence[str] | None = None) -> str | None:
    return _any(transaction, judgment.c.document_id, among)


def a_stored_id(transaction: Transaction, among: Sequence[str] | None = None) -> str | None:
    return _any(transaction, document.c.id, among)


def _any(transaction: Transaction, column: ColumnElement[str], among: Sequence[str] | None) -> str | None:
    query = select(column) if among is None else select(column).where(column.in_(among))
    return transaction.execute(query.limit(1)).scalar()
