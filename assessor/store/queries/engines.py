"""How each run from an engine was asked for."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, func, insert, select

from assessor.store.database import Transaction
from assessor.store.tables import run_engine as table


def load_engines(transaction: Transaction) -> dict[str, dict[str, Any]]:
    """The settings by run, newest first."""
    rows = transaction.execute(select(table).order_by(table.c.number.desc()))
    return {row.run_name: row.settings for row in rows}


def save_engine(transaction: Transaction, run: str, settings: Mapping[str, Any]) -> None:
    number = (transaction.scalar(select(func.max(table.c.number))) or 0) + 1
    transaction.execute(delete(table).where(table.c.run_name == run))
    transaction.execute(insert(table).values(run_name=run, number=number, settings=settings))
