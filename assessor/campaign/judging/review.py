"""Looking back over one's own answers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from assessor.campaign.judging.queue import Queue
from assessor.campaign.state.answers import WITHDRAWN, Answer, Entry, current_answers
from assessor.campaign.state.context import Context
from assessor.campaign.state.topic_state import load_states
from assessor.model import Document, Pair, Topic
from assessor.store.bulk import batches
from assessor.store.queries import desk, log
from assessor.store.queries.documents import load_document, load_documents

HEADLINE_LENGTH = 120
MOST_LEFT = 2000


@dataclass(frozen=True)
class ReviewRow:
    number: int
    """Counts the assessor's pairs in the order of their first answers, so regrading moves nothing."""
    topic: Topic
    document_id: str
    headline: str
    answer: Answer

    @property
    def pair(self) -> Pair:
        return self.topic.id, self.document_id


class Review:
    def __init__(self, context: Context, assessor_id: str) -> None:
        self._context = context
        self._database = context.database
        self._assessor_id = assessor_id

    def answers(self, *, topic: str | None = None, words: str = "") -> list[ReviewRow]:
        """Newest first. Each of the `words` must occur in what the desk shows of the document, its id or the note."""
        setup = self._context.setup()
        topics = setup.topics.keys() & ([topic] if topic else setup.topics_in_use)
        with self._database.read() as transaction:
            entries = log.entries_of_assessor(transaction, self._assessor_id)
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(entry.pair for entry in entries), 1)}
        current = current_answers(entry for entry in entries if entry.topic_id in topics)
        rows = (
            ReviewRow(numbers[topic_id, document_id], setup.topics[topic_id], document_id, "", answer)
            for (topic_id, document_id, _), answer in current.items()
            if answer.kind != WITHDRAWN
        )
        return sorted(self._matching(rows, words), key=lambda each: -each.number)

    def left(self, *, topic: str | None = None, words: str = "") -> list[ReviewRow]:
        """The first `MOST_LEFT` of what is still to judge, in the queue's random order, numbered by their places."""
        return list(islice(self._matching(self._open_pairs(topic), words), MOST_LEFT))

    def _open_pairs(self, topic: str | None) -> Iterator[ReviewRow]:
        setup, first = self._context.setup(), 1
        for topic_id in (each for each in setup.topics_in_use if topic in (None, each)):
            with self._database.read() as transaction:
                queue = Queue.of(load_states(transaction, setup, [topic_id])[topic_id], self._assessor_id)
            for number, document_id in enumerate(queue.order, first):
                if (answer := queue.answer(document_id)).is_open:
                    yield ReviewRow(number, queue.topic, document_id, "", answer)
            first += len(queue.order)

    def _matching(self, rows: Iterable[ReviewRow], words: str) -> Iterator[ReviewRow]:
        """Those that have the words, with their headlines filled in."""
        wanted, shown = words.casefold().split(), self._context.setup().settings.shown_fields
        # In batches, because nobody can commit to a file while it is being read.
        for batch in batches(rows):
            ids = {each.document_id for each in batch}
            with self._database.read() as transaction:
                documents = (
                    load_documents(transaction, ids)
                    if wanted
                    else desk.load_openings(transaction, ids, 2 * HEADLINE_LENGTH)
                )
            for each in batch:
                document = documents.get(each.document_id, Document(each.document_id))
                text = " ".join([document.id, each.answer.note, *map(document.content, shown)]).casefold()
                if all(word in text for word in wanted):
                    yield replace(each, headline=headline(document, shown))

    def document(self, document_id: str) -> Document | None:
        with self._database.read() as transaction:
            return load_document(transaction, document_id)

    def history(self, pair: Pair) -> list[Entry]:
        """Everything that this assessor has said about a pair, oldest first."""
        with self._database.read() as transaction:
            return [each for each in log.entries_of_pair(transaction, pair) if each.assessor_id == self._assessor_id]

    def last_step(self, *, undone: bool = False) -> list[Entry]:
        """The answers that an undo would take back; or with `undone`, those that a redo would give again."""
        with self._database.read() as transaction:
            step = desk.next_step(transaction, self._assessor_id, undone=undone)
            ids = [change.after for change in step.changes] if step else []
            return list(log.entries_by_id(transaction, ids).values())


def headline(document: Document, shown_fields: Sequence[str]) -> str:
    """One line by which to know a document again. Passages share their title, so that is not enough for them."""
    texts = (" ".join(document.content(name)[: 2 * HEADLINE_LENGTH].split()) for name in shown_fields)
    return (": ".join(islice(filter(None, texts), 2 if document.passage else 1)) or document.id)[:HEADLINE_LENGTH]
