"""The answers that were given under another meaning of their topic, their document or the guidelines."""

from collections.abc import Iterable, Mapping
from weakref import WeakKeyDictionary

from assessor.campaign.state.assessors import ADJUDICATION, MODEL
from assessor.campaign.state.topic_state import Setup, TopicState
from assessor.campaign.state.wordings import DOCUMENT, GUIDELINES, THE_GUIDELINES, TOPIC
from assessor.model import counted, id_order

_FOUND: WeakKeyDictionary[TopicState, dict[tuple[str, str], str]] = WeakKeyDictionary()


def stale_in(state: TopicState) -> Mapping[tuple[str, str], str]:
    """What has changed, by assessor id and document. A pair that was decided under the present meaning is settled."""
    wordings = state.setup.wordings
    if not wordings.any_meaning_changed:
        return {}
    if state not in _FOUND:
        decided = state.own_grades(ADJUDICATION.id)
        settled = {each for each in decided if not wordings.is_stale(state.answer(each, ADJUDICATION.id))}
        reworded = wordings.histories
        is_all = (TOPIC, state.id) in reworded or THE_GUIDELINES in reworded
        _FOUND[state] = {
            (who, document): " and the ".join(changed)
            for who, answers in state.by_assessor.items()
            if not state.setup.assessors[who].set_aside
            for document, answer in answers.items()
            if is_all or (DOCUMENT, document) in reworded
            if document not in settled and (changed := wordings.why_stale(answer))
        }
    return _FOUND[state]


def what_changed(setup: Setup, states: Iterable[TopicState]) -> str:
    """What has made answers stale: `topic 7 “ponds” and the guidelines`."""
    found = {(state.id, why) for state in states for why in stale_in(state).values()}
    topics = sorted({topic for topic, why in found if TOPIC in why}, key=id_order)
    causes = [f"topic{'s' * (len(topics) > 1)} {setup.listed(topics)}"] if topics else []
    others = {DOCUMENT: "their documents", GUIDELINES: "the guidelines"}
    return " and ".join(causes + [text for kind, text in others.items() if any(kind in why for _, why in found)])


def stale_warnings(setup: Setup, states: Iterable[TopicState], only: str | None, model: str | None) -> list[str]:
    """For qrels: those of the campaign or `only` one assessor's, perhaps filled from a `model`. Both are ids."""
    counting = {only} if only else {who for who, each in setup.assessors.items() if each.kind != MODEL}
    counting.update(filter(None, [model]))
    topics = [state.id for state in states for who, _ in stale_in(state) if who in counting]
    if not topics:
        return []
    concerned = dict.fromkeys(topics)
    return [
        f"{counted(len(topics), 'stale answer')}, given before the meaning of the topic, the document or the "
        f"guidelines changed, in {counted(len(concerned), 'topic')}: {setup.listed(concerned)}."
    ]
