"""Setting up the training, and seeing how people did in it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from assessor.campaign.quality.adjudication import Adjudication
from assessor.campaign.state.assessors import ADJUDICATION, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.training import given_grades, training_of, why_withheld
from assessor.errors import AssessorError, Message, Option
from assessor.model import Pair, storable
from assessor.store.queries import training as stored
from assessor.store.queries.documents import load_fingerprints, load_openings

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, eq=False)
class TrainingResults:
    pairs: "DataFrame"
    """With how many people answered each, how many gave the organizer's grade, and why it is withheld, if it is."""
    assessors: "DataFrame"
    """With how often each gave the same grade as the organizer, a higher one and a lower one."""
    grades: Mapping[str, Mapping[Pair, int]]
    """What each gave, by name."""


class Training:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(self, topic: str, document: str, explanation: str, *, grade: int | None = None) -> None:
        """Add a pair, or explain it anew. Its grade, by default the one in the qrels, becomes the organizer's decision.

        Since it is decided, it leaves the queue of everybody who has not begun on it.
        """
        snapshot = self._context.snapshots.current()
        state, wordings = snapshot.state(topic), snapshot.setup.wordings
        pair, grade = (state.id, document), state.qrels.get(document) if grade is None else int(grade)
        with self._context.database.read() as transaction:
            if not load_fingerprints(transaction, [document]):
                raise AssessorError(f'Document "{document}" is not in the campaign. Import its text first.')
        if grade is None:
            lacking = f"{document} has no grade for topic {snapshot.setup.listed([state.id])}. Give one with "
            raise AssessorError(Message(lacking, Option("grade"), "."))
        if not explanation.strip():
            raise AssessorError("Explain the grade: that is what a newcomer learns from.")
        decision = state.answer(document, ADJUDICATION.id)
        if decision.grade != grade or wordings.is_stale(decision):
            adjudication = Adjudication(self._context)
            adjudication.decide(adjudication.dispute(*pair), grade)
        added = stored.TrainingPair(*pair, grade, storable(explanation.strip()), wordings.of(pair))
        with self._context.change() as transaction:
            stored.save_training_pairs(transaction, (stored.load_training_pairs(transaction) | {pair: added}).values())

    def remove(self, pairs: Iterable[Pair]) -> None:
        """Their decisions stay."""
        setup = self._context.setup()
        with self._context.change() as transaction:
            kept = stored.load_training_pairs(transaction)
            for topic, document in dict.fromkeys(pairs):
                if not kept.pop((setup.find_topic(topic) or topic, document), None):
                    raise AssessorError(f"{document} is not a training pair of topic {setup.listed([topic])}.")
            stored.save_training_pairs(transaction, kept.values())

    def candidates(self, topic: str | None = None) -> "DataFrame":
        """What could be added: the decided pairs, or all of one topic that have a grade or are pooled."""
        snapshot = self._context.snapshots.current()
        if topic is None:
            states = snapshot.states.values()
            found = [(state, each) for state in states for each in sorted(state.own_grades(ADJUDICATION.id))]
        else:
            state = snapshot.state(topic)
            found = [(state, each) for each in [*sorted(state.qrels), *sorted(state.ungraded)]]
        with self._context.database.read() as transaction:
            openings = load_openings(transaction, {document for _, document in found})
        rows = (
            (state.id, document, state.qrels.get(document), openings[document])
            for state, document in found
            if document in openings and (state.id, document) not in snapshot.setup.training
        )
        return frame(("topic", "document", "grade", "text"), rows)

    def results(self) -> TrainingResults:
        snapshot = self._context.snapshots.current()
        setup = snapshot.setup
        with self._context.database.read() as transaction:
            answers = stored.load_training_answers(transaction)
        people = setup.counting(PERSON)
        grades: dict[str, dict[Pair, int]] = {who: {} for who in setup.assessors if who in people}
        for (who, pair), grade in given_grades(answers, setup).items():
            if who in people:
                grades[who][pair] = grade
        given = Counter(each for own in grades.values() for each in own.items())
        answered = Counter(pair for own in grades.values() for pair in own)
        pairs = (
            (
                *each[:3],
                answered[pair],
                given[pair, each.grade],
                each.explanation,
                why_withheld(each, setup, snapshot.states.get(each.topic)),
            )
            for pair, each in setup.training.items()
        )
        assessors = [_assessor_row(snapshot, who, own) for who, own in grades.items()] if setup.training else []
        return TrainingResults(
            frame(("topic", "document", "grade", "answered", "same_grade", "explanation", "withheld"), pairs),
            frame(("assessor", "answered", "left", "same_grade", "higher", "lower", "status"), assessors),
            {setup.assessors[who].name: own for who, own in grades.items()},
        )


def _assessor_row(snapshot: Snapshot, who: str, grades: Mapping[Pair, int]) -> tuple[object, ...]:
    setup = snapshot.setup
    left = sum(each.pair not in grades for each in training_of(who, setup, snapshot.states))
    gaps = [grade - setup.training[pair].grade for pair, grade in grades.items()]
    if not left:
        status = "done" if grades else "nothing to train on"
    elif any(who in state.by_assessor for state in snapshot.states.values()):
        status = "was already judging, so it is optional"
    else:
        status = "under way" if grades else "not begun"
    counts = gaps.count(0), sum(gap > 0 for gap in gaps), sum(gap < 0 for gap in gaps)
    return setup.assessors[who].name, len(grades), left, *(count if gaps else None for count in counts), status
