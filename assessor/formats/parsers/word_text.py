"""What a Word file says, as it reads with its tracked changes accepted and without comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from assessor.formats.parsers.composer import LINE, PARAGRAPH, Cell, Composer, numeral
from assessor.formats.parsers.word_numbering import Element, Numbering, attribute, setting, whole_number
from assessor.structure import Kind, Structure

_NOT_READ = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "instrText", "delInstrText", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
_SWITCHES = {"b": "bold", "i": "italic", "u": "underline", "strike": "struck", "dstrike": "struck", "vanish": "hidden"}
_OFF = ("0", "false", "off", "none")
_EMPHASIS: tuple[Kind, ...] = ("bold", "italic", "underline", "struck", "mono", "raised", "lowered")
_FIXED_WIDTH = re.compile(r"courier|consolas|menlo|monaco|mono\b|lucida console|\bcode\b", re.IGNORECASE)
_CODE_STYLE = re.compile(r"\bcode\b|preformatted|verbatim|macro")
_QUOTE_STYLE = re.compile(r"quot(e|ation)|block text")
_SIGNS_BEFORE = {"sup": "^", "sub": "_", "den": "/"}
"""A formula is written on one line."""


def word_text(body: Element, parts: Sequence[tuple[str, Element]]) -> tuple[str, Structure]:
    """The body, then its notes, then each different header and footer."""
    reader, composer = _Reader(parts), Composer()
    reader.blocks(body, composer)
    for label, note in reader.cited:
        composer.gap(PARAGRAPH)
        composer.begin("item", 1)
        composer.mark(f"[{label}]")
        reader.blocks(note, composer)
        composer.end("item")
    seen = set()
    for margin in (part for kind, part in parts if kind in ("header", "footer")):
        said = "".join(each.text or "" for each in margin.iter("{*}t"))
        if said not in seen and any(map(str.isalpha, said)):
            seen.add(said)
            composer.gap(PARAGRAPH)
            reader.blocks(margin, composer)
    return composer.finish()


@dataclass(frozen=True)
class _Style:
    """Of a paragraph or a run of text."""

    heading: int = 0
    list_id: str = ""
    level: int = 0
    is_code: bool = False
    is_quote: bool = False
    letters: frozenset[str] = frozenset()

    def with_own(self, element: Element) -> "_Style":
        """As changed by the properties of a style, a paragraph or a run."""
        style = self
        if (paragraph := element.find("{*}pPr")) is not None:
            outline = whole_number(setting(paragraph, "outlineLvl"), style.heading - 1)
            list_id = setting(paragraph, "numPr", "numId") or style.list_id
            level = whole_number(setting(paragraph, "numPr", "ilvl"), style.level)
            style = replace(style, heading=(outline + 1) * (outline < 9), list_id=list_id, level=level)
        letters = set(style.letters)
        for each in element.iterfind("{*}rPr/*"):
            name = _name(each)
            if name in _SWITCHES:
                (letters.discard if attribute(each) in _OFF else letters.add)(_SWITCHES[name])
            elif name == "rFonts" and (font := attribute(each, "ascii")):
                (letters.add if _FIXED_WIDTH.search(font) else letters.discard)("mono")
            elif name == "vertAlign":
                letters -= {"raised", "lowered"}
                letters.add({"superscript": "raised", "subscript": "lowered"}.get(attribute(each), ""))
        return style if letters == style.letters else replace(style, letters=frozenset(letters))


class _Reader:
    def __init__(self, parts: Sequence[tuple[str, Element]]) -> None:
        self.cited: list[tuple[str, Element]] = []
        self._numbering = Numbering(dict(parts).get("numbering"))
        self._defined = {attribute(each, "styleId"): each for kind, part in parts if kind == "styles" for each in part}
        self._styles: dict[str | None, _Style] = {}
        self._notes = {(_name(e), attribute(e, "id")): e for kind, part in parts if "notes" in kind for e in part}
        self._note_counts = {"footnote": 0, "endnote": 0}
        self._boxes: list[Element] = []

    def blocks(self, parent: Element, composer: Composer) -> None:
        """Neighbouring list items, and lines of code, have no blank line between them."""
        last, code = "", list[str]()
        for block in _within(parent, "p", "tbl"):
            style = self._style(setting(block, "pPr", "pStyle")).with_own(block)
            if style.is_code:
                code.append("".join(text for text, _ in self._runs(block, style)))
                continue
            _write_code(composer, code)
            if _name(block) == "tbl":
                composer.table(self._rows(block))
                last = ""
            else:
                last = self._paragraph(block, style, composer, last)
            boxes, self._boxes = self._boxes, []
            for box in boxes:
                self.blocks(box, composer)
        _write_code(composer, code)

    def _paragraph(self, paragraph: Element, style: _Style, composer: Composer, last: str) -> str:
        runs = list(self._runs(paragraph, style))
        if not runs and setting(paragraph, "pPr", "rPr", "del") is not None:
            return last
        marker = self._numbering.next_marker(style.list_id, style.level)
        kind: Kind | None = "heading" if style.heading else "item" if marker else "quote" if style.is_quote else None
        composer.gap(LINE if kind == last == "item" else PARAGRAPH)
        if kind:
            composer.begin(kind, min(style.heading, 6) or (style.level + 1 if marker else 1))
        if marker and any(text.strip() for text, _ in runs):
            composer.mark(marker)
        for text, letters in runs:
            emphasis = [each for each in _EMPHASIS if each in letters and not (style.heading and each in style.letters)]
            for each in emphasis:
                composer.begin(each)
            composer.gap(LINE) if text == LINE else composer.write(text)
            for each in emphasis:
                composer.end(each)
        if kind:
            composer.end(kind)
        return kind or ""

    def _runs(self, parent: Element, style: _Style) -> Iterator[tuple[str, frozenset[str]]]:
        """Pieces of text, and how their letters look. Text boxes are put by for the paragraph's end."""
        for child in _children(parent):
            name = _name(child)
            if name == "r":
                named = self._style(setting(child, "rPr", "rStyle")).letters
                own = (replace(style, letters=style.letters | named) if named else style).with_own(child)
                yield from () if "hidden" in own.letters else self._runs(child, own)
            elif name == "t":
                yield (child.text or "").replace(LINE, " "), style.letters
            elif name in ("br", "cr", *_CHARACTERS):
                yield _CHARACTERS.get(name, LINE), style.letters
            elif name in ("footnoteReference", "endnoteReference"):
                yield self._cite(name.removesuffix("Reference"), attribute(child, "id")), frozenset({"raised"})
            elif name == "txbxContent":
                self._boxes.append(child)
            elif name == "drawing" and next(child.iter("{*}txbxContent"), None) is None:
                said = next((each.get("descr") for each in child.iter("{*}docPr")), None)
                yield f" [{said or 'picture'}] ", frozenset()
            elif name in (*_SIGNS_BEFORE, "num", "d", "rad"):
                inner = "".join(text for text, _ in self._runs(child, style))
                is_whole = name != "d" and (inner.isalnum() or not inner)
                sign = "√" if name == "rad" else _SIGNS_BEFORE.get(name, "") * bool(inner)
                yield sign + (inner if is_whole else f"({inner})"), style.letters
            elif name == "naryPr":
                yield setting(child, "chr") or "∫", style.letters
            else:
                yield from self._runs(child, style)

    def _cite(self, kind: str, note_id: str) -> str:
        if (note := self._notes.pop((kind, note_id), None)) is None:
            return ""
        self._note_counts[kind] += 1
        label = numeral(self._note_counts[kind], "1" if kind == "footnote" else "i")
        self.cited.append((label, note))
        return f"[{label}]"

    def _rows(self, table: Element) -> list[list[Cell]]:
        rows: list[list[Cell]] = []
        above: dict[int, Cell] = {}
        for row in (each for each in _within(table, "tr") if setting(each, "trPr", "del") is None):
            column = whole_number(setting(row, "trPr", "gridBefore"), 0)
            rows.append([Cell(columns=column)] if column else [])
            for element in _within(row, "tc"):
                columns = whole_number(setting(element, "tcPr", "gridSpan"), 1)
                if setting(element, "tcPr", "vMerge") in ("", "continue") and column in above:
                    above[column].rows += 1
                else:
                    above[column] = Cell(columns=columns)
                    rows[-1].append(above[column])
                    if setting(row, "trPr", "tblHeader") not in (None, *_OFF):
                        above[column].content.begin("bold")
                self.blocks(element, above[column].content)
                column += columns
        return rows

    def _style(self, style_id: str | None) -> _Style:
        if style_id not in self._styles:
            self._styles[style_id] = _Style()  # A style may be based on itself.
            if style_id and (defined := self._defined.get(style_id)) is not None:
                style, name = self._style(setting(defined, "basedOn")), (setting(defined, "name") or "").lower()
                numbered = re.fullmatch("heading ([1-9])", name)
                self._styles[style_id] = replace(
                    style,
                    heading=int(numbered[1]) if numbered else 1 if name == "title" else style.heading,
                    is_code=style.is_code or bool(_CODE_STYLE.search(name)),
                    is_quote=style.is_quote or bool(_QUOTE_STYLE.search(name)),
                ).with_own(defined)
        return self._styles[style_id]


def _write_code(composer: Composer, lines: list[str]) -> None:
    if lines:
        composer.gap(PARAGRAPH)
        composer.begin("code")
        composer.write_verbatim(LINE.join(lines))
        composer.end("code")
        composer.gap(PARAGRAPH)
        lines.clear()


def _name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _children(parent: Element) -> list[Element]:
    """Of content that is given in several forms for different programs, only the first."""
    children = [child for child in parent if _name(child) not in _NOT_READ]
    return children[:1] if _name(parent) == "AlternateContent" else children


def _within(parent: Element, *names: str) -> Iterator[Element]:
    """The outermost elements of these names, also inside the wrappers of forms and of tracked insertions."""
    for child in _children(parent):
        yield from [child] if _name(child) in names else _within(child, *names)
