"""HTML as readable text, from files, TRECWEB records and WARC archives."""

import codecs
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from assessor.formats.cells import one_line
from assessor.formats.io.source import InputFile
from assessor.model import storable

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
