"""The pairs on which the grades that count differ."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from assessor.campaign.state.answers import CONFLICT, GRADE, Answer, Entry
from assessor.campaign.state.assessors import ADJUDICATION, BASE, PERSON
from assessor.campaign.state.topic_state import TopicState
from assessor.model import Pair


class DisputedEntry(NamedTuple):
    assessor: str
    role: str
    """`primary`, `second`, `base qrels`, or empty."""
    entry: Entry


@dataclass(frozen=True)
class Dispute:
    topic: str
    document: str
    opinions: tuple[DisputedEntry, ...]
    """Somebody who answered differently on two machines has several."""
    grade: int | None
    """What the qrels say now."""
    decision: Answer
    is_open: bool
    impact: float = 0.0

    @property
    def pair(self) -> Pair:
        return self.topic, self.document

    @property
    def span(self) -> tuple[int, int]:
        """The lowest and the highest grade in play. A pair that has none in the qrels counts as 0 meanwhile."""
        entries = [*(each.entry for each in self.opinions), *self.decision.entries]
        grades = {entry.grade for entry in entries if entry.grade is not None}
        if len(grades) < 2 and self.grade is None:
            grades.add(0)
        return min(grades, default=0), max(grades, default=0)

    @property
    def answers(self) -> str:
        """`ana 2, ben 0`."""
        said = (
            (each.assessor, each.entry.answer if each.entry.grade is None else each.entry.grade)
            for each in self.opinions
        )
        return ", ".join(f"{name} {answer}" for name, answer in said)

    @property
    def status(self) -> str:
        if not self.is_open:
            return "decided"
        return "open" if self.decision.is_open else "open again"


_FOUND: WeakKeyDictionary[TopicState, list[Dispute]] = WeakKeyDictionary()


def disputes_in(state: TopicState) -> list[Dispute]:
    """Open and decided, by document id. A model's grades start no dispute."""
    if state not in _FOUND:
        counting = _counting_in(state)
        documents = {each for each, answer in state.by_assessor.get(ADJUDICATION.id, {}).items() if not answer.is_open}
        given = defaultdict(set)
        for who in counting:
            for document, answer in state.by_assessor[who].items():
                if answer.kind == GRADE:
                    given[document].add(answer.grade)
                elif answer.kind == CONFLICT:
                    documents.add(document)
        documents.update(document for document, grades in given.items() if len(grades) > 1)
        _FOUND[state] = [_dispute(state, document, counting) for document in sorted(documents)]
    return _FOUND[state]


def dispute_of(state: TopicState, document: str) -> Dispute:
    """Of any pair, whether or not its grades differ."""
    return _dispute(state, document, _counting_in(state))


def count_open(states: Iterable[TopicState], *, additions_only: bool = False) -> int:
    return sum(
        dispute.is_open and not (additions_only and dispute.pair[1] in state.base_grades)
        for state in states
        for dispute in disputes_in(state)
    )


def _counting_in(state: TopicState) -> list[str]:
    """The ids of the people and base qrels that count and have an entry in the topic, in order of name."""
    people, bases = state.setup.counting(PERSON), state.setup.counting(BASE)
    present = filter(state.by_assessor.__contains__, state.setup.assessors)
    return [who for who in present if who in people or who in bases]


def _dispute(state: TopicState, document: str, counting: list[str]) -> Dispute:
    opinions = tuple(
        DisputedEntry(state.setup.assessors[who].name, role_of(state, document, who), entry)
        for who in counting
        if not state.answer(document, who).is_open
        for entry in state.answer(document, who).entries
    )
    decision = state.answer(document, ADJUDICATION.id)
    # Of those set aside too: setting somebody aside changes no entry, and so reopens nothing.
    current = {entry.id for who in state.by_assessor for entry in state.answer(document, who).entries}
    graded = {each.entry.id for each in opinions if each.entry.grade is not None}
    settled = decision.kind == GRADE and any(graded <= set(entry.saw) <= current for entry in decision.entries)
    return Dispute(state.id, document, opinions, state.qrels.get(document), decision, not settled)


def role_of(state: TopicState, document: str, who: str) -> str:
    if state.setup.assessors[who].kind == BASE:
        return "base qrels"
    assignment = state.assignments.get(document)
    return {assignment.second_id: "second", assignment.primary_id: "primary"}.get(who, "") if assignment else ""
