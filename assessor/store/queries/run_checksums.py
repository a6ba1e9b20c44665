"""A run's lines are read only if they fit their checksum."""

from zlib import crc32

from sqlalchemy import select

from assessor.store.database import Transaction
from assessor.store.failures import Damage
from assessor.store.queries.runs import RunRecord, load_records, update_run
from assessor.store.tables import run as table


def load_parquet(transaction: Transaction, name: str) -> bytes:
    parquet, checksum = transaction.execute(select(*table.c["parquet", "checksum"]).where(table.c.name == name)).one()
    check_lines(name, parquet, checksum)
    return bytes(parquet)


def load_parquet_of(transaction: Transaction, record: RunRecord) -> bytes | None:
    """None if the run no longer has the record's lines."""
    digest = transaction.scalar(select(table.c.digest).where(table.c.name == record.name))
    return load_parquet(transaction, record.name) if digest == record.digest else None


def check_lines(name: str, parquet: object, checksum: int | None) -> None:
    if not isinstance(parquet, bytes) or crc32(parquet) != checksum:
        raise Damage(f'the run "{name}"', "Restore it from a backup, or remove that run and import it again.")


def add_checksums(transaction: Transaction) -> list[str]:
    """To the runs that have none, if their lines still give their digest. Returns the names of those that do not."""
    records, damaged = load_records(transaction), []
    for name in transaction.scalars(select(table.c.name).where(table.c.checksum.is_(None))).all():
        from assessor.store.queries.run_lines import content_digest, decode

        parquet = transaction.execute(select(table.c.parquet).where(table.c.name == name)).scalar_one()
        try:
            fits = content_digest(decode(records[name], parquet)) == records[name].digest
        except Exception:
            # Arrow has many errors for bytes that are no Parquet, and NumPy more for a table of another shape.
            fits = False
        if fits:
            update_run(transaction, name, {"checksum": crc32(parquet)})
        else:
            damaged.append(name)
    return damaged
