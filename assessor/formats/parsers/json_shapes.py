"""Where a JSON object keeps its topics or documents, found by its repeating structure."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, TypeAlias

from assessor.formats.columns import QUERY_TEXTS, header_for, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.json_cursor import Cursor

Shape: TypeAlias = "Literal['record', 'array', 'texts', 'keyed', 'columns', 'split'] | Mapping[str, Shape]"
"""`columns` and `split` are pandas' layouts. A mapping names the members that hold the records, with their shapes."""

_LISTS = {
    "topics": ("topics", "queries", "questions", "qas", "requests"),
    "documents": ("documents", "docs", "corpus", "passages", "products"),
    "times": ("times", "latencies", "queries"),
}
_PARTS = re.compile("^sub|section|paragraph|content|body|span|sentence|chunk|comment|ref|cit|context|ctx")
"""Lists of these names are parts of a record, although their items may have ids and texts."""
_MEMBERS = re.compile("data|items|rows|records|entries|examples|samples|tests|(test|eval)?cases|goldens")
"""Lists of these names hold the members of a set."""
_TURN = re.compile(r"\d+(-\d+)?")
"""Where a conversation branches, as in CAsT 2022, the branch's number comes first."""
_SAMPLE = 200
_DEPTH = 4


class Shapes:
    def __init__(self, file: InputFile) -> None:
        self._file, self._header = file, header_for(file.kind, file.options)
        self._is_cut = False

    def of_file(self) -> Shape:
        cursor = Cursor(self._file)
        if cursor.peek() == "[":
            return "array"
        outline = self._outline(cursor, 0)
        is_first_of_many = not self._is_cut and cursor.peek()
        return "record" if is_first_of_many or not isinstance(outline, dict) else self._of_object(outline)

    def inner_records(self, record: Mapping[str, Any]) -> list[Any]:
        """The topics within what looks like one, but is a group of them: a session, say, or SQuAD's article."""
        if self._file.kind != "topics" or self._is_query(record):
            return []
        found = []
        for name, items in record.items():
            if isinstance(items, list) and (objects := [item for item in items if isinstance(item, dict)]):
                if plain_name(name) in ("turn", "turns") and self.has_own_id(record) and self._is_complete(objects[0]):
                    found += [self._turn(record, item) for item in objects if item.get("participant") != "System"]
                elif self._are_topics(record, name, objects[0]):
                    found += objects
                elif not self._is_complete(record) or plain_name(name) == "paragraphs":
                    found += [inner for item in objects for inner in self.inner_records(item)]
        return found

    def _are_topics(self, record: Mapping[str, Any], name: str, first: Mapping[str, Any]) -> bool:
        """Questions with no ids, in a record that has a text of its own, are only aspects of that topic."""
        if self._is_named(name):
            return self._is_complete(first) or (self._is_query(first) and not self._has_text(record))
        return bool(_MEMBERS.fullmatch(plain_name(name))) and self._is_complete(first) and self._is_query(first)

    def _turn(self, conversation: Mapping[str, Any], turn: dict[str, Any]) -> dict[str, Any]:
        """Each conversation counts its turns from 1, so TREC's qrels call the second turn of the 31st `31_2`."""
        if not (column := self._roles(turn).get("id")) or not _TURN.fullmatch(str(turn[column])):
            return turn
        return turn | {column: f"{conversation[self._roles(conversation)['id']]}_{turn[column]}"}

    def has_own_id(self, record: Mapping[str, Any]) -> bool:
        return "id" in self._roles(record)

    def names_a_field(self, key: str) -> bool:
        """Among ids, `description` or `title` tells of the whole file."""
        return plain_name(key) in ("description", "title", "name", "version")

    def _outline(self, cursor: Cursor, depth: int) -> Any:
        """The value with its lists and objects cut short. A corpus is not read on past its first long one."""
        opening = cursor.peek()
        if opening not in ("[", "{") or depth == _DEPTH:
            return cursor.value()
        found: dict[Any, Any] = {}
        for place, name in enumerate(cursor.names() if opening == "{" else cursor.items("[]")):
            value = self._outline(cursor, depth + 1) if opening == "{" and place < _SAMPLE else cursor.value()
            if place < _SAMPLE:
                found[place if name is None else name] = value
            is_corpus = self._file.kind == "documents" and place >= 50 * _SAMPLE
            self._is_cut = self._is_cut or (is_corpus and (opening == "{" or isinstance(value, dict)))
            if self._is_cut:
                break
        return found if opening == "{" else list(found.values())

    def _of_object(self, value: dict[str, Any]) -> Shape:
        if layout := self._pandas_layout(value):
            return layout
        if self._is_keyed(value) and len(value) > 1:
            return "keyed"
        lists = self._lists(value)
        best = max(lists, key=lambda each: each.promise, default=None)
        if best and not self._is_record_around(value, best):
            return _nested([each for each in lists if each is best or each.is_like(best)])
        # A name or two that is usual by chance does not make one record of texts that are keyed by id.
        numbered = sum(bool(re.search(r"\d", name)) for name in value)
        return "record" if self._roles(value) and (self.has_own_id(value) or numbered < 2) else "keyed"

    def _pandas_layout(self, value: dict[str, Any]) -> Literal["columns", "split"] | None:
        rows, names = value.get("data"), value.get("columns")
        if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
            return "split"
        columns = list(value.values())
        if not columns or not all(isinstance(each, list | dict) and type(each) is type(columns[0]) for each in columns):
            return None
        if isinstance(columns[0], list):
            same_rows = len(set(map(len, columns))) == 1 and len(columns) > 1
        else:
            same_rows = len(set(map(tuple, columns))) == 1 and not self._roles(columns[0])
            same_rows = same_rows and (bool(self._roles(value)) or all(map(str.isdigit, columns[0])))
        cells = (cell for each in columns for cell in (each.values() if isinstance(each, dict) else each))
        return "columns" if same_rows and not all(isinstance(cell, dict) for cell in cells) else None

    def _is_keyed(self, value: dict[str, Any]) -> bool:
        records = list(value.values())
        if not records or not all(isinstance(each, dict) for each in records) or any(map(self._is_named, value)):
            return False
        return 2 * sum(self._has_text(each) for each in records) > len(records)

    def _lists(self, value: dict[str, Any], path: tuple[str, ...] = ()) -> list["_List"]:
        found = []
        for name, member in value.items():
            place, is_named = (*path, name), self._is_named(name)
            if isinstance(member, list) and (objects := [item for item in member if isinstance(item, dict)]):
                found.append(self._list(place, "array", objects))
            elif isinstance(member, list) and len(member) > 1 and self._file.kind == "topics":
                # Texts in a list of another name may as well be tags, and are refused.
                found.append(
                    self._list(place, "texts" if is_named else "array", [{"text": member} if is_named else {}])
                )
            elif isinstance(member, dict) and member:
                if self._is_keyed(member):
                    found.append(self._list(place, "keyed", [{"id": "", **each} for each in member.values()]))
                elif is_named and all(isinstance(each, str) for each in member.values()) and not self._roles(member):
                    found.append(self._list(place, "keyed", [{"id": "", "text": each} for each in member.values()]))
                elif len(path) < _DEPTH:
                    found += self._lists(member, place)
        return found

    def _list(self, path: tuple[str, ...], shape: Shape, records: list[dict[str, Any]]) -> "_List":
        first = {name: cell for record in islice(records, 20) for name, cell in record.items()}
        inner = next(iter(self.inner_records(first)), first)
        roles = self._header.match([*inner])
        fits = not self._header.lacks([*inner])
        return _List(path, shape, self._is_named(path[-1]), fits, roles, len(str(records)))

    def _is_record_around(self, value: dict[str, Any], inner: "_List") -> bool:
        """Whether the list is a field of one record, as its authors or its subtopics are."""
        if self._is_query(value):
            return True
        if not self.has_own_id(value) or (inner.is_named and inner.fits):
            return False
        has_texts = "id" in inner.roles and bool(inner.roles.keys() & {"text", "description", *self._topic_title()})
        is_most = 2 * inner.size > len(str(value))
        name = plain_name(inner.path[-1])
        if self._file.kind == "topics" and _MEMBERS.fullmatch(name):
            return name == "examples" and not inner.fits  # A topic may have examples of relevant documents.
        return not (has_texts and is_most) or bool(_PARTS.search(name))

    def _topic_title(self) -> tuple[str, ...]:
        return ("title",) if self._file.kind == "topics" else ()

    def _roles(self, record: Mapping[str, Any]) -> dict[str, str]:
        return self._header.match([*record])

    def _has_text(self, record: Mapping[str, Any]) -> bool:
        names = [name for name, cell in record.items() if not (self._is_named(name) and isinstance(cell, list | dict))]
        return bool(self._header.match(names).keys() - {"id"})

    def _is_complete(self, record: Mapping[str, Any]) -> bool:
        return self.has_own_id(record) and self._has_text(record)

    def _is_query(self, record: Mapping[str, Any]) -> bool:
        names = (plain_name(name) for name, cell in record.items() if isinstance(cell, str))
        return self._file.kind == "topics" and not {*QUERY_TEXTS, "question"}.isdisjoint(names)

    def _is_named(self, name: str) -> bool:
        return plain_name(name).endswith(_LISTS[self._file.kind]) and not plain_name(name).startswith("sub")


@dataclass(frozen=True)
class _List:
    """Something that repeats, and so may be the records."""

    path: tuple[str, ...]
    shape: Shape
    is_named: bool
    fits: bool
    roles: Mapping[str, str]
    size: int

    @property
    def promise(self) -> tuple[bool, bool, bool, int]:
        return self.is_named and self.fits, self.is_named, self.fits, self.size

    def is_like(self, other: "_List") -> bool:
        """As `train` is like `test`, and `documents` are not like `queries`."""
        return self.fits and (self.is_named, self.shape, self.roles) == (other.is_named, other.shape, other.roles)


def _nested(lists: list[_List]) -> Shape:
    members: dict[str, Any] = {}
    for each in lists:
        inner = members
        for name in each.path[:-1]:
            inner = inner.setdefault(name, {})
        inner[each.path[-1]] = each.shape
    return members
