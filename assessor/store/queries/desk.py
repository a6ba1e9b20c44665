"""What a desk keeps for its assessor: their place and their undo steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, select, union, update

from assessor.model import Document, Passage
from assessor.store.bulk import batches
from assessor.store.database import Transaction
from assessor.store.queries.log import IN_SEARCH
from assessor.store.queries.team import ids_of
from assessor.store.tables import assessor, assignment, desk_step, document, judgment, passage


class Change(NamedTuple):
    """The ids of the entry that was current for a pair, if there was just one, and of the entry that replaced it."""

    before: str | None
    after: str


@dataclass(frozen=True)
class Step:
    number: int
    undone: bool
    changes: tuple[Change, ...]


_DROP_UNDONE = delete(desk_step).where(desk_step.c.assessor_id == bindparam("who"), desk_step.c.undone == True)  # noqa: E712 - SQLite uses the index only for a comparison
_ADD_STEP = insert(desk_step)
_MOVE = (
    update(assessor)
    .where(assessor.c.id == bindparam("who"), assessor.c.current_topic_id.is_distinct_from(bindparam("topic")))
    .values(current_topic_id=bindparam("topic"))
)


def load_place(transaction: Transaction, assessor_id: str) -> str | None:
    place: str | None = transaction.scalar(select(assessor.c.current_topic_id).where(assessor.c.id == assessor_id))
    return place


def ids_with_a_place(transaction: Transaction) -> set[str]:
    """Of those who have been at a desk in this very file, since a merge brings no places."""
    return set(transaction.scalars(select(assessor.c.id).where(assessor.c.current_topic_id.is_not(None))))


def topics_with_a_part(transaction: Transaction, assessor_id: str) -> set[str]:
    """Those in which the assessor has a role, or has answered in a search."""
    roles = (assignment.c.primary_id == assessor_id) | (assignment.c.second_id == assessor_id)
    found = judgment.c.assessor_id.in_(ids_of(assessor_id)), judgment.c.made_in == IN_SEARCH
    queries = select(assignment.c.topic_id).where(roles), select(judgment.c.topic_id).where(*found)
    return set(transaction.scalars(union(*queries)))


def save_place(transaction: Transaction, assessor_id: str, topic_id: str) -> None:
    transaction.execute(_MOVE, {"who": assessor_id, "topic": topic_id})


def push_step(transaction: Transaction, assessor_id: str, changes: Sequence[Change]) -> None:
    transaction.execute(_DROP_UNDONE, {"who": assessor_id})
    transaction.execute(_ADD_STEP, {"assessor_id": assessor_id, "undone": False, "changes": changes})


def next_step(transaction: Transaction, assessor_id: str, *, undone: bool) -> Step | None:
    """The step to undo, or with `undone` the step to redo."""
    query = select(desk_step).where(desk_step.c.assessor_id == assessor_id, desk_step.c.undone == undone)
    row = transaction.execute(
        query.order_by(desk_step.c.number if undone else desk_step.c.number.desc()).limit(1)
    ).first()
    return Step(row.number, row.undone, tuple(Change(*change) for change in row.changes)) if row else None


def flip_step(transaction: Transaction, step: Step) -> bool:
    """Mark a step undone or redone. False if that had already happened."""
    unchanged = (desk_step.c.number == step.number) & (desk_step.c.undone == step.undone)
    return bool(transaction.execute(update(desk_step).where(unchanged).values(undone=not step.undone)).rowcount)


def load_openings(transaction: Transaction, ids: Iterable[str], length: int) -> dict[str, Document]:
    """Documents with only the start of their text, which is all that a list shows."""
    own = document.c.id, document.c.title, func.substr(document.c.text, 1, length), document.c.fields
    query = select(*own, passage.c.parent_id, passage.c.number).outerjoin(passage, passage.c.id == document.c.id)
    return {
        key: Document(key, title, text, fields, passage=Passage(parent, number) if parent else None)
        for batch in batches(ids)
        for key, title, text, fields, parent, number in transaction.execute(query.where(document.c.id.in_(batch)))
    }
