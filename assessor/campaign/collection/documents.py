"""A campaign's documents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import asdict, dataclass, field
from dataclasses import replace as replaced
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from assessor.campaign.collection.concerns import concern_of_documents
from assessor.campaign.collection.engine_documents import fetch, text_sources, worth_saving
from assessor.campaign.collection.importing import (
    DEFAULT_OPTIONS,
    ImportSummary,
    replacing,
)
from assessor.campaign.collection.passages import Arrivals, joined
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.field_uses import FieldUse, field_uses
from assessor.formats.options import Input, ReadOptions, is_path, label_of
from assessor.model import PICTURE, Document, Progress, counted, examples, no_progress
from assessor.store.bulk import BATCH_SIZE
from assessor.store.database import Transaction
from assessor.store.queries import documents as stored
from assessor.store.queries.originals import delete_unused_originals
from assessor.store.queries.passages import unsplit_ids
from assessor.store.queries.pool import pooled_documents
from assessor.store.queries.settings import load_settings

if TYPE_CHECKING:
    from pandas import DataFrame

_SURVEYED = 20_000
_PICTURES_AT_A_TIME = 100


class Documents:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        *sources: Input,
        pooled_only: bool = False,
        replace: bool = False,
        meaning_changed: bool | None = None,
        options: ReadOptions = DEFAULT_OPTIONS,
        progress: Progress = no_progress,
    ) -> ImportSummary:
        """Import documents, all or nothing. `pooled_only` keeps what is pooled, and remembers the files."""
        notes: list[str] = []
        documents: Iterable[Document]
        # They may be read twice, which a generator cannot be.
        sources = tuple(list(source) if isinstance(source, Iterator) else source for source in sources)
        paths = [source for source in sources if is_path(source)]
        with self._context.database.read() as transaction:
            wanted = pooled_documents(transaction) if pooled_only else None
            whole = unsplit_ids(transaction) if options.split else set()
        documents = _read(sources, options, notes, wanted, progress, whole)
        if pooled_only:
            # Read before writing, so that assessors are not locked out while a large corpus streams by.
            documents = list(documents)
            if len(paths) < len(sources):
                notes.append("Only files are remembered. Add these documents again whenever the pool grows.")
            if paths and not wanted:
                notes.append("Nothing is pooled yet. The corpus is remembered: fetch the text after pooling.")
        with self._context.change() as transaction:
            tally = _save_new(transaction, documents, options.split)
            # Splitting has looked for ids that clash within the corpus.
            if tally.changed and not (pooled_only or options.split):
                _check_changed(transaction, tally, sources, options.without_passages(), notes, progress)
            origins = [label_of(each, "documents") for each in sources]
            notes += _replace_changed(self._context, transaction, tally, origins, replace, meaning_changed)
            if not pooled_only:
                stored.change_from_engines(transaction, -tally.unchanged - len(tally.changed))
            for source in paths if pooled_only else ():
                is_file = not str(source).startswith("irds:")
                stored.remember_corpus(transaction, str(Path(source).resolve() if is_file else source), asdict(options))
        return self._summary(tally, notes)

    def fetch_missing(self, *, user: str = "", secret: str = "", progress: Progress = no_progress) -> ImportSummary:
        """Get the pooled documents that have no text: from the remembered corpora, and the rest from the runs' engine.

        `user` and `secret` are the engine's, as for an `Engine`.
        """
        self._context.refuse_packet()
        with self._context.database.read() as transaction:
            corpora = stored.load_corpora(transaction)
        engines = text_sources(self._context)
        if not (corpora or engines):
            raise AssessorError(
                Message("No corpus is remembered. Import the documents with ", Option("pooled_only"), " first.")
            )
        notes: list[str] = []
        missing = set(self.missing())
        gone = [source for source in corpora if not source.startswith("irds:") and not Path(source).exists()]
        moved = Message(
            f"The corpus is no longer at {examples(gone)}. Import it from its new place, with ",
            Option("pooled_only"),
            ".",
        )
        if len(gone) == len(corpora) and not engines:
            raise AssessorError(moved)
        documents = _read_again({key: corpora[key] for key in corpora if key not in gone}, missing, notes, progress)
        missing -= {document.id for document in documents}
        # A run's hits may have come with some fields, but with none that assessors see.
        wanted = missing.union(self.empty()) if engines else missing
        for engine in engines:
            found = fetch(replaced(engine, user=user or engine.user, secret=secret), wanted, notes, progress)
            documents += worth_saving(self._context, found, False, notes)
            wanted -= {document.id for document in found}
        notes = [*notes, moved] if gone and wanted else notes
        return self._save(list(corpora), documents, bool(engines), notes, from_engine=bool(engines))

    def find_parents(
        self, *, parent_field: str | None = None, parent_pattern: str | None = None, position_field: str | None = None
    ) -> list[str]:
        """Make passages of the documents that are here and name a parent. Returns notes on what was found."""
        from assessor.formats.readers.passages import check_options, with_parents

        options = ReadOptions(parent_field=parent_field, parent_pattern=parent_pattern, position_field=position_field)
        check_options(options)
        if not (self.count() and (parent_field or parent_pattern)):
            raise AssessorError("Import the passages, and give the field or the pattern that tells their parents.")
        arrivals, notes = Arrivals(), list[str]()
        for _ in arrivals.watch(with_parents((replaced(each, passage=None) for each in self), options, notes)):
            pass
        with self._context.change() as transaction:
            moved = arrivals.save(transaction, notes, in_order=False)
        return notes if moved else ["The passages have these parents already.", *notes]

    def can_fetch(self) -> bool:
        """Whether `fetch_missing` has anywhere to look."""
        return bool(self.corpora() or text_sources(self._context))

    def save(
        self, origin: str, documents: Iterable[Document], *, replace: bool = False, from_engine: bool = False
    ) -> ImportSummary:
        """Store documents that other code has made, with the checks of `add`. `origin` names that code in messages."""
        from assessor.formats.readers.documents import checked_documents

        return self._save([origin], checked_documents(origin, documents), replace, [], from_engine=from_engine)

    def corpora(self) -> list[str]:
        with self._context.database.read() as transaction:
            return list(stored.load_corpora(transaction))

    def missing(self) -> list[str]:
        """The ids of the pooled documents whose text has not been imported."""
        with self._context.database.read() as transaction:
            return stored.pooled_without_text(transaction)

    def empty(self) -> list[str]:
        """The ids of the pooled documents in which every shown field is empty."""
        with self._context.database.read() as transaction:
            return stored.pooled_and_empty(transaction)

    def get(self, document_id: str) -> Document | None:
        with self._context.database.read() as transaction:
            return stored.load_document(transaction, document_id)

    def get_whole(self, document_id: str) -> Document | None:
        """As `get`, but a parent that is here only as passages is put together from those."""
        with self._context.database.read() as transaction:
            return stored.load_document(transaction, document_id) or joined(transaction, document_id)

    def count(self) -> int:
        with self._context.database.read() as transaction:
            return stored.count_documents(transaction)

    def field_names(self) -> list[str]:
        """What assessors could be shown."""
        with self._context.database.read() as transaction:
            return list(dict.fromkeys(["title", "text", *stored.field_names(transaction)]))

    def field_uses(self) -> dict[str, FieldUse]:
        """The same, with the commonest first. Of a large corpus only the first documents are looked at."""
        records = ({**each.fields, "title": each.title, "text": each.text} for each in islice(self, _SURVEYED))
        return field_uses(records, self.field_names())

    def table(self, containing: str = "", limit: int = 1000) -> "DataFrame":
        """The first documents by id, of those whose id, title or text contains the given words, in any case."""
        # Not in SQL: neither engine knows the case of letters outside ASCII.
        words = _folded(containing)
        found = (each for each in self if any(words in _folded(text) for text in (each.id, each.title, each.text)))
        page = islice(found, limit if limit >= 0 else None)
        return frame(("document", "title", "text"), ((each.id, each.title, each.text) for each in page))

    def starting_with(self, start: str, limit: int) -> list[Document]:
        """The first documents whose ids start so."""
        with self._context.database.read() as transaction:
            return stored.documents_from(transaction, start, limit)

    def __iter__(self) -> Iterator[Document]:
        last_id = ""
        while True:
            with self._context.database.read() as transaction:
                page = stored.documents_after(transaction, last_id)
            if not page:
                return
            yield from page
            last_id = page[-1].id

    def _save(
        self,
        origins: Sequence[str],
        documents: Iterable[Document],
        replace: bool,
        notes: list[str],
        *,
        from_engine: bool,
    ) -> ImportSummary:
        with self._context.change() as transaction:
            tally = _save_new(transaction, documents)
            notes += _replace_changed(self._context, transaction, tally, origins, replace, meaning_changed=False)
            if from_engine:
                stored.change_from_engines(transaction, tally.added)
        return self._summary(tally, notes)

    def _summary(self, tally: "_Tally", notes: list[str]) -> ImportSummary:
        if tally.empty:
            notes.append(f"{counted(len(tally.empty), 'document')} with no title or text: {examples(tally.empty)}.")
        if tally.plain:
            plain = counted(len(tally.plain), "document")
            notes.append(f"{plain} imported earlier as plain text will stay so: {examples(tally.plain)}.")
        if missing := self.missing():
            notes.append(f"{counted(len(missing), 'pooled document')} still without text: {examples(missing)}.")
        return ImportSummary("document", tally.added, len(tally.changed), tally.unchanged, notes)


@dataclass
class _Tally:
    arrivals: Arrivals
    added: int = 0
    unchanged: int = 0
    changed: dict[str, Document] = field(default_factory=dict)
    empty: list[str] = field(default_factory=list)
    plain: list[str] = field(default_factory=list)


def _folded(text: str) -> str:
    return normalize("NFKC", text).replace("İ", "i").casefold()


def _read(
    sources: Sequence[Input],
    options: ReadOptions,
    notes: list[str],
    wanted: Set[str] | None,
    progress: Progress,
    whole: Set[str] = frozenset(),
) -> Iterator[Document]:
    """The documents with the ids `whole` come in one piece too, if they are split."""
    from assessor.formats.readers.documents import read_documents

    def read(ids: Set[str] | None) -> Iterator[Document]:
        return read_documents(sources, options.without_passages(), notes, wanted=ids, progress=progress)

    if options == options.without_passages():
        return read(wanted)
    from assessor.formats.readers.passages import read_passages

    return read_passages(read, options, notes, wanted, whole)


def _read_again(
    corpora: Mapping[str, Mapping[str, Any]], ids: Set[str], notes: list[str], progress: Progress
) -> list[Document]:
    documents: list[Document] = []
    for source, options in corpora.items():
        if wanted := ids - {document.id for document in documents}:
            try:
                documents += _read([source], ReadOptions.from_dict(options), notes, wanted, progress)
            except InputError as error:
                again = "To change how it is read, import the corpus again with "
                raise error.with_remedy(Message(again, Option("pooled_only"), ".")) from None
    return documents


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Smaller where they are pictures, which wait in memory once they are scaled down."""
    batch: list[Document] = []
    pictures = 0
    for document in documents:
        batch.append(document)
        pictures += document.original is not None and document.original.kind == PICTURE
        if len(batch) == BATCH_SIZE or pictures == _PICTURES_AT_A_TIME:
            yield batch
            batch, pictures = [], 0
    if batch:
        yield batch


def _save_new(transaction: Transaction, documents: Iterable[Document], most_words: int | None = None) -> _Tally:
    shown_fields = load_settings(transaction).shown_fields
    tally = _Tally(Arrivals(most_words))
    for batch in _batches(tally.arrivals.watch(documents)):
        known = stored.load_documents(transaction, stored.known_ids(transaction, [each.id for each in batch]))
        new = []
        for document in batch:
            if document.id not in known:
                known[document.id] = document
                new.append(document)
            elif _brings_nothing_new(known[document.id], document):
                tally.unchanged += 1
            elif _was_imported_plain(known[document.id], document):
                tally.unchanged += 1
                tally.plain.append(document.id)
            else:
                tally.changed[document.id] = document
        stored.insert_documents(transaction, new, shown_fields)
        tally.added += len(new)
        tally.empty += [each.id for each in new if not (each.title.strip() or each.text.strip() or each.original)]
    return tally


def _brings_nothing_new(known: Document, document: Document) -> bool:
    """It is the same, or the same without its formatting and its file, as an export has it."""
    return document == known or document == Document(known.id, known.title, known.text, known.fields)


def _was_imported_plain(known: Document, document: Document) -> bool:
    return bool(document.was_read_as and not known.structure and document.was_read_as(known))


def _check_changed(
    transaction: Transaction,
    tally: _Tally,
    sources: Sequence[Input],
    options: ReadOptions,
    notes: list[str],
    progress: Progress,
) -> None:
    """An id may clash with the corpus itself. A second reading finds both places, with no memory of every id."""
    notes.clear()  # The second reading gives them again, with the repeats among the skipped records.
    firsts = list(_read(sources, options, notes, set(tally.changed), progress))
    known = stored.load_documents(transaction, tally.changed)
    tally.changed = {
        document.id: document
        for document in firsts
        if not (_brings_nothing_new(known[document.id], document) or _was_imported_plain(known[document.id], document))
    }


def _replace_changed(
    context: Context,
    transaction: Transaction,
    tally: _Tally,
    origins: Sequence[str],
    replace: bool,
    meaning_changed: bool | None,
) -> list[str]:
    notes = []
    outdated = tally.arrivals.outdated(transaction, tally.changed, replace=replace)
    if concerned := tally.changed | {key: Document(key) for key in outdated}:
        concern = concern_of_documents(context, transaction, concerned)
        notes = replacing(transaction, origins, concerned, concern, replace, meaning_changed)
        stored.delete_documents(transaction, concerned)
        stored.insert_documents(transaction, list(tally.changed.values()), load_settings(transaction).shown_fields)
        delete_unused_originals(transaction)
    if outdated:
        notes.append(f"Removed {counted(len(outdated), 'passage')} that their parents no longer have.")
    tally.arrivals.save(transaction, notes)
    return notes
