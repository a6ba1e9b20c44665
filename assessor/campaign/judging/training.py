"""An assessor's training: pairs that the organizer has decided, with an explanation after each answer."""

from dataclasses import dataclass, replace

from assessor.campaign.state.recording import check_grade
from assessor.campaign.state.topic_state import Setup, load_setup, load_states
from assessor.campaign.state.training import given_grades, training_of
from assessor.errors import AssessorError
from assessor.model import Document, Pair, Topic
from assessor.store.database import Database, Transaction
from assessor.store.queries import log
from assessor.store.queries.documents import load_documents
from assessor.store.queries.training import TrainingAnswer, add_training_answers, load_training_answers


@dataclass(frozen=True)
class Exercise:
    """One training pair. Until it is answered, it has neither the organizer's grade nor the explanation."""

    topic: Topic
    document: Document
    given: int | None = None
    expected: int | None = None
    explanation: str = ""

    @property
    def pair(self) -> Pair:
        return self.topic.id, self.document.id


@dataclass(frozen=True)
class TrainingState:
    exercises: tuple[Exercise, ...] = ()
    is_newcomer: bool = False

    @property
    def left(self) -> int:
        return sum(each.given is None for each in self.exercises)

    @property
    def is_due(self) -> bool:
        """Whether it comes before all else. Somebody who has begun judging may take it, but is not interrupted."""
        return self.is_newcomer and self.left > 0


class OwnTraining:
    def __init__(self, database: Database, transaction: Transaction, assessor_id: str) -> None:
        self._database, self._assessor_id = database, assessor_id
        self._loaded: tuple[Setup, TrainingState] | None = None
        self.seen = {each.pair for each in load_training_answers(transaction, assessor_id)}
        """The pairs whose explanation the assessor has been shown, be they still in the training or not."""

    def state(self, setup: Setup | None = None) -> TrainingState:
        """With the desk's `setup`, it is read again only after a change to the campaign."""
        if setup and not setup.training:
            return TrainingState()
        if setup and self._loaded and self._loaded[0] is setup:
            return self._loaded[1]
        with self._database.read() as transaction:
            setup = setup or load_setup(transaction)
            self._loaded = setup, self._load(transaction, setup)
        return self._loaded[1]

    def answer(self, pair: Pair, grade: int) -> Exercise:
        """Returns the exercise with its explanation. The first answer stands, so a retry is safe."""
        with self._database.write() as transaction:
            setup = load_setup(transaction)
            exercise = next((each for each in self._load(transaction, setup).exercises if each.pair == pair), None)
            if exercise is None:
                raise AssessorError(f"Document {pair[1]} is not in your training for topic {setup.listed(pair[:1])}.")
            if exercise.given is None:
                check_grade(transaction, grade)
                add_training_answers(transaction, [TrainingAnswer(self._assessor_id, *pair, int(grade))])
                exercise = _explained(exercise, setup, int(grade))
        self._loaded = None
        self.seen.add(pair)
        return exercise

    def _load(self, transaction: Transaction, setup: Setup) -> TrainingState:
        who = self._assessor_id
        states = load_states(transaction, setup, setup.training_documents.keys() & setup.topics_in_use)
        pairs, answers = training_of(who, setup, states), load_training_answers(transaction, who)
        given, texts = given_grades(answers, setup), load_documents(transaction, {each.document for each in pairs})
        self.seen.update(each.pair for each in answers)
        exercises = (
            _explained(Exercise(setup.topics[each.topic], texts[each.document]), setup, given.get((who, each.pair)))
            for each in pairs
            if each.document in texts
        )
        return TrainingState(tuple(exercises), log.last_wording(transaction, who) is None)


def _explained(exercise: Exercise, setup: Setup, given: int | None) -> Exercise:
    if given is None:
        return exercise
    stored = setup.training[exercise.pair]
    return replace(exercise, given=given, expected=stored.grade, explanation=stored.explanation)
