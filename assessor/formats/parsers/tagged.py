"""The records of TREC's SGML files, which are too loose for an XML parser."""

import html
import re
from collections.abc import Iterator

from assessor.formats.io import source
from assessor.formats.io.source import InputFile

Element = tuple[int, bytes, bool]
"""The line on which an element begins, its bytes from the opening tag on, and whether it has a closing tag."""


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


def unescaped(text: str) -> str:
    """Only complete entities are replaced: `html.unescape` alone would also change `R&D&notes`."""
    return re.sub(r"&#?\w{1,10};", lambda entity: html.unescape(entity[0]), text)
