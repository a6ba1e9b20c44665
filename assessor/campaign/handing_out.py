"""Giving topics to their assessors, and saying what that changed."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from assessor.campaign.assigning import answered_by, placed, unassigned
from assessor.campaign.configuring import change_settings
from assessor.campaign.ledger import Snapshot
from assessor.campaign.topic_state import TopicState
from assessor.model import counted
from assessor.store import team as stored
from assessor.store.database import Transaction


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
    left = sum(len(unassigned(state)) for topic, state in before.states.items() if topic not in owners)
    return AssignSummary(gained, lost, left, by_others)


def _to_do(state: TopicState, assignment: stored.Assignment | None) -> set[str]:
    """Who has this pair in their queue."""
    if assignment is None:
        return set()
    roles = (assignment.primary_id, assignment.second_id)
    return {who for who in roles if who and state.answer(assignment.document_id, who).is_open}
