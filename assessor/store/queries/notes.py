"""An assessor's terms and notes for a topic. Copies that were edited apart are kept side by side."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import delete, insert, select

from assessor.store.database import Transaction
from assessor.store.queries.team import id_now, ids_of
from assessor.store.tables import topic_notes as table


class Edition(NamedTuple):
    edits: tuple[tuple[str, int], ...]
    """A version vector: how many edits of each open desk went into this, so that copies merge without clocks."""
    terms: tuple[str, ...]
    notes: str


def edition_from(edits: Any, terms: Any, notes: Any) -> Edition:
    """From stored values. Raises ValueError if they are damaged."""
    if not (isinstance(edits, dict) and isinstance(terms, list)):
        raise ValueError(edits, terms)
    if not all(isinstance(n, int) for n in edits.values()) or not all(isinstance(t, str) for t in (notes, *terms)):
        raise ValueError(edits, terms, notes)
    return Edition(tuple(sorted(edits.items())), tuple(terms), notes)


def all_edits(editions: Iterable[Edition]) -> Counter[str]:
    edits: Counter[str] = Counter()
    for edition in editions:
        edits |= Counter(dict(edition.edits))
    return edits


def latest(editions: Iterable[Edition]) -> list[Edition]:
    """Those that no other was edited from, in an order that is the same everywhere."""
    edits = {each: all_edits([each]) for each in editions}
    return sorted(each for each in edits if not any(edits[each] < other for other in edits.values()))


def combined_notes(editions: Iterable[Edition]) -> str:
    """Of editions that were written apart, every line of each."""
    notes = ""
    for edition in editions:
        known = notes.splitlines()
        further = [line for line in edition.notes.splitlines() if line not in known]
        notes = "\n".join([notes, *further]) if notes else edition.notes
    return notes


def load_all_editions(transaction: Transaction) -> dict[tuple[str, str], list[Edition]]:
    """By topic and assessor id."""
    editions = defaultdict(list)
    for row in transaction.execute(select(table, id_now(table.c.assessor_id).label("who"))):
        editions[row.topic_id, row.who].append(edition_from(row.edits, row.terms, row.notes))
    return {key: latest(editions[key]) for key in sorted(editions)}


def load_editions(transaction: Transaction, assessor_id: str) -> dict[str, list[Edition]]:
    """By topic."""
    editions = defaultdict(list)
    for row in transaction.execute(select(table).where(table.c.assessor_id.in_(ids_of(assessor_id)))):
        editions[row.topic_id].append(edition_from(row.edits, row.terms, row.notes))
    return {topic: latest(found) for topic, found in editions.items()}


def save_editions(transaction: Transaction, assessor_id: str, topic_id: str, editions: Sequence[Edition]) -> None:
    """In place of those that the topic had."""
    key = {"assessor_id": assessor_id, "topic_id": topic_id}
    transaction.execute(delete(table).filter_by(**key))
    rows = [key | each._asdict() | {"number": n, "edits": dict(each.edits)} for n, each in enumerate(editions)]
    transaction.execute(insert(table), rows)
