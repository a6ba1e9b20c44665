"""One assessor at work. Nothing here shows a run, a rank or anybody else's answer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from assessor.campaign.judging.changes import Change, Changes
from assessor.campaign.judging.notes import Notes
from assessor.campaign.judging.own_topics import OwnTopics
from assessor.campaign.judging.pace import recent_pace
from assessor.campaign.judging.queue import Queue, TopicProgress
from assessor.campaign.judging.review import Review
from assessor.campaign.judging.training import OwnTraining, TrainingState
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, LATER, WITHDRAWN, Answer, Entry
from assessor.campaign.state.assessors import Assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.recording import NewEntry, check_grade, is_from_search, record, reverse, stored_answer
from assessor.campaign.state.topic_state import Setup, load_setup, load_states
from assessor.errors import AssessorError
from assessor.model import Document, Pair, Topic
from assessor.store.database import Transaction
from assessor.store.queries import desk as stored
from assessor.store.queries import log
from assessor.store.queries.documents import load_document
from assessor.store.queries.settings import Settings, Version, load_version


@dataclass(frozen=True)
class _Place:
    version: Version
    setup: Setup
    queue: Queue | None
    document: Document | None = None


@dataclass(frozen=True)
class _Reversal:
    step: stored.Step
    changes: list[tuple[Answer, Entry]]


class Desk:
    """The place moves on only after a write is on disk. If a call raises, the same document is still up."""

    def __init__(self, context: Context, assessor: Assessor, *, as_organizer: bool = False) -> None:
        self._context = context
        self._as_organizer = as_organizer
        self._database = context.database
        self._unconfirmed: _Reversal | None = None
        self.assessor = assessor
        self.notes = Notes(context.database, assessor.id)
        self.own_topics = OwnTopics(context.database, assessor.id)
        self.review = Review(context, assessor.id)
        self._changes = Changes(context.database, assessor.id)
        self._place = self._resume_in_short_reads()
        with self._database.read() as transaction:
            self.training = OwnTraining(context.database, transaction, assessor.id)

    @property
    def settings(self) -> Settings:
        return self._place.setup.settings

    @property
    def topic(self) -> Topic | None:
        """None while the assessor has no pairs at all."""
        return self._place.queue.topic if self._place.queue else None

    @property
    def document(self) -> Document | None:
        """The one to judge now; None at the end of the topic."""
        return self._place.document

    @property
    def is_returning(self) -> bool:
        """Whether the document that is up was put off, undone or sent back."""
        queue, document = self._place.queue, self._place.document
        return bool(queue and document and queue.answer(document.id).entries)

    @property
    def is_set_aside(self) -> bool:
        """Whether an organizer set this assessor aside while the desk was open."""
        return self.assessor.id not in self._place.setup.counting(self.assessor.kind)

    @property
    def answers(self) -> Mapping[str, Answer]:
        """The assessor's own in this topic, by document."""
        return self._place.queue.answers if self._place.queue else {}

    def changes(self, history: Sequence[Entry] = ()) -> list[Change]:
        """What was reworded since the assessor last went by it. `history` is theirs, of the document that is up."""
        return self._changes.at(self._place.setup, self.topic.id, self.document, history) if self.topic else []

    def training_state(self) -> TrainingState:
        return self.training.state(self._place.setup)

    def is_stale(self, answer: Answer) -> bool:
        return self._place.setup.wordings.is_stale(answer)

    def pace(self) -> float | None:
        """The seconds that this assessor has lately taken for a document; None until there are a few."""
        with self._database.read() as transaction:
            return recent_pace(transaction, self.assessor.id)

    def following(self) -> Document | None:
        """The document that will come up after this one, unless something changes first."""
        place = self._place
        wanted = place.queue.next_document(place.document.id) if place.queue and place.document else None
        return self.review.document(wanted) if wanted else None

    def progress(self) -> TopicProgress | None:
        return self._place.queue.progress() if self._place.queue else None

    def topics(self) -> list[TopicProgress]:
        """Every topic in which the assessor has pairs, or which they wrote."""
        queues = (Queue.of(state, self.assessor.id) for state in self._context.snapshots.for_desk().states.values())
        return [queue.progress() for queue in queues if queue.is_theirs]

    def next_topic(self) -> Topic | None:
        """The next other topic that has something to judge."""
        if self._as_organizer:
            return None
        current = self.topic.id if self.topic else None
        with self._database.read() as transaction:
            setup = load_setup(transaction)
            topics = self._topics_from(transaction, setup, current)
        queues = self._queues_in_short_reads(setup, [each for each in topics if each != current])
        return next((queue.topic for queue in queues if queue.next_document()), None)

    def open_topic(self, topic_id: str) -> None:
        with self._database.write() as transaction:
            place = self._move_to(transaction, topic_id)
            if place.queue is None or place.queue.topic.id != topic_id:
                raise AssessorError(f'Topic "{topic_id}" is not in use in this campaign.')
        self._place = place

    def refresh(self, *, stay: bool = False) -> None:
        """Take in what other windows and people did. The document stays up if it still needs an answer.

        At the end of a topic, a change to the campaign leads on to a topic with work, unless told to `stay`.
        """
        with self._database.read() as transaction:
            may_move = self.document is None and not stay
            if not (may_move and load_version(transaction).revision != self._place.version.revision):
                self._place = self._catch_up(transaction, self.document.id if self.document else None)
                return
        self._place = self._resume_in_short_reads()

    def grade(
        self, grade: int, *, pair: Pair | None = None, note: str = "", evidence: str = "", seconds: float = 0.0
    ) -> None:
        """Grade the document that is up, or with `pair` any other."""
        self._answer([(pair or self._pair(), NewEntry(GRADE, int(grade), note, evidence))], seconds)

    def grade_found(self, pair: Pair, grade: int, *, evidence: str = "") -> None:
        """Grade a document that a search brought up. Its pair joins the pool, and counts as not judged blind."""
        with self._database.read() as transaction:
            setup, before = load_setup(transaction), stored_answer(transaction, self.assessor.id, pair)
            if not (self._as_organizer or setup.settings.allow_search):
                raise AssessorError("The organizer has not allowed assessors to search.")
            if pair[0] not in setup.topics_in_use:
                raise AssessorError(f'Topic "{pair[0]}" is not in use in this campaign.')
            if load_document(transaction, pair[1]) is None:
                raise AssessorError(f'Document "{pair[1]}" is not in this campaign.')
        if before.grade == grade and evidence in ("", before.evidence) and not setup.wordings.is_stale(before):
            # A blind grade that is only confirmed stays a blind one.
            self.refresh(stay=True)
            return
        note = before.note if before.kind != CANNOT_JUDGE else ""
        new = NewEntry(GRADE, int(grade), note, evidence or before.evidence, made_in=log.IN_SEARCH)
        self._answer([(pair, new)], 0.0)

    def later(self, *, pair: Pair | None = None, note: str = "", evidence: str = "", seconds: float = 0.0) -> None:
        """Put the document off until the end of the topic."""
        self._answer([(pair or self._pair(), NewEntry(LATER, None, note, evidence))], seconds)

    def cannot_judge(self, reason: str, *, pair: Pair | None = None, seconds: float = 0.0) -> None:
        if not reason.strip():
            raise AssessorError("Say why the document cannot be judged, so that the organizer can act on it.")
        self._answer([(pair or self._pair(), NewEntry(CANNOT_JUDGE, None, reason.strip()))], seconds)

    def send_back(self, pairs: Iterable[Pair]) -> None:
        """Withdraw these answers, in one step, so that the pairs return to the queue."""
        self._answer([(pair, NewEntry(WITHDRAWN)) for pair in pairs], 0.0)

    def undo(self) -> list[Entry]:
        """Take back the last step, and bring its document up again. Returns the entries that this added."""
        return self._reverse(undone=False)

    def redo(self) -> list[Entry]:
        return self._reverse(undone=True)

    def _pair(self) -> Pair:
        if self.topic is None or self.document is None:
            raise AssessorError("No document is up. Open a topic that has something to judge.")
        return self.topic.id, self.document.id

    def _answer(self, new_entries: Sequence[tuple[Pair, NewEntry]], seconds: float) -> None:
        queue, document = self._place.queue, self._place.document
        seen = queue.answer(document.id).entries if queue and document else ()
        with self._database.write() as transaction:
            # Nearly always true, and then neither the scale nor the log has to be read again.
            is_current = load_version(transaction) == self._place.version
            for grade in {new.grade for _, new in new_entries if new.grade is not None}:
                if not (is_current and grade in self.settings.scale.values):
                    check_grade(transaction, grade)
            wordings = self._place.setup.wordings
            new_entries = [(pair, self._marked_if_taught(transaction, pair, new)) for pair, new in new_entries]
            added = record(transaction, self.assessor.id, new_entries, max(float(seconds), 0.0), seen, wordings)
            stays = document is not None and self._pair() not in dict(new_entries)
            up = document.id if document and stays else None
            place = self._catch_up(transaction, up, added if is_current else None)
            if place.queue:
                stored.save_place(transaction, self.assessor.id, place.queue.topic.id)
        self._place, self._unconfirmed = place, None

    def _marked_if_taught(self, transaction: Transaction, pair: Pair, new: NewEntry) -> NewEntry:
        """A training pair returns to the queue if it leaves the training, and is then not judged blind."""
        if pair not in self.training.seen or new.made_in or new.kind == WITHDRAWN:
            return new
        is_found = is_from_search(stored_answer(transaction, self.assessor.id, pair))
        return new if is_found else replace(new, made_in=log.AFTER_TRAINING)

    def _reverse(self, *, undone: bool) -> list[Entry]:
        with self._database.write() as transaction:
            # After a commit whose outcome is unknown, a retry must mean the same step and not the one before it.
            tried = self._unconfirmed if self._unconfirmed and self._unconfirmed.step.undone == undone else None
            step = tried.step if tried else stored.next_step(transaction, self.assessor.id, undone=undone)
            changes = (reverse(transaction, self.assessor.id, step) if step else []) or (tried.changes if tried else [])
            self._unconfirmed = _Reversal(step, changes) if step else None
            queued = [new for old, new in changes if old.is_open or new.answer in (WITHDRAWN, LATER)]
            if len(queued) == 1:
                place = self._move_to(transaction, queued[0].topic_id, None if undone else queued[0].document_id)
            else:
                place = self._catch_up(transaction, self.document.id if self.document else None)
        self._place, self._unconfirmed = place, None
        return [entry for _, entry in changes]

    def _resume(self, transaction: Transaction) -> _Place:
        setup = load_setup(transaction)
        topics = self._topics_from(transaction, setup, stored.load_place(transaction, self.assessor.id))
        queue = _to_resume(self._queue(transaction, setup, topic) for topic in topics)
        return _at(transaction, _Place(load_version(transaction), setup, queue))

    def _resume_in_short_reads(self) -> _Place:
        """Thousands of finished topics may come before the one that has work."""
        with self._database.read() as transaction:
            version, setup = load_version(transaction), load_setup(transaction)
            topics = self._topics_from(transaction, setup, stored.load_place(transaction, self.assessor.id))
        queue = _to_resume(self._queues_in_short_reads(setup, topics))
        with self._database.read() as transaction:
            if (now := load_version(transaction)).revision != version.revision:
                return self._resume(transaction)
            if queue and now != version:
                queue = self._queue(transaction, setup, queue.topic.id)
            return _at(transaction, _Place(now, setup, queue))

    def _topics_from(self, transaction: Transaction, setup: Setup, first: str | None) -> list[str]:
        """Those that may be theirs, in reading order from `first` and round again."""
        topics, who = setup.topics_in_use, self.assessor.id
        start = topics.index(first) if first in topics else 0
        if who not in setup.assessors:
            return list(topics)  # The first queue says that they were joined to somebody.
        own = stored.topics_with_a_part(transaction, who) if setup.owners else set()
        return [
            topic
            for topic in topics[start:] + topics[:start]
            if topic in own or setup.is_open_to_all(topic) or setup.authors.get(topic) == who
        ]

    def _queue(self, transaction: Transaction, setup: Setup, topic: str) -> Queue:
        return Queue.of(load_states(transaction, setup, [topic])[topic], self.assessor.id)

    def _queues_in_short_reads(self, setup: Setup, topics: Iterable[str]) -> Iterator[Queue]:
        for topic in topics:
            with self._database.read() as transaction:
                queue = self._queue(transaction, setup, topic)
            yield queue

    def _move_to(self, transaction: Transaction, topic_id: str, document_id: str | None = None) -> _Place:
        stored.save_place(transaction, self.assessor.id, topic_id)
        if self.topic and self.topic.id == topic_id:
            return self._catch_up(transaction, document_id)
        return self._load(transaction, topic_id, document_id)

    def _catch_up(
        self, transaction: Transaction, document_id: str | None, entries: list[Entry] | None = None
    ) -> _Place:
        """Give the `entries` that were added since the last reading, if all are known."""
        place, version = self._place, load_version(transaction)
        if place.queue is None:
            return place if version == place.version else self._resume(transaction)
        if version.revision != place.version.revision or version < place.version:
            loaded = self._load(transaction, place.queue.topic.id, document_id)
            return (
                loaded if self._as_organizer or (loaded.queue and loaded.queue.is_theirs) else self._resume(transaction)
            )
        if entries is None:
            entries = log.entries_after(transaction, place.version.last_entry)
        own = (e for e in entries if (e.assessor_id, e.topic_id) == (self.assessor.id, place.queue.topic.id))
        # An answer in a search can add a pair to the queue, and undoing it takes that away.
        if any(e.made_in == log.IN_SEARCH or is_from_search(place.queue.answer(e.document_id)) for e in own):
            return self._load(transaction, place.queue.topic.id, document_id)
        return _at(transaction, _Place(version, place.setup, place.queue.after(entries)), document_id)

    def _load(self, transaction: Transaction, topic_id: str, document_id: str | None) -> _Place:
        setup = load_setup(transaction)
        if topic_id not in setup.topics_in_use:
            return self._resume(transaction)
        queue = self._queue(transaction, setup, topic_id)
        return _at(transaction, _Place(load_version(transaction), setup, queue), document_id)


def _to_resume(queues: Iterable[Queue]) -> Queue | None:
    """The first that has work left, else the first of theirs."""
    finished = None
    for queue in queues:
        if queue.next_document():
            return queue
        if finished is None and queue.is_theirs:
            finished = queue
    return finished


def _at(transaction: Transaction, place: _Place, preferred: str | None = None) -> _Place:
    """With the preferred document up if it still needs an answer, else the next."""
    queue = place.queue
    if queue is None:
        return place
    wanted = (
        preferred
        if preferred and preferred in queue.order and queue.answer(preferred).is_open
        else queue.next_document()
    )
    return replace(place, document=load_document(transaction, wanted) if wanted else None)
