"""HTML as readable text, from files, TRECWEB records and WARC archives."""

import codecs
import io
import math
import re
from collections.abc import Iterator, Set
from itertools import accumulate
from typing import Any

from assessor.errors import InputError
from assessor.formats.cells import checked_id, one_line
from assessor.formats.io import source
from assessor.formats.io.source import InputFile
from assessor.model import Document, storable

_HIDDEN = {"script", "style", "noscript", "template", "head", "title", "svg", "iframe", "select", "-comment"}
_BLOCKS = {
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "table", "blockquote", "pre", "hr", "form"),
    *("article", "section", "header", "footer", "nav", "aside", "main", "figure", "address", "center", "details"),
}
_LINES = {"br", "li", "tr", "dt", "dd", "caption", "figcaption", "summary"}
_SPACES = re.compile(r"\s+")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_PARAGRAPH_END, _LINE_END = "\f", "\n"
_NESTING_TAG = re.compile(
    rb"<(/?)(?!(?:a|p|br|hr|li|d[dt]|t[dhr]|img|option|input|meta|link|area|col|wbr|path)[\s/>])[a-z]", re.IGNORECASE
)
"""Any but those that need no closing tag."""
_MAX_DEPTH = 20_000
_MAX_HEADERS = 4 * source.MB


def page_text(file: InputFile, page: bytes | str, line: int | None) -> tuple[str, str]:
    """The title and the text. Bytes are decoded by the parser, as the page declares."""
    from selectolax.lexbor import LexborHTMLParser

    if _is_too_deep(page.encode() if isinstance(page, str) else page):
        raise file.error(f"The page's elements are nested more than {_MAX_DEPTH:,} deep.", "Mend the page.", line)
    tree = LexborHTMLParser(page, encoding=True)
    title = tree.css_first("title")
    parts = "".join(_text_parts(tree.root)).split(_PARAGRAPH_END)
    paragraphs = ("\n".join(filter(None, map(one_line, part.split(_LINE_END)))) for part in parts)
    return storable(one_line(title.text()) if title else ""), storable("\n\n".join(filter(None, paragraphs)))


def _is_too_deep(page: bytes) -> bool:
    """Parsing takes time in proportion to the square of the depth."""
    if page.count(b"<") <= _MAX_DEPTH:
        return False
    steps = (-1 if tag[1] else 1 for tag in _NESTING_TAG.finditer(page))
    return any(depth > _MAX_DEPTH for depth in accumulate(steps, lambda depth, step: max(depth + step, 0)))


def _text_parts(root: Any) -> Iterator[str]:
    """A loop with a stack, because pages nest deeper than Python can recurse."""
    stack: list[tuple[Any, bool]] = [(root, False)]
    while stack:
        node, preformatted = stack.pop()
        if isinstance(node, str):
            yield node
        elif node.tag == "-text":
            text = node.text_content
            yield _BLANK_LINE.sub(_PARAGRAPH_END, text) if preformatted else _SPACES.sub(" ", text)
        elif (tag := node.tag) not in _HIDDEN:
            gap = _PARAGRAPH_END if tag in _BLOCKS else _LINE_END if tag in _LINES else " " * (tag in ("td", "th"))
            yield gap
            stack.append((gap, False))
            stack += [
                (child, preformatted or tag in ("pre", "plaintext"))
                for child in reversed(list(node.iter(include_text=True)))
            ]


def served_page(body: bytes, headers: str, encoding: str | None = None) -> bytes:
    """The page with the encoding that the user, or else the server, names put first, where its parser looks."""
    served = re.search(r"(?ia)charset=[\"']?([\w-]+)", headers)
    charset = encoding or (served and served[1])
    if (
        not charset
        or not _is_encoding(charset)
        or body.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    ):
        return body
    return f'<meta charset="{charset}">'.encode() + body


def _is_encoding(name: str) -> bool:
    try:
        return bool(codecs.lookup(name))
    except LookupError:
        return False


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


def warc_documents(file: InputFile, wanted: Set[str] | None) -> Iterator[tuple[None, Document]]:
    """The pages. Requests, redirects, images and the like are not documents."""
    from warcio.archiveiterator import WARCIterator

    file.check_encoding()
    file.columns = ("url",)  # The one other choice for the id.
    with file.parsing("WARC file"):
        stream = _Stream(file)
        for number, record in enumerate(WARCIterator(stream), 1):
            stream.allowance = math.inf
            try:
                document = _warc_document(file, record, wanted)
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


def _warc_document(file: InputFile, record: Any, wanted: Set[str] | None) -> Document | None:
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
    if wanted is not None and identifier not in wanted:
        return Document(identifier)
    body = record.content_stream().read(source.MAX_RECORD + 1)
    if len(body) > source.MAX_RECORD:
        raise file.too_long(None)
    if "text/plain" in content_type.lower():
        body = b"<plaintext>" + body.removeprefix(codecs.BOM_UTF8)
    title, text = page_text(file, served_page(body, content_type, file.options.encoding), None)
    return Document(identifier, title, text, {"url": url} if url else {})
