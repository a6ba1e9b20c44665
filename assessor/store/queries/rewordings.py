"""The changes to what assessors judge by. They are only added to."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from secrets import token_hex
from typing import Final, NamedTuple

from sqlalchemy import func, select

from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.tables import rewording as table

TOPIC: Final = "topic"
DOCUMENT: Final = "document"
GUIDELINES: Final = "guidelines"

Subject = tuple[str, str]
"""`TOPIC` or `DOCUMENT` and an id, or `GUIDELINES` and nothing."""
Texts = Mapping[str, str]
"""What assessors are shown of a subject, by field."""


class Rewording(NamedTuple):
    id: str
    kind: str
    subject_id: str
    old_wording: str
    """A wording is named by a digest of its texts, so going back to an earlier one is noticed."""
    new_wording: str
    meaning_changed: bool
    assessor_id: str | None
    """If an assessor changed a topic of their own."""

    @property
    def subject(self) -> Subject:
        return self.kind, self.subject_id


Reworded = tuple[Rewording, Texts]
"""With the old texts."""

_ALL = select(*table.c[Rewording._fields]).order_by(table.c.number)


def load_rewordings(transaction: Transaction) -> list[Rewording]:
    """Oldest first."""
    return [Rewording._make(row) for row in transaction.execute(_ALL)]


def load_old_texts(transaction: Transaction, ids: Iterable[str]) -> dict[str, Texts]:
    """What stood before these rewordings, by their ids."""
    queries = (select(table.c.id, table.c.old_texts).where(table.c.id.in_(batch)) for batch in batches(ids))
    return {row.id: row.old_texts for query in queries for row in transaction.execute(query)}


def append_rewordings(transaction: Transaction, rewordings: Iterable[Reworded]) -> None:
    last = transaction.scalar(select(func.max(table.c.number))) or 0
    rows = ((number, *each, json.dumps(dict(texts))) for number, (each, texts) in enumerate(rewordings, last + 1))
    insert_rows(transaction, table, ("number", *Rewording._fields, "old_texts"), rows)


def take_in_foreign(transaction: Transaction, rewordings: Iterable[Reworded]) -> None:
    """Of another copy, whose texts do not come here. What was answered under them is stale if their meaning differs."""
    known, in_force = defaultdict[Subject, set[str]](set), {}
    for each in load_rewordings(transaction):
        known[each.subject] |= {each.old_wording, each.new_wording}
        in_force[each.subject] = each.new_wording
    new = []
    for each, texts in rewordings:
        known[each.subject].add(in_force.setdefault(each.subject, each.old_wording))
        if each.new_wording not in known[each.subject]:
            known[each.subject].add(each.new_wording)
            new.append((each, texts))
    # A subject's last rewording says which wording is in force, so one that changes nothing comes after them.
    subjects = dict.fromkeys(each.subject for each, _ in new)
    staying = (Rewording(token_hex(16), *each, in_force[each], in_force[each], False, None) for each in subjects)
    append_rewordings(transaction, [*new, *((each, {}) for each in staying)])
