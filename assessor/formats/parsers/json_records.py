"""Records from JSON Lines and from JSON of any size, each with its line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from assessor.formats.columns import Header, header_for
from assessor.formats.io.source import InputFile, Line
from assessor.formats.parsers.delimited import table_of_lines
from assessor.formats.parsers.json_cursor import DECODER, Cursor, invalid
from assessor.formats.tables import NESTS, Record, Table, flat_record, sampled_table

_OBJECT = re.compile(r'\{\s*["}]')


def is_json_lines(file: InputFile) -> bool:
    """It is known by most of its lines, so that a broken first one is refused as that."""
    if _is_array(file):
        return False
    objects = sum(bool(_OBJECT.match(line)) and line.rstrip().endswith("}") for line in file.head_lines)
    return file.suffix in (".jsonl", ".ndjson") or (objects > 1 and objects * 2 > len(file.head_lines))


def is_json(file: InputFile) -> bool:
    head = file.head.lstrip()
    return _is_array(file) or bool(_OBJECT.match(head)) or (file.suffix == ".json" and head.startswith("{"))


def _is_array(file: InputFile) -> bool:
    head = file.head.lstrip()
    return bool(re.match(r'\[\s*[{"\]]', head)) or (file.suffix == ".json" and head.startswith("["))


def json_lines_table(file: InputFile, notes: list[str]) -> Table:
    return table_of_lines(file, lambda lines: sampled_table(file, _json_lines(file, lines)))


def json_table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _json_records(file, header_for(file.kind, file.options)))


def _record(file: InputFile, value: object, line: int) -> Iterator[Record]:
    if isinstance(value, dict):
        yield line, flat_record(value)
    else:
        file.broken(file.error("The record is not a JSON object.", 'Write it as {"name": value, ...}.', line))


def _json_lines(file: InputFile, lines: Iterable[Line]) -> Iterator[Record]:
    for number, line in lines:
        if line and not line.isspace():
            try:
                yield from _record(file, DECODER.decode(line), number)
            except (ValueError, RecursionError) as error:
                file.broken(invalid(file, error, number))


def _json_records(file: InputFile, header: Header) -> Iterator[Record]:
    """An array of objects, bare or wrapped in an object; objects one after another; or one object keyed by id."""
    cursor = Cursor(file)
    if cursor.peek() == "[":
        yield from _array_records(cursor)
    elif (shape := _shape(file, header)) == "wrapped":
        for _ in cursor.names():
            if cursor.at_objects():
                yield from _array_records(cursor)
            else:
                cursor.value()
    elif shape == "records":
        while cursor.peek():
            line = cursor.line
            yield from _record(file, cursor.value(), line)
    else:
        yield from _keyed_records(cursor)
    if cursor.peek():
        raise cursor.unexpected("the end of the file")


def _array_records(cursor: Cursor) -> Iterator[Record]:
    for _ in cursor.items("[]"):
        line = cursor.line
        yield from _record(cursor.file, cursor.value(), line)


def _shape(file: InputFile, header: Header) -> Literal["records", "keyed", "wrapped"]:
    """Whether the first object's keys are the names of fields, are ids, or lead to an array of records."""
    cursor = Cursor(file)
    names: list[str] = []
    for name in islice(cursor.names(), 50):
        if cursor.peek() == "{" and not names and name not in NESTS:
            return "keyed"
        if cursor.at_objects() and header.lacks(names):
            return "wrapped"
        names.append(name)
        cursor.value()
    return "records" if header.match(names) else "keyed"


def _keyed_records(cursor: Cursor) -> Iterator[Record]:
    kind = cursor.file.kind
    for key in cursor.names():
        line = cursor.line
        if isinstance(value := cursor.value(), dict):
            yield line, {"id": key, **flat_record(value)}
        elif isinstance(value, str):
            yield line, {"id": key, "text": value}
        else:
            remedy = 'Give an array of objects, or {"id": "text", ...}.'
            raise cursor.file.error(f"This JSON does not have the shape of {kind}.", remedy, line)
