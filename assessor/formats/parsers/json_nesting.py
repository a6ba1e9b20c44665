"""JSON records that keep what matters one level down: in a wrapper, or in a list of documents."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from assessor.formats.cells import quoted
from assessor.formats.columns import TOPIC_IDS, header_for, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.tables import NESTS

Object = dict[str, Any]

_WRAPPERS = ("row", "inputs", "kwargs", "metadata")
"""Those of Hugging Face's rows, LangSmith's examples and LangChain's documents."""
_DOCUMENTS = "(doc|document|passage|chunk|context|product)(s|ids|nos)|p?ids"
_RELEVANT = re.compile(f"(rel|relevant|pos|positives?|gold)({_DOCUMENTS})?|(expected|answer|reference)({_DOCUMENTS})")
_LISTED = re.compile(f"(retrieved|ranked)?({_DOCUMENTS})|retrieved|results|hits|candidates|ranking")
_OTHER_LISTS = re.compile(f"((hard)?neg(atives?)?|(ir|non|not)rel(evant)?)({_DOCUMENTS})?|scores|labels|grades")


def names_a_list(key: str) -> bool:
    """Whether a key says what a list holds, as `positives` or `queries` does, and so is no topic."""
    name = plain_name(key)
    known = (_RELEVANT, _LISTED, _OTHER_LISTS)
    return name in ("queries", "questions", "topics", "qids", "queryids") or any(each.fullmatch(name) for each in known)


class Nesting:
    """Gives the flat records that an object stands for. One that has what it needs stands for itself."""

    def __init__(self, file: InputFile, notes: list[str]) -> None:
        self._file, self._notes = file, notes
        self._header = header_for(file.kind, file.options)
        self._roles: Callable[[tuple[str, ...]], Mapping[str, str]] = lru_cache(256)(self._header.match)
        self._lacks: Callable[[tuple[str, ...]], object] = lru_cache(256)(self._header.lacks)

    def records(self, value: Object, line: int | None = None) -> Iterator[Object]:
        if self._file.kind != "documents" and isinstance(value.get("query"), dict):
            value = self._with_id_of_query(value)
        if self._file.kind in ("topics", "documents"):
            yield self._unwrapped(value)
        elif self._file.kind in ("runs", "qrels", "pool") and list in map(type, value.values()):
            yield from self._pairs(value, line)
        else:
            yield value

    def _with_id_of_query(self, value: Object) -> Object:
        """RankLLM writes `"query": {"qid": ..., "text": ...}`."""
        own = [cell for name, cell in value["query"].items() if plain_name(name) in (*TOPIC_IDS, "id")]
        outer = (*TOPIC_IDS, "id") if self._file.kind == "topics" else TOPIC_IDS
        if any(plain_name(name) in outer for name in value):
            return value
        return value | ({"qid": own[0]} if own else {"query": value["query"].get("text", value["query"])})

    def _unwrapped(self, value: Object) -> Object:
        may_be_wrapped = self._file.kind == "topics" or not value.keys().isdisjoint(_WRAPPERS)
        if not may_be_wrapped or self._will_do(value):
            return value
        whole = value
        for name in _WRAPPERS:
            if isinstance(inner := whole.get(name), dict):
                # LangChain's own `id` is null, or the path of its class.
                outer = {key: cell for key, cell in whole.items() if key != name and not _is_no_id(key, cell)}
                whole = outer | {f"{name}.{key}" if key in outer else key: cell for key, cell in inner.items()}
                if self._will_do(whole):
                    return whole
        return self._in_first_language(value) if self._file.kind == "topics" else value

    def _will_do(self, value: Object) -> bool:
        names = tuple(value)
        if _is_no_id("id", value.get("id", "")):
            names = tuple(name for name in names if name != "id")
        if not self._lacks(names):
            return True
        nested = (f"{nest}.{name}" for nest in NESTS if isinstance(value.get(nest), dict) for name in value[nest])
        return not self._lacks((*names, *nested))

    def _in_first_language(self, topic: Object) -> Object:
        """NeuCLIR's topics have their texts in a list, with an item for each language."""
        for name, items in topic.items():
            first = items[0] if isinstance(items, list) and items else None
            if isinstance(first, dict) and {"lang", "language"} & first.keys() and self._will_do(first | topic):
                self._note(f"Each topic is worded as in the first item of its {quoted(name)}.")
                return first | topic
        return topic

    def _pairs(self, value: Object, line: int | None) -> Iterator[Object]:
        """A pair for each document that the record lists. `scores` or the like beside them gives each its value."""
        lists = {name: cell for name, cell in value.items() if isinstance(cell, list)}
        column = self._listed_documents(value, lists)
        if column is None:
            yield value
            return
        documents, options = lists.pop(column), self._file.options
        shared = self._about_topic({name: cell for name, cell in value.items() if name != column and name not in lists})
        beside = {}
        for name, cells in lists.items():
            single = name if name in self._roles((name,)).values() else name.removesuffix("s")
            if not self._roles((single,)).keys() & {"score", "rank", "grade"}:
                self._note(f"The documents are those in {quoted(column)}; left out {quoted(name)}.")
            elif len(cells) == len(documents):
                beside[single] = cells
            else:
                cause = f"The lists {quoted(column)} and {quoted(name)} differ in length."
                raise self._file.error(cause, "Give each document a value.", line)
        for place, item in enumerate(documents):
            own = item if isinstance(item, dict) else {options.document_column or "docno": item}
            pair = shared | {name: cells[place] for name, cells in beside.items()} | own
            roles = self._roles(tuple(pair))
            if self._file.kind == "runs" and "rank" not in roles:
                pair["rank"] = place + 1
            elif self._file.kind == "qrels" and "grade" not in roles and self._are_relevant(column):
                pair["grade"] = 1
            yield pair

    def _about_topic(self, cells: Object) -> Object:
        """Beside a list of documents, an `id` is the topic's, and a score is that of the whole list."""
        roles = self._roles(tuple(cells))
        if (
            "document" in roles
            and not self._file.options.topic_column
            and plain_name(roles.get("topic", "")) not in TOPIC_IDS
        ):
            cells = cells | {"qid": cells[roles["document"]]}
        left_out = {roles.get(role) for role in ("document", "score", "rank")}
        return {name: cell for name, cell in cells.items() if name not in left_out}

    def _listed_documents(self, value: Object, lists: Mapping[str, list[Any]]) -> str | None:
        column = self._roles(tuple(value)).get("document")
        if column in lists:
            return column
        if column and plain_name(column) != "id":
            return None
        usual = {"runs": (_LISTED,), "qrels": (_RELEVANT, _LISTED)}.get(self._file.kind, (_LISTED, _RELEVANT))
        for pattern in usual:
            if found := [name for name in lists if pattern.fullmatch(plain_name(name))]:
                # Beside a list of ids, another may hold the texts.
                return max(found, key=lambda name: plain_name(name).endswith("ids"))
        return None

    def _are_relevant(self, column: str) -> bool:
        return bool(self._file.options.document_column or _RELEVANT.fullmatch(plain_name(column)))

    def _note(self, note: str) -> None:
        self._notes += [note] * (note not in self._notes)


def _is_no_id(name: str, cell: object) -> bool:
    return name == "id" and (cell is None or isinstance(cell, list))
