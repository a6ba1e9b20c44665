"""Records from JSON Lines and from JSON of any size, each with its line."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from assessor.formats.cells import quoted
from assessor.formats.columns import UNNAMED, plain_name
from assessor.formats.io.source import InputFile, Line
from assessor.formats.parsers.delimited import table_of_lines
from assessor.formats.parsers.json_cursor import DECODER, Cursor, invalid
from assessor.formats.parsers.json_nesting import Nesting
from assessor.formats.parsers.json_shapes import Shape, Shapes
from assessor.formats.tables import Record, Table, flat_record, sampled_table
from assessor.model import examples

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
    return table_of_lines(file, lambda lines: sampled_table(file, _json_lines(file, lines, notes)))


def json_table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _Reader(file, notes).records())


def _record(file: InputFile, nesting: Nesting, value: object, line: int) -> Iterator[Record]:
    if not isinstance(value, dict):
        file.broken(file.error("The record is not a JSON object.", 'Write it as {"name": value, ...}.', line))
    elif file.kind == "topics" and list in map(type, value.values()) and (inner := Shapes(file).inner_records(value)):
        yield from ((line, flat_record(each)) for each in inner)
    else:
        for each in nesting.records(value, line):
            yield line, flat_record(each)


def _json_lines(file: InputFile, lines: Iterable[Line], notes: list[str]) -> Iterator[Record]:
    nesting = Nesting(file, notes)
    for number, line in lines:
        if line and not line.isspace():
            try:
                yield from _record(file, nesting, DECODER.decode(line), number)
            except (ValueError, RecursionError) as error:
                file.broken(invalid(file, error, number))


class _Reader:
    """Topics or documents, from wherever the file's shape says that they are."""

    def __init__(self, file: InputFile, notes: list[str]) -> None:
        self._file, self._notes = file, notes
        self._shapes, self._nesting, self._cursor = Shapes(file), Nesting(file, notes), Cursor(file)
        self._read: list[str] = []
        self._left_out: list[str] = []

    def records(self) -> Iterator[Record]:
        shape = self._shapes.of_file()
        try:
            yield from self._records(shape)
            while shape == "record" and self._cursor.peek():
                yield from self._records(shape)
        except RecursionError as error:
            raise invalid(self._file, error, self._cursor.line) from None
        if self._cursor.peek():
            raise self._cursor.unexpected("the end of the file")
        if self._left_out:
            read, left_out = (examples(map(quoted, names), 10) for names in (self._read, self._left_out))
            note = f"The {self._file.kind} are those in {read}; left out {left_out}."
            self._notes += [note] * (note not in self._notes)

    def _records(self, shape: Shape) -> Iterator[Record]:
        cursor = self._cursor
        cursor.peek()
        if not isinstance(shape, str):
            for name in cursor.names():
                if name not in shape:
                    self._left_out.append(name)
                    self._skip()
                    continue
                self._read += [name] * isinstance(shape[name], str)
                yield from self._records(shape[name])
        elif shape == "keyed":
            yield from self._keyed()
        elif shape in ("array", "texts"):
            for _ in cursor.items("[]"):
                line, value = cursor.line, cursor.value()
                yield from _record(self._file, self._nesting, {"text": value} if shape == "texts" else value, line)
        elif shape == "record":
            line = cursor.line
            yield from _record(self._file, self._nesting, cursor.value(), line)
        else:
            line, frame = cursor.line, cursor.value()
            yield from ((line, flat_record(row)) for row in self._frame_rows(frame, shape, line))

    def _skip(self) -> None:
        """Item by item, since what is left out may be larger than a record."""
        cursor, opening = self._cursor, self._cursor.peek()
        for _ in cursor.names() if opening == "{" else cursor.items("[]") if opening == "[" else [None]:
            cursor.value()

    def _keyed(self) -> Iterator[Record]:
        counts_rows = None
        for key in self._cursor.names():
            line, value = self._cursor.line, self._cursor.value()
            counts_rows = key == "0" if counts_rows is None else counts_rows
            if isinstance(value, dict):
                # pandas keys the rows by their numbers.
                has_id = "id" in map(plain_name, value) or (counts_rows and self._shapes.has_own_id(value))
                yield from _record(self._file, self._nesting, value if has_id else {"id": key, **value}, line)
            elif isinstance(value, str) and not self._shapes.names_a_field(key):
                yield line, {"id": key, "text": value}
            else:
                cause = f"This JSON does not have the shape of {self._file.kind}: see {quoted(key)}."
                raise self._file.error(cause, 'Give an array of objects, or {"id": "text", ...}.', line)

    def _frame_rows(self, frame: Any, shape: str, line: int) -> list[dict[str, Any]]:
        """pandas' index is the id if it is text and nothing else is. Otherwise it is there to be chosen."""
        try:
            if shape == "split":
                rows = [dict(zip(map(str, frame["columns"]), row, strict=True)) for row in frame["data"]]
                index = frame.get("index")
            else:
                first = next(iter(frame.values()))
                index = list(first) if isinstance(first, dict) else None
                if index and any(list(column) != index for column in frame.values()):
                    raise ValueError
                columns = [list(column.values()) if index else column for column in frame.values()]
                rows = [dict(zip(frame, row, strict=True)) for row in zip(*columns, strict=True)]
            if not (index and rows) or self._shapes.has_own_id(rows[0]):
                return rows
            counts_rows = list(map(str, index)) == list(map(str, range(len(rows))))
            return [{UNNAMED if counts_rows else "id": key, **row} for key, row in zip(index, rows, strict=True)]
        except (TypeError, ValueError, AttributeError):
            raise self._file.error(
                "The columns do not have the same rows.", "Give an array of objects.", line
            ) from None
