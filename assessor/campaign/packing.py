"""What goes into a packet. It is built up from nothing, so whatever is not listed here cannot be in the file."""

from dataclasses import dataclass, replace

from assessor.campaign.answers import WITHDRAWN, Entry
from assessor.campaign.assessors import Assessor
from assessor.campaign.ledger import Snapshot
from assessor.model import Document, Pair, Topic
from assessor.pooling.order import order_seed
from assessor.store import documents, log, notes, pool, settings, team, topics
from assessor.store.database import Transaction


@dataclass(frozen=True)
class Contents:
    identity: settings.Identity
    settings: settings.Settings
    assessor: Assessor
    topics: list[Topic]
    pairs: list[Pair]
    documents: list[Document]
    entries: list[Entry]
    editions: dict[str, list[notes.Edition]]
    left: int
    """The pairs that have their text and no answer."""
    without_text: int

    def fill(self, transaction: Transaction) -> None:
        settings.initialize(transaction, self.identity, self.settings)
        team.save_assessor(transaction, self.assessor)
        topics.insert_topics(transaction, self.topics)
        documents.insert_documents(transaction, self.documents, self.settings.shown_fields)
        # One round and no assignments: a round would tell of rank, and a role of overlap.
        pool.insert_round(transaction, pool.Round(1, "packet"), self.pairs)
        log.append(transaction, self.entries)
        for topic, editions in self.editions.items():
            notes.save_editions(transaction, self.assessor.id, topic, editions)


def gather(transaction: Transaction, snapshot: Snapshot, person: Assessor) -> Contents:
    setup, pairs, answered, left, without_text = snapshot.setup, [], [], 0, 0
    for topic, state in snapshot.states.items():
        share, answers = state.share_of(person.id), state.by_assessor.get(person.id, {})
        pairs += [(topic, document) for document in share]
        answered += [(topic, document) for document, answer in answers.items() if answer.kind != WITHDRAWN]
        left += sum(state.answer(document, person.id).is_open for document in share - state.without_text)
        without_text += len(share & state.without_text)
    topic_ids = {topic for topic, _ in pairs + answered}
    texts = documents.load_documents(transaction, {document for _, document in pairs + answered})
    return Contents(
        settings.Identity(setup.identity.id, order_seed(setup.identity.seed), packet_for=person.id),
        replace(setup.settings, overlap=0.0, base_sample=0.0),
        Assessor(person.id, person.name),
        [setup.topics[topic] for topic in snapshot.states if topic in topic_ids],
        pairs,
        [_as_shown(texts[document], setup.settings.shown_fields) for document in sorted(texts)],
        log.entries_of_assessor(transaction, person.id),
        notes.load_editions(transaction, person.id),
        left,
        without_text,
    )


def _as_shown(document: Document, shown: tuple[str, ...]) -> Document:
    """A field that assessors are not shown may well hold a score or a label."""
    return Document(
        document.id,
        document.title if "title" in shown else "",
        document.text if "text" in shown else "",
        {name: text for name, text in document.fields.items() if name in shown},
    )
