"""Taking over the judgments that can still be read from another copy of a campaign, however damaged it is."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sqlalchemy import delete, insert, select

from assessor.model import Progress
from assessor.store import checksums, tables
from assessor.store.database import Transaction
from assessor.store.engines import connect_file
from assessor.store.failures import Damage, suspecting
from assessor.store.queries import joining, log, models, notes, rewordings, team, topic_edits, training
from assessor.store.queries.settings import load_identity
from assessor.store.recovery.carving import carve
from assessor.store.recovery.integrity import check_whole, lenient_text

Rows = list[Any]
_Editions = defaultdict[tuple[str, str], list[notes.Edition]]
"""By assessor id and topic."""

_KINDS = (team.PERSON, team.MODEL, team.BASE)
_SUBJECTS = (rewordings.TOPIC, rewordings.DOCUMENT, rewordings.GUIDELINES)
# SQLite leaves old rows as they are when a table gains a column, so a row may be as short as in the first format.
_FEWEST_COLUMNS = {"judgment": 14, "campaign": 13}


@dataclass
class Remains:
    """Rows, with the columns of the tables of these names."""

    campaign: Rows = field(default_factory=list)
    judgment: Rows = field(default_factory=list)
    assessor: Rows = field(default_factory=list)
    grade: Rows = field(default_factory=list)
    topic_notes: Rows = field(default_factory=list)
    topic_edit: Rows = field(default_factory=list)
    model_prompt: Rows = field(default_factory=list)
    training_answer: Rows = field(default_factory=list)
    rewording: Rows = field(default_factory=list)


def salvage(transaction: Transaction, source: Path, progress: Progress) -> tuple[int, bool]:
    """Append the entries that only `source` has. Returns how many, and whether all of it could be read."""
    remains = _read_sound(source)
    was_sound = remains is not None
    if remains is None:
        remains = _carve(source, transaction.exec_driver_sql("PRAGMA page_size").scalar_one(), progress)
    return take_over(transaction, remains), was_sound


def take_over(transaction: Transaction, remains: Remains) -> int:
    """Add the entries, notes, edits of topics and training answers that are new. Returns the number of entries."""
    identity = load_identity(transaction)
    # The campaign's id may be the very thing that is damaged. Assessors' ids are made from it, and so vouch for it too.
    ours = {key for key, each in team.load_assessors(transaction).items() if each.kind in _KINDS} | {identity.id}
    if remains.campaign and ours.isdisjoint(row[0] for row in remains.campaign + remains.assessor):
        return 0
    # A packet must stay one person's, even if somebody else's was saved under its name.
    own = (row for row in remains.judgment if identity.packet_for in (None, row[2]))
    checked = {row[0]: entry for row in own if (entry := log.checked_entry(row[1:]))}
    known = set(transaction.scalars(select(tables.judgment.c.id)))
    entries = {entry.id: entry for _, entry in sorted(checked.items()) if entry.id not in known}.values()
    edits = [edit for row in remains.topic_edit if (edit := topic_edits.checked_edit(row))]
    edits = [edit for edit in edits if identity.packet_for in (None, edit.assessor_id)]
    editions = _editions([row for row in remains.topic_notes if identity.packet_for in (None, row[0])])
    authors = {each.assessor_id for each in entries} | {each.assessor_id for each in edits}
    trained = [
        training.TrainingAnswer(*row) for row in remains.training_answer if identity.packet_for in (None, row[0])
    ]
    authors |= {assessor_id for assessor_id, _ in editions} | {each.assessor_id for each in trained}
    joins = {} if identity.packet_for else _joins(remains.assessor, {each.assessor_id for each in entries})
    authors |= set(joins.values())
    new_authors = authors - team.load_assessors(transaction).keys() - team.load_joined(transaction).keys()
    _add_assessors(transaction, new_authors, remains.assessor)
    _add_joins(transaction, joins)
    for key, *prompting in (row for row in remains.model_prompt if row[0] in new_authors):
        models.save_prompting(transaction, key, models.Prompting(*prompting))
    topic_edits.take_in_edits(transaction, edits)
    _add_rewordings(transaction, remains.rewording, {edit.topic_id for edit in edits}, identity.packet_for)
    _add_grades(transaction, {entry.grade for entry in entries if entry.grade is not None}, remains.grade)
    log.append(transaction, entries)
    # Their undo would skip the entries that were just added, and take back an older answer.
    answered = tables.desk_step.c.assessor_id.in_({entry.assessor_id for entry in entries})
    transaction.execute(delete(tables.desk_step).where(answered))
    _add_notes(transaction, editions)
    training.add_training_answers(transaction, trained)
    return len(entries)


def lacks_work(present: Remains, earlier: Remains) -> bool:
    """Whether a topic's edit or a training answer is missing, or notes, other than by being edited further."""
    if not set(earlier.training_answer) <= set(present.training_answer):
        return True
    if {row[0] for row in earlier.topic_edit} - {row[0] for row in present.topic_edit}:
        return True
    gone = _editions(list(set(earlier.topic_notes).difference(present.topic_notes)))
    kept = _editions([row for row in present.topic_notes if row[:2] in gone])
    return any(notes.latest(kept[key] + found) != notes.latest(kept[key]) for key, found in gone.items())


def _read_sound(source: Path) -> Remains | None:
    with suppress(sqlite3.DatabaseError, Damage), closing(connect_file(source)) as connection, suspecting():
        connection.text_factory = lenient_text
        check_whole(connection, judgments_and_runs=False)
        names = vars(Remains()).keys() & checksums.table_names(connection)
        rows = {name: connection.execute(f"SELECT * FROM {name}").fetchall() for name in names}
        if all(log.checked_entry(row[1:]) for row in rows["judgment"]):
            return Remains(**rows)
    return None


def _carve(source: Path, page_size: int, progress: Progress) -> Remains:
    """A page does not say which table it belongs to, so rows are told apart by their shape."""
    remains = Remains()
    widths = range(len(tables.grade.c), max(len(tables.campaign.c), len(tables.judgment.c)) + 1)
    for row_id, values in carve(source, page_size, widths, progress):
        match values:
            case [None, *rest] if len(values) >= _FEWEST_COLUMNS["judgment"]:
                remains.judgment.append([row_id, *rest])
            case [str(), int(), str(), *_] if len(values) >= _FEWEST_COLUMNS["campaign"]:
                remains.campaign.append(values)
            case [str(), str(), kind, int() | float(), int(), _, *_] if kind in _KINDS:
                remains.assessor.append(values)
            case [str(), str(), str(), str(), str(), int(), int(), str()]:
                remains.topic_edit.append(values)
            case [str(), str(), str(), str(), int()]:
                remains.model_prompt.append(values)
            case [None, str(), kind, str(), str(), str(), 0 | 1, str() | None, str()] if kind in _SUBJECTS:
                remains.rewording.append([row_id, *values[1:]])
            case [None, str(label), str(description)]:
                remains.grade.append([row_id, label, description])
    return remains


def _add_assessors(transaction: Transaction, needed: set[str], rows: Rows) -> None:
    found = {row[0]: team.Assessor(row[0], row[1], row[2], row[3], bool(row[4])) for row in rows}
    for key in needed:
        # Without the row it may have been a model, whose grades must not count unasked.
        new = found.get(key) or team.Assessor(key, f"unknown {key[:6]}", set_aside=True)
        team.save_assessor(transaction, replace(new, name=team.free_name(new.name, team.load_assessors(transaction))))


def _joins(rows: Rows, writers: set[str]) -> dict[str, str]:
    """Those that new entries may rest on: under one name, an entry can replace one that was made under the other."""
    ids = {row[0] for row in rows}
    joins = {row[0]: row[6] for row in rows if len(row) > 6 and row[6] in ids}
    needed = {joins.get(each, each) for each in writers}
    return {who: into for who, into in joins.items() if into in needed}


def _add_joins(transaction: Transaction, joins: dict[str, str]) -> None:
    for both in joins.items():
        joined = team.load_joined(transaction)
        who, into = (joined.get(each, each) for each in both)
        if who != into:
            joining.join_assessor(transaction, who, into)


def _add_rewordings(transaction: Transaction, rows: Rows, authored: set[str], packet_for: str | None) -> None:
    """Only the topics that assessors wrote, those `authored`, get their newer text."""
    known = {each.id for each in rewordings.load_rewordings(transaction)}
    own, foreign = list[rewordings.Reworded](), list[rewordings.Reworded]()
    for _, key, kind, subject, old, new, changed, who, texts in sorted(rows, key=lambda row: row[0]):
        with suppress(ValueError, TypeError):
            reworded = rewordings.Rewording(key, kind, subject, old, new, bool(changed), who), dict(json.loads(texts))
            if key not in known:
                (own if kind == rewordings.TOPIC and subject in authored else foreign).append(reworded)
                known.add(key)
    rewordings.append_rewordings(transaction, own)
    rewordings.take_in_foreign(transaction, [] if packet_for else foreign)


def _add_grades(transaction: Transaction, needed: set[int], rows: Rows) -> None:
    found = {row[0]: tuple(row) for row in rows}
    for value in needed.difference(transaction.scalars(select(tables.grade.c.value))):
        transaction.execute(insert(tables.grade).values(found.get(value, (value, f"Grade {value}", ""))))


def _editions(rows: Rows) -> _Editions:
    """Those that can be read."""
    editions = defaultdict(list)
    for assessor_id, topic_id, _, edits, terms, text in rows:
        with suppress(ValueError, TypeError):
            edition = notes.edition_from(json.loads(edits), json.loads(terms), text)
            editions[assessor_id, topic_id].append(edition)
    return editions


def _add_notes(transaction: Transaction, editions: _Editions) -> None:
    kept = {who: notes.load_editions(transaction, who) for who in {who for who, _ in editions}}
    for (who, topic_id), found in editions.items():
        notes.save_editions(transaction, who, topic_id, notes.latest(kept[who].get(topic_id, []) + found))
