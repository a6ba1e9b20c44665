"""One model's work on the pool: what it will cost, a trial, and the judging itself."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from assessor.campaign.models.asking import Asked, Endpoint, Function, Receive, ask_endpoint, ask_function
from assessor.campaign.models.prompts import Question, Verdict, document_text, question
from assessor.campaign.models.shown import shown_pairs
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE
from assessor.campaign.state.assessors import MODEL, ensure_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.recording import NewEntry, check_grade, stored_answer
from assessor.campaign.state.topic_state import Setup
from assessor.errors import AssessorError, Cancelled, Message, Option, ServiceError, sentences
from assessor.model import Pair, Progress, counted, no_progress
from assessor.stopping import ignore_checkpoints
from assessor.store.queries import log
from assessor.store.queries.models import Prompting, load_promptings, save_prompting

if TYPE_CHECKING:
    from pandas import DataFrame

TRIAL_PAIRS = 5

_BYTES_PER_TOKEN = 4


@dataclass
class JobSummary:
    assessor: str
    left: int
    """Pairs with text that the model has not answered."""
    graded: int = 0
    cannot_judge: int = 0
    stopped: bool = False
    asked: Asked = field(default_factory=Asked)

    @property
    def has_warnings(self) -> bool:
        return bool(self.notes or self.stopped)

    def __str__(self) -> str:
        return " ".join([self.done, *self.notes])

    @property
    def done(self) -> str:
        left = f" {counted(self.left, 'pair')} left: judge again to go on." if self.left else ""
        tokens = f", using {counted(self.asked.tokens, 'token')}" if self.asked.tokens else ""
        return f"{'Stopped. ' * self.stopped}{self.assessor} graded {counted(self.graded, 'pair')}{tokens}.{left}"

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.cannot_judge:
            notes.append(f'{counted(self.cannot_judge, "pair")} got no valid grade, and so "cannot judge".')
        if self.asked.refusal:
            notes.append(f"The endpoint refused {counted(self.asked.refused, 'pair')}. {self.asked.refusal}")
        return notes


@dataclass(frozen=True, eq=False)
class ModelJob:
    """As text, it says how many pairs and tokens will go where. Making one sends and changes nothing."""

    assessor: str
    prompting: Prompting
    pairs: Sequence[Pair]
    notes: Sequence[str]
    _beyond_limit: int
    _judge: Endpoint | Function
    _context: Context
    _setup: Setup

    def __str__(self) -> str:
        if not self.pairs:
            return " ".join([f"{self.assessor} has nothing left to judge.", *self.notes])
        where = f"{self.prompting.model} at {self.host}" if self.host else self.prompting.model
        text = f"{counted(len(self.pairs), 'pair')} and about {counted(self.tokens, 'token')} will go to {where}."
        cut = f"Cut to {self.prompting.max_characters:,} characters: the document of {counted(self._sizes[1], 'pair')}."
        return " ".join([text, *([cut] if self._sizes[1] else []), *self.notes])

    @property
    def host(self) -> str:
        return urlsplit(self.prompting.endpoint).netloc

    @property
    def tokens(self) -> int:
        """Of the prompts, to two digits. The replies come on top."""
        tokens = self._sizes[0] // _BYTES_PER_TOKEN
        return round(tokens, 2 - len(str(tokens)))

    def questions(self, count: int | None = None) -> Iterator[Question]:
        """As they will be asked; with `count`, the first so many."""
        settings, (_, _, prompt, longest) = self._setup.settings, self.prompting
        for topic, document in shown_pairs(self._context, self._setup, self.pairs[:count]):
            yield question(prompt, topic, document, settings.shown_fields, longest)

    def trial(self, count: int = TRIAL_PAIRS, *, progress: Progress = no_progress) -> "DataFrame":
        """Ask about the first few pairs, and keep nothing."""
        rows: list[tuple[object, ...]] = []
        shown, total = self._setup.settings.shown_fields, min(count, len(self.pairs))

        def receive(asked: Question, verdict: Verdict) -> None:
            texts = asked.topic.title, document_text(asked.document, shown), asked.prompt
            rows.append((asked.topic.id, asked.document.id, *verdict, *texts))

        self._ask(count, receive, lambda: progress("Trying the prompt", len(rows) / max(total, 1)), Asked())
        rows.sort(key=lambda row: self.pairs.index(row[:2]))
        return frame(("topic", "document", "grade", "reason", "title", "text", "prompt"), rows)

    def run(self, *, progress: Progress = no_progress) -> JobSummary:
        """Each answer is saved as it arrives. If `progress` cancels, the summary says so."""
        summary, total = JobSummary(self.assessor, len(self.pairs) + self._beyond_limit), len(self.pairs)
        who = ""
        ignore_checkpoints()  # One would drop the answers that are on their way.

        def receive(asked: Question, verdict: Verdict) -> None:
            nonlocal who
            # Not before the first answer, or a mistyped model would have taken the name for good.
            who = who or self._enrol()
            self._save(who, (asked.topic.id, asked.document.id), verdict)
            summary.left -= 1
            summary.graded += verdict.grade is not None
            summary.cannot_judge += verdict.grade is None

        def report() -> None:
            done = summary.graded + summary.cannot_judge
            progress(f"{self.assessor} has judged {done:,} of {counted(total, 'pair')}", done / max(total, 1))

        try:
            self._ask(None, receive, report, summary.asked)
        except Cancelled:
            summary.stopped = True
        except ServiceError as error:
            raise type(error)(sentences(error.message, summary.done if who else ""), error.status) from None
        return summary

    @cached_property
    def _sizes(self) -> tuple[int, int]:
        """The bytes of all prompts, and how many have a document that is cut."""
        sizes = [(len(each.prompt.encode()), each.is_cut) for each in self.questions()]
        return sum(size for size, _ in sizes), sum(is_cut for _, is_cut in sizes)

    def _ask(self, count: int | None, receive: Receive, waiting: Callable[[], object], asked: Asked) -> None:
        scale = self._setup.settings.scale
        if isinstance(self._judge, Endpoint):
            ask_endpoint(self._judge, self.questions(count), scale, receive, waiting, asked)
        else:
            ask_function(self._judge, self.questions(count), scale, receive, waiting)

    def _enrol(self) -> str:
        with self._context.change() as transaction:
            who = ensure_assessor(transaction, self._context.identity, self.assessor, MODEL).id
            refuse_other_prompting(self.assessor, load_promptings(transaction).get(who, self.prompting), self.prompting)
            save_prompting(transaction, who, self.prompting)
        return who

    def _save(self, who: str, pair: Pair, verdict: Verdict) -> None:
        new = NewEntry(
            CANNOT_JUDGE if verdict.grade is None else GRADE,
            verdict.grade,
            verdict.reason,
            wording=self._setup.wordings.of(pair),
        )
        with self._context.database.write() as transaction:
            if verdict.grade is not None:
                check_grade(transaction, verdict.grade)  # The scale may have changed since the job began.
            before = stored_answer(transaction, who, pair)
            # The same job may be running elsewhere too.
            if before.grade is None and not new.is_same_as(before):
                log.append(transaction, [new.entry(who, pair, before)])


def refuse_other_prompting(name: str, before: Prompting, now: Prompting) -> None:
    if difference := before.difference(now):
        raise AssessorError(
            Message(
                f"{name} has judged with another {difference}, and its grades must stay comparable. "
                "A change makes another assessor: give a new name with ",
                Option("assessor"),
                ".",
            )
        )
