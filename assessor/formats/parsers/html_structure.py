"""An HTML file as text with its headings, lists, tables and code. Addresses, styles and scripts are not kept."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from assessor.formats.cells import one_line
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.composer import LINE, PARAGRAPH, SPACE, Cell, Composer, bullet, numeral
from assessor.formats.parsers.web_pages import BLOCKS, HIDDEN, LINES, PREFORMATTED, parse_page
from assessor.model import Document
from assessor.structure import Kind

_STYLES: dict[str, Kind] = {
    **dict.fromkeys(("b", "strong", "th", "dt", "summary", "caption"), "bold"),
    **dict.fromkeys(("i", "em", "cite", "figcaption"), "italic"),
    **dict.fromkeys(("code", "tt", "kbd", "samp"), "mono"),
    **dict.fromkeys(("s", "strike", "del"), "struck"),
    "u": "underline",
    "sup": "raised",
    "sub": "lowered",
}
_LISTS = ("ul", "ol", "menu")
_DEEPEST_TABLE = 8
"""A table's text is copied into the one around it, so deeper ones are read as lines."""

_Ending = Callable[[], object]


def formatted_page(file: InputFile, page: str) -> Document:
    found = _Page()
    parse_page(file, page, None, found)
    text, structure = found.composer.finish()
    return Document("", one_line("".join(found.title)), text, structure=structure)


@dataclass
class _List:
    like: str
    """What its numbers are written like; empty for bullets."""
    number: int = 1
    step: int = 1


class _Page:
    """Receives the parser's events, in which every element that starts also ends."""

    def __init__(self) -> None:
        self.title: list[str] = []
        self.composer = Composer()
        self._endings: list[list[_Ending]] = []
        """For each open element, what is to be done at its end, last first."""
        self._hidden: list[str] = []
        self._lists: list[_List] = []
        self._tables: list[list[list[Cell]]] = []
        self._tables_as_lines: list[None] = []
        self._verbatim: list[str] | None = None
        self._after_break = False

    @property
    def depth(self) -> int:
        return len(self._endings)

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._endings.append([])
        if tag in HIDDEN:
            self._hidden.append("later title" if tag == "title" and self.title else tag)
            self._at_end(self._hidden.pop)
        elif self._hidden:
            return
        elif self._verbatim is not None:
            self._verbatim.append("\n" * (tag == "br"))
            if tag in ("div", "p"):
                self._at_end(partial(self.data, "\n"))
        else:
            self._start_shown(tag, attributes)

    def end(self, tag: str) -> None:
        for ending in reversed(self._endings.pop() if self._endings else ()):
            ending()

    def data(self, text: str) -> None:
        if self._hidden:
            if self._hidden == ["title"]:
                self.title.append(text)
        elif self._verbatim is not None:
            self._verbatim.append(text)
        else:
            self._after_break &= text.isspace()
            self.composer.write(text)

    def close(self) -> None:
        while self._endings:
            self.end("")

    def _at_end(self, ending: _Ending) -> None:
        self._endings[-1].append(ending)

    def _start_shown(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "br":
            self.composer.gap(PARAGRAPH if self._after_break else LINE)
            self._after_break = True
        elif tag in ("table", "tr", "td", "th"):
            self._start_in_table(tag, attributes)
        elif tag in _LISTS:
            self._start_list(tag, attributes)
        elif tag in BLOCKS or tag in LINES or tag in PREFORMATTED:
            self._set_apart(LINE if tag in LINES or (tag == "div" and self._lists) else PARAGRAPH)
        if tag in _STYLES:
            self._span(_STYLES[tag])
        elif re.fullmatch("h[1-6]", tag):
            self._span("heading", int(tag[1]))
        elif tag == "blockquote":
            self._span("quote", self.composer.depth("quote") + 1)
        elif tag == "dd":
            self._span("item", len(self._lists) + 1)
        elif tag == "li":
            self._start_item(attributes)
        elif tag in PREFORMATTED:
            self._span("code")
            self._verbatim = []
            self._at_end(self._end_code)
        elif tag == "img" and (said := attributes.get("alt", "").strip()):
            self.composer.write(f"[{said}]")

    def _set_apart(self, gap: str) -> None:
        self.composer.gap(gap)
        self._at_end(partial(self.composer.gap, gap))

    def _span(self, kind: Kind, *numbers: int) -> None:
        self.composer.begin(kind, *numbers)
        self._at_end(partial(self.composer.end, kind))

    def _end_code(self) -> None:
        self.composer.write_verbatim(re.sub(r"\r\n?", "\n", "".join(self._verbatim or ())))
        self._verbatim = None

    def _start_list(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._set_apart(LINE if self._lists else PARAGRAPH)
        like = (attributes.get("type") or "1") * (tag == "ol")
        step = -1 if "reversed" in attributes and "start" in attributes else 1
        self._lists.append(_List(like, _number(attributes, "start", 1), step))
        self._at_end(self._lists.pop)

    def _start_item(self, attributes: Mapping[str, str]) -> None:
        depth, within = max(len(self._lists), 1), self._lists[-1] if self._lists else _List("")
        number = _number(attributes, "value", within.number)
        within.number = number + within.step
        self._span("item", depth)
        self.composer.mark(numeral(number, within.like) + "." if within.like else bullet(depth))

    def _start_in_table(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "table" and len(self._tables) == _DEEPEST_TABLE:
            self._tables_as_lines.append(None)
            self._at_end(self._tables_as_lines.pop)
        if self._tables_as_lines or not (self._tables or tag == "table"):
            self._set_apart(SPACE if tag in ("td", "th") else LINE)
        elif tag == "table":
            self.composer.gap(PARAGRAPH)
            self._tables.append([[]])
            self._at_end(lambda: self.composer.table([row for row in self._tables.pop() if row]))
        elif tag == "tr":
            self._tables[-1].append([])
        else:
            cell = Cell(rows=_number(attributes, "rowspan", 1), columns=_number(attributes, "colspan", 1))
            self._tables[-1][-1].append(cell)
            self._at_end(partial(self._write_to, self.composer, self._lists))
            self._write_to(cell.content, [])

    def _write_to(self, composer: Composer, lists: list[_List]) -> None:
        self.composer, self._lists = composer, lists


def _number(attributes: Mapping[str, str], name: str, usual: int) -> int:
    with suppress(KeyError, ValueError):
        return int(attributes[name][:9])
    return usual
