"""The pairs that newcomers practise on, and their answers. Those are apart from the log, and so count for nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import delete, select

from assessor.model import Pair
from assessor.store.bulk import insert_rows
from assessor.store.database import Transaction
from assessor.store.queries.team import id_now, ids_of
from assessor.store.tables import training_answer, training_pair


class TrainingPair(NamedTuple):
    topic: str
    document: str
    grade: int
    explanation: str
    wording: str
    """That the explanation was written for, as an entry records it."""

    @property
    def pair(self) -> Pair:
        return self.topic, self.document


class TrainingAnswer(NamedTuple):
    assessor_id: str
    topic: str
    document: str
    grade: int

    @property
    def pair(self) -> Pair:
        return self.topic, self.document


_COLUMNS = "topic_id", "document_id", "grade", "reason", "wording"
_PAIRS = select(*training_pair.c[_COLUMNS]).order_by(training_pair.c.position)


def load_training_pairs(transaction: Transaction) -> dict[Pair, TrainingPair]:
    """In the order in which they are met."""
    return {each.pair: each for each in map(TrainingPair._make, transaction.execute(_PAIRS))}


def save_training_pairs(transaction: Transaction, pairs: Iterable[TrainingPair]) -> None:
    """In place of all that there are."""
    transaction.execute(delete(training_pair))
    rows = ((*each, position) for position, each in enumerate(pairs))
    insert_rows(transaction, training_pair, (*_COLUMNS, "position"), rows)


def load_training_answers(transaction: Transaction, assessor_id: str | None = None) -> set[TrainingAnswer]:
    """One assessor's, or everybody's."""
    query = select(id_now(training_answer.c.assessor_id), *training_answer.c["topic_id", "document_id", "grade"])
    if assessor_id is not None:
        query = query.where(training_answer.c.assessor_id.in_(ids_of(assessor_id)))
    return set(map(TrainingAnswer._make, transaction.execute(query)))


def add_training_answers(transaction: Transaction, answers: Iterable[TrainingAnswer]) -> None:
    """Those that are not here yet."""
    stored = set(map(TrainingAnswer._make, transaction.execute(select(training_answer))))
    new = set(answers) - stored - load_training_answers(transaction)
    insert_rows(transaction, training_answer, training_answer.c.keys(), sorted(new))
