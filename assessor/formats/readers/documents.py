"""Reading documents, as a stream."""

import re
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from assessor.errors import InputError, Message, Option
from assessor.formats.cells import checked_id
from assessor.formats.columns import header_for
from assessor.formats.io.datasets import DatasetFile, is_dataset
from assessor.formats.io.folders import files
from assessor.formats.io.source import COMPRESSION_SUFFIX, InputFile
from assessor.formats.options import ReadOptions, Source
from assessor.formats.parsers.smart import smart_records
from assessor.formats.parsers.trec_documents import trec_documents
from assessor.formats.parsers.web_pages import page_text, warc_documents
from assessor.formats.readers.document_notes import Remarks, column_notes
from assessor.formats.readers.tables import Table, joined, open_table, other_fields, roles_by_record, sampled_table
from assessor.formats.recognise import recognise
from assessor.model import Document, Progress, counted, no_progress

Placed = tuple[int | None, Document]
"""A document and the line on which it begins, in formats that have lines."""

_STEP = "Reading documents"
_NOT_DOCUMENTS = re.compile(
    r"^(readme|licen[cs]e|_success)(\.txt|\.md)?$|\.(pdf|docx?|pptx?|png|jpe?g|gif|svg|ico|webp|css|js|dtd|zip|mp[34]|woff2?)$",
    re.IGNORECASE,
)
"""What is passed over in a folder."""
_DOCUMENT_SUFFIX = re.compile(r"\.(txt|text|md|html?|xhtml)$", re.IGNORECASE)


def source_size(sources: Sequence[Source]) -> int:
    """Bytes on disk. A data set of ir_datasets counts as none."""
    return sum(map(_size, files([source for source in sources if not is_dataset(source)])))


def _size(path: Path) -> int:
    with suppress(OSError, ValueError):  # Reading the file will say what is wrong.
        return path.stat().st_size
    return 0


@dataclass
class _Broken:
    """Refuses a broken record, or counts it."""

    skip: bool
    count: int = 0
    first: InputError | None = None

    def __call__(self, error: InputError) -> None:
        if not self.skip:
            raise error.with_remedy(Message("To leave out such records, use ", Option("skip_broken"), ".")) from None
        self.count += 1
        self.first = self.first or error


class _Repeats:
    """Where each id came first."""

    def __init__(self) -> None:
        self._firsts: dict[str, tuple[Document, Path, int | None]] = {}

    def is_first(self, file: InputFile, line: int | None, document: Document) -> bool:
        first, path, first_line = self._firsts.setdefault(document.id, (document, file.path, line))
        if first != document:
            place = f"on line {first_line}" + f" of {path}" * (path != file.path) if first_line else f"in {path}"
            cause = f"Document {document.id} is also {place}, with other content."
            file.broken(
                file.error(cause, "Give each document its own id, or check that the right column is read.", line)
            )
        return first is document


def read_documents(
    sources: Sequence[Source],
    options: ReadOptions,
    notes: list[str],
    *,
    wanted: Set[str] | None = None,
    progress: Progress = no_progress,
) -> Iterator[Document]:
    """Every document, or those with the ids `wanted`. A broken record is refused whether it is wanted or not.

    A wanted id that comes again with other content is a broken record. Without `wanted` no ids are kept to find those.
    """
    total, done = source_size(sources), 0
    broken, repeats, remarks = _Broken(options.skip_broken), _Repeats(), Remarks()

    def advance(position: int) -> None:
        progress(_STEP, min((done + position) / total, 1.0) if total else None)

    for source in sources:
        any_sound = False
        for file in document_files(source, options, notes, wanted):
            advance(0)
            file.broken = broken
            recognise(file)
            file.advance = advance
            for line, document in file_documents(file, source, notes, wanted):
                any_sound = True
                if wanted is None or (document.id in wanted and repeats.is_first(file, line, document)):
                    remarks.see(file, document)
                    yield document
            done += _size(file.path)
        if not any_sound:
            raise broken.first or InputError(
                source, "It holds no documents.", Message("Check the name, and ", Option("format"), ".")
            )
    if broken.first:
        notes.append(f"Skipped {counted(broken.count, 'broken record')}. The first: {broken.first}")
    notes += remarks.notes(sources)


def document_files(
    source: Source, options: ReadOptions, notes: list[str], wanted: Set[str] | None = None
) -> Iterator[InputFile]:
    if is_dataset(source):
        yield DatasetFile(source, "documents", options, wanted)
        return
    passed_over = []
    for path in files([source]):
        if path != Path(source) and _NOT_DOCUMENTS.search(path.name):
            passed_over.append(path.name)
        else:
            yield InputFile(path, "documents", options)
    if passed_over:
        notes.append(f"{source}: passed over {counted(len(passed_over), 'other file')}, such as {passed_over[0]}.")


def file_documents(
    file: InputFile, source: Source, notes: list[str], wanted: Set[str] | None = None
) -> Iterator[Placed]:
    """The documents of a recognised file. Those that are not wanted may be left out, or lack their text."""
    if file.format in ("text", "html"):
        return _file_as_document(file, Path(source))
    if file.format in ("trec", "warc"):
        return (trec_documents if file.format == "trec" else warc_documents)(file, wanted)
    if file.format == "smart":
        table = sampled_table(file, header_for("documents", file.options), smart_records(file))
    elif wanted is not None and file.format in ("tsv", "jsonl"):
        from assessor.formats.readers.id_filter import IdFilter

        id_filter = IdFilter(file, wanted)
        table = open_table(file, notes, id_filter)
        id_filter.id_column = table.roles["id"]
    else:
        table = open_table(file, notes)
    notes += [note for note in column_notes(file, table) if note not in notes]
    return _table_documents(file, table, wanted)


def _table_documents(file: InputFile, table: Table, wanted: Set[str] | None) -> Iterator[Placed]:
    roles_of, id_column = roles_by_record(table), table.roles["id"]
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
        title, text = joined(record, roles, "title").strip(), joined(record, roles, "text").strip()
        if text[:14].lower().startswith(("<!doctype html", "<html")):
            try:
                page_title, text = page_text(file, text, line)
            except InputError as error:
                file.broken(error)
                continue
            title = title or page_title
        yield line, Document(identifier, title, text, other_fields(record, roles))


def _file_as_document(file: InputFile, source: Path) -> Iterator[Placed]:
    """Its id is its path within the folder, less the suffix."""
    given_alone = file.path == source
    name = COMPRESSION_SUFFIX.sub("", file.path.name if given_alone else file.path.relative_to(source).as_posix())
    try:
        data = file.whole(file.utf8_chunks())
        page = data if file.format == "html" and not file.options.encoding else file.decode(data, 1)
        if given_alone and not page.strip():
            raise file.error("The file is empty.", "Check that it was saved or copied in full.")
        if given_alone and file.format == "text" and not file.options.format and not _DOCUMENT_SUFFIX.search(name):
            remedy = Message("Name it with ", Option("format"), "; text makes one document of the whole file.")
            raise file.error("The format is not recognised.", remedy)
        identifier = checked_id(file, "document", _DOCUMENT_SUFFIX.sub("", name), None)
        if isinstance(page, str) and file.format == "text":
            yield None, Document(identifier, "", re.sub(r"\r\n?", "\n", page).strip())
        else:
            yield None, Document(identifier, *page_text(file, page, None))
    except InputError as error:
        if given_alone:
            raise
        file.broken(error)
