"""What lies between a window and `Desk`: one call at a time, from any thread, and when a write is tried again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from threading import RLock

from assessor.campaign.judging.changes import Change
from assessor.campaign.judging.desk import Desk
from assessor.campaign.judging.notes import TopicNotes
from assessor.campaign.judging.queue import TopicProgress
from assessor.campaign.judging.review import headline
from assessor.campaign.judging.training import TrainingState
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, LATER, WITHDRAWN, Answer, Entry
from assessor.errors import AssessorError, ConnectionLost
from assessor.model import Document, Pair, Scale, Topic, counted
from assessor.store.queries.settings import Settings

Step = Callable[[Desk], object]
"""One call that changes the desk, such as giving a grade."""


@dataclass(frozen=True)
class DeskState:
    """All that a window shows of the desk at one moment."""

    number: int
    """States can reach the window out of order; the one with the highest number is the newest."""
    settings: Settings
    topic: Topic | None
    document: Document | None
    progress: TopicProgress | None
    notes: TopicNotes
    pace: float | None
    upcoming: Topic | None
    """At the end of a topic, the next one that has work."""
    earlier: Entry | None
    """The earlier answer, if this document was put off, undone or sent back."""
    last: str
    """What the assessor did last, in words."""
    answers: Mapping[str, Answer]
    """Their own in this topic, by document."""
    sent_back: Entry | None
    """If the organizer sent this document back, the entry that says why."""
    changes: Sequence[Change]
    training: TrainingState

    @cached_property
    def grades(self) -> dict[str, int]:
        return {document: answer.grade for document, answer in self.answers.items() if answer.grade is not None}

    @property
    def relevant(self) -> int:
        return sum(grade >= self.settings.scale.level for grade in self.grades.values())

    @property
    def pair(self) -> Pair | None:
        return (self.topic.id, self.document.id) if self.topic and self.document else None


@dataclass(frozen=True)
class Delay:
    """A write has not ended. Call `Session.retry` after a while."""

    reason: str


@dataclass
class _Write:
    step: Step
    describe: Callable[[object], str]
    """From the step's result to `DeskState.last`."""
    is_saved: bool = False
    result: object = None


class Session:
    """A write ends in one of three ways.

    - It is saved, and returns the next state.
    - It is refused, as by a full disk, and raises. Nothing is saved, and the same document is still up.
    - It returns a `Delay`, because the connection was lost or because the next state could not be read.
      Until `retry` has ended it, the session takes no other write and does not refresh.
    """

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._lock = RLock()
        self._delayed: _Write | None = None
        self._count = 0
        self._notes: dict[str, TopicNotes] = {}
        self._pace = desk.pace()
        self._last = self._describe("Last", desk.review.last_step())

    def state(self) -> DeskState:
        with self._lock:
            desk, self._count = self.desk, self._count + 1
            topic, document = desk.topic, desk.document
            if topic and topic.id not in self._notes:
                self._notes[topic.id] = desk.notes.get(topic.id)
            history = desk.review.history((topic.id, document.id)) if topic and document and desk.is_returning else []
            return DeskState(
                self._count,
                desk.settings,
                topic,
                document,
                desk.progress(),
                self._notes[topic.id] if topic else TopicNotes(),
                self._pace,
                None if document else desk.next_topic(),
                next((entry for entry in reversed(history) if entry.answer in (GRADE, LATER)), None),
                self._last,
                desk.answers,
                _sent_back(history),
                desk.changes(history),
                desk.training_state(),
            )

    def refresh(self) -> DeskState | None:
        """Take in what others have changed. Does nothing, and returns None, while a write is delayed."""
        with self._lock:
            # The desk recognises a repeated write by comparing with what it last read, so it must not read in between.
            if self._delayed:
                return None
            self.desk.refresh(stay=True)
            self._pace = self.desk.pace()
            self._notes.clear()
            return self.state()

    def write(self, step: Step, last: str | None = None) -> DeskState | Delay:
        """`last` says in words what the step does. Without it, the words for the step before it stay."""
        return self._attempt(_Write(step, lambda _: self._last if last is None else last))

    def undo(self) -> DeskState | Delay:
        return self._attempt(_Write(Desk.undo, self._describe_undo))

    def redo(self) -> DeskState | Delay:
        return self._attempt(_Write(Desk.redo, self._describe_redo))

    def retry(self) -> DeskState | Delay:
        """Try the delayed write again, if there is one."""
        with self._lock:
            write, self._delayed = self._delayed, None
            return self._attempt(write) if write else self.state()

    def save_notes(self, topic_id: str, edited: TopicNotes, since: TopicNotes) -> TopicNotes:
        with self._lock:
            saved = self.desk.notes.save(topic_id, terms=edited.terms, notes=edited.notes, since=since)
            self._notes[topic_id] = saved
            return saved

    def _attempt(self, write: _Write) -> DeskState | Delay:
        with self._lock:
            if self._delayed:
                raise AssessorError("That was not saved, because the answer before it is still being saved.")
            try:
                if not write.is_saved:
                    write.result = write.step(self.desk)
                    write.is_saved = True
                self._last = write.describe(write.result)
                return self.state()
            except AssessorError as error:
                if write.is_saved:
                    reason = f"That was saved, and the desk will move on as soon as it can read again. {error}"
                elif isinstance(error, ConnectionLost):
                    # The commit may have arrived. If so, the desk notices that on the next attempt and adds nothing.
                    reason = f"{error}\nYour answer will be saved when the server is back. Leave this window open."
                else:
                    raise AssessorError(f"That was not saved. {error}") from error
                self._delayed = write
                return Delay(reason)

    def _describe_undo(self, changed: object) -> str:
        return self._describe("Undone", self.desk.review.last_step(undone=True)) if changed else "Nothing to undo."

    def _describe_redo(self, changed: object) -> str:
        return self._describe("Redone", self.desk.review.last_step(undone=False)) if changed else "Nothing to redo."

    def _describe(self, verb: str, step: Sequence[Entry]) -> str:
        if not step:
            return ""
        entry, settings = step[0], self.desk.settings
        document = self.desk.review.document(entry.document_id) or Document(entry.document_id)
        subject = headline(document, settings.shown_fields) if len(step) == 1 else counted(len(step), "document")
        return report(verb, answer_text(settings.scale, entry.answer, entry.grade), subject)


def _sent_back(history: Sequence[Entry]) -> Entry | None:
    """Putting the document off does not settle it."""
    last = next((e for e in reversed(history) if e.is_sent_back or e.answer in (GRADE, CANNOT_JUDGE)), None)
    return last if last and last.is_sent_back else None


def report(verb: str, answer: str, subject: str) -> str:
    return f"{verb}: {answer}  ·  {subject}"


def answer_text(scale: Scale, kind: str, grade: int | None = None) -> str:
    if grade is not None:
        return f"{grade} {scale.label(grade)}"
    return {LATER: "Later", CANNOT_JUDGE: "Cannot judge", WITHDRAWN: "Back in the queue"}.get(kind, "In conflict")
