"""Packets going out, and files coming back."""

import re
from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from assessor.campaign.state.assessors import Assessor, assessor_named, ensure_assessor, find_assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.short_reads import not_collecting
from assessor.campaign.team.merging import MergeSummary, find_news, stored_entries, summarize, take_in, without_stored
from assessor.campaign.team.packet_contents import Contents, gather, packed_settings
from assessor.campaign.team.packet_states import PacketState, PacketStates, digests_of, packet_table
from assessor.errors import AssessorError, StorageError
from assessor.formats.io.output import atomic_path
from assessor.formats.options import Source
from assessor.model import Document, Progress, counted, no_progress
from assessor.store.bulk import BATCH_SIZE
from assessor.store.database import Transaction
from assessor.store.opening import check_name, create_database
from assessor.store.packets import bytes_taken, read_identity, read_returned
from assessor.store.queries import documents
from assessor.store.queries import packets as stored
from assessor.store.queries.settings import Identity, load_version
from assessor.store.revisions import advance_revision

if TYPE_CHECKING:
    from pandas import DataFrame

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
    is_return: bool = False
    """Whether it was written from a packet, to be sent back."""

    @property
    def has_warnings(self) -> bool:
        return bool((self.without_text and not self.is_return) or self.without_picture)

    def __str__(self) -> str:
        lacking = f" It lacks the text of {self.without_text:,} more: import that, then write a new packet."
        waiting = lacking if self.without_text and not self.is_return else ""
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
        self._states = PacketStates(context)

    def write(self, name: str, file: Source, *, progress: Progress = no_progress) -> PacketSummary:
        """Write one person's packet. The only file that it replaces is a packet of theirs with nothing new in it."""
        path, person = Path(file), self._person(name)
        progress(f"Packing for {person.name}", None)
        self._context.snapshots.current()
        with self._context.database.read() as transaction:
            contents = gather(transaction, self._context.snapshots.within(transaction), person)
        if contents.is_empty:
            raise AssessorError(f"{person.name} has nothing to judge. Pool some pairs, and assign them some topics.")
        if not path.parent.is_dir():
            raise AssessorError(f"{path} cannot be written, because there is no folder {path.parent}.")
        material, share = contents.material, contents.share
        corpus, lacking = 0, sum(not each.picture.original for each in material.documents if each.picture)

        def fill(transaction: Transaction) -> None:
            nonlocal corpus
            contents.fill(transaction)
            if material.settings.allow_search:
                packed, shown = {each.id for each in material.documents}, material.settings.shown_fields
                for page in self._corpus(f"Packing the documents for {person.name}", progress):
                    documents.insert_documents(transaction, [e.only(shown) for e in page if e.id not in packed], shown)
                corpus = documents.count_documents(transaction)

        check_name(path)
        with atomic_path(path, over_database=True) as draft:
            create_database(draft, fill).close()
            progress(f"Packing for {person.name}", 1)
            # Last of all, so that an answer given while this packet was being built is noticed.
            self._check_replaceable(path, person)
        if not (is_return := bool(self._context.identity.packet_for)):
            self._record(contents)
        counts = contents.topic_count, len(share.left), len(share.without_text)
        return PacketSummary(path, person.name, *counts, path.stat().st_size, corpus, lacking, is_return)

    def states(self, *, progress: Progress = no_progress) -> list[PacketState]:
        """For the front ends: the rows of `table`."""
        self._context.refuse_packet()
        return self._states.load(progress)

    def table(self) -> "DataFrame":
        """For each person: when their packet was written and came back, what has changed, and whether they need one."""
        return packet_table(self.states())

    def are_out(self) -> bool:
        """Whether any packet has been written, or has come back."""
        with self._context.database.read() as transaction:
            return bool(stored.load_times(transaction))

    def corpus_size(self) -> CorpusSize | None:
        """How large a packet will be, going by a sample of the documents. None if packets do not carry the corpus."""
        chosen = packed_settings(self._context.setup())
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
        database = self._context.database
        recoveries, known = database.recoveries, stored_entries(database, returned)
        fresh = [without_stored(each, known) for each in returned]
        news = find_news(database.read, fresh)
        with not_collecting(), database.write() as transaction:
            # The log only grows, unless the file was overwritten meanwhile.
            is_same_log = database.recoveries == recoveries
            if not is_same_log or load_version(transaction).revision != news.revision:
                news = find_news(lambda: nullcontext(transaction), fresh if is_same_log else returned)
            taken = take_in(transaction, news)
            if not self._context.identity.packet_for:
                stored.record_returned(transaction, set(map(news.matching.id_here, news.senders)))
            if news or news.matching.new or news.matching.joins:
                advance_revision(transaction)
            progress("Merging", 1)
        return summarize(taken, known, len(files))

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

    def _record(self, contents: Contents) -> None:
        """With no new revision, or each packet of a class would make the campaign load again."""
        digests = digests_of(contents)
        # The packet is good all the same, and a campaign that is read-only can still give one out.
        with suppress(StorageError), self._context.database.write() as transaction:
            stored.record_written(transaction, contents.assessor.id, digests)
        self._states.forget(contents.assessor.id)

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
        return bool(find_news(self._context.database.read, [read_returned(path)]))

    def _person(self, name: str) -> Assessor:
        identity, setup = self._context.identity, self._context.setup()
        if identity.packet_for or (setup.owners and not setup.settings.allow_topics):
            # Here a new name could have no pairs, so it is a slip.
            find_assessor(identity, setup.assessors, name)
        is_known = assessor_named(setup.assessors, name) is not None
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


def _size_text(size: int) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.{int(size < 1e8)}f} MB"
