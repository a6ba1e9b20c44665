"""Web pages in WARC archives."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from typing import Any

from assessor.errors import InputError
from assessor.formats.cells import checked_id
from assessor.formats.io import source
from assessor.formats.io.source import InputFile, Placed
from assessor.formats.parsers.web_pages import page_text, served_page
from assessor.model import Document, storable

_MAX_HEADERS = 4 * source.MB


def is_warc(file: InputFile) -> bool:
    return file.start.startswith(b"WARC/")


class _Stream(io.RawIOBase):
    """Lets warcio read our blocks, so that truncation and endless lines are refused as in every other format."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._blocks = file.whole_lines(file.chunks())
        self.allowance: float = _MAX_HEADERS
        """How many more bytes may be read. warcio keeps headers whole, however many there are."""
        self._block = io.BytesIO()
        self.failure: InputError | None = None

    def readinto(self, buffer: Any) -> int:
        if not (count := self._block.readinto(buffer)):
            try:
                self._block = io.BytesIO(next(self._blocks, b""))
            except InputError as error:
                self.failure = error
                raise
            count = self._block.readinto(buffer)
        self.allowance -= count
        if self.allowance < 0:
            cause = f"The headers of a record are longer than the limit of {_MAX_HEADERS // source.MB} MB."
            raise self._file.error(cause, "Check that this is a WARC file.")
        return count


def documents(file: InputFile) -> Iterator[Placed]:
    """The pages. Requests, redirects, images and the like are not documents."""
    from warcio.archiveiterator import WARCIterator

    file.check_encoding()
    file.watcher.found_columns(file, ("url",))  # The one other choice for the id.
    with file.parsing("WARC file"):
        stream = _Stream(file)
        for number, record in enumerate(WARCIterator(stream), 1):
            stream.allowance = math.inf
            try:
                document = _warc_document(file, record)
                while record.raw_stream.read(source.CHUNK):
                    pass
                if getattr(record.raw_stream, "limit", 1):
                    raise file.error("The record is shorter than it says.", "Check that the file is complete.")
            except InputError as error:
                if stream.failure:  # The rest of the file is lost, not one record.
                    raise
                file.broken(file.error(f"Record {number}: " + error.cause, error.remedy))
            else:
                if document:
                    yield None, document
            stream.allowance = _MAX_HEADERS


def _warc_document(file: InputFile, record: Any) -> Document | None:
    http, header = record.http_headers, record.rec_headers.get_header
    content_type = (http.get_header("Content-Type") if http else record.content_type) or "text/html"
    is_text = re.match(r"(?i)\s*(text/html|text/plain|application/xhtml|application/http)", content_type)
    if record.rec_type not in ("response", "resource", "conversion") or not is_text:
        return None
    if http and not http.get_statuscode().startswith("2") and not header("WARC-TREC-ID"):
        return None
    own_id = header("WARC-TREC-ID") or header("ClueWeb22-ID") or (header("WARC-Record-ID") or "").strip("<>")
    url = storable(header("WARC-Target-URI") or "")
    by_url = (file.options.id_column or "").lower() == "url"
    identifier = checked_id(file, "document", url if by_url else own_id, None)
    if file.wanted is not None and identifier not in file.wanted:
        return Document(identifier)
    body = record.content_stream().read(source.MAX_RECORD + 1)
    if len(body) > source.MAX_RECORD:
        raise file.too_long(None)
    if "text/plain" in content_type.lower():
        body = b"<plaintext>" + body.removeprefix(codecs.BOM_UTF8)
    title, text = page_text(file, served_page(body, content_type, file.options.encoding), None)
    return Document(identifier, title, text, {"url": url} if url else {})
