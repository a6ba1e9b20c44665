"""The qrels of each release, kept to tell what has changed since."""

import gzip
import json
from typing import NamedTuple

from sqlalchemy import insert, select

from assessor.model import Qrels
from assessor.store.database import Transaction
from assessor.store.tables import release as table


class StoredRelease(NamedTuple):
    number: int
    created_at: str
    qrels: Qrels


def load_last(transaction: Transaction) -> StoredRelease | None:
    row = transaction.execute(select(table).order_by(table.c.number.desc()).limit(1)).first()
    return StoredRelease(row.number, row.created_at, json.loads(gzip.decompress(row.gzipped_qrels))) if row else None


def is_taken(transaction: Transaction, number: int) -> bool:
    return transaction.scalar(select(table.c.number).where(table.c.number == number)) is not None


def insert_release(transaction: Transaction, release: StoredRelease) -> None:
    packed = gzip.compress(json.dumps(release.qrels).encode(), compresslevel=6)
    transaction.execute(
        insert(table).values(number=release.number, created_at=release.created_at, gzipped_qrels=packed)
    )
