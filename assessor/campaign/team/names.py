"""Renaming an assessor, and joining two who are one person.

Neither changes the log. A renamed assessor keeps their id, and the entries of a joined one are read as the other's.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from assessor.campaign.state.answers import CANNOT_JUDGE, CONFLICT, GRADE, LATER, WITHDRAWN, Answer, current_answers
from assessor.campaign.state.assessors import PERSON, Assessor, assessor_named, checked_name, find_assessor
from assessor.campaign.state.recording import NewEntry
from assessor.errors import AssessorError, Message, Option
from assessor.model import Pair, counted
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
    conflicts = sum(len(_grades(theirs[pair]) | _grades(others[pair])) > 1 for pair in both)
    if not dry_run:
        join_ids(transaction, person.id, other.id)
    return JoinSummary(person.name, other.name, len(given), len(both), conflicts, dry_run)


def join_ids(transaction: Transaction, who: str, into: str) -> None:
    """`who` need not be stored: a file may know of an id that was joined before this campaign or packet met it."""
    both = _answers(transaction, who).keys() & _answers(transaction, into).keys()
    joining.join_assessor(transaction, who, into)
    log.append(transaction, list(_settling(transaction, into, both)))
    if transaction.dialect.name == "postgresql":
        for role, owner in accounts.load_accounts(transaction).items():
            if owner in (who, into):
                accounts.grant(transaction, role, into)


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


def _grades(answer: Answer) -> set[int]:
    return {entry.grade for entry in answer.entries if entry.grade is not None}


def _settling(transaction: Transaction, who: str, pairs: Collection[Pair]) -> Iterator[log.Entry]:
    """A grade under one name is not contradicted by a *later* under the other, so it is said again in place of both."""
    for pair, answer in _answers(transaction, who).items() if pairs else ():
        if pair in pairs and answer.kind == CONFLICT and len(_grades(answer)) < 2:
            standing = min(answer.entries, key=lambda entry: _PRECEDENCE.index(entry.answer))
            yield NewEntry.of(standing).entry(who, pair, answer)
