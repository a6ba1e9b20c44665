"""Stored runs. Their lines are one Parquet value each: see run_lines.py."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from sqlalchemy import delete, func, insert, select, update

from assessor.store.database import Transaction
from assessor.store.tables import run as table
from assessor.store.tables import run_engine, run_label
from assessor.store.tables import run_making as making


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
    method: str = ""
    """How it was made; empty for an imported run."""
    type: str = ""
    """Such as manual or baseline."""
    description: str = ""


_OWN_COLUMNS = [field.name for field in fields(RunRecord) if field.name in table.c]


def load_records(transaction: Transaction, only: str | None = None) -> dict[str, RunRecord]:
    """Of all runs, or of the one with the name `only`."""
    texts = (func.coalesce(column, "") for column in (making.c.method, run_label.c.type, run_label.c.description))
    rows = transaction.execute(
        select(*(table.c[name] for name in _OWN_COLUMNS), *texts)
        .outerjoin_from(table, making, making.c.run_name == table.c.name)
        .outerjoin(run_label, run_label.c.run_name == table.c.name)
        .where(*([] if only is None else [table.c.name == only]))
    )
    return {row.name: RunRecord(*row) for row in sorted(rows, key=lambda row: (row.name.casefold(), row.name))}


def save_run(transaction: Transaction, record: RunRecord, parquet: bytes) -> None:
    delete_run(transaction, record.name)
    transaction.execute(insert(table), {name: getattr(record, name) for name in _OWN_COLUMNS} | {"parquet": parquet})


def load_times(transaction: Transaction) -> dict[str, dict[str, float]]:
    """Milliseconds by run and topic, of the runs that have any."""
    rows = transaction.execute(select(making.c.run_name, making.c.milliseconds))
    return {name: milliseconds for name, milliseconds in rows if milliseconds}


def save_making(transaction: Transaction, name: str, method: str, milliseconds: Mapping[str, float]) -> None:
    transaction.execute(delete(making).where(making.c.run_name == name))
    if method or milliseconds:
        times = {topic: float(value) for topic, value in milliseconds.items()}
        transaction.execute(insert(making).values(run_name=name, method=method, milliseconds=times))


def update_run(transaction: Transaction, name: str, changes: Mapping[str, object]) -> None:
    transaction.execute(update(table).where(table.c.name == name).values(dict(changes)))


def delete_run(transaction: Transaction, name: str) -> None:
    transaction.execute(delete(run_engine).where(run_engine.c.run_name == name))
    transaction.execute(delete(making).where(making.c.run_name == name))
    transaction.execute(delete(table).where(table.c.name == name))
