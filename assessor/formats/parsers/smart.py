"""The SMART format of Cranfield, CISI, CACM and MED: `.I 1` begins a record, and `.T` or `.W` a field."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from assessor.errors import Message, Option
from assessor.formats.cells import paragraphs
from assessor.formats.io import source
from assessor.formats.io.source import InputFile
from assessor.formats.tables import Record, Table, sampled_table

_MARKER = re.compile(r"\.(?:I[ \t]+(\S.*)|([A-Z])\s*)")
_NAMES = {"I": "id", "T": "title", "W": "text", "A": "authors", "B": "source", "K": "keywords", "X": "citations"}


def is_smart(file: InputFile) -> bool:
    return bool(re.match(r"\.I[ \t]+\S", file.head.lstrip()))


def table(file: InputFile, notes: list[str]) -> Table:
    return replace(sampled_table(file, _records(file)), qrels_may_count_positions=True)


def _records(file: InputFile) -> Iterator[Record]:
    fields: defaultdict[str, io.StringIO] = defaultdict(io.StringIO)
    start, size, current = 0, 0, "W"
    for number, line in file.lines():
        marker = _MARKER.fullmatch(line)
        if marker and (marker[1] or marker[2] == "I"):
            if fields:
                yield start, _record(fields)
            fields, start, size, current = defaultdict(io.StringIO), number, 0, "W"
            fields["I"].write(marker[1] or "")
        elif not fields:
            if line.strip():
                raise file.error(
                    "A SMART file begins with .I and an id.", Message("Check ", Option("format"), "."), number
                )
        elif marker:
            current = marker[2]
        else:
            # An indented line begins a paragraph.
            fields[current].write(f"\n{line}\n" if line.startswith("  ") else f"{line}\n")
            size += len(line) + 1
            if size > source.MAX_RECORD:
                raise file.too_long(start)
    if fields:
        yield start, _record(fields)


def _record(fields: dict[str, io.StringIO]) -> dict[str, str]:
    return {_NAMES.get(letter, letter): paragraphs(text.getvalue()) for letter, text in fields.items()}
