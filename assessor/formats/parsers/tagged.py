"""The records of TREC's SGML files, which are too loose for an XML parser."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from assessor.formats.io import source
from assessor.formats.io.source import InputFile

Element = tuple[int, bytes, bool]
"""The line on which an element begins, its bytes from the opening tag on, and whether it has a closing tag."""

_VALUE = r"""\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++)"""
TAG = re.compile(rf"<(/?)([A-Za-z][\w:.-]*+)((?:\s++[\w:.-]++(?:{_VALUE})?+)*+)\s*+/?>")
"""What may be a tag: its slash, name and attributes. Text such as `vector<int>` looks the same."""
_ATTRIBUTE = re.compile(rf"\s++[\w:.-]++{_VALUE}")
_GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_LETTERS = {f"{name}gr;": chr(code) for code, name in enumerate(_GREEK.split(), ord("α"))}
_ENTITIES = html5 | _LETTERS | {name.capitalize(): letter.upper() for name, letter in _LETTERS.items()}
_ENTITIES |= {"hyph;": "-", "blank;": " "}
"""HTML's, ISO's Greek letters, and two of the Federal Register's."""


def elements(file: InputFile, name: str) -> Iterator[Element]:
    """Each element of this name. It ends at its closing tag, at the next of its name, or with the file."""
    tags = re.compile(rb"<(/?)%b(?:[ \t][^<>\n]*)?>" % name.encode(), re.IGNORECASE)
    parts: list[bytes] = []
    line, start = 1, 0
    for block in file.blocks():
        at = 0
        for tag in tags.finditer(block):
            line += block.count(b"\n", at, tag.start())
            if start:
                yield start, _joined(file, [*parts, block[at : tag.start()]], start), bool(tag[1])
            elif tag[1]:
                file.broken(file.error(f"This </{name}> has no <{name}> before it.", "Mend the record.", line))
            parts, at, start = [], tag.start(), 0 if tag[1] else line
        line += block.count(b"\n", at)
        if start:
            parts.append(block[at:])
            if sum(map(len, parts)) > source.MAX_RECORD:
                raise file.too_long(start)
    if start:
        yield start, b"".join(parts), False


def _joined(file: InputFile, parts: list[bytes], line: int) -> bytes:
    if sum(map(len, parts)) > source.MAX_RECORD:
        raise file.too_long(line)
    return b"".join(parts)


def has_bare_words(tag: re.Match[str]) -> bool:
    """As `x<y and y>z` has, where a tag would have attributes with values."""
    return bool(tag[3] and _ATTRIBUTE.sub("", tag[3]))


def unescaped(text: str) -> str:
    """Only complete entities are replaced: `html.unescape` alone would also change `R&D&notes`."""
    return re.sub(r"&#?\w{1,10};", _character, text)


def _character(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else _ENTITIES.get(entity[0][1:], entity[0])
