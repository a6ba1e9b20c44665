"""Web pages in WARC archives. warcio loses its place at a faulty record, so the records are found here."""

import io
import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import islice

from assessor.errors import InputError
from assessor.formats.cells import checked_id, quoted
from assessor.formats.io import source
from assessor.formats.io.source import InputFile, Placed
from assessor.formats.io.web_encodings import decoded_page
from assessor.formats.parsers.web_pages import page_text, plain_text
from assessor.model import Document, storable

_MAX_HEADERS = 4 * source.MB
_FIRST_LINE = re.compile(rb"^WARC/\d+\.\d+[ \t\r]*\n", re.MULTILINE)
_NOT_BLANK = re.compile(rb"\S")
_MORE_HEADERS = re.compile(rb"WARC-[\w-]+:")
_HTTP_HEADERS_END = re.compile(rb"\n\r?\n")
_BINARY = re.compile(rb"[\0-\x08\x0e-\x1a]")
_IS_TEXT = re.compile(r"(?i)\s*(text/html|text/plain|application/xhtml|application/http)")

Headers = Mapping[str, str]
"""By their names in lower case."""


def is_warc(file: InputFile) -> bool:
    return file.start.startswith(b"WARC/")


class _Archive:
    """A place in the file's bytes, which come in blocks of whole lines."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._blocks = file.whole_lines(file.chunks())
        self._block, self._at = b"", 0

    def has_more(self) -> bool:
        if self._at == len(self._block):
            self._block, self._at = next(self._blocks, b""), 0
        return bool(self._block)

    def skip_to(self, pattern: re.Pattern[bytes]) -> bool:
        while self.has_more():
            found = pattern.search(self._block, self._at)
            self._at = found.start() if found else len(self._block)
            if found:
                return True
        return False

    def is_at(self, pattern: re.Pattern[bytes]) -> bool:
        return self.has_more() and bool(pattern.match(self._block, self._at))

    def headers(self) -> Headers:
        """A blank line ends them only once they are complete: ClueWeb09 has some within a record's URL."""
        lines, size, has_length = list[bytes](), 0, False
        while self.has_more() and not (lines and self.is_at(_FIRST_LINE)):
            line = self._block[self._at : self._block.find(b"\n", self._at) + 1 or len(self._block)]
            self._at += len(line)
            if (size := size + len(line)) > _MAX_HEADERS:
                cause = f"The headers of a record are longer than the limit of {_MAX_HEADERS // source.MB} MB."
                raise self._file.error(cause, "Check that this is a WARC file.")
            lines.append(line)
            has_length = has_length or line[:15].lower() == b"content-length:"
            if line.isspace() and has_length and not self.is_at(_MORE_HEADERS):
                break
        return _headers(b"".join(lines))

    def content(self, length: int) -> tuple[bytes, bool]:
        """As much as a record may hold, and whether the file had all of it."""
        parts, room = [], source.MAX_RECORD + 1
        while length and self.has_more():
            part = self._block[self._at : self._at + length]
            self._at += len(part)
            length -= len(part)
            parts.append(part[:room])
            room -= len(parts[-1])
        return b"".join(parts), not length

    def put_back(self, data: bytes) -> None:
        self._block, self._at = data + self._block[self._at :], 0


def _headers(data: bytes) -> Headers:
    lines = re.sub(r"\r?\n[ \t]+", " ", data.decode(errors="replace")).split("\n")
    parts = (line.partition(":") for line in reversed(lines))
    return {name.strip().lower(): value.strip() for name, colon, value in parts if colon}


def _records(file: InputFile) -> Iterator[tuple[Headers, bytes | None]]:
    """Each record's headers and content. That is None unless the record ends where it says."""
    archive = _Archive(file)
    while archive.skip_to(_FIRST_LINE):
        headers = archive.headers()
        if not re.fullmatch(r"[0-9]{1,15}", length := headers.get("content-length", "")):
            yield headers, None
            continue
        if int(length) and headers.get("warc-type") == "response" and "http" in headers.get("content-type", "http"):
            archive.skip_to(_NOT_BLANK)
        content, is_whole = archive.content(int(length))
        is_sound = is_whole and (not archive.skip_to(_NOT_BLANK) or archive.is_at(_FIRST_LINE))
        if not is_sound and (swallowed := re.search(rb"\nWARC/", content)):
            archive.put_back(content[swallowed.start() :])
        yield headers, content if is_sound else None


def documents(file: InputFile) -> Iterator[Placed]:
    """The pages. Requests, redirects, images and the like are not documents."""
    file.check_encoding()
    file.watcher.found_columns(file, ("url",))  # The one other choice for the id.
    for number, (headers, content) in enumerate(_records(file), 1):
        try:
            if content is None:
                raise file.error("The record is shorter or longer than it says.", "Check that the file is complete.")
            if document := _document(file, headers, content):
                yield None, document
        except InputError as error:
            file.broken(file.error(f"Record {number}: " + error.cause, error.remedy))


def _document(file: InputFile, headers: Headers, content: bytes) -> Document | None:
    if headers.get("warc-type") not in ("response", "resource", "conversion"):
        return None
    served, body = {"content-type": headers.get("content-type", "")}, content
    if status := re.match(rb"(?i)\s*HTTP/[\d.]+ +(\d)", content):
        if status[1] != b"2" and "warc-trec-id" not in headers:
            return None
        head, body = [*_HTTP_HEADERS_END.split(content.lstrip(), 1), b""][:2]
        served = dict(_headers(head))
    content_type = served.get("content-type") or "text/html"
    if not _IS_TEXT.match(content_type):
        return None
    own_id = headers.get("warc-trec-id") or headers.get("clueweb22-id") or headers.get("warc-record-id", "")
    url = storable(headers.get("warc-target-uri", "").removeprefix("<").removesuffix(">"))
    by_url = (file.options.id_column or "").lower() == "url"
    identifier = checked_id(file, "document", url if by_url else own_id.strip("<>"), None)
    if file.wanted is not None and identifier not in file.wanted:
        return Document(identifier)
    if len(content) > source.MAX_RECORD or len(body := _unpacked(file, body, served)) > source.MAX_RECORD:
        raise file.too_long(None)
    is_html = "text/plain" not in content_type.lower()
    page = decoded_page(body, f"Content-Type: {content_type}", file.options.encoding, is_html=is_html)
    title, text = page_text(file, page, None) if is_html else ("", plain_text(page))
    return Document(identifier, title, text, {"url": url} if url else {})


def _unpacked(file: InputFile, body: bytes, served: Headers) -> bytes:
    """Many crawlers store a page unpacked, and keep the header that calls it packed."""
    if "chunked" in served.get("transfer-encoding", "").lower():
        from warcio.bufferedreaders import ChunkedDataReader

        body = ChunkedDataReader(io.BytesIO(body)).read()
    for coding in reversed(served.get("content-encoding", "").lower().replace(",", " ").split()):
        try:
            body = _decompressed(body, coding.removeprefix("x-"))
        except (OSError, ValueError, zlib.error):
            if _BINARY.search(body, 0, 1000):
                cause = f"The page is packed as {quoted(coding)}, and cannot be unpacked."
                raise file.error(cause, "Check that the file is undamaged.") from None
    return body


def _decompressed(body: bytes, coding: str) -> bytes:
    if coding in ("gzip", "deflate"):
        has_header = body[:2] == b"\x1f\x8b" or (body[:1] == b"x" and int.from_bytes(body[:2]) % 31 == 0)
        stream = zlib.decompressobj(zlib.MAX_WBITS + 32 if has_header else -zlib.MAX_WBITS)
        data = stream.decompress(body, source.MAX_RECORD + 1)
        if not (has_header or stream.eof or stream.unconsumed_tail):
            raise ValueError(coding)
        return data
    if coding not in ("br", "zstd"):
        raise ValueError(coding)
    import pyarrow as pa

    with pa.CompressedInputStream(pa.BufferReader(body), "brotli" if coding == "br" else coding) as packed:
        pieces = iter(lambda: packed.read(source.MB), b"")
        return b"".join(islice(pieces, source.MAX_RECORD // source.MB + 1))
