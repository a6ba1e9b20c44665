"""An assessor's desk as the window sees it. Its jobs run in any thread, and return what to show next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from threading import RLock

from assessor.campaign.judging.desk import Desk
from assessor.campaign.judging.notes import TopicNotes
from assessor.campaign.judging.queue import TopicProgress
from assessor.campaign.judging.review import headline
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, LATER, WITHDRAWN, Entry
from assessor.errors import AssessorError
from assessor.model import Document, Pair, Scale, Topic, counted
from assessor.store.queries.settings import Settings


class SavedUnread(AssessorError):
    """A step is on disk, but what to show after it could not be read."""


@dataclass(frozen=True)
class Scene:
    number: int
    """Scenes can reach the window out of order; the highest is the truth."""
    settings: Settings
    topic: Topic | None
    document: Document | None
    progress: TopicProgress | None
    notes: TopicNotes
    pace: float | None
    upcoming: Topic | None
    """At the end of a topic, the next one that has work."""
    earlier: Entry | None
    """What was said about a document that has come back."""
    last: str
    """What the assessor did last, in words."""

    @property
    def pair(self) -> Pair | None:
        return (self.topic.id, self.document.id) if self.topic and self.document else None


class Sitting:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._lock = RLock()
        self._count = 0
        self._notes: dict[str, TopicNotes] = {}
        self._pace = desk.pace()
        self._last = self._describe("Last", desk.review.last_step())

    def scene(self) -> Scene:
        with self._lock:
            desk, self._count = self.desk, self._count + 1
            topic, document = desk.topic, desk.document
            if topic and topic.id not in self._notes:
                self._notes[topic.id] = desk.notes.get(topic.id)
            history = desk.review.history((topic.id, document.id)) if topic and document and desk.is_returning else []
            return Scene(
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
            )

    def refresh(self) -> Scene:
        with self._lock:
            self.desk.refresh(stay=True)
            self._pace = self.desk.pace()
            self._notes.clear()
            return self.scene()

    def do(self, step: Callable[[Desk], object], last: str | None = None) -> Callable[[], Scene]:
        return self._job(step, lambda _: self._last if last is None else last)

    def reverse(self, *, redo: bool) -> Callable[[], Scene]:
        def describe(changed: object) -> str:
            if changed:
                return self._describe("Redone" if redo else "Undone", self.desk.review.last_step(undone=not redo))
            return f"Nothing to {'redo' if redo else 'undo'}."

        return self._job(Desk.redo if redo else Desk.undo, describe)

    def save_notes(self, topic_id: str, edited: TopicNotes, since: TopicNotes) -> TopicNotes:
        with self._lock:
            saved = self.desk.notes.save(topic_id, terms=edited.terms, notes=edited.notes, since=since)
            self._notes[topic_id] = saved
            return saved

    def _job(self, step: Callable[[Desk], object], describe: Callable[[object], str]) -> Callable[[], Scene]:
        """A job that can be tried again: if only the reading after its step failed, the step is not repeated."""
        step_once = cache(partial(step, self.desk))

        def job() -> Scene:
            with self._lock:
                result = step_once()
                try:
                    self._last = describe(result)
                    return self.scene()
                except AssessorError as error:
                    raise SavedUnread(str(error)) from error

        return job

    def _describe(self, verb: str, step: Sequence[Entry]) -> str:
        if not step:
            return ""
        entry, settings = step[0], self.desk.settings
        document = self.desk.review.document(entry.document_id) or Document(entry.document_id)
        subject = headline(document, settings.shown_fields) if len(step) == 1 else counted(len(step), "document")
        return report(verb, answer_text(settings.scale, entry.answer, entry.grade), subject)


def report(verb: str, answer: str, subject: str) -> str:
    return f"{verb}: {answer}  ·  {subject}"


def answer_text(scale: Scale, kind: str, grade: int | None = None) -> str:
    if grade is not None:
        return f"{grade} {scale.label(grade)}"
    return {LATER: "Later", CANNOT_JUDGE: "Cannot judge", WITHDRAWN: "Back in the queue"}.get(kind, "In conflict")
