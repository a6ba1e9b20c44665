"""Records from JSON Lines and from JSON of any size, each with its line."""

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal

from assessor.errors import InputError
from assessor.formats.cells import cell_text
from assessor.formats.columns import Header, header_for
from assessor.formats.io import source
from assessor.formats.io.source import InputFile, Line
from assessor.formats.parsers.delimited import table_of_lines
from assessor.formats.tables import NESTS, Record, Table, flat_record, sampled_table

_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_OBJECT = re.compile(r'\{\s*["}]')
_ARRAY_OF_OBJECTS = re.compile(r"\[\s*\{")
_DECODER = json.JSONDecoder()
_MARGIN = 64
"""A value that ends this near the end of the text read so far may be a number cut short."""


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


def _invalid(file: InputFile, error: Exception, line: int) -> InputError:
    detail = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "too deep or too large"
    return file.error(f"This is not valid JSON ({detail}).", "Mend it, or check that the file is complete.", line)


def _record(file: InputFile, value: object, line: int) -> Iterator[Record]:
    if isinstance(value, dict):
        yield line, flat_record(value)
    else:
        file.broken(file.error("The record is not a JSON object.", 'Write it as {"name": value, ...}.', line))


def _json_lines(file: InputFile, lines: Iterable[Line]) -> Iterator[Record]:
    for number, line in lines:
        if line and not line.isspace():
            try:
                yield from _record(file, _DECODER.decode(line), number)
            except (ValueError, RecursionError) as error:
                file.broken(_invalid(file, error, number))


def _json_records(file: InputFile, header: Header) -> Iterator[Record]:
    """An array of objects, bare or wrapped in an object; objects one after another; or one object keyed by id."""
    cursor = _Cursor(file)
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


def _array_records(cursor: "_Cursor") -> Iterator[Record]:
    for _ in cursor.items("[]"):
        line = cursor.line
        yield from _record(cursor.file, cursor.value(), line)


def _shape(file: InputFile, header: Header) -> Literal["records", "keyed", "wrapped"]:
    """Whether the first object's keys are the names of fields, are ids, or lead to an array of records."""
    cursor = _Cursor(file)
    names: list[str] = []
    for name in islice(cursor.names(), 50):
        if cursor.peek() == "{" and not names and name not in NESTS:
            return "keyed"
        if file.kind in ("topics", "documents") and cursor.at_objects() and header.lacks(names):
            return "wrapped"
        names.append(name)
        cursor.value()
    return "records" if header.match(names) else "keyed"


def _keyed_records(cursor: "_Cursor") -> Iterator[Record]:
    kind = cursor.file.kind
    for key in cursor.names():
        line = cursor.line
        if kind in ("runs", "qrels", "pool"):
            yield from _pairs(cursor, key)
        elif kind == "groups":
            yield line, {"run": key, "group": cell_text(cursor.value())}
        elif isinstance(value := cursor.value(), dict):
            yield line, {"id": key, **flat_record(value)}
        elif isinstance(value, str):
            yield line, {"id": key, "text": value}
        else:
            remedy = 'Give an array of objects, or {"id": "text", ...}.'
            raise cursor.file.error(f"This JSON does not have the shape of {kind}.", remedy, line)


def _pairs(cursor: "_Cursor", topic: str) -> Iterator[Record]:
    """`{document: score}` is read key by key, because `json.loads` hides a document that comes twice."""
    if cursor.peek() == "[" and cursor.file.kind != "qrels":
        for rank, _ in enumerate(cursor.items("[]"), 1):
            line, value = cursor.line, cursor.value()
            cells = flat_record(value) if isinstance(value, dict) else {"docid": cell_text(value)}
            yield line, {"topic": topic, "rank": str(rank), **cells}
    else:
        for document in cursor.names():
            yield cursor.line, {"topic": topic, "docid": document, "score": cell_text(cursor.value()) or "null"}


class _Cursor:
    """Walks through JSON while holding little more than one value of it."""

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.line = 1
        self._chunks = file.utf8_chunks()
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._text = ""
        self._at = 0

    def _read_more(self) -> bool:
        chunk = next(self._chunks, None)
        self._text, self._at = self._text[self._at :], 0
        try:
            self._text += self._decoder.decode(chunk or b"", final=chunk is None)
        except UnicodeDecodeError as error:
            lines = self._text.count("\n") + error.object.count(b"\n", 0, error.start)
            raise self.file.undecodable(self.line + lines) from None
        return chunk is not None

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def at_objects(self) -> bool:
        return bool(_ARRAY_OF_OBJECTS.match(self._text, self._at))

    def unexpected(self, expected: str) -> InputError:
        return _invalid(self.file, json.JSONDecodeError(f"Expecting {expected}", "", 0), self.line)

    def _take(self, character: str) -> None:
        if self.peek() != character:
            raise self.unexpected(f"'{character}'")
        self._at += 1
        self.peek()

    def value(self) -> object:
        more = True
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
                if not more or end + _MARGIN < len(self._text):
                    self._move(end)
                    return value
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos + _MARGIN > len(self._text)
                if not (more and cut_short):
                    raise _invalid(self.file, error, self.line + self._text.count("\n", self._at, error.pos)) from None
            except (ValueError, RecursionError) as error:
                raise _invalid(self.file, error, self.line) from None
            if len(self._text) - self._at > source.MAX_RECORD:
                raise self.file.too_long(self.line)
            # Each try parses from the value's start, so the text is doubled between tries.
            enough = min(2 * (len(self._text) - self._at), source.MAX_RECORD)
            while (more := self._read_more()) and len(self._text) <= enough:
                pass

    def items(self, brackets: str) -> Iterator[None]:
        """Stops before each item of an array or object, which the caller then reads."""
        self._take(brackets[0])
        if self.peek() != brackets[1]:
            yield
            while self.peek() == ",":
                self._take(",")
                yield
        self._take(brackets[1])

    def names(self) -> Iterator[str]:
        for _ in self.items("{}"):
            if self.peek() != '"':
                raise self.unexpected("a name in double quotes")
            key = str(self.value())
            self._take(":")
            yield key
