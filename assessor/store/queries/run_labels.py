"""What the organizer has said of each run, by its name. The run itself may come later, or go and come back."""

from collections.abc import Mapping

from sqlalchemy import delete, insert, select

from assessor.formats.readers.groups import RunLabel
from assessor.store.database import Transaction
from assessor.store.tables import run_label as table


def load_labels(transaction: Transaction) -> dict[str, RunLabel]:
    """In the order in which the runs were first named."""
    query = select(*table.c["run_name", "group_name", "type", "description"]).order_by(table.c.position)
    return {name: RunLabel(*label) for name, *label in transaction.execute(query)}


def save_labels(transaction: Transaction, labels: Mapping[str, RunLabel]) -> None:
    """These take the place of all that are stored."""
    transaction.execute(delete(table))
    rows = [
        dict(zip(table.c.keys(), (name, *label, position), strict=True))
        for position, (name, label) in enumerate(labels.items())
    ]
    if rows:
        transaction.execute(insert(table), rows)
