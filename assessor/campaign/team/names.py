"""Renaming an assessor, and joining two who are one person.

Neither changes the log. A renamed assessor keeps their id, and the entries of a joined one are read as the other's.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from assessor.campaign.state.answers import CANNOT_JUDGE, CONFLICT, GRADE, LATER, WITHDRAWN, Answer, current_answers
from assessor.campaign.state.assessors import PERSON, Assessor, assessor_named, checked_name, find_assessor
from assessor.errors import AssessorError, Message, Option
from assessor.model import Pair, counted, digest_of
from assessor.store import accounts
from assessor.store.database import Transaction
from assessor.store.queries import joining, log, team
from assessor.store.queries.settings import Identity

_PRECEDENCE = (GRADE, CANNOT_JUDGE, LATER, WITHDRAWN)


@dataclass(frozen=True)
class JoinSummary:
    name: str
    into: str
    answers: int
    """Those given under `name`."""
    both: int
    """The pairs that were answered under both names."""
    conflicts: int
    """Those of them that have two different grades."""
    dry_run: bool = False

    def __str__(self) -> str:
        answers = counted(self.answers, "answer")
        if self.dry_run:
            lines = [f"This makes {self.name} part of {self.into}, with {answers}. It cannot be undone."]
        else:
            lines = [f"{self.name} is now part of {self.into}, with {answers}. Packets under either name still merge."]
        if self.both:
            lines.append(
                f"Answered under both names, which no longer counts as agreement: {counted(self.both, 'pair')}."
            )
        if self.conflicts:
            lines.append(
                f"The two grades differ for {counted(self.conflicts, 'pair')}. Both are kept, and neither counts: "
                "such a pair goes to adjudication."
            )
        return "\n".join(lines)


def rename(transaction: Transaction, identity: Identity, old: str, new: str) -> None:
    assessors = team.load_assessors(transaction)
    assessor, holder = find_assessor(identity, assessors, old), assessor_named(assessors, new)
    if holder and holder != assessor:
        taken = f"There is already an assessor named {holder.name}. Choose another name"
        if holder.kind == assessor.kind == PERSON:
            join = Option("join", f"{assessor.name}={holder.name}")
            raise AssessorError(Message(taken, ", or use ", join, " if the two are one person."))
        raise AssessorError(f"{taken}.")
    team.save_assessor(transaction, replace(assessor, name=checked_name(new)))


def join(transaction: Transaction, identity: Identity, name: str, into: str, *, dry_run: bool) -> JoinSummary:
    assessors = team.load_assessors(transaction)
    person, other = (find_assessor(identity, assessors, each) for each in (name, into))
    _check_joinable(person, other)
    theirs, others = (_answers(transaction, each.id) for each in (person, other))
    given = {pair for pair, answer in theirs.items() if not answer.is_open}
    both = [pair for pair in given if pair in others and not others[pair].is_open]
    conflicts = sum(len(_grades(theirs[pair].entries + others[pair].entries)) > 1 for pair in both)
    if not dry_run:
        join_ids(transaction, person.id, other.id)
        answers = _answers(transaction, other.id)
        _settle(transaction, (answers[pair] for pair in theirs.keys() & others.keys()))
    return JoinSummary(person.name, other.name, len(given), len(both), conflicts, dry_run)


def join_ids(transaction: Transaction, who: str, into: str) -> None:
    """`who` need not be stored: a file may know of an id that was joined before this campaign or packet met it."""
    joining.join_assessor(transaction, who, into)
    if transaction.dialect.name == "postgresql":
        for role, owner in accounts.load_accounts(transaction).items():
            if owner in (who, into):
                accounts.grant(transaction, role, into)


def settle_merged(transaction: Transaction, assessor_ids: Collection[str]) -> list[log.Entry]:
    """As a join does, for answers that have come in after it. Returns the entries that this added.

    Not where an answer was sent back and changed meanwhile, which is the organizer's to decide.
    """
    joined = sorted(set(team.load_joined(transaction).values()).intersection(assessor_ids))
    answers = (answer for who in joined for answer in _answers(transaction, who).values())
    return _settle(transaction, (each for each in answers if not any(entry.is_sent_back for entry in each.entries)))


def _check_joinable(person: Assessor, other: Assessor) -> None:
    if person == other:
        raise AssessorError(f"{person.name} is named twice. Name the two assessors who are one person.")
    for each in (person, other):
        if each.kind != PERSON:
            raise AssessorError(f"{each.name} is not a person, and only people can be joined.")
        if each.set_aside and not (person.set_aside and other.set_aside):
            raise AssessorError(f"{each.name} is set aside, and the other is not. Restore {each.name} first.")


def _answers(transaction: Transaction, who: str) -> dict[Pair, Answer]:
    return {key[:2]: answer for key, answer in current_answers(log.entries_of_assessor(transaction, who)).items()}


def _grades(entries: Iterable[log.Entry]) -> set[int]:
    return {entry.grade for entry in entries if entry.grade is not None}


def _settle(transaction: Transaction, answers: Iterable[Answer]) -> list[log.Entry]:
    """A grade under one name is not contradicted by a *later* under the other, so it is said again in place of both."""
    settling = []
    for answer in (each for each in answers if each.kind == CONFLICT):
        history = {entry.id: entry for entry in log.entries_of_pair(transaction, answer.entries[0].pair)}
        if len(_grades(said := sorted(_as_said(answer.entries, history)))) < 2 and said:
            standing = min(said, key=lambda entry: _PRECEDENCE.index(entry.answer))
            replaces = tuple(entry.id for entry in answer.entries)
            settling.append(standing._replace(id=_settling_id(replaces), seconds=0.0, replaces=replaces))
    log.append(transaction, settling)
    return settling


def _as_said(entries: Iterable[log.Entry], history: Mapping[str, log.Entry]) -> Iterator[log.Entry]:
    """An entry that settled others stands for those of them that the person has not changed since, as in a packet."""
    changed = {old for each in history.values() if each.id != _settling_id(each.replaces) for old in each.replaces}
    for entry in entries:
        if entry.id == _settling_id(entry.replaces):
            yield from _as_said((history[old] for old in (history.keys() & entry.replaces) - changed), history)
        else:
            yield entry


def _settling_id(replaces: Iterable[str]) -> str:
    """Not random, so that copies which settle the same entries write the same one."""
    return digest_of(" ".join(replaces).encode())
