"""Stored assessors, and who is to judge which pair."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from typing import Final, NamedTuple

from sqlalchemy import bindparam, case, delete, func, insert, select, update

from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.tables import assessor, assignment, judgment, topic_owner

PERSON: Final = "person"
MODEL: Final = "model"
BASE: Final = "base"
ADJUDICATOR: Final = "adjudicator"


@dataclass(frozen=True)
class Assessor:
    id: str
    name: str
    kind: str = PERSON
    share: float = 1.0
    """Their hours, relative to the others'."""
    set_aside: bool = False


class Assignment(NamedTuple):
    topic_id: str
    document_id: str
    primary_id: str
    second_id: str | None
    former_ids: str = ""
    """Earlier primaries, with spaces between, who had not answered when it moved. Their files may yet come back."""
    former_second_id: str | None = None
    """The last second assessor who had not answered when it moved."""


class TopicOwner(NamedTuple):
    topic_id: str
    primary_id: str
    second_id: str | None


class Activity(NamedTuple):
    grades: int
    seconds: float
    last_at: str


def load_assessors(transaction: Transaction) -> dict[str, Assessor]:
    """By id, in order of name."""
    rows = transaction.execute(select(*assessor.c["id", "name", "kind", "share", "set_aside"]))
    return {row.id: Assessor(*row) for row in sorted(rows, key=lambda row: row.name.casefold())}


def save_assessor(transaction: Transaction, person: Assessor) -> None:
    if not transaction.execute(update(assessor).where(assessor.c.id == person.id).values(asdict(person))).rowcount:
        transaction.execute(insert(assessor).values(asdict(person)))


def load_owners(transaction: Transaction) -> dict[str, TopicOwner]:
    return {
        row.topic_id: TopicOwner(*row)
        for row in transaction.execute(select(topic_owner).order_by(topic_owner.c.topic_id))
    }


def save_owner(transaction: Transaction, owner: TopicOwner) -> None:
    transaction.execute(delete(topic_owner).where(topic_owner.c.topic_id == owner.topic_id))
    transaction.execute(insert(topic_owner).values(owner._asdict()))


def delete_owners(transaction: Transaction) -> None:
    transaction.execute(delete(topic_owner))


def load_assignments(transaction: Transaction, topics: Collection[str]) -> list[Assignment]:
    return [
        Assignment(*row)
        for batch in batches(topics)
        for row in transaction.execute(
            select(assignment).where(assignment.c.topic_id.in_(batch)).order_by(*assignment.primary_key)
        ).all()
    ]


def save_assignments(transaction: Transaction, assignments: Collection[Assignment]) -> None:
    """Add these, in place of any that the same pairs had."""
    delete_assignments(transaction, assignments)
    insert_rows(transaction, assignment, Assignment._fields, sorted(map(tuple, assignments)))


def delete_assignments(transaction: Transaction, assignments: Collection[Assignment]) -> None:
    if not assignments:
        return
    same_pair = (assignment.c.topic_id == bindparam("topic")) & (assignment.c.document_id == bindparam("document"))
    pairs = [{"topic": each.topic_id, "document": each.document_id} for each in assignments]
    transaction.execute(delete(assignment).where(same_pair), pairs)


def load_activity(transaction: Transaction, longest_seconds: float) -> dict[tuple[str, str], Activity]:
    """By assessor id and topic, from the entries that a desk timed. None counts for more than `longest_seconds`."""
    key, seconds = (judgment.c.assessor_id, judgment.c.topic_id), judgment.c.seconds
    capped = case((seconds > longest_seconds, longest_seconds), else_=seconds)
    query = select(*key, func.count(judgment.c.grade), func.sum(capped), func.max(judgment.c.created_at))
    return {
        (row[0], row[1]): Activity(*row[2:]) for row in transaction.execute(query.where(seconds > 0).group_by(*key))
    }
