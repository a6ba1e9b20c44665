"""What goes into a packet. It is built from this alone, never by pruning a copy, so nothing else can be in the file."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from assessor.campaign.state.answers import WITHDRAWN, Entry
from assessor.campaign.state.assessors import Assessor
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import Setup
from assessor.campaign.state.training import training_of
from assessor.campaign.team.rewordings import rewordings_to_pack
from assessor.model import Document, Pair, Picture, Topic, id_order
from assessor.pooling.order import order_seed
from assessor.store.database import Transaction
from assessor.store.queries import documents, joining, log, notes, pool, settings, team, topic_edits, topics, training
from assessor.store.queries.passages import all_neighbour_ids
from assessor.store.queries.rewordings import Reworded, append_rewordings
from assessor.store.queries.training import TrainingAnswer, TrainingPair


@dataclass(frozen=True)
class Share:
    """One person's part of the pool."""

    pairs: list[Pair] = field(default_factory=list)
    answered: list[Pair] = field(default_factory=list)
    """Also those that are not among `pairs`, and those that were put off."""
    left: list[Pair] = field(default_factory=list)
    """The pairs that have their text and no answer."""
    without_text: list[Pair] = field(default_factory=list)
    sent_back: list[str] = field(default_factory=list)
    """The ids of the entries by which an organizer has returned some of `left`."""
    training: list[TrainingPair] = field(default_factory=list)


def shares_of(snapshot: Snapshot, people: Collection[str]) -> dict[str, Share]:
    """By assessor id."""
    shares = {who: Share(training=training_of(who, snapshot.setup, snapshot.states)) for who in people}
    for topic, state in snapshot.states.items():
        involved = {*state.assigned, *state.by_assessor}
        for who in people if snapshot.setup.is_open_to_all(topic) else involved & shares.keys():
            share, theirs = shares[who], sorted(state.share_of(who))
            answers = state.by_assessor.get(who, {})
            left = [each for each in theirs if each not in state.without_text and state.answer(each, who).is_open]
            share.pairs.extend((topic, document) for document in theirs)
            share.answered.extend((topic, document) for document, each in answers.items() if each.kind != WITHDRAWN)
            share.left.extend((topic, document) for document in left)
            share.without_text.extend((topic, document) for document in theirs if document in state.without_text)
            share.sent_back.extend(e.id for each in left for e in state.answer(each, who).entries if e.is_sent_back)
    return shares


@dataclass(frozen=True)
class Material:
    """What the organizer provides for judging some pairs.

    A packet is out of date when the material for the pairs that are left has an item, in any of these fields, that
    it lacks. Items are compared by their `repr`.
    """

    settings: settings.Settings
    topics: list[Topic]
    """Not the person's own, which come with their edits."""
    documents: list[Document]
    corpus: str
    """The revision of all the documents, if the packet carries them."""

    def fill(self, transaction: Transaction) -> None:
        topics.insert_topics(transaction, self.topics)
        documents.insert_documents(transaction, self.documents, self.settings.shown_fields)


def load_material(transaction: Transaction, setup: Setup, person: Assessor, pairs: Collection[Pair]) -> Material:
    chosen, topic_ids = packed_settings(setup), sorted({topic for topic, _ in pairs}, key=id_order)
    texts = documents.load_documents(transaction, {document for _, document in pairs})
    placed = {key: document.passage for key, document in texts.items() if document.passage}
    texts |= documents.load_documents(transaction, all_neighbour_ids(transaction, placed))
    return Material(
        chosen,
        [setup.topics[topic] for topic in topic_ids if setup.authors.get(topic) != person.id],
        [texts[document].only(chosen.shown_fields) for document in sorted(texts)],
        documents.load_revision(transaction) if chosen.allow_search else "",
    )


@dataclass(frozen=True)
class Contents:
    """The material, and the person's own work."""

    identity: settings.Identity
    assessor: Assessor
    joined: list[str]
    """The other ids that the person has had, so that their earlier packets can be brought in."""
    share: Share
    material: Material
    edits: list[topic_edits.TopicEdit]
    """Of their own topics, those set aside too."""
    entries: list[Entry]
    editions: dict[str, list[notes.Edition]]
    rewordings: list[Reworded]
    training_answers: set[TrainingAnswer]

    @property
    def is_empty(self) -> bool:
        has_work = self.share.pairs or self.share.training or self.material.settings.allow_topics
        return not (has_work or self.entries or self.edits)

    @property
    def topic_count(self) -> int:
        return len({topic for topic, _ in self.share.pairs})

    def fill(self, transaction: Transaction) -> None:
        settings.initialize(transaction, self.identity, self.material.settings)
        team.save_assessor(transaction, self.assessor)
        for who in self.joined:
            joining.join_assessor(transaction, who, self.assessor.id)
        self.material.fill(transaction)
        topic_edits.take_in_edits(transaction, self.edits)
        # One round and no assignments: rounds would reveal ranks, and roles which pairs are judged twice.
        pool.insert_round(transaction, pool.Round(1, "packet"), self.share.pairs)
        log.append(transaction, self.entries)
        append_rewordings(transaction, self.rewordings)
        training.save_training_pairs(transaction, self.share.training)
        training.add_training_answers(transaction, self.training_answers)
        for topic, editions in self.editions.items():
            notes.save_editions(transaction, self.assessor.id, topic, editions)


def gather(transaction: Transaction, snapshot: Snapshot, person: Assessor) -> Contents:
    setup, share = snapshot.setup, shares_of(snapshot, [person.id])[person.id]
    shown = [*share.pairs, *share.answered, *(each.pair for each in share.training)]
    edits = topic_edits.load_edits(transaction, person.id)
    topic_ids = {topic for topic, _ in shown} | {edit.topic_id for edit in edits}
    material = load_material(transaction, setup, person, shown)
    if setup.identity.packet_for:
        still_open = {document for _, document in share.left}
        lighter = [each if each.id in still_open else _without_picture(each) for each in material.documents]
        material = replace(material, documents=lighter)
    return Contents(
        settings.Identity(setup.identity.id, order_seed(setup.identity.seed), packet_for=person.id),
        Assessor(person.id, person.name),
        sorted(who for who, into in team.load_joined(transaction).items() if into == person.id),
        share,
        material,
        edits,
        log.entries_of_assessor(transaction, person.id),
        notes.load_editions(transaction, person.id),
        rewordings_to_pack(transaction, setup, person.id, topic_ids, {document for _, document in shown}),
        training.load_training_answers(transaction, person.id),
    )


def packed_settings(setup: Setup) -> settings.Settings:
    # What is written from a packet goes back by mail, so it leaves the corpus behind.
    allow_search = setup.settings.allow_search and not setup.identity.packet_for
    return replace(
        setup.settings, overlap=0.0, base_sample=0.0, pace=0.0, official_measures=(), allow_search=allow_search
    )


def _without_picture(document: Document) -> Document:
    """For the way back by mail. The picture's digest stays, so that a merge still knows what was judged."""
    fetched = document.picture and document.picture.original
    return replace(document, picture=Picture(fetched.digest)) if fetched else document
