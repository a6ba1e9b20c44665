"""What a change to topics, documents or the guidelines concerns: answers, packets and runs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain

from assessor.campaign.state.answers import WITHDRAWN, current_answers
from assessor.campaign.state.assessors import PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.rewording import Edit, document_texts, guidelines_texts, record_edits, visible_edits
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.wordings import DOCUMENT, GUIDELINES, TOPIC, subjects_of
from assessor.errors import Message, Option, sentences
from assessor.model import Document, counted, examples
from assessor.store.database import Transaction
from assessor.store.queries import log
from assessor.store.queries.documents import load_documents
from assessor.store.queries.packets import load_times
from assessor.store.queries.pool import pooled_documents
from assessor.store.queries.runs import load_records
from assessor.store.queries.settings import load_settings


@dataclass(frozen=True)
class Concern:
    """Of a change that is about to be made. As text: `12 judgments and 2 packets (ana, ben)`."""

    kind: str
    edits: Mapping[str, Edit]
    judgments: int = 0
    packets: tuple[str, ...] = ()
    """Their owners' names."""
    may_be_out: bool = False
    """Whether it is assigned to somebody who has no packet on record: they are at a desk, or have an older one."""
    runs: tuple[str, ...] = ()
    """Those that a ranker or an engine made from the words that change."""
    training_pairs: int = 0

    def __str__(self) -> str:
        packets = f" and {counted(len(self.packets), 'packet')} ({examples(self.packets)})" if self.packets else ""
        return counted(self.judgments, "judgment") + packets

    @property
    def asks_meaning(self) -> bool:
        """Whether anybody has judged by the old wording, or may be doing so."""
        return bool(self.judgments or self.packets or self.may_be_out)

    @property
    def old_runs(self) -> str:
        if not self.runs:
            return ""
        verb, them = ("was", "it") if len(self.runs) == 1 else ("were", "them")
        runs = f"{counted(len(self.runs), 'run')} ({examples(self.runs)})"
        return f"{runs} {verb} made for the old words: make {them} again."

    @property
    def consequence(self) -> str:
        more = "A packet may hold answers that are not here yet." if self.packets else ""
        if self.may_be_out and not (self.judgments or self.packets):
            more = "But it is assigned, so somebody may be judging by it."
        return sentences(f"This concerns {self}, and deletes nothing.", more, self.old_runs)

    def record(self, transaction: Transaction, meaning_changed: bool | None) -> list[str]:
        """Returns what the organizer should know beyond the counts. If they have not said, the meaning stays."""
        record_edits(transaction, self.kind, self.edits, bool(meaning_changed))
        notes = []
        if self.asks_meaning and meaning_changed:
            notes.append("The meaning has changed, so answers that were given under the old one are stale.")
        elif self.asks_meaning and meaning_changed is None:
            notes.append(Message("No answer was marked stale, since ", Option("meaning_changed"), " was not given."))
        if self.training_pairs and meaning_changed:
            pairs = counted(self.training_pairs, "training pair is", "training pairs are")
            notes.append(f"{pairs} withheld until saved again.")
        if self.packets:
            stale = ", and what is answered there will be stale too" if meaning_changed else ""
            notes.append(f"Packets that are out have the old wording{stale}. Write new ones.")
        return [*notes, *filter(None, [self.old_runs])]


def concern_of_topics(context: Context, transaction: Transaction, edits: Mapping[str, Edit]) -> Concern:
    """Call this and its like before the change is written, and `snapshots.current` before the transaction begins."""
    return replace(_concern(context, transaction, TOPIC, edits), runs=_runs(transaction, edits))


def concern_of_documents(context: Context, transaction: Transaction, documents: Mapping[str, Document]) -> Concern:
    settings = load_settings(transaction)
    # Nobody has judged by the rest of a corpus, so its changes need no record.
    ids = sorted(documents.keys() & (pooled_documents(transaction) | log.answered_documents(transaction)))
    old = {key: document_texts(each, settings) for key, each in load_documents(transaction, ids).items()}
    edits = visible_edits(old, {key: document_texts(documents[key], settings) for key in ids})
    return _concern(context, transaction, DOCUMENT, edits)


def concern_of_guidelines(context: Context, transaction: Transaction, guidelines: str) -> Concern:
    before = load_settings(transaction)
    old, new = ({"": guidelines_texts(each)} for each in (before, replace(before, guidelines=guidelines)))
    return _concern(context, transaction, GUIDELINES, visible_edits(old, new))


def _concern(context: Context, transaction: Transaction, kind: str, edits: Mapping[str, Edit]) -> Concern:
    if not edits:
        return Concern(kind, edits)
    snapshot = context.snapshots.within(transaction)
    holders, judgments = _holders(snapshot, kind, edits), _count_judgments(transaction, snapshot, kind, edits)
    with_packet = holders & load_times(transaction).keys()
    packets = tuple(each.name for who, each in snapshot.setup.assessors.items() if who in with_packet)
    may_be_out = bool(holders - with_packet and snapshot.setup.owners)
    taught = sum(key in edits for pair in snapshot.setup.training for what, key in subjects_of(pair) if what == kind)
    return Concern(kind, edits, judgments, packets, may_be_out, training_pairs=taught)


def _count_judgments(transaction: Transaction, snapshot: Snapshot, kind: str, edits: Mapping[str, Edit]) -> int:
    """Those outside the topics in use too."""
    topics = set(edits) if kind == TOPIC else log.answered_topics(transaction)
    outside = current_answers(log.entries_of_topics(transaction, topics.difference(snapshot.states)))
    states = (snapshot.states[topic] for topic in topics & snapshot.states.keys())
    answers = chain(
        ((document, answer) for (_, document, _), answer in outside.items()),
        *(own.items() for state in states for own in state.by_assessor.values()),
    )
    return sum(answer.kind != WITHDRAWN and (kind != DOCUMENT or document in edits) for document, answer in answers)


def _holders(snapshot: Snapshot, kind: str, edits: Mapping[str, Edit]) -> set[str]:
    """The ids of the people who have, or had, a pair that is concerned."""
    people, found = snapshot.setup.counting(PERSON), set[str]()
    for state in snapshot.states.values():
        if kind == TOPIC and state.id not in edits:
            continue
        documents = state.to_judge.intersection(edits) if kind == DOCUMENT else state.to_judge
        taught = snapshot.setup.training_documents.get(state.id, set())
        if kind == TOPIC and state.id in snapshot.setup.authors:
            found.add(snapshot.setup.authors[state.id])
        if (documents and snapshot.setup.is_open_to_all(state.id)) or (
            taught & edits.keys() if kind == DOCUMENT else taught
        ):
            return set(people)
        for document in documents:
            found.update(state.finders.get(document, ()))
            if roles := state.assignments.get(document):
                found.update(filter(None, (roles.primary_id, roles.second_id, roles.former_second_id)))
                found.update(roles.former_ids.split())
    return found & people


def _runs(transaction: Transaction, edits: Mapping[str, Edit]) -> tuple[str, ...]:
    """A run's method ends by saying what was searched for: `the topics' titles and descriptions`."""
    parts = [part for part in ("title", "description") if any(a.get(part) != b.get(part) for a, b in edits.values())]
    searched = {name: each.method.partition("the topics' ")[2] for name, each in load_records(transaction).items()}
    return tuple(name for name, words in searched.items() if any(part in words for part in parts))
