"""The bullets and numbers of a Word file's paragraphs, which the file holds only as rules for counting."""

import re
from typing import Any

from assessor.formats.parsers.composer import bullet, numeral

Element = Any
"""Of lxml, which has no type annotations."""

_LIKE = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVELS = 9


def attribute(element: Element, name: str = "val") -> str:
    """Whatever its namespace, since strict files have another."""
    return next((str(value) for key, value in element.items() if key.rpartition("}")[2] == name), "")


def setting(element: Element | None, *path: str) -> str | None:
    """The value of the element at this path. None if there is none, and empty if it has no value."""
    found = None if element is None else element.find("/".join(f"{{*}}{name}" for name in path))
    return None if found is None else attribute(found)


def whole_number(text: str | None, usual: int) -> int:
    return int(text) if text and re.fullmatch("[0-9]{1,9}", text) else usual


class Numbering:
    def __init__(self, root: Element | None) -> None:
        def by(name: str, key: str) -> dict[str, Element]:
            return {} if root is None else {attribute(each, key): each for each in root.iterfind(f"{{*}}{name}")}

        self._lists, self._rules = by("num", "numId"), by("abstractNum", "abstractNumId")
        self._levels: dict[str, dict[int, Element]] = {}
        self._counts: dict[str, dict[int, int]] = {}
        """Lists with the same rules count on from one another."""
        self._restarts: dict[tuple[str, int], int] = {}

    def next_marker(self, list_id: str, level: int) -> str | None:
        """None if there is no such list."""
        levels = self._levels_of(list_id)
        if level not in levels:
            return None
        counts = self._counts.setdefault(setting(self._lists[list_id], "abstractNumId") or "", {})
        following = counts[level] + 1 if level in counts else _start(levels[level])
        counts[level] = self._restarts.pop((list_id, level), following)
        for deeper in range(level + 1, _LEVELS):
            counts.pop(deeper, None)
        if setting(levels[level], "numFmt") == "bullet":
            return bullet(level + 1)

        def number(place: re.Match[str]) -> str:
            of = int(place[1]) - 1
            style = "" if setting(levels[level], "isLgl") is not None else setting(levels.get(of), "numFmt") or ""
            count = counts.setdefault(of, _start(levels.get(of)))
            return "" if style == "none" else numeral(count, _LIKE.get(style, "1")).zfill(2 * (style == "decimalZero"))

        return " ".join(re.sub("%([1-9])", number, (setting(levels[level], "lvlText") or "")[:100]).split())

    def _levels_of(self, list_id: str) -> dict[int, Element]:
        if list_id in self._lists and list_id not in self._levels:
            rules = self._rules.get(setting(self._lists[list_id], "abstractNumId") or "")
            if style := setting(rules, "numStyleLink"):
                rules = next((each for each in self._rules.values() if setting(each, "styleLink") == style), None)
            found = [*(() if rules is None else rules.iterfind("{*}lvl")), *self._lists[list_id].iter("{*}lvl")]
            self._levels[list_id] = {_level(each): each for each in found if _level(each) < _LEVELS}
            for override in self._lists[list_id].iterfind("{*}lvlOverride"):
                if start := setting(override, "startOverride"):
                    self._restarts[list_id, _level(override)] = whole_number(start, 1)
        return self._levels.get(list_id, {})


def _level(element: Element) -> int:
    return whole_number(attribute(element, "ilvl"), 0)


def _start(level: Element | None) -> int:
    return whole_number(setting(level, "start"), 1)
