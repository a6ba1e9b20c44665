"""Stored rounds and their pairs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Final, NamedTuple

from sqlalchemy import Table, delete, false, func, insert, select, union

from assessor.model import Pair, timestamp
from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.revisions import touch
from assessor.store.tables import document, drawn_pair, model_pair, pool_pair, pool_round

SEARCH: Final = "search"
"""The strategy of a round whose pairs people found by searching."""
NOT_STORED: Final = 0
"""The round of a pair that only its grade in a search puts in the pool."""

_PAIR_TABLES = (pool_pair, model_pair)


@dataclass(frozen=True)
class Round:
    number: int
    strategy: str
    depth: int | None = None
    budget: int | None = None
    runs: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    created_at: str = field(default_factory=timestamp)
    models_only: bool = False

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
    was_answered: bool = False
    """Whether somebody had judged it before it was pooled."""


class DrawnPair(NamedTuple):
    topic: str
    document: str
    round: int
    chance: float


def load_rounds(transaction: Transaction, *, with_models_only: bool = False) -> list[Round]:
    """The rounds for people, unless the others are asked for too."""
    rows = transaction.execute(select(pool_round).order_by(pool_round.c.number))
    rounds = (Round(**{**row._asdict(), "runs": tuple(row.runs), "topics": tuple(row.topics)}) for row in rows)
    return [each for each in rounds if with_models_only or not each.models_only]


def round_sizes(transaction: Transaction) -> dict[int, int]:
    queries = (select(number, func.count()).group_by(number) for number in (t.c.round_number for t in _PAIR_TABLES))
    return {row[0]: row[1] for query in queries for row in transaction.execute(query)}


def pairs_of_round(transaction: Transaction, number: int) -> list[Pair]:
    rows = transaction.execute(select(pool_pair).where(pool_pair.c.round_number == number))
    return [(row.topic_id, row.document_id) for row in rows]


def insert_round(
    transaction: Transaction, new_round: Round, pairs: Iterable[Pair], answered: Collection[Pair] = ()
) -> None:
    transaction.execute(insert(pool_round).values(asdict(new_round)))
    # Sorted, so that not even the file's layout tells how the pairs were ranked.
    table, rows = table_of(new_round), [row_of(pair, new_round, pair in answered) for pair in sorted(pairs)]
    touch(transaction, (str(row[0]) for row in rows))
    insert_rows(transaction, table, table.c.keys(), rows)


def table_of(of_round: Round) -> Table:
    return model_pair if of_round.models_only else pool_pair


def row_of(pair: Pair, of_round: Round, was_answered: bool) -> tuple[object, ...]:
    return (*pair, of_round.number) if of_round.models_only else (*pair, of_round.number, was_answered)


def insert_chances(transaction: Transaction, number: int, chances: Mapping[Pair, float]) -> None:
    rows = ((*pair, number, chance) for pair, chance in sorted(chances.items()))
    insert_rows(transaction, drawn_pair, ("topic_id", "document_id", "round_number", "chance"), rows)


def load_drawn(transaction: Transaction) -> list[DrawnPair]:
    """Sorted by topic."""
    return list(map(DrawnPair._make, transaction.execute(select(drawn_pair).order_by(*drawn_pair.primary_key))))


def delete_round(transaction: Transaction, number: int) -> None:
    for table in (*_PAIR_TABLES, drawn_pair):
        touch(transaction, transaction.scalars(select(table.c.topic_id).filter_by(round_number=number).distinct()))
        transaction.execute(delete(table).where(table.c.round_number == number))
    transaction.execute(delete(pool_round).where(pool_round.c.number == number))


def load_pooled(transaction: Transaction, topics: Collection[str]) -> list[PooledPair]:
    """The pairs of the rounds for people."""
    return _load_pairs(transaction, pool_pair, topics)


def load_model_pairs(transaction: Transaction, topics: Collection[str]) -> list[PooledPair]:
    """The pairs of the rounds for models only, also those that a later round gave to people."""
    return _load_pairs(transaction, model_pair, topics)


def pooled_documents(transaction: Transaction) -> set[str]:
    """For people or for models."""
    return set(transaction.scalars(union(*(select(table.c.document_id) for table in _PAIR_TABLES))))


def _load_pairs(transaction: Transaction, table: Table, topics: Collection[str]) -> list[PooledPair]:
    columns = table.c["topic_id", "document_id", "round_number"]
    was_answered = table.c.get("was_answered", false())
    query = select(*columns, document.c.id.is_not(None), document.c.fingerprint, was_answered).outerjoin(
        document, document.c.id == table.c.document_id
    )
    ordered = query.order_by(*table.primary_key)
    return [
        PooledPair._make(row)
        for batch in batches(topics)
        for row in transaction.execute(ordered.where(table.c.topic_id.in_(batch))).all()
    ]
