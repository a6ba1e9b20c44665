"""One assessor's queue within one topic."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter

from assessor.campaign.state.answers import CANNOT_JUDGE, LATER, NO_ANSWER, WITHDRAWN, Answer, Entry, current_answer
from assessor.campaign.state.assessors import folded_name
from assessor.campaign.state.topic_state import TopicState
from assessor.errors import AssessorError
from assessor.model import Topic
from assessor.pooling.order import judging_order


@dataclass(frozen=True)
class TopicProgress:
    topic: Topic
    total: int
    """The assessor's pairs that have their text."""
    answered: int
    later: int
    cannot_judge: int
    grade_counts: Mapping[int, int]
    waiting: int
    """Their pairs outside the queue, because the text has not been imported."""
    is_own: bool = False
    """Whether the assessor wrote the topic."""

    @property
    def left(self) -> int:
        return self.total - self.answered


@dataclass(frozen=True)
class Queue:
    topic: Topic
    assessor_id: str
    order: tuple[str, ...]
    """Every document of theirs, answered or not, in their own random order."""
    answers: Mapping[str, Answer]
    """By document id. What they put off last comes last."""
    waiting: int
    is_own: bool

    @classmethod
    def of(cls, state: TopicState, assessor_id: str) -> "Queue":
        if assessor_id not in state.setup.assessors:
            raise AssessorError("The organizer has joined this name with another. Open the desk again under that one.")
        share = state.share_of(assessor_id)
        readable = share - state.without_text
        # By name, not by the random id, so that a given seed gives the same order in a rebuilt campaign.
        name = folded_name(state.setup.assessors[assessor_id].name)
        return cls(
            state.setup.topics[state.id],
            assessor_id,
            tuple(judging_order(state.setup.identity.seed, name, state.id, readable)),
            state.by_assessor.get(assessor_id, {}),
            len(share) - len(readable),
            state.setup.authors.get(state.id) == assessor_id,
        )

    @property
    def is_theirs(self) -> bool:
        """Whether the topic is at the assessor's desk at all."""
        return bool(self.order or self.waiting or self.is_own)

    def answer(self, document: str) -> Answer:
        return self.answers.get(document, NO_ANSWER)

    def next_document(self, besides: str | None = None) -> str | None:
        """The first with no answer; then those put off until later."""
        for document in self.order:
            if self.answers.get(document, NO_ANSWER).kind == WITHDRAWN and document != besides:
                return document
        theirs = set(self.order) - {besides}
        return next(
            (document for document, each in self.answers.items() if each.kind == LATER and document in theirs), None
        )

    def after(self, entries: Iterable[Entry]) -> "Queue":
        """The queue once these new entries, in the order they were written, are in the log."""
        answers = dict(self.answers)
        for entry in entries:
            if (entry.assessor_id, entry.topic_id) == (self.assessor_id, self.topic.id):
                before = answers.pop(entry.document_id, NO_ANSWER)
                answers[entry.document_id] = current_answer([*before.entries, entry])
        return replace(self, answers=answers)

    def progress(self) -> TopicProgress:
        # Without a loop in Python, since every key press waits for this.
        answers = list(filter(None, map(self.answers.get, self.order)))
        kinds, grades = Counter(map(attrgetter("kind"), answers)), Counter(map(attrgetter("grade"), answers))
        del grades[None]
        return TopicProgress(
            self.topic,
            total=len(self.order),
            answered=len(answers) - kinds[WITHDRAWN] - kinds[LATER],
            later=kinds[LATER],
            cannot_judge=kinds[CANNOT_JUDGE],
            grade_counts=grades,
            waiting=self.waiting,
            is_own=self.is_own,
        )
