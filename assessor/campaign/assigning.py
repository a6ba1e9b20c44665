"""Who judges which pair."""

from collections.abc import Iterable

from assessor.campaign.topic_state import TopicState
from assessor.pooling.order import sampled
from assessor.store.database import Transaction
from assessor.store.team import Assignment, save_assignments


def assign_to_owners(transaction: Transaction, state: TopicState, documents: Iterable[str]) -> None:
    """Give a round's new pairs to the assessors who have their topic, if it has any."""
    owner, setup = state.setup.owners.get(state.id), state.setup
    if owner is None:
        return
    assignments = []
    for document in documents:
        earlier = state.assignments.get(document)
        if earlier is None or state.answer(document, earlier.primary_id).is_open:
            overlaps = sampled(setup.identity.seed, "overlap", state.id, document, setup.settings.overlap)
            assignments.append(Assignment(state.id, document, owner.primary_id, owner.second_id if overlaps else None))
    save_assignments(transaction, assignments)
