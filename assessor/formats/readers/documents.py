"""Reading documents, as a stream."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from assessor.errors import InputError, Message, Option
from assessor.formats.cells import checked_id
from assessor.formats.io.datasets import is_dataset
from assessor.formats.io.folders import files
from assessor.formats.io.source import InputFile, Origin, Placed, Watcher
from assessor.formats.options import Input, ReadOptions, Source, is_path, label_of
from assessor.formats.parsers.web_pages import page_text
from assessor.formats.readers.document_files import MOST_NAMED, SKIP_FILES, document_files, may_be_text
from assessor.formats.readers.document_notes import Remarks, column_notes
from assessor.formats.readers.texts import role_text
from assessor.formats.readers.unused_options import UnusedOptions
from assessor.formats.registry import Format, recognise
from assessor.formats.tables import Table, other_fields, roles_by_record, storable_fields
from assessor.model import CorpusFolder, Document, Progress, counted, examples, no_progress, storable

_STEP = "Reading documents"


def source_size(sources: Sequence[Source], *, of_text: bool = False) -> int:
    """Bytes on disk. A data set of ir_datasets counts as none."""
    found = files([source for source in sources if not is_dataset(source)])
    return sum(map(_size, filter(may_be_text, found) if of_text else found))


def _size(path: Path) -> int:
    with suppress(OSError, ValueError):  # Reading the file will say what is wrong.
        return path.stat().st_size
    return 0


@dataclass
class _Reading(Watcher):
    """Reports progress through a corpus, and refuses or counts its broken records."""

    skip: bool
    progress: Progress
    total: int
    done: int = 0
    """Bytes in the files that are finished."""
    count: int = 0
    first: InputError | None = None
    files: list[InputError] = field(default_factory=list)
    """Why each file that was skipped as a whole could not be read."""

    def advance(self, position: int) -> None:
        self.progress(_STEP, min((self.done + position) / self.total, 1.0) if self.total else None)

    def broken(self, error: InputError) -> None:
        if not self.skip:
            raise error.with_remedy(Message("To leave out such records, use ", Option("skip_broken"), ".")) from None
        self.count += 1
        self.first = self.first or error

    def broken_file(self, file: InputFile, error: InputError) -> None:
        if not (self.skip or file.is_incidental):
            raise error.with_remedy(SKIP_FILES) from None
        self.files.append(error)

    def notes(self) -> Iterator[str]:
        if self.first:
            yield f"Skipped {counted(self.count, 'broken record')}. The first: {self.first}"
        by_cause: dict[str, list[str]] = {}
        for error in self.files:
            by_cause.setdefault(error.cause, []).append(storable(error.file))
        for cause, names in islice(by_cause.items(), MOST_NAMED):
            yield f"Skipped {examples(names, MOST_NAMED)}: {cause}"
        if len(by_cause) > MOST_NAMED:
            yield f"In all, {len(self.files):,} files were skipped."


class _Repeats:
    """Where each id came first."""

    def __init__(self) -> None:
        self._firsts: dict[str, tuple[Document, InputFile, int | None]] = {}

    def is_first(self, file: InputFile, line: int | None, document: Document) -> bool:
        first, other, first_line = self._firsts.setdefault(document.id, (document, file, line))
        if first != document:
            path = other.path
            place = (
                f"on {other.place(first_line)}" + f" of {path}" * (path != file.path) if first_line else f"in {path}"
            )
            cause = f"Document {document.id} is also {place}, with other content."
            file.broken(
                file.error(cause, "Give each document its own id, or check that the right column is read.", line)
            )
        return first is document


def read_documents(
    sources: Sequence[Input],
    options: ReadOptions,
    notes: list[str],
    *,
    wanted: Set[str] | None = None,
    progress: Progress = no_progress,
) -> Iterator[Document]:
    """Every document, or those with the ids `wanted`. A broken record is refused whether it is wanted or not.

    A wanted id that comes again with other content is a broken record. Without `wanted` no ids are kept to find those.
    """
    paths = [source for source in sources if is_path(source)]
    reading, repeats, remarks = _Reading(options.skip_broken, progress, source_size(paths)), _Repeats(), Remarks()
    unused, any_read = UnusedOptions(options), False

    def documents_of(file: InputFile) -> Iterator[tuple[Format, Placed]]:
        is_alone, has_begun = len(sources) == 1 and not file.folder, False
        try:
            format = recognise(file)
            unused.see(file, format)
            if is_alone:
                unused.refuse()
            for placed in file_documents(file, format, notes, remarks):
                has_begun = True
                yield format, placed
        except InputError as error:
            if is_alone or has_begun or not _is_of_the_whole_file(error, options):
                raise
            reading.broken_file(file, error)

    for source in sources:
        any_sound, skipped = False, len(reading.files)
        for file in document_files(source, options, notes, reading, wanted):
            reading.advance(0)
            for format, (line, document) in documents_of(file):
                any_sound = True
                if wanted is None or (document.id in wanted and repeats.is_first(file, line, document)):
                    remarks.see(file, format, document)
                    yield document
            reading.done += _size(file.path)
        if not any_sound and len(reading.files) == skipped:
            remedy = Message("Check the name, and ", Option("format"), ".")
            raise reading.first or InputError(label_of(source, "documents"), "It holds no documents.", remedy)
        any_read |= any_sound
    if reading.files and not any_read:
        raise reading.files[0]
    unused.refuse()
    notes += reading.notes()
    notes += remarks.notes(paths)


def _is_of_the_whole_file(error: InputError, options: ReadOptions) -> bool:
    """Not of one record, which has its own remedy, nor of a format that was named wrongly for all files."""
    remedies = Message(error.remedy).options
    return Option("skip_broken") not in remedies and not (options.format and Option("format") in remedies)


def checked_documents(origin: str, documents: Iterable[Document]) -> list[Document]:
    """Documents that other code has made, checked as a file's are. Each comes once."""
    file, checked = Origin(origin, "documents"), dict[str, Document]()
    for given in documents:
        fields = storable_fields(dict(given.fields))
        identifier = checked_id(file, "document", given.id, None)
        # A structure counts the text's characters, so that text keeps its ends.
        text = storable(given.text) if given.structure else storable(given.text).strip()
        document = replace(
            given, id=identifier, title=storable(given.title).strip(), text=text, fields=fields, picture=None
        )
        if checked.setdefault(identifier, document) != document:
            raise file.error(f"Document {identifier} comes twice, with other content.", "Give each its own id.")
    return list(checked.values())


def file_documents(
    file: InputFile, format: Format, notes: list[str], remarks: Remarks | None = None
) -> Iterator[Placed]:
    """Those that are not wanted may be left out, or lack their text."""
    if format.gives_documents:
        return format.documents(file)
    table = format.table(file, notes)
    notes += [note for note in column_notes(file, table) if note not in notes]
    if remarks:
        remarks.roles = table.roles
    return table_documents(file, table, file.wanted)


def table_documents(file: InputFile, table: Table, wanted: Set[str] | None) -> Iterator[Placed]:
    roles_of, id_column = roles_by_record(table), table.roles["id"]
    folder = _folder_of(file)
    for line, record in table.records:
        try:
            identifier = checked_id(file, "document", record.get(id_column, ""), line)
        except InputError as error:
            file.broken(error)
            continue
        if wanted is not None and identifier not in wanted:
            yield line, Document(identifier)
            continue
        roles = roles_of(tuple(record))
        try:
            title, text = role_text(file, record, roles, "title", line), role_text(file, record, roles, "text", line)
            if text[:14].lower().startswith(("<!doctype html", "<html")):
                page_title, text = page_text(file, text, line)
                title = title or page_title
        except InputError as error:
            file.broken(error)
            continue
        yield line, Document(identifier, title, text, other_fields(record, roles), folder=folder)


def _folder_of(file: InputFile) -> CorpusFolder | None:
    """The folder that was given, or else the file's own. None for what came from no file."""
    if type(file) is not InputFile:
        return None
    given = file.folder or file.path.parent
    return CorpusFolder(storable(str(given.resolve())), storable(file.path.parent.relative_to(given).as_posix()))
