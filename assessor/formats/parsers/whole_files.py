"""Files that are one document each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from assessor.errors import InputError, Message, Option
from assessor.formats.cells import checked_id
from assessor.formats.io.source import CHUNK, COMPRESSION_SUFFIX, InputFile, Placed
from assessor.formats.io.web_encodings import decoded_page
from assessor.formats.parsers.web_pages import page_text
from assessor.model import Document, Original, digest_of

_DOCUMENT_SUFFIX = re.compile(r"\.(txt|text|md|html?|xhtml)$", re.IGNORECASE)


def is_named_html(file: InputFile) -> bool:
    return file.suffix in (".html", ".htm", ".xhtml")


def begins_as_html(file: InputFile) -> bool:
    return bool(re.match(r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)", file.head.lstrip()))


def html_document(file: InputFile) -> Iterator[Placed]:
    return _file_as_document(file, is_html=True)


def text_document(file: InputFile) -> Iterator[Placed]:
    return _file_as_document(file, is_html=False)


def file_document(file: InputFile, read: Callable[[bytes], Document]) -> Iterator[Placed]:
    """The document that `read` makes of the file's bytes, with its id and name. `read` may raise `file.error`."""
    name = COMPRESSION_SUFFIX.sub("", file.path.relative_to(file.folder).as_posix() if file.folder else file.path.name)
    identifier = re.sub(r"[\s%]", lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), name)
    try:
        data = file.whole(file.chunks())
        document = read(data)
    except InputError as error:
        if file.folder is None:
            raise
        file.broken(error)
        return
    if (original := document.original) and original.read() is data:
        # So that a folder of large files is not in memory all at once.
        document = replace(document, original=replace(original, read=partial(_read_again, file, original)))
    yield None, replace(document, id=identifier, fields={**document.fields, "file": name})


def _read_again(file: InputFile, original: Original) -> bytes:
    data = file.whole(file.chunks(CHUNK))
    if digest_of(data) != original.digest:
        raise file.error("The file changed while it was being imported.", "Import it again.")
    return data


def _file_as_document(file: InputFile, *, is_html: bool) -> Iterator[Placed]:
    """Its id is its path within the folder, less the suffix."""
    given_alone = file.folder is None
    name = COMPRESSION_SUFFIX.sub("", file.path.relative_to(file.folder).as_posix() if file.folder else file.path.name)
    try:
        data = file.whole(file.utf8_chunks())
        page = decoded_page(data) if is_html and not file.options.encoding else file.decode(data, 1)
        if given_alone and not page.strip():
            raise file.error("The file is empty.", "Check that it was saved or copied in full.")
        if given_alone and not is_html and not file.options.format and not _DOCUMENT_SUFFIX.search(name):
            remedy = Message("Name it with ", Option("format"), "; text makes one document of the whole file.")
            raise file.error("The format is not recognised.", remedy)
        identifier = checked_id(file, "document", _DOCUMENT_SUFFIX.sub("", name), None)
        if not is_html:
            yield None, Document(identifier, "", re.sub(r"\r\n?", "\n", page).strip())
        else:
            yield None, Document(identifier, *page_text(file, page, None))
    except InputError as error:
        if given_alone:
            raise
        file.broken(error)
