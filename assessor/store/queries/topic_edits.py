"""The history of the topics that assessors write.

Like the log, it is only added to and merges as a set. The row of such a topic is what its edits come to.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Any, Final, NamedTuple

from sqlalchemy import insert, select, update

from assessor.model import Topic, storable
from assessor.store.bulk import insert_rows
from assessor.store.database import Transaction
from assessor.store.failures import Damage
from assessor.store.queries.team import ids_of, load_joined
from assessor.store.tables import topic
from assessor.store.tables import topic_edit as table

TEXT_PARTS: Final = ("title", "description", "narrative")
SET_ASIDE: Final = "set_aside"
"""A part too, whose text is `YES` or empty. Parts are edited separately, so that a change to one undoes no other."""
YES: Final = "yes"

Part = tuple[str, str]
"""A topic id and the name of a part."""


class TopicEdit(NamedTuple):
    assessor_id: str
    """The topic's author, also in an edit by the organizer. They may have been joined to another assessor since."""
    topic_id: str
    part: str
    text: str
    by_organizer: bool
    number: int
    """One more than the highest of those that it replaces."""
    replaces: str
    """Their ids, with spaces between."""

    @property
    def id(self) -> str:
        """A digest, so that it is a checksum too, and the same edit made on two machines is one."""
        return blake2b(json.dumps(self).encode(), digest_size=16).hexdigest()


def checked_edit(row: Sequence[Any]) -> TopicEdit | None:
    """From a row of the table; None if it does not fit its id."""
    try:
        edit = TopicEdit._make([*row[1:5], bool(row[5]), *row[6:]])
        return edit if edit.id == row[0] else None
    except (IndexError, TypeError):
        return None


def load_edits(transaction: Transaction, assessor_id: str | None = None) -> list[TopicEdit]:
    """Of one author's topics, or of all."""
    query = select(table) if assessor_id is None else select(table).where(table.c.assessor_id.in_(ids_of(assessor_id)))
    rows = transaction.execute(query).all()
    edits = [edit for row in rows if (edit := checked_edit(row))]
    if len(edits) < len(rows):
        raise Damage("an assessor's topic")
    return sorted(edits)


def load_authors(transaction: Transaction) -> dict[str, str]:
    """Assessors' ids, by the ids of the topics that they wrote."""
    rows = transaction.execute(select(topic.c.id, topic.c.author_id).where(topic.c.author_id.is_not(None)))
    return {row.id: row.author_id for row in rows}


def current_edits(edits: Collection[TopicEdit]) -> dict[Part, list[TopicEdit]]:
    """Those that nothing replaces. Of several, the first holds: the organizer's, else the one most often edited."""
    replaced, current = {each for edit in edits for each in edit.replaces.split()}, defaultdict(list)
    for edit in sorted(edits, key=lambda edit: (not edit.by_organizer, -edit.number, edit.id)):
        if edit.id not in replaced:
            current[edit.topic_id, edit.part].append(edit)
    return dict(current)


def text_of(current: Mapping[Part, Sequence[TopicEdit]], part: Part) -> str:
    return current[part][0].text if part in current else ""


def parts_of(written: Topic) -> dict[str, str]:
    return {name: getattr(written, name) for name in TEXT_PARTS}


def edit_topic(
    transaction: Transaction, author_id: str, topic_id: str, texts: Mapping[str, str], *, by_organizer: bool = False
) -> None:
    """Change these parts of an assessor's topic, or begin one."""
    current, edits = current_edits(load_edits(transaction, author_id)), []
    for name, text in texts.items():
        if storable(text) != text_of(current, (topic_id, name)):
            before = current.get((topic_id, name), [])
            number, replaces = max((e.number for e in before), default=0) + 1, " ".join(sorted(e.id for e in before))
            edits.append(TopicEdit(author_id, topic_id, name, storable(text), by_organizer, number, replaces))
    _insert(transaction, edits)
    _write_rows(transaction, {topic_id: author_id})


def record_organizers_changes(transaction: Transaction, topic_ids: Iterable[str]) -> None:
    """After the rows of these topics were changed: put that in the history of those that assessors wrote."""
    authors = load_authors(transaction)
    for topic_id in authors.keys() & set(topic_ids):
        edit_topic(transaction, authors[topic_id], topic_id, _stored_parts(transaction, topic_id), by_organizer=True)


def take_in_edits(transaction: Transaction, edits: Iterable[TopicEdit]) -> int:
    """Add those that are new, and return how many. Their authors must be among the assessors."""
    new = set(edits).difference(load_edits(transaction))
    joined = load_joined(transaction)
    authors = {edit.topic_id: joined.get(edit.assessor_id, edit.assessor_id) for edit in new}
    _insert(transaction, new)
    # A topic that came here by an export and an import is the organizer's wording of it.
    for topic_id in authors.keys() & set(transaction.scalars(select(topic.c.id).where(topic.c.author_id.is_(None)))):
        edit_topic(transaction, authors[topic_id], topic_id, _stored_parts(transaction, topic_id), by_organizer=True)
    _write_rows(transaction, authors)
    return len(new)


def _insert(transaction: Transaction, edits: Iterable[TopicEdit]) -> None:
    insert_rows(transaction, table, ("id", *TopicEdit._fields), ((edit.id, *edit) for edit in sorted(edits)))


def _stored_parts(transaction: Transaction, topic_id: str) -> dict[str, str]:
    row = transaction.execute(select(topic).where(topic.c.id == topic_id)).mappings().one()
    return {name: row[name] for name in TEXT_PARTS} | {SET_ASIDE: YES if row[SET_ASIDE] else ""}


def _write_rows(transaction: Transaction, authors: Mapping[str, str]) -> None:
    current = {who: current_edits(load_edits(transaction, who)) for who in set(authors.values())}
    for topic_id, who in sorted(authors.items()):
        values: dict[str, object] = {name: text_of(current[who], (topic_id, name)) for name in TEXT_PARTS}
        values |= {SET_ASIDE: bool(text_of(current[who], (topic_id, SET_ASIDE))), "author_id": who}
        if not transaction.execute(update(topic).where(topic.c.id == topic_id).values(values)).rowcount:
            transaction.execute(insert(topic).values(id=topic_id, fields={}, **values))
