"""Looking back over one's own answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from assessor.campaign.state.answers import WITHDRAWN, Answer, Entry, current_answers
from assessor.campaign.state.context import Context
from assessor.model import Document, Pair, Topic
from assessor.store.bulk import batches
from assessor.store.queries import desk, log
from assessor.store.queries.documents import load_document, load_documents

HEADLINE_LENGTH = 120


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
        topics, shown = setup.topics.keys() & ([topic] if topic else setup.topics_in_use), setup.settings.shown_fields
        with self._database.read() as transaction:
            entries = log.entries_of_assessor(transaction, self._assessor_id)
        numbers = {pair: number for number, pair in enumerate(dict.fromkeys(entry.pair for entry in entries), 1)}
        current = current_answers(entry for entry in entries if entry.topic_id in topics)
        wanted, found = words.casefold().split(), []
        # In batches, because nobody can commit to a file while it is being read.
        for batch in batches([key for key, answer in current.items() if answer.kind != WITHDRAWN]):
            ids = {document_id for _, document_id, _ in batch}
            with self._database.read() as transaction:
                documents = (
                    load_documents(transaction, ids)
                    if wanted
                    else desk.load_openings(transaction, ids, 2 * HEADLINE_LENGTH)
                )
            for topic_id, document_id, who in batch:
                document = documents.get(document_id, Document(document_id))
                answer = current[topic_id, document_id, who]
                text = " ".join([document_id, answer.note, *map(document.content, shown)]).casefold()
                if all(word in text for word in wanted):
                    number = numbers[topic_id, document_id]
                    found.append(
                        ReviewRow(number, setup.topics[topic_id], document_id, headline(document, shown), answer)
                    )
        return sorted(found, key=lambda each: -each.number)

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
