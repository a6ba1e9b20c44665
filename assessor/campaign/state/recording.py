"""Answers as steps that can be undone and redone. Both only ever add entries to the log."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from assessor.campaign.state.answers import LATER, WITHDRAWN, Answer, Entry, current_answer
from assessor.campaign.state.wordings import Wordings, load_wordings
from assessor.errors import AssessorError
from assessor.model import Pair, storable
from assessor.store.database import Transaction
from assessor.store.failures import Damage
from assessor.store.queries import desk, log
from assessor.store.queries.settings import load_settings


@dataclass(frozen=True)
class NewEntry:
    """An entry before it has an author, a pair and an id."""

    kind: str
    grade: int | None = None
    note: str = ""
    evidence: str = ""
    saw: tuple[str, ...] = ()
    made_in: str = ""
    wording: str = ""

    @classmethod
    def of(cls, entry: Entry | None) -> "NewEntry":
        if entry is None:
            return cls(WITHDRAWN)
        return cls(entry.answer, entry.grade, entry.note, entry.evidence, entry.saw, entry.made_in, entry.wording)

    def is_same_as(self, answer: Answer) -> bool:
        return all(self == NewEntry.of(entry) for entry in answer.entries or [None])

    def entry(self, assessor_id: str, pair: Pair, before: Answer, seconds: float = 0.0) -> Entry:
        return log.new_entry(
            assessor_id,
            pair,
            self.kind,
            self.grade,
            replaces=before.entries,
            note=storable(self.note),
            evidence=storable(self.evidence),
            seconds=seconds,
            saw=self.saw,
            made_in=self.made_in,
            wording=self.wording,
        )


def stored_answer(transaction: Transaction, assessor_id: str, pair: Pair) -> Answer:
    return current_answer([e for e in log.entries_of_pair(transaction, pair) if e.assessor_id == assessor_id])


def is_from_search(answer: Answer) -> bool:
    return any(entry.made_in == log.IN_SEARCH for entry in answer.entries)


def sent_back(answer: Answer, reason: str = "") -> Entry:
    """The entry by which an organizer withdraws somebody's answer. It joins their log, and so reaches their packet."""
    first, saw = answer.entries[0], tuple(entry.id for entry in answer.entries)
    # A pair that was found in a search is in the pool only for as long as its entry says so.
    made_in = log.IN_SEARCH if is_from_search(answer) else log.IN_ORGANIZERS_PAGE
    return NewEntry(WITHDRAWN, note=reason.strip(), saw=saw, made_in=made_in).entry(
        first.assessor_id, first.pair, answer
    )


def check_grade(transaction: Transaction, grade: int) -> None:
    values = load_settings(transaction).scale.values
    if grade not in values:
        raise AssessorError(f"Grade {grade} is not on this campaign's scale: {', '.join(map(str, values))}.")


def record(
    transaction: Transaction,
    assessor_id: str,
    new_entries: Sequence[tuple[Pair, NewEntry]],
    seconds: float = 0.0,
    seen: Collection[Entry] = (),
    wordings: Wordings | None = None,
) -> list[Entry]:
    """Add one step, and return its entries.

    An answer that already stands adds nothing, so retrying after a lost connection is safe.
    Only *later* can be said again, to a *later* that was `seen`: that moves the pair to the end once more.
    Give the `wordings` that were on the screen, if a rewording may have come since.
    """
    entries, changes = [], []
    wordings = load_wordings(transaction) if wordings is None else wordings
    for pair, given in dict(new_entries).items():
        before = stored_answer(transaction, assessor_id, pair)
        # Whoever has met a document in a search does not judge it blind on a second look.
        new = replace(given, made_in=log.IN_SEARCH) if is_from_search(before) and not given.made_in else given
        if wordings and new.kind != WITHDRAWN:
            new = replace(new, wording=wordings.of(pair))
        if new.is_same_as(before) and not (new.kind == LATER and before.entries[0] in seen):
            continue
        entries.append(new.entry(assessor_id, pair, before, seconds / len(new_entries)))
        restorable = len({NewEntry.of(entry) for entry in before.entries}) == 1
        changes.append(desk.Change(before.entries[0].id if restorable else None, entries[-1].id))
    if entries:
        log.append(transaction, entries)
        desk.push_step(transaction, assessor_id, changes)
    return entries


def reverse(transaction: Transaction, assessor_id: str, step: desk.Step) -> list[tuple[Answer, Entry]]:
    """Undo a step, or redo an undone one. Returns each pair's answer before, and its new entry.

    A pair whose answer has since been changed elsewhere, by a merge say, is left alone.
    """
    is_retry = not desk.flip_step(transaction, step)
    known = log.entries_by_id(transaction, [entry_id for change in step.changes for entry_id in change if entry_id])
    if any(entry_id not in known for change in step.changes for entry_id in change if entry_id):
        raise Damage("a step to undo")
    reversed_ = []
    for change in step.changes:
        pair = known[change.after].pair
        before, after = NewEntry.of(known.get(change.before or "")), NewEntry.of(known[change.after])
        expected, wanted = (before, after) if step.undone else (after, before)
        current = stored_answer(transaction, assessor_id, pair)
        if not is_retry and expected.is_same_as(current):
            reversed_.append((current, wanted.entry(assessor_id, pair, current)))
        elif is_retry and current.entries and wanted.is_same_as(current):
            # The first try was committed but never confirmed, so the desk has yet to follow it.
            reversed_.append((Answer(expected.kind, expected.grade, ()), current.entries[0]))
    if not is_retry:
        log.append(transaction, [entry for _, entry in reversed_])
    return reversed_
