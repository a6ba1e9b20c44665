"""HTML as readable text, from files, TRECWEB records and WARC archives."""

import re
from typing import Protocol

from assessor.formats.cells import one_line
from assessor.formats.io.source import InputFile
from assessor.model import storable

HIDDEN = {"script", "style", "noscript", "template", "title", "svg", "iframe", "select", "noembed", "noframes"}
BLOCKS = (
    *("p", "div", "h1", "h2", "h3", "h4", "h5", "h6", "ul", "ol", "dl", "table", "blockquote", "pre", "hr", "form"),
    *("article", "section", "header", "footer", "nav", "aside", "main", "figure", "address", "center", "details"),
)
LINES = ("br", "li", "tr", "dt", "dd", "caption", "figcaption", "summary")
_PARAGRAPH_END, _LINE_END = "\f", "\n"
_GAPS = dict.fromkeys(BLOCKS, _PARAGRAPH_END) | dict.fromkeys(LINES, _LINE_END) | {"td": " ", "th": " "}
PREFORMATTED = ("pre", "plaintext")
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_BREAK_END = re.compile(rb"</(?:p|br)>", re.IGNORECASE)
"""A browser breaks the line at these even if they close nothing, where this parser would ignore them."""
_PIECE = 1 << 14
_MAX_DEPTH = 20_000
_SEARCHED_FOR = re.compile(rb"<(?:/|body|head|html)", re.IGNORECASE)
_MAX_SEARCH = 100_000_000
"""The parser may look through all the open elements for each such tag. This many steps take about a second."""


class _Target(Protocol):
    @property
    def depth(self) -> int: ...


def page_text(file: InputFile, page: str, line: int | None) -> tuple[str, str]:
    """The title and the text."""
    found = _PageText()
    parse_page(file, page, line, found)
    return one_line("".join(found.title)), _tidied("".join(found.parts))


def parse_page(file: InputFile, page: str, line: int | None, found: _Target) -> None:
    """`found` gets the events. No tree is built, since one of unclosed tags can be vastly larger than its page."""
    from lxml import etree

    parser = etree.HTMLParser(target=found, encoding="utf-8", huge_tree=True, no_network=True)
    data, searched = _BREAK_END.sub(rb"\g<0><br>", storable(page.replace("\0", "")).encode()) or b" ", 0
    for start in range(0, len(data), _PIECE):
        piece = data[start : start + _PIECE]
        parser.feed(piece)
        searched += found.depth * len(_SEARCHED_FOR.findall(piece))
        if found.depth > _MAX_DEPTH:
            raise file.error(f"The page's elements are nested more than {_MAX_DEPTH:,} deep.", "Mend the page.", line)
        if searched > _MAX_SEARCH:
            raise file.error("The page leaves too many elements open to be read in good time.", "Mend it.", line)
    parser.close()


def plain_text(page: str) -> str:
    """A text file from the web, tidied as a page is."""
    return storable(_tidied(_BLANK_LINE.sub(_PARAGRAPH_END, page.replace("\r\n", "\n"))))


def _tidied(text: str) -> str:
    parts = filter(str.strip, text.split(_PARAGRAPH_END))
    return "\n\n".join("\n".join(filter(None, map(one_line, part.split(_LINE_END)))) for part in parts)


class _PageText:
    """Receives the parser's events, in which every element that starts also ends."""

    def __init__(self) -> None:
        self.title: list[str] = []
        self.parts: list[str] = []
        self.depth = 0
        self._hidden: list[str] = []
        self._preformatted = 0
        self._verbatim: list[str] = []

    def start(self, tag: str, attributes: object) -> None:
        self.depth += 1
        if tag in HIDDEN:
            self._hidden.append("later title" if tag == "title" and self.title else tag)
        self._gap(tag)
        self._preformatted += tag in PREFORMATTED

    def end(self, tag: str) -> None:
        self.depth -= 1
        self._gap(tag)
        self._preformatted -= tag in PREFORMATTED
        if tag in HIDDEN and self._hidden:
            self._hidden.pop()

    def data(self, text: str) -> None:
        if self._hidden:
            if self._hidden == ["title"]:
                self.title.append(text)
        elif self._preformatted:
            self._verbatim.append(text)  # A blank line may come in two pieces.
        else:
            self.parts.append(text.replace(_LINE_END, " ").replace(_PARAGRAPH_END, " "))

    def close(self) -> None:
        self._gap("p")

    def _gap(self, tag: str) -> None:
        if self._verbatim:
            self.parts.append(_BLANK_LINE.sub(_PARAGRAPH_END, "".join(self._verbatim)))
            self._verbatim.clear()
        if tag in _GAPS and not self._hidden:
            self.parts.append(_GAPS[tag])
