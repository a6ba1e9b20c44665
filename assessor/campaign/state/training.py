"""Which training pairs a person meets."""

from collections.abc import Iterable, Mapping

from assessor.campaign.state.assessors import ADJUDICATION
from assessor.campaign.state.topic_state import Setup, TopicState
from assessor.model import Pair
from assessor.store.queries.training import TrainingAnswer, TrainingPair


def why_withheld(each: TrainingPair, setup: Setup, state: TopicState | None) -> str:
    """Empty if newcomers meet the pair. There is no `state` of a topic that is set aside."""
    if state is None:
        return "its topic is set aside"
    if changed := setup.wordings.changed_since(each.pair, each.wording):
        return f"the meaning of the {changed[0]} has changed"
    # A packet has no decisions, and only such pairs as were in order when it was written.
    if not (setup.identity.packet_for or each.document in state.in_training):
        return "its decision was withdrawn"
    if any(answer.overrules_training for answer in state.hidden.get(each.document, ())):
        return "it is now decided otherwise"
    decided = state.answer(each.document, ADJUDICATION.id).grade
    return "" if decided in (None, each.grade) else f"it is now decided as {decided}"


def training_of(assessor_id: str, setup: Setup, states: Mapping[str, TopicState]) -> list[TrainingPair]:
    """Never a pair that the person has answered or has yet to judge, nor its duplicate: those must stay blind."""
    theirs = {}
    for topic in setup.training_documents.keys() & states.keys():
        state = states[topic]
        own = dict.fromkeys([*state.share_of(assessor_id), *state.by_assessor.get(assessor_id, ())], 0)
        theirs[topic] = state.with_duplicates(own, among=setup.training_documents[topic])
    return [
        each
        for each in setup.training.values()
        if not why_withheld(each, setup, states.get(each.topic)) and each.document not in theirs[each.topic]
    ]


def given_grades(answers: Iterable[TrainingAnswer], setup: Setup) -> dict[tuple[str, Pair], int]:
    """By assessor id and training pair.

    Of answers from several machines, the furthest off counts: a closer one may have come after the explanation.
    """
    known = [each for each in answers if each.pair in setup.training]
    known.sort(key=lambda each: (abs(each.grade - setup.training[each.pair].grade), each.grade))
    return {(each.assessor_id, each.pair): each.grade for each in known}
