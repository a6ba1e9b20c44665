"""The append-only log of judgments."""

from collections.abc import Collection, Iterable, Sequence
from secrets import token_hex
from typing import Any, Final, NamedTuple
from zlib import crc32

from sqlalchemy import bindparam, case, func, select

from assessor.model import Pair, timestamp
from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.failures import Damage
from assessor.store.queries.team import id_now, ids_of
from assessor.store.tables import judgment as table

GRADE: Final = "grade"
LATER: Final = "later"
CANNOT_JUDGE: Final = "cannot judge"
WITHDRAWN: Final = "withdrawn"

IN_SEARCH: Final = "search"
AFTER_TRAINING: Final = "training"
IN_ORGANIZERS_PAGE: Final = "organizer's page"


class Entry(NamedTuple):
    """A tuple rather than a dataclass, because a campaign loads hundreds of thousands."""

    id: str
    assessor_id: str
    topic_id: str
    document_id: str
    answer: str
    grade: int | None
    note: str
    """For *cannot judge*, and for an answer that was sent back, the reason."""
    evidence: str
    seconds: float
    created_at: str
    replaces: tuple[str, ...]
    saw: tuple[str, ...]
    """The entries that an organizer acted on: those that an adjudication decided between, or that were sent back."""
    made_in: str = ""
    """Where ranks or other grades were in view, if anywhere: `IN_SEARCH`, `IN_ORGANIZERS_PAGE` or `AFTER_TRAINING`."""
    wording: str = ""
    """Of the topic, the document and the guidelines that it was given under: see `Wordings`."""

    @property
    def pair(self) -> Pair:
        return self.topic_id, self.document_id

    @property
    def is_sent_back(self) -> bool:
        """Whether an organizer, and not the assessor, withdrew the answer."""
        return self.answer == WITHDRAWN and bool(self.saw)

    def checksum(self) -> int:
        """SQLite's integrity check does not notice a changed value, so each entry carries its own."""
        parts: tuple[str, ...] = (*self[:5], str(self.grade), self.note, self.evidence, str(round(self.seconds * 1000)))
        parts += (self.created_at, *self.replaces, "", *self.saw, *(("", self.made_in) if self.made_in else ()))
        if self.wording:
            parts += ("", "", self.wording)
        return crc32("\0".join(parts).encode())


def new_entry(
    assessor_id: str,
    pair: Pair,
    answer: str,
    grade: int | None = None,
    *,
    replaces: Iterable[Entry],
    note: str = "",
    evidence: str = "",
    seconds: float = 0.0,
    saw: Iterable[str] = (),
    made_in: str = "",
    wording: str = "",
) -> Entry:
    replaced = tuple(sorted(entry.id for entry in replaces))
    return Entry(
        token_hex(16),
        assessor_id,
        *pair,
        answer,
        grade,
        note,
        evidence,
        seconds,
        timestamp(),
        replaced,
        tuple(sorted(saw)),
        made_in,
        wording,
    )


_COLUMNS = [column.name for column in table.c if column is not table.c.sequence]
ENTRIES = select(*(table.c[name] for name in _COLUMNS), id_now(table.c.assessor_id)).order_by(table.c.sequence)
_AFTER = ENTRIES.where(table.c.sequence > bindparam("sequence"))
_BETWEEN = _AFTER.where(table.c.sequence <= bindparam("last"))
_OF_PAIR = ENTRIES.where(table.c.topic_id == bindparam("topic"), table.c.document_id == bindparam("document"))
_LATEST = (
    select(table.c.seconds, table.c.grade)
    .where(table.c.assessor_id == bindparam("who"))
    .order_by(table.c.sequence.desc())
    .limit(bindparam("limit"))
    .subquery()
)
_CAPPED = case((_LATEST.c.seconds > bindparam("longest"), bindparam("longest")), else_=_LATEST.c.seconds)
_LATEST_TIME = select(func.sum(_CAPPED), func.count(_LATEST.c.grade)).where(_LATEST.c.seconds > 0)


def entry_from(row: Sequence[Any]) -> Entry:
    """From a row of the table without its sequence. It must fit its checksum."""
    if (entry := checked_entry(row)) is None:
        raise Damage("a judgment")
    return entry


def checked_entry(row: Sequence[Any]) -> Entry | None:
    """None if the row does not fit its checksum. In an older format it is shorter."""
    try:
        entry = Entry(*row[:10], tuple(row[10].split()), tuple(row[11].split()), *row[13:])  # type: ignore[call-arg]
        return entry if entry.checksum() == row[12] else None
    except (AttributeError, IndexError, TypeError, ValueError, OverflowError):
        return None


def append(transaction: Transaction, entries: Iterable[Entry]) -> None:
    rows = ((*each[:10], " ".join(each.replaces), " ".join(each.saw), each.checksum(), *each[12:]) for each in entries)
    insert_rows(transaction, table, _COLUMNS, rows)


def entries_of_pair(transaction: Transaction, pair: Pair) -> list[Entry]:
    return [_read(row) for row in transaction.execute(_OF_PAIR, {"topic": pair[0], "document": pair[1]})]


def entries_of_topics(transaction: Transaction, topics: Collection[str]) -> list[Entry]:
    return _matching(transaction, "topic_id", topics)


def entries_of_assessor(transaction: Transaction, assessor_id: str) -> list[Entry]:
    own = ENTRIES.where(table.c.assessor_id.in_(ids_of(assessor_id)))
    return [_read(row) for row in transaction.execute(own).all()]


def entries_by_id(transaction: Transaction, ids: Collection[str]) -> dict[str, Entry]:
    return {entry.id: entry for entry in _matching(transaction, "id", ids)}


def entries_after(transaction: Transaction, sequence: int = 0) -> list[Entry]:
    return [_read(row) for row in transaction.execute(_AFTER, {"sequence": sequence}).all()]


def entries_between(transaction: Transaction, after: int, last: int) -> list[Entry]:
    return [_read(row) for row in transaction.execute(_BETWEEN, {"sequence": after, "last": last}).all()]


def latest_time(transaction: Transaction, assessor_id: str, limit: int, longest_seconds: float) -> tuple[float, int]:
    """Of an assessor's last entries, the timed ones: their seconds in all, and how many are grades.

    The limit counts untimed entries too, or looking for timed ones could mean reading a whole import.
    """
    given = {"who": assessor_id, "limit": limit, "longest": float(longest_seconds)}
    seconds, grades = transaction.execute(_LATEST_TIME, given).one()
    return seconds or 0.0, grades


def last_wording(transaction: Transaction, assessor_id: str, topic_id: str | None = None) -> str | None:
    """What the assessor's last answer records, in one topic or in any. None if they have given none."""
    query = select(table.c.wording).where(table.c.assessor_id.in_(ids_of(assessor_id)), table.c.answer != WITHDRAWN)
    if topic_id is not None:
        query = query.where(table.c.topic_id == topic_id)
    found: str | None = transaction.scalar(query.order_by(table.c.sequence.desc()).limit(1))
    return found


def answered_topics(transaction: Transaction) -> set[str]:
    """The ids of those that have any entry."""
    return set(transaction.scalars(select(table.c.topic_id).distinct()))


def answered_documents(transaction: Transaction) -> set[str]:
    return set(transaction.scalars(select(table.c.document_id)))


def used_grades(transaction: Transaction) -> set[int]:
    return set(transaction.scalars(select(table.c.grade).where(table.c.grade.is_not(None)).distinct()))


def _read(row: Sequence[Any]) -> Entry:
    """From a row of `ENTRIES`. The entry of somebody who was joined to another assessor is read as that one's."""
    entry, who = entry_from(row[:-1]), row[-1]
    return entry if who == entry.assessor_id else entry._replace(assessor_id=who)


def _matching(transaction: Transaction, column: str, values: Collection[str]) -> list[Entry]:
    return [
        _read(row)
        for batch in batches(values)
        for row in transaction.execute(ENTRIES.where(table.c[column].in_(batch))).all()
    ]
