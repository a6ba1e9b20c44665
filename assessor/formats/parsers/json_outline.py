"""What the JSON files of search tools share: one object, with lists of objects in it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from assessor.errors import InputError
from assessor.formats.cells import cell_text, quoted
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.json_cursor import Cursor


class Part(dict[str, Any]):
    """An object, with the line on which it, or the item that holds it, begins."""

    def __init__(self, file: InputFile, line: int, members: Mapping[str, Any]) -> None:
        super().__init__(members)
        self.file, self.line = file, line

    def text(self, *names: str) -> str:
        """The first of these members that is filled."""
        return next(filter(None, (cell_text(self.get(name)) for name in names)), "")

    def needed(self, *names: str) -> str:
        if not (text := self.text(*names)).strip():
            raise self.error(f"An entry has no {quoted(names[0])}.")
        return text

    def part(self, name: str) -> "Part":
        """Empty if it is absent or null."""
        return self._as_part(name, self.get(name) or {})

    def parts(self, name: str) -> list["Part"]:
        if not isinstance(items := self.get(name) or [], list):
            raise self.error(f"{quoted(name)} is not a list.")
        return [self._as_part(name, item) for item in items]

    def error(self, cause: str) -> InputError:
        return self.file.error(cause, "Mend it, or export the file again.", self.line)

    def _as_part(self, name: str, value: object) -> "Part":
        if not isinstance(value, dict):
            raise self.error(f"{quoted(name)} holds {quoted(cell_text(value))}, where an object belongs.")
        return value if isinstance(value, Part) else Part(self.file, self.line, value)


def is_object_with(file: InputFile, *patterns: str) -> bool:
    """Whether the file is one object, and not JSON Lines, whose start has all these patterns."""
    if not re.match(r"\s*\{", file.head) or re.match(r"\s*\{.*\}[ \t\r]*\n\s*\{", file.head):
        return False
    return all(re.search(pattern, file.head) for pattern in patterns)


def outline(file: InputFile) -> Part:
    """The whole file. Its lists are read item by item, so they may be larger than one record."""
    cursor = Cursor(file)
    cursor.peek()
    whole = Part(file, cursor.line, {})
    for name in cursor.names():
        whole[name] = list(_items(cursor)) if cursor.peek() == "[" else cursor.value()
    if cursor.peek():
        raise cursor.unexpected("the end of the file")
    return whole


def _items(cursor: Cursor) -> Iterator[object]:
    for _ in cursor.items("[]"):
        line, value = cursor.line, cursor.value()
        yield Part(cursor.file, line, value) if isinstance(value, dict) else value
