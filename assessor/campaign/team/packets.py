"""Packets going out, and files coming back."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from zlib import crc32

from assessor.campaign.state.answers import WITHDRAWN, Entry
from assessor.campaign.state.assessors import Assessor, assessor_id, ensure_assessor, find_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.topic_state import Setup
from assessor.campaign.state.training import training_of
from assessor.campaign.team.merging import MergeSummary, find_news, take_in
from assessor.campaign.team.rewordings import Reworded, rewordings_to_pack
from assessor.errors import AssessorError
from assessor.formats.io.output import atomic_path
from assessor.formats.options import Source
from assessor.model import Document, Pair, Picture, Progress, Topic, counted, no_progress
from assessor.pooling.order import order_seed
from assessor.store.bulk import BATCH_SIZE
from assessor.store.database import Transaction, renew_revision
from assessor.store.opening import check_name, create_database
from assessor.store.packets import bytes_taken, read_identity, read_returned
from assessor.store.queries import documents, log, notes, pool, settings, team, topic_edits, topics, training
from assessor.store.queries.rewordings import append_rewordings
from assessor.store.queries.settings import Identity
from assessor.store.queries.training import TrainingAnswer, TrainingPair

_NAME_BYTES = 48
"""Of the campaign's name and of the person's. Even the journal of answers-NAME then fits eCryptfs's 143 bytes."""


@dataclass(frozen=True)
class PacketSummary:
    file: Path
    assessor: str
    topics: int
    left: int
    """The pairs that can be judged in it."""
    without_text: int
    size: int = 0
    """Of the file, in bytes."""
    corpus: int = 0
    """How many documents it has to search; 0 unless searching is allowed."""
    without_picture: int = 0
    """Documents whose picture has not been fetched."""

    def __str__(self) -> str:
        waiting = f" {self.without_text:,} more wait for their text." if self.without_text else ""
        if self.without_picture:
            waiting += f" No picture yet for {counted(self.without_picture, 'document')}."
        work = f"{counted(self.left, 'pair')} to judge in {counted(self.topics, 'topic')}"
        corpus = f", and {counted(self.corpus, 'document')} to search ({_size_text(self.size)})" if self.corpus else ""
        return f"Wrote {self.file} for {self.assessor}: {work if self.topics else 'no pairs yet'}{corpus}.{waiting}"


@dataclass(frozen=True)
class CorpusSize:
    documents: int
    size: int
    """Of a packet that carries them, in bytes."""
    caution: str = ""
    """If they are evidently not the whole corpus."""

    def __str__(self) -> str:
        return (
            f"Assessors may search, so each packet carries the shown fields of {counted(self.documents, 'document')}, "
            f"and takes about {_size_text(self.size)}. {self.caution}"
        ).rstrip()


class Packets:
    def __init__(self, context: Context) -> None:
        self._context = context

    def write(self, name: str, file: Source, *, progress: Progress = no_progress) -> PacketSummary:
        """Write one person's packet. The only file that it replaces is a packet of theirs with nothing new in it."""
        path, person = Path(file), self._person(name)
        progress(f"Packing for {person.name}", None)
        with self._context.database.read() as transaction:
            contents = _gather(transaction, self._context.snapshots.within(transaction), person)
        if not (
            contents.pairs or contents.training or contents.entries or contents.edits or contents.settings.allow_topics
        ):
            raise AssessorError(f"{person.name} has nothing to judge. Pool some pairs, and assign them some topics.")
        if not path.parent.is_dir():
            raise AssessorError(f"{path} cannot be written, because there is no folder {path.parent}.")
        corpus, lacking = 0, sum(not each.picture.original for each in contents.documents if each.picture)

        def fill(transaction: Transaction) -> None:
            nonlocal corpus
            contents.fill(transaction)
            if contents.settings.allow_search:
                packed, shown = {each.id for each in contents.documents}, contents.settings.shown_fields
                for page in self._corpus(f"Packing the documents for {person.name}", progress):
                    documents.insert_documents(transaction, [e.only(shown) for e in page if e.id not in packed], shown)
                corpus = documents.count_documents(transaction)

        check_name(path)
        with atomic_path(path, over_database=True) as draft:
            create_database(draft, fill).close()
            progress(f"Packing for {person.name}", 1)
            # Last of all, so that an answer given while this packet was being built is noticed.
            self._check_replaceable(path, person)
        return PacketSummary(
            path,
            person.name,
            contents.topic_count,
            contents.left,
            contents.without_text,
            path.stat().st_size,
            corpus,
            lacking,
        )

    def corpus_size(self) -> CorpusSize | None:
        """How large a packet will be, going by a sample of the documents. None if packets do not carry the corpus."""
        chosen = _packed_settings(self._context.setup())
        if not chosen.allow_search:
            return None
        with self._context.database.read() as transaction:
            ids = documents.document_ids(transaction)
            sample = documents.load_documents(transaction, ids[:: len(ids) // BATCH_SIZE + 1])
        shown = [sample[key].only(chosen.shown_fields) for key in sorted(sample)]
        empty, added = bytes_taken(lambda new: documents.insert_documents(new, shown, chosen.shown_fields))
        # Not at the top: it loads Arrow, which an assessor's packet has no use for.
        from assessor.campaign.collection.whole_corpus import why_not_whole

        cause = why_not_whole(self._context)
        caution = cause and f"{cause}, so a search will seldom find one that no run did. Import the whole corpus."
        return CorpusSize(len(ids), empty + added * len(ids) // max(len(shown), 1), caution)

    def file_name(self, name: str) -> str:
        """With the time in it, so that saving a newer packet does not overwrite the answers in an older one."""
        words = re.sub(r"\W+", "-", f"{_shortened(self._context.setup().settings.name)} {_shortened(name)}").strip("-")
        return f"{words}-{datetime.now():%Y%m%d-%H%M%S}.assessor"

    def merge(self, *files: Source, progress: Progress = no_progress) -> MergeSummary:
        """Take in the answers, topics, terms and notes of packets, or of copies of the campaign: all or nothing."""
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

    def _corpus(self, step: str, progress: Progress) -> Iterator[list[Document]]:
        """A page at a time, because nobody can commit to a file while it is being read."""
        with self._context.database.read() as transaction:
            total, page, done = documents.count_documents(transaction), documents.documents_after(transaction, ""), 0
        while page:
            progress(step, min(done / total, 1))
            yield page
            done += len(page)
            with self._context.database.read() as transaction:
                page = documents.documents_after(transaction, page[-1].id)

    def _has_news(self, path: Path) -> bool:
        returned = read_returned(path)
        with self._context.database.read() as transaction:
            return bool(find_news(transaction, [returned]))

    def _person(self, name: str) -> Assessor:
        identity, setup = self._context.identity, self._context.setup()
        if identity.packet_for or (setup.owners and not setup.settings.allow_topics):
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


def _shortened(name: str) -> str:
    """File systems count bytes. Names that begin alike stay different."""
    whole = name.encode(errors="replace")
    if len(whole) <= _NAME_BYTES:
        return name
    return f"{whole[: _NAME_BYTES - 5].decode(errors='ignore')} {crc32(whole) & 0xFFFF:04x}"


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
    """Not their own, which come with the edits."""
    edits: list[topic_edits.TopicEdit]
    """Of their own topics, those set aside too."""
    pairs: list[Pair]
    documents: list[Document]
    entries: list[Entry]
    editions: dict[str, list[notes.Edition]]
    rewordings: list[Reworded]
    training: list[TrainingPair]
    training_answers: set[TrainingAnswer]
    left: int
    """The pairs that have their text and no answer."""
    without_text: int

    @property
    def topic_count(self) -> int:
        written = {edit.topic_id for edit in self.edits}
        judged = {topic for topic, _ in self.pairs} | {entry.topic_id for entry in self.entries}
        for_training = {each.topic for each in self.training} - judged
        own = {topic for topic, _ in self.pairs if topic in written}
        return len({topic.id for topic in self.topics} - for_training | own)

    def fill(self, transaction: Transaction) -> None:
        settings.initialize(transaction, self.identity, self.settings)
        team.save_assessor(transaction, self.assessor)
        topics.insert_topics(transaction, self.topics)
        topic_edits.take_in_edits(transaction, self.edits)
        documents.insert_documents(transaction, self.documents, self.settings.shown_fields)
        # One round and no assignments: rounds would reveal ranks, and roles which pairs are judged twice.
        pool.insert_round(transaction, pool.Round(1, "packet"), self.pairs)
        log.append(transaction, self.entries)
        append_rewordings(transaction, self.rewordings)
        training.save_training_pairs(transaction, self.training)
        training.add_training_answers(transaction, self.training_answers)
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
    exercises = training_of(person.id, setup, snapshot.states)
    shown = [*pairs, *answered, *(each.pair for each in exercises)]
    topic_ids = {topic for topic, _ in shown}
    edits = topic_edits.load_edits(transaction, person.id)
    texts = documents.load_documents(transaction, {document for _, document in shown})
    if setup.identity.packet_for:
        still_open = {d for t, d in pairs if snapshot.states[t].answer(d, person.id).is_open}
        texts |= {key: _without_picture(texts[key]) for key in texts.keys() - still_open}
    return _Contents(
        settings.Identity(setup.identity.id, order_seed(setup.identity.seed), packet_for=person.id),
        _packed_settings(setup),
        Assessor(person.id, person.name),
        [
            setup.topics[topic]
            for topic in snapshot.states
            if topic in topic_ids and setup.authors.get(topic) != person.id
        ],
        edits,
        pairs,
        [texts[document].only(setup.settings.shown_fields) for document in sorted(texts)],
        log.entries_of_assessor(transaction, person.id),
        notes.load_editions(transaction, person.id),
        rewordings_to_pack(transaction, setup, person.id, topic_ids | {edit.topic_id for edit in edits}, texts),
        exercises,
        training.load_training_answers(transaction, person.id),
        left,
        without_text,
    )


def _without_picture(document: Document) -> Document:
    """For the way back by mail. The picture's digest stays, so that a merge still knows what was judged."""
    fetched = document.picture and document.picture.original
    return replace(document, picture=Picture(fetched.digest)) if fetched else document


def _packed_settings(setup: Setup) -> settings.Settings:
    # What is written from a packet goes back by mail, so it leaves the corpus behind.
    allow_search = setup.settings.allow_search and not setup.identity.packet_for
    return replace(setup.settings, overlap=0.0, base_sample=0.0, allow_search=allow_search)


def _size_text(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.{int(size < 1e8)}f} MB"
