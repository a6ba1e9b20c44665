"""The SMART format of Cranfield, CISI, CACM and MED: `.I 1` begins a record, and `.T` or `.W` a field."""

import re
from collections.abc import Iterator

from assessor.formats import source
from assessor.formats.cells import paragraphs
from assessor.formats.json_records import Record
from assessor.formats.source import InputFile

_MARKER = re.compile(r"\.(?:I[ \t]+(\S.*)|([A-Z])\s*)")
_NAMES = {"I": "id", "T": "title", "W": "text", "A": "authors", "B": "source", "K": "keywords", "X": "citations"}


def smart_records(file: InputFile) -> Iterator[Record]:
    fields: dict[str, list[str]] = {}
    start, size, current = 0, 0, "W"
    for number, line in file.lines():
        marker = _MARKER.fullmatch(line)
        if marker and (marker[1] or marker[2] == "I"):
            if fields:
                yield start, _record(fields)
            fields, start, size, current = {"I": [marker[1] or ""]}, number, 0, "W"
        elif not fields:
            if line.strip():
                raise file.error("A SMART file begins with .I and an id.", "Check --input-format.", number)
        elif marker:
            current = marker[2]
        else:
            # An indented line begins a paragraph.
            fields.setdefault(current, []).append("\n" + line if line.startswith("  ") else line)
            size += len(line) + 1
            if size > source.MAX_RECORD:
                raise file.too_long(start)
    if fields:
        yield start, _record(fields)


def _record(fields: dict[str, list[str]]) -> dict[str, str]:
    return {_NAMES.get(letter, letter): paragraphs("\n".join(lines)) for letter, lines in fields.items()}
