"""Giving topics to their new owners. It is worked out before the write, so that nobody's grade has to wait for it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from assessor.campaign.state.assessors import Assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.short_reads import not_collecting
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.assignments import answered_by, open_roles, placed, unassigned
from assessor.errors import AssessorError
from assessor.model import Progress, counted, no_progress
from assessor.store import tables
from assessor.store.database import Transaction
from assessor.store.queries import team as stored
from assessor.store.queries.settings import load_version, save_settings
from assessor.store.queries.team import Assignment, TopicOwner
from assessor.store.revisions import advance_revision
from assessor.store.staging import Staged, staged_write

_ATTEMPTS = 5
_MOST_IN_A_LINE = 8


@dataclass(frozen=True)
class AssignSummary:
    gained: Mapping[str, int]
    """By name, the pairs that have come into each one's queue."""
    lost: Mapping[str, int]
    unassigned: int
    answered_by_others: int
    without_text: int = 0
    """Of the pairs that were handed out. They join a queue only when their text is imported."""

    @property
    def has_warnings(self) -> bool:
        return bool(self.without_text or self.lost or self.answered_by_others)

    def __str__(self) -> str:
        changes = []
        for name in sorted({*self.gained, *self.lost}, key=str.casefold):
            counts = {"gets": self.gained.get(name), "gives up": self.lost.get(name)}
            moved = [f"{verb} {counted(count, 'pair')}" for verb, count in counts.items() if count]
            changes.append(f"{name} {' and '.join(moved)}.")
        lines = changes if len(changes) > _MOST_IN_A_LINE else [" ".join(changes) or "Nothing had to move."]
        if self.without_text:
            lines.append(f"Not to be judged until the text is imported: {counted(self.without_text, 'pair')} of these.")
        if self.lost:
            lines.append("Packets that are out still hold the old shares, so send new ones.")
        if self.answered_by_others:
            lines.append(f"Not handed out, because others have answered: {counted(self.answered_by_others, 'pair')}.")
        if self.unassigned:
            lines.append(f"Still assigned to nobody: {counted(self.unassigned, 'pair')}.")
        return "\n".join(lines)


@dataclass(frozen=True)
class Handout:
    owners: Mapping[str, TopicOwner]
    overlap: float
    working: Mapping[str, Assessor]
    """Those who may take work, as they are to be stored."""
    keeping: Collection[str]
    """The ids of those who keep the pairs that they have answered."""
    only_from: str | None = None
    """The id of the one person whose pairs are to move, if not everybody's may."""


@dataclass
class _Moves:
    """In one topic, as it was in `state`."""

    state: TopicState
    changed: list[Assignment] = field(default_factory=list)
    gained: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    without_text: int = 0
    by_others: int = 0
    unassigned: int = 0


def hand_out(context: Context, plan: Callable[[Snapshot], Handout], progress: Progress) -> AssignSummary:
    """Answers that arrive meanwhile hold their pairs. After any other change, the plan is made anew."""
    context.refuse_assessors()
    for _ in range(_ATTEMPTS):
        progress("Sharing out the topics", None)
        before = context.snapshots.current()
        handout = plan(before)
        moves = _moves(before, handout, {}, progress)
        if (now := context.snapshots.current()).version.revision != before.version.revision:
            continue
        moves = _moves(now, handout, moves, progress)
        staged = Staged(tables.assignment, {topic: each.changed for topic, each in moves.items()})
        with not_collecting(), staged_write(context.database, staged) as transaction:
            if load_version(transaction).revision != before.version.revision:
                continue
            latest = context.snapshots.within(transaction)
            moves, changed = _moves(latest, handout, moves), latest.topics_unlike(now)
            _save_people(transaction, before, handout)
            staged.apply(transaction, leave_out=changed)
            stored.save_assignments(transaction, [each for topic in changed for each in moves[topic].changed])
            advance_revision(transaction)
        return _summary({**before.setup.assessors, **handout.working}, moves.values())
    raise AssessorError("Nothing was assigned, because somebody else keeps changing the campaign. Try again.")


def take_back(context: Context) -> None:
    """Leave no topic with an owner, and no pair with a primary who has yet to answer."""
    context.refuse_assessors()
    before = context.snapshots.current()
    staged = _unanswered(before.states.values())
    with not_collecting(), staged_write(context.database, staged) as transaction:
        now = context.snapshots.within(transaction)
        changed = now.topics_unlike(before)
        stored.delete_owners(transaction)
        staged.apply(transaction, leave_out=changed)
        _unanswered(now.states[topic] for topic in changed & now.states.keys()).apply(transaction)
        advance_revision(transaction)


def _unanswered(states: Iterable[TopicState]) -> Staged:
    pairs = {
        state.id: [each[:2] for key, each in state.assignments.items() if state.answer(key, each.primary_id).is_open]
        for state in states
    }
    return Staged(tables.assignment, pairs, removing=True)


def _moves(
    snapshot: Snapshot, handout: Handout, known: Mapping[str, _Moves], progress: Progress = no_progress
) -> dict[str, _Moves]:
    """Those that are `known` stand, unless their topic has new entries."""
    moves, after = dict(known), replace(snapshot.setup, owners={**snapshot.setup.owners, **handout.owners})
    for number, (topic, state) in enumerate(snapshot.states.items()):
        if topic not in known or known[topic].state is not state:
            progress("Assigning pairs", number / len(snapshot.states))
            if topic in handout.owners:
                moves[topic] = _moved(state, handout)
            else:
                moves[topic] = _Moves(state, unassigned=0 if after.is_open_to_all(topic) else len(unassigned(state)))
    return moves


def _moved(state: TopicState, handout: Handout) -> _Moves:
    owner, leaver = handout.owners[state.id], handout.only_from
    documents = open_roles(state, leaver) if leaver else state.pooled
    moves = _Moves(state, placed(state, documents, owner, handout.overlap, handout.working, handout.keeping))
    for each in moves.changed:
        if each.document_id in state.to_judge:
            was, now = _to_do(state, state.assignments.get(each.document_id)), _to_do(state, each)
            moves.gained += now - was
            moves.lost += was - now
            moves.without_text += len(now - was) * (each.document_id in state.without_text)
    if new := state.to_judge.difference(state.assignments):
        answered = answered_by(state, handout.keeping)
        moves.by_others = sum(handout.working.keys().isdisjoint(answered[each]) for each in new & answered.keys())
    return moves


def _to_do(state: TopicState, assignment: Assignment | None) -> set[str]:
    """Who has this pair in their queue."""
    if assignment is None:
        return set()
    roles = (assignment.primary_id, assignment.second_id)
    return {who for who in roles if who and state.answer(assignment.document_id, who).is_open}


def _save_people(transaction: Transaction, before: Snapshot, handout: Handout) -> None:
    setup = before.setup
    save_settings(transaction, replace(setup.settings, overlap=handout.overlap))
    for who, person in handout.working.items():
        if person != setup.assessors.get(who):
            stored.save_assessor(transaction, person)
    stored.save_owners(transaction, [each for topic, each in handout.owners.items() if each != setup.owners.get(topic)])


def _summary(assessors: Mapping[str, Assessor], moves: Collection[_Moves]) -> AssignSummary:
    return AssignSummary(
        Counter(assessors[who].name for each in moves for who in each.gained),
        Counter(assessors[who].name for each in moves for who in each.lost),
        sum(each.unassigned for each in moves),
        sum(each.by_others for each in moves),
        sum(each.without_text for each in moves),
    )
