"""Every answer, for the organizer to read and to send back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from assessor.campaign.quality.doubts import Doubt, Doubts
from assessor.campaign.state.answers import CANNOT_JUDGE, CONFLICT, LATER, WITHDRAWN, Answer, Entry
from assessor.campaign.state.assessors import ADJUDICATION, MODEL, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.disputes import Dispute, dispute_of, role_of
from assessor.campaign.state.frames import frame
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.stale import stale_in, what_changed
from assessor.campaign.state.topic_state import TopicState
from assessor.campaign.team.sending_back import SendBackSummary, send_back
from assessor.errors import AssessorError
from assessor.model import Document, Progress, Topic, no_progress
from assessor.stopping import stoppable
from assessor.store.queries import log
from assessor.store.queries.documents import load_document
from assessor.store.queries.notes import combined_notes, load_all_editions
from assessor.store.queries.settings import Settings

if TYPE_CHECKING:
    from pandas import DataFrame

SENT_BACK = "sent back"
WITHOUT_GRADE = (CANNOT_JUDGE, LATER, CONFLICT, SENT_BACK)


class Judgment(NamedTuple):
    """One assessor's current answer. A tuple, because there may be hundreds of thousands."""

    topic: str
    document: str
    assessor: str
    grade: int | None
    answer: str
    note: str
    evidence: str
    seconds: float | None
    time: str
    made_in: str
    decided: int | None
    """The pair's adjudicated grade, which overrides this one."""
    doubt: str = ""


class History(NamedTuple):
    assessor: str
    role: str
    answer: Answer
    is_stale: bool
    can_go_back: bool
    earlier: tuple[Entry, ...]
    """The entries that have been replaced, newest first."""


@dataclass(frozen=True)
class PairJudgments:
    """All that is known of one pair."""

    topic: Topic
    document: Document | None
    settings: Settings
    dispute: Dispute
    """For `Adjudication.decide`, whether or not anybody disagrees."""
    histories: tuple[History, ...]


class Judgments:
    """Of the topics in use. Decisions are among them, as the answers of `adjudication`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._doubts = Doubts(context)
        self._listed: WeakKeyDictionary[TopicState, list[Judgment]] = WeakKeyDictionary()

    def find(
        self,
        *,
        topic: str | None = None,
        document: str | None = None,
        assessor: str | None = None,
        grade: int | str | None = None,
        doubt: Doubt | None = None,
        with_note: bool = False,
        progress: Progress = no_progress,
    ) -> list[Judgment]:
        """The answers that fit every filter, topic by topic. `grade` may also be one of `WITHOUT_GRADE`."""
        snapshot = self._context.snapshots.current()
        states = list(snapshot.states.values()) if topic is None else [snapshot.state(topic)]
        name = None if assessor is None else snapshot.setup.assessors[_id_of(snapshot, assessor)].name
        wanted = None if grade is None else _grade_or_answer(snapshot, grade)
        doubted = self._doubts.by_topic(doubt, snapshot, states) if doubt else None
        found: list[Judgment] = []
        for done, state in stoppable(enumerate(states)):
            progress("Going through the topics", done / len(states))
            found += [_judgment(state, *each) for each in next(doubted)] if doubted else self._all_of(state)
        if document is not None:
            found = [each for each in found if each.document == document]
        if name is not None:
            found = [each for each in found if each.assessor == name]
        if wanted is not None:
            found = [each for each in found if wanted in (each.grade, each.answer)]
        return [each for each in found if each.note] if with_note else found

    def table(self, judgments: Iterable[Judgment] | None = None) -> "DataFrame":
        """What `find` gave, or else all."""
        return frame(Judgment._fields, self.find() if judgments is None else judgments)

    def send_back(
        self, answers: Iterable[Sequence[object]], reason: str = "", *, dry_run: bool = False
    ) -> SendBackSummary:
        """Have these judged again: what `find` gave, or each a topic, a document and an assessor's name.

        The desk tells the assessor so, with the reason.
        """
        snapshot = self._context.snapshots.current()
        named = [(str(each[0]), str(each[1]), str(each[2])) for each in answers]
        ids = {name: _id_of(snapshot, name) for name in {name for _, _, name in named}}
        states = {topic: snapshot.state(topic) for topic in {topic for topic, _, _ in named}}
        for topic, document, name in named:
            if not states[topic].answer(document, ids[name]).entries:
                raise AssessorError(f"{name} has no answer to {document} for topic {topic}. Nothing was sent back.")
        keys = [(states[topic].id, document, ids[name]) for topic, document, name in named]
        return send_back(self._context, keys, reason, dry_run=dry_run)

    def of_pair(self, topic: str, document: str) -> PairJudgments:
        """The decision comes first."""
        snapshot = self._context.snapshots.current()
        setup, state = snapshot.setup, snapshot.state(topic)
        with self._context.database.read() as transaction:
            entries, text = log.entries_of_pair(transaction, (state.id, document)), load_document(transaction, document)
        histories, people = [], setup.counting(PERSON)
        for who in sorted(state.by_assessor, key=lambda who: (who != ADJUDICATION.id, setup.assessors[who].name)):
            if (answer := state.answer(document, who)).entries:
                earlier = tuple(e for e in reversed(entries) if e.assessor_id == who and e not in answer.entries)
                name, role = setup.assessors[who].name, _standing(state, document, who)
                can_go_back = who in people and not answer.is_open
                histories.append(History(name, role, answer, setup.wordings.is_stale(answer), can_go_back, earlier))
        return PairJudgments(setup.topics[state.id], text, setup.settings, dispute_of(state, document), (*histories,))

    def requeue_stale(self, *, dry_run: bool = False) -> SendBackSummary:
        """Send back every stale answer that can be judged again, and withdraw the stale decisions on pooled pairs."""
        states = self._context.snapshots.current().states.values()
        keys = [(state.id, document, who) for state in states for who, document in stale_in(state)]
        return send_back(self._context, keys, "", dry_run=dry_run)

    def what_changed(self) -> str:
        """The topics, documents or guidelines whose meaning has made answers stale, in words."""
        snapshot = self._context.snapshots.current()
        return what_changed(snapshot.setup, snapshot.states.values())

    def can_be_stale(self) -> bool:
        """Whether the meaning of anything has ever been changed."""
        return self._context.snapshots.current().setup.wordings.any_meaning_changed

    def notes(self) -> "DataFrame":
        """What people wrote on topics, which has no document, and on answers. Not why they *cannot judge*."""
        return frame(("topic", "document", "assessor", "note", "time"), load_notes(self._context))

    def _all_of(self, state: TopicState) -> list[Judgment]:
        if state not in self._listed:
            self._listed[state] = [
                _judgment(state, who, document)
                for who, answers in state.by_assessor.items()
                for document, answer in answers.items()
                if answer.kind != WITHDRAWN or any(entry.is_sent_back for entry in answer.entries)
            ]
        return self._listed[state]


def load_notes(context: Context) -> list[tuple[str, str | None, str, str, str | None]]:
    """Topic, document, assessor, note and time: those on topics, then those on answers, newest first."""
    snapshot = context.snapshots.current()
    with context.database.read() as transaction:
        editions = load_all_editions(transaction)
    assessors = snapshot.setup.assessors
    on_topics = [
        (topic, None, assessors[who].name, text, None)
        for (topic, who), each in editions.items()
        if topic in snapshot.states and (text := combined_notes(each).strip())
    ]
    on_answers = sorted(
        (row for state in snapshot.states.values() for row in _notes_on_answers(state)), key=lambda row: row[4]
    )
    return [*on_topics, *reversed(on_answers)]


def _judgment(state: TopicState, who: str, document: str, doubt: str = "") -> Judgment:
    answer = state.by_assessor[who][document]
    entry, decisions = answer.entries[0], state.by_assessor.get(ADJUDICATION.id, {})
    # Joining several entries' texts is slow, and seldom needed.
    texts = entry if len(answer.entries) == 1 else answer
    return Judgment(
        state.id,
        document,
        state.setup.assessors[who].name,
        answer.grade,
        SENT_BACK if answer.kind == WITHDRAWN else answer.kind,
        texts.note,
        texts.evidence,
        entry.seconds or None,
        entry.created_at,
        entry.made_in,
        decisions[document].grade if document in decisions else None,
        doubt,
    )


def _notes_on_answers(state: TopicState) -> Iterator[tuple[str, str, str, str, str]]:
    for who, answers in state.by_assessor.items():
        if (assessor := state.setup.assessors[who]).kind == PERSON:
            for document, answer in answers.items():
                for entry in answer.entries:
                    if entry.note and entry.answer not in (CANNOT_JUDGE, WITHDRAWN):
                        yield state.id, document, assessor.name, entry.note, entry.created_at


def _standing(state: TopicState, document: str, who: str) -> str:
    """The role, or why the grade does not count."""
    assessor = state.setup.assessors[who]
    return "set aside" if assessor.set_aside else MODEL if assessor.kind == MODEL else role_of(state, document, who)


def _id_of(snapshot: Snapshot, name: str) -> str:
    return ADJUDICATION.id if name == ADJUDICATION.name else snapshot.assessor(name).id


def _grade_or_answer(snapshot: Snapshot, grade: int | str) -> int | str:
    known: dict[str, int | str] = {str(each): each for each in snapshot.setup.settings.scale.values}
    known |= {each: each for each in WITHOUT_GRADE}
    for spelling in (str(grade), str(grade).replace("-", " ")):
        if spelling in known:
            return known[spelling]
    raise AssessorError(f'"{grade}" is not a grade of this campaign. Choose one of {", ".join(known)}.')
