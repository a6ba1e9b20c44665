"""Files that are one document each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from assessor.errors import Message, Option
from assessor.formats.cells import one_line
from assessor.formats.io.file_ids import TEXT_SUFFIX, usual_id
from assessor.formats.io.source import CHUNK, MB, InputFile, Placed
from assessor.formats.io.web_encodings import decoded_page
from assessor.formats.parsers.web_pages import page_text
from assessor.model import Document, Original, digest_of, storable

_LARGEST_PAGE, _LARGEST_MARKDOWN = 8 * MB, 2 * MB
"""Larger files would take too long to parse for their structure, and are read as plain text."""
_LONGEST_TITLE = 300
_BETWEEN_CELLS = re.compile(
    rb"<(?:table|/?(?:tr|tbody|thead|tfoot)|/t[dh]|/caption)\b[^<>]*+>\s*+"
    rb"(?!</?(?:t[rdh]|tbody|thead|tfoot|table|caption|col|colgroup)\b)",
    re.IGNORECASE,
)
"""Finds what stands in a table, and in none of its cells."""


def is_named_html(file: InputFile) -> bool:
    return file.suffix in (".html", ".htm", ".xhtml")


def is_named_markdown(file: InputFile) -> bool:
    return file.suffix in (".md", ".markdown")


def begins_as_html(file: InputFile) -> bool:
    return bool(re.match(r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)", file.head.lstrip()))


def html_document(file: InputFile) -> Iterator[Placed]:
    from assessor.formats.parsers.html_structure import formatted_page

    return _formatted_file(file, lambda data: formatted_page(file, _page(file, data)), _plain_page, _LARGEST_PAGE)


def markdown_document(file: InputFile) -> Iterator[Placed]:
    from assessor.formats.parsers.markdown import formatted_markdown

    return _formatted_file(
        file,
        lambda data: titled_by_heading(formatted_markdown(file, _plain(file, data).text)),
        _plain,
        _LARGEST_MARKDOWN,
    )


def text_document(file: InputFile) -> Iterator[Placed]:
    def read(data: bytes) -> Document:
        document = _plain(file, data)
        if document.text and not (file.folder or file.options.format or TEXT_SUFFIX.search(file.own_path)):
            remedy = Message("Name it with ", Option("format"), "; text makes one document of the whole file.")
            raise file.error("The format is not recognised.", remedy)
        return document

    return _text_file(file, read)


def file_document(file: InputFile, read: Callable[[bytes], Document]) -> Iterator[Placed]:
    """The document that `read` makes of the file's bytes, with its id and name. `read` may raise `file.error`."""
    if file.wanted is not None and file.document_id not in file.wanted:
        yield None, Document(file.document_id)
        return
    data = file.whole(file.chunks())
    document = read(data)
    if (original := document.original) and original.read() is data:
        # So that a folder of large files is not in memory all at once.
        document = replace(document, original=replace(original, read=partial(_read_again, file.anew(), original)))
    yield None, _named(file, document)


def titled_by_heading(document: Document) -> Document:
    """A heading at the very start is the title, unless there is one."""
    first = next((span for span in document.structure if span.kind == "heading" or span.start), None)
    if document.title or not first or first.start or first.end > _LONGEST_TITLE:
        return document
    return replace(document, title=one_line(document.text[: first.end]))


def _formatted_file(
    file: InputFile, formatted: Callable[[bytes], Document], plain: Callable[[InputFile, bytes], Document], largest: int
) -> Iterator[Placed]:
    def read(data: bytes) -> Document:
        if len(data) > largest:
            return plain(file, data)
        return replace(formatted(data), was_read_as=partial(_was_read_as, file.anew(), plain))

    return _text_file(file, read)


def _was_read_as(file: InputFile, plain: Callable[[InputFile, bytes], Document], known: Document) -> bool:
    data = file.whole(file.utf8_chunks())
    again = plain(file, data)
    # Version 1.0 had another HTML parser, which moved the stray text in a table to before it.
    words = sorted if plain is _plain_page and _BETWEEN_CELLS.search(data) else list
    return known.title == again.title and words(known.text.split()) == words(again.text.split())


def _text_file(file: InputFile, read: Callable[[bytes], Document]) -> Iterator[Placed]:
    data = file.whole(file.utf8_chunks())
    if not (file.folder or data.decode("utf-8-sig", "replace").strip()):
        raise file.error("The file is empty.", "Check that it was saved or copied in full.")
    document, identifier = read(data), file.document_id
    yield None, replace(document, id=identifier) if identifier == usual_id(file.own_path) else _named(file, document)


def _plain(file: InputFile, data: bytes) -> Document:
    return Document("", "", re.sub(r"\r\n?", "\n", file.decode(data, 1)).strip())


def _page(file: InputFile, data: bytes) -> str:
    return file.decode(data, 1) if file.options.encoding else decoded_page(data)


def _plain_page(file: InputFile, data: bytes) -> Document:
    return Document("", *page_text(file, _page(file, data), None))


def _named(file: InputFile, document: Document) -> Document:
    path = storable(file.own_path)
    title = document.title or one_line(PurePosixPath(path).stem)
    return replace(document, id=file.document_id, title=title, fields={**document.fields, "file": path})


def _read_again(file: InputFile, original: Original) -> bytes:
    data = file.whole(file.chunks(CHUNK))
    if digest_of(data) != original.digest:
        raise file.error("The file changed while it was being imported.", "Import it again.")
    return data
