"""Who judges which pair, once each topic has its assessors, and what a change to that moved."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from assessor.campaign.state.answers import CANNOT_JUDGE, CONFLICT, GRADE
from assessor.campaign.state.assessors import ADJUDICATION, PERSON
from assessor.campaign.state.settings import change_settings
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.model import counted
from assessor.pooling.order import sampled
from assessor.store.database import Transaction
from assessor.store.queries import team as stored
from assessor.store.queries.team import Assignment, TopicOwner, save_assignments


def assign_to_owners(transaction: Transaction, state: TopicState, documents: Iterable[str]) -> None:
    """Give a round's new pairs to the assessors who have their topic. One that nobody has goes to its author."""
    owner, people, documents = state.setup.owners.get(state.id), state.setup.counting(PERSON), list(documents)
    if owner is None and documents and (author := state.setup.authors.get(state.id, "")) in people:
        owner, documents = TopicOwner(state.id, author, None), list({*documents, *state.pooled})
        stored.save_owner(transaction, owner)
    if owner:
        save_assignments(transaction, placed(state, documents, owner, state.setup.settings.overlap, people, people))


def placed(
    state: TopicState,
    documents: Iterable[str],
    owner: TopicOwner,
    overlap: float,
    working: Collection[str],
    keeping: Collection[str],
) -> list[Assignment]:
    """The assignments that must change for the topic to be this owner's.

    Those in `keeping` keep their role in the pairs that they have answered; only those in `working` take any work.
    """
    changed = []
    for document in documents:
        earlier = state.assignments.get(document)
        answered = answered_by(state, document, keeping)
        before, second_before = (holder_of(state, earlier, answered), earlier.second_id) if earlier else (None, None)
        if before is None and len(answered) > 1:
            # Naming one of them the primary would change the pair's grade.
            continue
        primary = _taker(state, document, owner.primary_id, before or next(iter(answered), None), answered, working)
        second = None
        if second_before in answered and second_before != primary:
            second = second_before
        elif sampled(state.setup.identity.seed, "overlap", state.id, document, overlap):
            others = (each for each in (owner.second_id, owner.primary_id) if each and each != primary)
            if wanted := next(others, None):
                held = None if second_before == primary else second_before
                second = _taker(state, document, wanted, held, answered, working)
        former = _former(state, earlier, primary) if earlier else ""
        if (assignment := Assignment(state.id, document, primary, second, former)) != earlier:
            changed.append(assignment)
    return changed


def holder_of(state: TopicState, assignment: Assignment, answered: Collection[str]) -> str:
    """The primary, unless they have yet to answer and the grade of an earlier one has come in late."""
    if assignment.primary_id not in answered:
        for who in assignment.former_ids.split():
            if who in answered and state.answer(assignment.document_id, who).kind == GRADE:
                return who
    return assignment.primary_id


def answered_by(state: TopicState, document: str, among: Iterable[str]) -> list[str]:
    return [who for who in among if not state.answer(document, who).is_open]


def unassigned(state: TopicState) -> frozenset[str]:
    """The documents to judge that have no grade, and are in the queue of nobody who counts."""
    people = state.setup.counting(PERSON)
    held = {document for document, each in state.assignments.items() if each.primary_id in people}
    return frozenset(
        document for document in state.to_judge - held - state.finders.keys() if not is_judged(state, document)
    )


def is_judged(state: TopicState, document: str) -> bool:
    """Whether a person has graded the pair, or it is in the adjudicator's hands."""
    return any(
        state.answer(document, who).kind in (GRADE, CONFLICT)
        for who in state.by_assessor
        if who == ADJUDICATION.id
        or (state.setup.assessors[who].kind == PERSON and not state.setup.assessors[who].set_aside)
    )


def _taker(
    state: TopicState,
    document: str,
    wanted: str,
    holder: str | None,
    answered: Collection[str],
    working: Collection[str],
) -> str:
    if holder is None:
        return wanted
    # A pair that was passed on because `wanted` cannot judge it does not go back to them.
    passed_on = holder in working and state.answer(document, wanted).kind == CANNOT_JUDGE
    return holder if holder in answered or passed_on else wanted


def _former(state: TopicState, earlier: Assignment, primary: str) -> str:
    """Whoever has answered by now is passed over on purpose, and so has no claim to the pair."""
    had_it = (*earlier.former_ids.split(), earlier.primary_id)
    return " ".join(who for who in had_it if who != primary and state.answer(earlier.document_id, who).is_open)


@dataclass(frozen=True)
class AssignSummary:
    gained: Mapping[str, int]
    """By name, the pairs that have come into each one's queue."""
    lost: Mapping[str, int]
    unassigned: int
    answered_by_others: int

    def __str__(self) -> str:
        lines = []
        for name in sorted({*self.gained, *self.lost}, key=str.casefold):
            counts = {"gets": self.gained.get(name), "gives up": self.lost.get(name)}
            changes = [f"{verb} {counted(count, 'pair')}" for verb, count in counts.items() if count]
            lines.append(f"{name} {' and '.join(changes)}.")
        lines = [" ".join(lines) or "Nothing had to move."]
        if self.lost:
            lines.append("Packets that are out still hold the old shares, so send new ones.")
        if self.answered_by_others:
            lines.append(f"Not handed out, because others have answered: {counted(self.answered_by_others, 'pair')}.")
        if self.unassigned:
            lines.append(f"Still assigned to nobody: {counted(self.unassigned, 'pair')}.")
        return "\n".join(lines)


def hand_out(
    transaction: Transaction,
    before: Snapshot,
    owners: Mapping[str, stored.TopicOwner],
    overlap: float | None,
    working: Collection[str],
    keeping: Collection[str],
) -> AssignSummary:
    settings = before.setup.settings if overlap is None else replace(before.setup.settings, overlap=overlap)
    change_settings(transaction, settings)
    names = {who: each.name for who, each in stored.load_assessors(transaction).items()}
    gained, lost, by_others = Counter[str](), Counter[str](), 0
    for topic, owner in owners.items():
        state = before.states[topic]
        changed = placed(state, state.pooled, owner, settings.overlap, working, keeping)
        stored.save_owner(transaction, owner)
        stored.save_assignments(transaction, changed)
        after = state.assignments | {each.document_id: each for each in changed}
        for document in state.to_judge:
            earlier = state.assignments.get(document)
            was, now = (_to_do(state, each) for each in (earlier, after.get(document)))
            gained.update(names[who] for who in now - was)
            lost.update(names[who] for who in was - now)
            answered = answered_by(state, document, keeping)
            by_others += earlier is None and bool(answered) and not any(who in working for who in answered)
    setup = replace(before.setup, owners={**before.setup.owners, **owners})
    closed = (state for topic, state in before.states.items() if not (topic in owners or setup.is_open_to_all(topic)))
    left = sum(len(unassigned(state)) for state in closed)
    return AssignSummary(gained, lost, left, by_others)


def _to_do(state: TopicState, assignment: stored.Assignment | None) -> set[str]:
    """Who has this pair in their queue."""
    if assignment is None:
        return set()
    roles = (assignment.primary_id, assignment.second_id)
    return {who for who in roles if who and state.answer(assignment.document_id, who).is_open}
