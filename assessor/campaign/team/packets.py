"""Packets going out, and files coming back."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from assessor.campaign.state.answers import WITHDRAWN, Entry
from assessor.campaign.state.assessors import Assessor, assessor_id, ensure_assessor, find_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.team.merging import MergeSummary, find_news, take_in
from assessor.errors import AssessorError
from assessor.formats.io.output import atomic_path
from assessor.formats.options import Source
from assessor.model import Document, Pair, Progress, Topic, counted, no_progress
from assessor.pooling.order import order_seed
from assessor.store.database import Transaction, renew_revision
from assessor.store.opening import create_database
from assessor.store.packets import read_identity, read_returned
from assessor.store.queries import documents, log, notes, pool, settings, team, topics
from assessor.store.queries.settings import Identity


@dataclass(frozen=True)
class PacketSummary:
    file: Path
    assessor: str
    topics: int
    left: int
    """The pairs that can be judged in it."""
    without_text: int

    def __str__(self) -> str:
        waiting = f" {self.without_text:,} more wait for their text." if self.without_text else ""
        work = f"{counted(self.left, 'pair')} to judge in {counted(self.topics, 'topic')}"
        return f"Wrote {self.file} for {self.assessor}: {work}.{waiting}"


class Packets:
    def __init__(self, context: Context) -> None:
        self._context = context

    def write(self, name: str, file: Source, *, progress: Progress = no_progress) -> PacketSummary:
        """Write one person's packet. The only file that it replaces is a packet of theirs with nothing new in it."""
        path, person = Path(file), self._person(name)
        progress(f"Packing for {person.name}", None)
        with self._context.database.read() as transaction:
            contents = _gather(transaction, self._context.snapshots.within(transaction), person)
        if not contents.pairs and not contents.entries:
            raise AssessorError(f"{person.name} has nothing to judge. Pool some pairs, and assign them some topics.")
        if not path.parent.is_dir():
            raise AssessorError(f"{path} cannot be written, because there is no folder {path.parent}.")
        with atomic_path(path, over_database=True) as draft:
            create_database(draft, contents.fill).close()
            progress(f"Packing for {person.name}", 1)
            # Last of all, so that an answer given while this packet was being built is noticed.
            self._check_replaceable(path, person)
        return PacketSummary(path, person.name, len(contents.topics), contents.left, contents.without_text)

    def file_name(self, name: str) -> str:
        """With the time in it, so that saving a newer packet does not overwrite the answers in an older one."""
        words = re.sub(r"\W+", "-", f"{self._context.setup().settings.name[:40]} {name[:40]}").strip("-")
        return f"{words}-{datetime.now():%Y%m%d-%H%M%S}.assessor"

    def merge(self, *files: Source, progress: Progress = no_progress) -> MergeSummary:
        """Take in the answers, terms and notes of packets, or of copies of the campaign: all or nothing."""
        returned = []
        for index, file in enumerate(files):
            progress(f"Reading {Path(file).name}", index / len(files))
            returned.append(read_returned(Path(file)))
        progress("Merging", None)
        with self._context.database.write() as transaction:
            news = find_news(transaction, returned)
            summary = take_in(transaction, news, len(files))
            if news or news.assessors:
                renew_revision(transaction)
            progress("Merging", 1)
        return summary

    def with_news(self, files: Iterable[Source]) -> list[Path]:
        """Of these files, the other packets of this packet's owner that hold, or may hold, work which it lacks."""
        found = []
        for path in dict.fromkeys(Path(file).resolve() for file in files):
            if path != self._context.database.path and _identity_of(path) == self._context.identity:
                try:
                    has_news = self._has_news(path)
                except AssessorError:
                    # Merging it will say what is wrong, which its owner has to know.
                    has_news = True
                if has_news:
                    found.append(path)
        return found

    def _has_news(self, path: Path) -> bool:
        returned = read_returned(path)
        with self._context.database.read() as transaction:
            return bool(find_news(transaction, [returned]))

    def _person(self, name: str) -> Assessor:
        identity, setup = self._context.identity, self._context.setup()
        if setup.owners or identity.packet_for:
            # Here a new name could have no pairs, so it is a slip.
            find_assessor(identity, setup.assessors, name)
        is_known = assessor_id(identity, name) in setup.assessors
        with self._context.database.read() if is_known else self._context.change() as transaction:
            person = ensure_assessor(transaction, identity, name)
        if person.set_aside:
            raise AssessorError(f"{person.name} is set aside. Restore them first.")
        return person

    def _check_replaceable(self, path: Path, person: Assessor) -> None:
        if not path.exists() or not path.stat().st_size:
            return
        identity = _identity_of(path)
        if identity is None or (identity.id, identity.packet_for) != (self._context.identity.id, person.id):
            raise AssessorError(f"{path} exists, and is not a packet of {person.name}'s. Choose another name.")
        if self._context.database.path and path.samefile(self._context.database.path):
            raise AssessorError(f"{path} is the packet that is open. Choose another name.")
        if self._has_news(path):
            raise AssessorError(f"{path} holds work that has not been merged. Merge it first, or choose another name.")


def _identity_of(path: Path) -> Identity | None:
    try:
        return read_identity(path) if path.is_file() else None
    except (AssessorError, OSError):
        return None


@dataclass(frozen=True)
class _Contents:
    """A packet is built from these alone, never by pruning a copy, so nothing else can be in the file."""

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
        # One round and no assignments: rounds would reveal ranks, and roles which pairs are judged twice.
        pool.insert_round(transaction, pool.Round(1, "packet"), self.pairs)
        log.append(transaction, self.entries)
        for topic, editions in self.editions.items():
            notes.save_editions(transaction, self.assessor.id, topic, editions)


def _gather(transaction: Transaction, snapshot: Snapshot, person: Assessor) -> _Contents:
    setup, pairs, answered, left, without_text = snapshot.setup, [], [], 0, 0
    for topic, state in snapshot.states.items():
        share, answers = state.share_of(person.id), state.by_assessor.get(person.id, {})
        pairs += [(topic, document) for document in share]
        answered += [(topic, document) for document, answer in answers.items() if answer.kind != WITHDRAWN]
        left += sum(state.answer(document, person.id).is_open for document in share - state.without_text)
        without_text += len(share & state.without_text)
    topic_ids = {topic for topic, _ in pairs + answered}
    texts = documents.load_documents(transaction, {document for _, document in pairs + answered})
    return _Contents(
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
