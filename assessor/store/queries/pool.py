"""Stored rounds and their pairs."""

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from sqlalchemy import delete, func, insert, select

from assessor.model import Pair, timestamp
from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.tables import document, pool_pair, pool_round


@dataclass(frozen=True)
class Round:
    number: int
    strategy: str
    depth: int | None = None
    budget: int | None = None
    runs: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    created_at: str = field(default_factory=timestamp)

    @property
    def whole_depth(self) -> int:
        """The depth down to which the round took every pair of its runs; 0 if it chose pairs in another way."""
        return (self.depth or 0) if self.budget is None else 0


class PooledPair(NamedTuple):
    topic: str
    document: str
    round: int
    has_text: bool
    fingerprint: str | None


def load_rounds(transaction: Transaction) -> list[Round]:
    rows = transaction.execute(select(pool_round).order_by(pool_round.c.number))
    return [
        Round(row.number, row.strategy, row.depth, row.budget, tuple(row.runs), tuple(row.topics), row.created_at)
        for row in rows
    ]


def round_sizes(transaction: Transaction) -> dict[int, int]:
    number = pool_pair.c.round_number
    return {row[0]: row[1] for row in transaction.execute(select(number, func.count()).group_by(number))}


def insert_round(transaction: Transaction, new_round: Round, pairs: Iterable[Pair]) -> None:
    transaction.execute(insert(pool_round).values(asdict(new_round)))
    # Sorted, so that not even the file's layout tells how the pairs were ranked.
    rows = ((*pair, new_round.number) for pair in sorted(pairs))
    insert_rows(transaction, pool_pair, ("topic_id", "document_id", "round_number"), rows)


def delete_round(transaction: Transaction, number: int) -> None:
    transaction.execute(delete(pool_pair).where(pool_pair.c.round_number == number))
    transaction.execute(delete(pool_round).where(pool_round.c.number == number))


def load_pooled(transaction: Transaction, topics: Collection[str]) -> list[PooledPair]:
    query = select(*pool_pair.c, document.c.id.is_not(None), document.c.fingerprint).outerjoin(
        document, document.c.id == pool_pair.c.document_id
    )
    ordered = query.order_by(*pool_pair.primary_key)
    return [
        PooledPair._make(row)
        for batch in batches(topics)
        for row in transaction.execute(ordered.where(pool_pair.c.topic_id.in_(batch))).all()
    ]


def pooled_documents(transaction: Transaction) -> set[str]:
    return set(transaction.scalars(select(pool_pair.c.document_id).distinct()))
