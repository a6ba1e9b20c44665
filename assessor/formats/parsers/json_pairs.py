"""Runs, qrels, pools and groups from JSON: records, the layouts of pandas, and objects keyed by topic."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, Literal

from assessor.errors import InputError
from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import Header, header_for
from assessor.formats.io.source import InputFile
from assessor.formats.parsers import json_records
from assessor.formats.parsers.json_cursor import Cursor
from assessor.formats.parsers.json_nesting import Nesting, names_a_list
from assessor.formats.tables import Record, Table, flat_record, sampled_table
from assessor.model import examples

Holds = Literal["records", "record", "topics", "other"]
"""What a member of the outer object is: an array of whole records, one of them, an object keyed by topic, or none."""

_SKIMMED = 30
_SHAPES = {
    "runs": '{"topic": {"document": score}} or {"topic": ["document", ...]}',
    "qrels": '{"topic": {"document": grade}} or {"topic": ["relevant document", ...]}',
    "pool": '{"topic": ["document", ...]}',
    "groups": '{"run": "group"} or {"group": ["run", ...]}',
}


def is_json(file: InputFile) -> bool:
    return json_records.is_json(file) or bool(re.match(r"\s*\[\s*(\[|\d+\s*,)", file.head))


def table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _Reader(file, notes).records())


class _Reader:
    def __init__(self, file: InputFile, notes: list[str]) -> None:
        self._file, self._notes = file, notes
        self._header: Header = header_for(file.kind, file.options)
        self._cursor, self._nesting = Cursor(file), Nesting(file, notes)

    def records(self) -> Iterator[Record]:
        if self._cursor.peek() == "[":
            yield from self._array()
        elif self._cursor.peek() == "{":
            yield from self._object()
        else:
            self._cursor.value()
            raise self._unknown_shape(self._cursor.line)
        if self._cursor.peek():
            raise self._cursor.unexpected("the end of the file")

    def _unknown_shape(self, line: int) -> InputError:
        cause = f"This JSON does not have the shape of {self._file.kind}."
        return self._file.error(cause, f"Give an array of objects, {_SHAPES[self._file.kind]}.", line)

    def _record(self) -> Iterator[Record]:
        line, value = self._cursor.line, self._cursor.value()
        if not isinstance(value, dict):
            raise self._unknown_shape(line)
        for pair in self._nesting.records(value, line):
            yield line, flat_record(pair)

    def _array(self) -> Iterator[Record]:
        for _ in self._cursor.items("[]"):
            yield from self._record()

    def _object(self) -> Iterator[Record]:
        members = self._skim()
        matched = [members[name] for name in self._header.match(list(members)).values()]
        holds = {name: self._holds(value) for name, value in members.items()}
        if isinstance(members.get("columns"), list) and isinstance(members.get("data"), list):
            yield from self._rows(list(map(cell_text, members["columns"])))
        elif not self._header.lacks(list(members)) and all(isinstance(value, dict | list) for value in matched):
            yield from self._columns()
        elif {"records", "topics"} & set(holds.values()):
            yield from self._wrapped(holds)
        elif set(holds.values()) == {"record"}:
            for _ in self._cursor.names():
                yield from self._record()
        elif any(not isinstance(value, dict | list) for value in matched) and (
            self._file.kind != "groups" or not self._header.lacks(list(members))
        ):
            while self._cursor.peek():
                yield from self._record()
        else:
            yield from self._by_topic()

    def _skim(self) -> dict[str, Any]:
        """The first members of the outer object. One that is too large to hold stands as its start suggests."""
        cursor, members = Cursor(self._file), dict[str, Any]()
        for name in islice(cursor.names(), _SKIMMED):
            start = cursor.peek()
            try:
                members[name] = cursor.value()
            except InputError as error:
                if error.cause != self._file.too_long(None).cause:
                    raise
                members[name] = _Large(start == "[")
                break
        return members

    def _holds(self, value: object) -> Holds:
        if isinstance(value, _Large):
            return "records" if value.is_array else "topics"
        if isinstance(value, list) and value and isinstance(value[0], dict):
            first = next(Nesting(self._file, []).records(value[0]), {})
            return "other" if self._header.lacks(list(first)) else "records"
        if not (isinstance(value, dict) and value):
            return "other"
        if not self._header.lacks(list(value)):
            return "record"
        is_nested = all(isinstance(inner, dict | list) for inner in value.values()) and self._file.kind != "groups"
        return "topics" if is_nested and not self._is_one_pair(next(iter(value.values()))) else "other"

    def _is_one_pair(self, value: object) -> bool:
        """Whether it is the inner object of `{topic: {document: {"score": 1}}}`."""
        return isinstance(value, dict) and bool({"score", "rank", "grade"} & self._header.match(list(value)).keys())

    def _wrapped(self, holds: Mapping[str, Holds]) -> Iterator[Record]:
        """Whole runs or qrels beside other members. Where there are several, the keys say whose each is."""
        readable = [each for each in holds.values() if each in ("records", "topics")]
        owner = {"runs": "system", "qrels": "judge"}.get(self._file.kind)
        passed_over, found = [], 0
        for name in self._cursor.names():
            shape = holds.get(name) or {"[": "records", "{": "topics"}.get(self._cursor.peek())
            if shape not in ("records", "topics"):
                if self._cursor.value() not in ({}, []):
                    passed_over.append(name)
                continue
            found += 1
            if found > 1 and len(readable) == 1:
                raise self._unknown_shape(self._cursor.line)
            whose = {owner: name} if owner and len(readable) > 1 else {}
            for line, record in self._array() if shape == "records" else self._by_topic():
                # The key may only repeat what the record says anyway, such as its topic.
                yield line, record if shape == "records" and name in record.values() else whose | record
        if passed_over:
            self._notes.append(f"{self._file.name}: passed over {examples(map(quoted, passed_over))}.")

    def _rows(self, columns: list[str]) -> Iterator[Record]:
        """pandas' `orient="split"`."""
        for name in self._cursor.names():
            if name != "data":
                self._cursor.value()
                continue
            for _ in self._cursor.items("[]"):
                line, row = self._cursor.line, self._cursor.value()
                if not isinstance(row, list) or len(row) != len(columns):
                    raise self._unknown_shape(line)
                yield line, flat_record(dict(zip(columns, row, strict=True)))

    def _columns(self) -> Iterator[Record]:
        """A member for each column, with a list of cells or, as pandas writes by default, cells by row."""
        line, columns = self._cursor.line, dict[str, dict[Any, Any]]()
        for name in self._cursor.names():
            if self._cursor.peek() == "{":
                columns[name] = {row: self._cursor.value() for row in self._cursor.names()}
            elif isinstance(value := self._cursor.value(), list):
                columns[name] = dict(enumerate(value))
        rows = next(iter(columns.values())).keys()
        if any(cells.keys() != rows for cells in columns.values()):
            raise self._file.error(
                "The columns have different numbers of rows.", "Give each a cell on every row.", line
            )
        for row in rows:
            yield line, flat_record({name: cells[row] for name, cells in columns.items()})

    def _by_topic(self) -> Iterator[Record]:
        cursor, keys, lists = self._cursor, 0, 0
        for key in cursor.names():
            keys += 1
            if self._file.kind == "groups":
                yield from self._group(key)
            elif cursor.peek() == "{":
                # Key by key, because `json.loads` hides a document that comes twice.
                for document in cursor.names():
                    line, value = cursor.line, cursor.value()
                    yield line, {"topic": key, "docid": document, **self._values(value, line)}
            elif cursor.peek() == "[":
                lists += names_a_list(key)
                for rank, _ in enumerate(cursor.items("[]"), 1):
                    line, value = cursor.line, cursor.value()
                    yield line, {"topic": key, **self._listed(value, rank, line)}
            else:
                line, _ = cursor.line, cursor.value()
                raise self._unknown_shape(line)
        # One such name among many may be somebody's query.
        if lists and 2 * lists >= keys:
            raise self._unknown_shape(cursor.line)

    def _values(self, value: object, line: int) -> dict[str, str]:
        if isinstance(value, dict) and (self._is_one_pair(value) or self._file.kind == "pool"):
            return flat_record(value)
        if isinstance(value, dict | list):
            raise self._unknown_shape(line)
        return {"score": cell_text(value) or "null"}

    def _listed(self, value: object, rank: int, line: int) -> dict[str, str]:
        """An item of a topic's list: a document, a document with its value, or an object."""
        if isinstance(value, list):
            if len(value) != 2:
                raise self._unknown_shape(line)
            return {"docid": cell_text(value[0]), **self._values(value[1], line)}
        if not isinstance(value, dict):
            return {"docid": cell_text(value)} | ({"grade": "1"} if self._file.kind == "qrels" else {"rank": str(rank)})
        cells = flat_record(value)
        is_unranked = self._file.kind == "runs" and "rank" not in self._header.match(list(cells))
        return cells | {"rank": str(rank)} if is_unranked and not self._file.options.rank_column else cells

    def _group(self, key: str) -> Iterator[Record]:
        line, value = self._cursor.line, self._cursor.value()
        members = value if isinstance(value, list) else [value]
        if any(isinstance(member, dict | list) for member in members):
            raise self._unknown_shape(line)
        for member in map(cell_text, members):
            yield line, {"run": member, "group": key} if isinstance(value, list) else {"run": key, "group": member}


class _Large:
    def __init__(self, is_array: bool) -> None:
        self.is_array = is_array
