"""Data frames, dicts and records in the place of a file, so that the same readers check them."""

from collections.abc import Callable, Mapping, Set
from pathlib import Path
from typing import Any

import pandas as pd

from assessor.errors import AssessorError, InputError
from assessor.formats.io.source import InputFile, Watcher
from assessor.formats.options import Kind, ReadOptions, is_list, label_of, lists_documents
from assessor.model import storable

_VALUES = {"runs": "score", "qrels": "grade", "pool": "value"}
"""What `{topic: {document: value}}` holds, for the kinds that can be given so."""


class GivenFrame(InputFile):
    """Its rows are numbered from 1, as lines are, and `place` words a row as the caller knows it."""

    in_memory = True

    def __init__(
        self,
        frame: pd.DataFrame,
        place: Callable[[int], str],
        label: str,
        kind: Kind,
        options: ReadOptions,
        watcher: Watcher | None,
        wanted: Set[str] | None,
    ) -> None:
        super().__init__(Path(label), kind, options, watcher=watcher, wanted=wanted)
        self.frame = frame
        self._place = place
        self._label = label

    @property
    def name(self) -> str:
        return self._label

    def place(self, line: int) -> str:
        return storable(self._place(line - 1))

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> InputError:
        return InputError(self._label if line is None else f"{self._label}, {self.place(line)}", cause, remedy)


def given_frame(
    source: object,
    kind: Kind,
    options: ReadOptions,
    name: str | None = None,
    *,
    watcher: Watcher | None = None,
    wanted: Set[str] | None = None,
) -> GivenFrame:
    label = label_of(source, kind, name)
    if isinstance(source, pd.DataFrame):
        frame, place = source, _row_names(source.index)
    elif isinstance(source, Mapping) and kind in _VALUES:
        frame, place = _from_dict(source, kind, label)
    elif is_list(source):
        frame, place = _from_records(list(source), kind), lambda row: f"record {row}"
    else:
        raise _unfit(f"a value of the type {type(source).__name__}", kind)
    if not len(frame):
        raise InputError(label, "It is empty.", "Check how it was made.")
    return GivenFrame(frame, place, label, kind, options, watcher, wanted)


def _unfit(what: str, kind: Kind) -> AssessorError:
    forms = f", {{topic: {{document: {_VALUES[kind]}}}}} or ir_measures' records" if kind in _VALUES else ""
    several = ' Give several runs as paths, or as data frames by name: {"bm25": frame}.' if kind == "runs" else ""
    return AssessorError(
        f"The {kind} cannot be read from {what}. Give a path{',' if forms else ' or'} a data frame{forms}.{several}"
    )


def _row_names(index: "pd.Index[Any]") -> Callable[[int], str]:
    def name(row: int) -> str:
        label = index[row : row + 1].tolist()[0]
        return f"row {label}" if index.is_unique else f"row {label} (position {row})"

    return name


def _from_dict(given: Mapping[Any, Any], kind: Kind, label: str) -> tuple[pd.DataFrame, Callable[[int], str]]:
    topics: list[object] = []
    documents: list[object] = []
    values: list[object] = []
    for topic, of_topic in given.items():
        if lists_documents(of_topic) and not (kind == "runs" and isinstance(of_topic, Set)):
            # As in JSON, a run lists its best document first, and qrels list the relevant ones.
            topics += [topic] * len(of_topic)
            documents += of_topic
            values += [-rank if kind == "runs" else 1 for rank in range(1, len(of_topic) + 1)]
            continue
        if not isinstance(of_topic, Mapping):
            cause = f"The key {topic!r} has a value of the type {type(of_topic).__name__}."
            raise InputError(label, cause, f"Give {{topic: {{document: {_VALUES[kind]}}}}}.")
        topics += [topic] * len(of_topic)
        documents += of_topic.keys()
        values += of_topic.values()
    frame = pd.DataFrame({"qid": _column(topics), "docno": _column(documents), _VALUES[kind]: _column(values)})
    return frame, lambda row: f"entry [{topics[row]!r}][{documents[row]!r}]"


def _from_records(records: list[Any], kind: Kind) -> pd.DataFrame:
    fields = getattr(records[0], "_fields", ()) if records else ()
    for record in {type(record): record for record in records}.values():
        if not (fields and isinstance(record, tuple) and getattr(record, "_fields", ()) == fields):
            raise _unfit(f"a list that holds a value of the type {type(record).__name__}", kind)
    return pd.DataFrame({name: _column([record[place] for record in records]) for place, name in enumerate(fields)})


def _column(values: list[object]) -> "pd.Series[Any]":
    """Only values of one type are converted: beside a float or None, pandas would round a long integer id."""
    column = pd.Series(values, dtype=object)
    types = set(map(type, values))
    return column.infer_objects() if len(types) == 1 and str not in types else column
