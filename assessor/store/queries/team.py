"""Stored assessors, and who is to judge which pair."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from itertools import chain, count
from operator import itemgetter
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, Select, case, delete, func, insert, or_, select, update

from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.staging import Staged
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
    assessor_id: str
    topic_id: str
    grades: int
    seconds: float
    last_at: str


def load_assessors(transaction: Transaction) -> dict[str, Assessor]:
    """By id, in order of name. Not those who were joined to another."""
    query = select(*assessor.c["id", "name", "kind", "share", "set_aside"]).where(assessor.c.joined_to.is_(None))
    return {row.id: Assessor(*row) for row in sorted(transaction.execute(query), key=lambda row: row.name.casefold())}


def load_joined(transaction: Transaction) -> dict[str, str]:
    """The ids of those who were joined to another assessor, each with that one's."""
    rows = transaction.execute(select(assessor.c.id, assessor.c.joined_to).where(assessor.c.joined_to.is_not(None)))
    return {row.id: row.joined_to for row in rows}


def ids_of(assessor_id: str) -> Select[Any]:
    """All the ids under which an assessor has written: their own, and any that were joined to it."""
    return select(assessor.c.id).where(or_(assessor.c.id == assessor_id, assessor.c.joined_to == assessor_id))


def id_now(written_by: ColumnElement[str]) -> ColumnElement[str]:
    """For a column of assessors' ids: the one that each was joined to, or else itself."""
    other = assessor.alias()
    return func.coalesce(select(other.c.joined_to).where(other.c.id == written_by).scalar_subquery(), written_by)


def folded_name(name: str) -> str:
    """The same for all the spellings that mean one assessor."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


def free_name(name: str, assessors: Mapping[str, Assessor]) -> str:
    """For somebody who comes from another file: their name, with a number if it is taken here."""
    taken = {folded_name(each.name) for each in assessors.values()}
    return next(each for each in chain([name], (f"{name} ({n})" for n in count(2))) if folded_name(each) not in taken)


def save_assessor(transaction: Transaction, person: Assessor) -> None:
    # Setting the id too would make SQLite search every table that refers to it.
    values = {name: value for name, value in asdict(person).items() if name != "id"}
    if not transaction.execute(update(assessor).where(assessor.c.id == person.id).values(values)).rowcount:
        transaction.execute(insert(assessor).values(asdict(person)))


def load_owners(transaction: Transaction) -> dict[str, TopicOwner]:
    return {
        row.topic_id: TopicOwner(*row)
        for row in transaction.execute(select(topic_owner).order_by(topic_owner.c.topic_id))
    }


def save_owners(transaction: Transaction, owners: Collection[TopicOwner]) -> None:
    for batch in batches(owner.topic_id for owner in owners):
        transaction.execute(delete(topic_owner).where(topic_owner.c.topic_id.in_(batch)))
    insert_rows(transaction, topic_owner, TopicOwner._fields, map(tuple, owners))


def delete_owners(transaction: Transaction) -> None:
    transaction.execute(delete(topic_owner))


def load_assignments(
    transaction: Transaction, topics: Collection[str], *, only_moved: bool = False
) -> list[Assignment]:
    query = select(assignment).order_by(*assignment.primary_key)
    query = query.where(assignment.c.former_ids != "") if only_moved else query
    return [
        Assignment._make(row)
        for batch in batches(topics)
        for row in transaction.execute(query.where(assignment.c.topic_id.in_(batch))).all()
    ]


def save_assignments(transaction: Transaction, assignments: Collection[Assignment]) -> None:
    """Add these, in place of any that the same pairs had."""
    by_topic = defaultdict(list)
    for each in sorted(assignments, key=itemgetter(0, 1)):
        by_topic[each.topic_id].append(each)
    Staged(assignment, by_topic).apply(transaction)


def load_activity(transaction: Transaction, topics: Collection[str], longest_seconds: float) -> list[Activity]:
    """Of the entries that a desk timed. None counts for more than `longest_seconds`."""
    key, seconds = (judgment.c.assessor_id, judgment.c.topic_id), judgment.c.seconds
    capped = case((seconds > longest_seconds, longest_seconds), else_=seconds)
    figures = func.count(judgment.c.grade), func.sum(capped), func.max(judgment.c.created_at)
    query = select(id_now(key[0]), key[1], *figures).where(seconds > 0).group_by(*key)
    return [Activity(*row) for batch in batches(topics) for row in transaction.execute(query.where(key[1].in_(batch)))]
