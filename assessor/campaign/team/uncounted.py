"""Which of the answers that a merge brought in do not count, and why."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from assessor.campaign.state.answers import Answer
from assessor.campaign.state.assessors import ADJUDICATION, MODEL, PERSON
from assessor.campaign.state.topic_state import Setup, TopicState
from assessor.model import counted, examples, named_topics

AnswerKey = tuple[str, str, str]
"""A topic, a document and an assessor's id."""


def uncounted(setup: Setup, answers: Mapping[AnswerKey, Answer], merged: Collection[AnswerKey]) -> Iterator[str]:
    """A sentence for each reason. `answers` has everybody's for the merged pairs."""
    in_use, by_reason = set(setup.topics_in_use), defaultdict[str, list[AnswerKey]](list)
    for key in merged:
        by_reason[_reason(setup, in_use, key)].append(key)
    if setup.identity.packet_for:
        if elsewhere := by_reason["unknown topic"]:
            topics = _topics(setup, elsewhere)
            yield f"Not in this packet: {topics}. Your answers there are kept, and go to the organizer."
        return
    if keys := by_reason["unknown topic"]:
        yield (
            f"The answers to {_topics(setup, keys)} are kept, but do not count, because the campaign has no such topic "
            f"({counted(len(keys), 'answer')}). They count once it is imported."
        )
    if keys := by_reason["topic set aside"]:
        yield (
            f"The answers to {_topics(setup, keys)} are kept, but do not count while set aside "
            f"({counted(len(keys), 'answer')})."
        )
    if keys := by_reason["assessor set aside"]:
        yield (
            f"The answers of {_names(setup, keys)}, who is set aside, do not count until restored "
            f"({counted(len(keys), 'answer')})."
        )
    if keys := by_reason["model"]:
        yield (
            f"The answers of {_names(setup, keys)} are a model's, and count only when asked for by name "
            f"({counted(len(keys), 'answer')})."
        )
    if keys := _overruled(setup, answers, by_reason[PERSON]):
        yield (
            f"Some grades for {_topics(setup, keys)} do not count, because an adjudication or the base qrels give "
            f"those pairs another ({counted(len(keys), 'answer')})."
        )


def _reason(setup: Setup, in_use: Collection[str], key: AnswerKey) -> str:
    """Why the answer does not count, or else its assessor's kind."""
    topic, assessor = key[0], setup.assessors[key[2]]
    if topic not in in_use:
        return "topic set aside" if topic in setup.topics else "unknown topic"
    if assessor.set_aside:
        return "assessor set aside"
    return "model" if assessor.kind == MODEL else assessor.kind


def _overruled(setup: Setup, answers: Mapping[AnswerKey, Answer], keys: Collection[AnswerKey]) -> list[AnswerKey]:
    states = {topic: TopicState(topic, setup) for topic in {key[0] for key in answers}}
    for (topic, document, who), answer in answers.items():
        states[topic].by_assessor.setdefault(who, {})[document] = answer
    settled = {topic: state.base_grades | state.own_grades(ADJUDICATION.id) for topic, state in states.items()}
    return [
        (topic, document, who)
        for topic, document, who in keys
        if (grade := states[topic].answer(document, who).grade) is not None
        and settled[topic].get(document, grade) != grade
    ]


def _topics(setup: Setup, keys: Collection[AnswerKey]) -> str:
    return named_topics((topic for topic, _, _ in keys), setup.topic_names)


def _names(setup: Setup, keys: Collection[AnswerKey]) -> str:
    return examples(sorted({setup.assessors[who].name for _, _, who in keys}))
