"""Stored runs. Their lines are one Parquet value each: see run_lines.py."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields

from sqlalchemy import delete, insert, select, update

from assessor.store.database import Transaction
from assessor.store.tables import run as table


@dataclass(frozen=True)
class RunRecord:
    name: str
    tag: str
    group_name: str
    priority: int
    """Within its group, 1 is pooled first."""
    topic_count: int
    line_count: int
    misranked_topics: int
    digest: str


def load_records(transaction: Transaction) -> dict[str, RunRecord]:
    rows = transaction.execute(select(*(table.c[field.name] for field in fields(RunRecord))))
    return {row.name: RunRecord(*row) for row in sorted(rows, key=lambda row: (row.name.casefold(), row.name))}


def load_parquet(transaction: Transaction, name: str) -> bytes:
    return bytes(transaction.execute(select(table.c.parquet).where(table.c.name == name)).scalar_one())


def save_run(transaction: Transaction, record: RunRecord, parquet: bytes) -> None:
    delete_run(transaction, record.name)
    transaction.execute(insert(table), asdict(record) | {"parquet": parquet})


def update_run(transaction: Transaction, name: str, changes: Mapping[str, object]) -> None:
    transaction.execute(update(table).where(table.c.name == name).values(dict(changes)))


def delete_run(transaction: Transaction, name: str) -> None:
    transaction.execute(delete(table).where(table.c.name == name))
