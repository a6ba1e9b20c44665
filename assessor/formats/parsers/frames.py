"""Data frames, as the tables that their CSV files would be."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import QUERY_TEXTS, header_for, plain_name
from assessor.formats.io.memory import GivenFrame
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.name_columns import MOST_NAMES, has_known_heading
from assessor.formats.tables import Record, Table, distinct_names, flat_record
from assessor.model import storable
from assessor.ranking import Floats

_BATCH = 1000
_ID_ROLES = ("id", "topic", "document")
_NAME_TYPES = ("string", "integer", "categorical")


class _Columns:
    """A frame's columns, and the levels of its index that hold something, by the names that a header would give."""

    def __init__(self, file: InputFile) -> None:
        frame = cast(GivenFrame, file).frame
        self.file, self.length = file, len(frame)
        self.header = header_for(file.kind, file.options)
        found = [(str(name), frame.iloc[:, place]) for place, name in enumerate(frame.columns)]
        own = [name for name, _ in found]
        for level, name in enumerate(frame.index.names):
            if name is not None and str(name) not in own:
                found.append((str(name), pd.Series(frame.index.get_level_values(level))))
        # An index of text with no name, as `DataFrame.from_dict` makes it, is the id if nothing else is.
        lacks_id = file.kind in ("topics", "documents") and "id" not in self.header.match([name for name, _ in found])
        if lacks_id and frame.index.names == [None] and frame.index.inferred_type == "string":
            found.append(("id", pd.Series(frame.index)))
        self.names = distinct_names([name for name, _ in found])
        self.header.require(file, self.names, None)
        self.by_name = dict(zip(self.names, (column for _, column in found), strict=True))
        self.roles = self.header.match(self.names)
        for role in _ID_ROLES:
            if role in self.roles:
                self._refuse_rounded_ids(self.roles[role])

    def _refuse_rounded_ids(self, name: str) -> None:
        column = self.by_name[name]
        if types.is_float_dtype(column):
            exact = 2**24 if str(column.dtype).lower().startswith("float32") else 1e15
            for row in np.flatnonzero(np.abs(_floats(column)) >= exact)[:1].tolist():
                cause = f"The ids in {quoted(name)} are floating-point numbers, and this one may have lost digits."
                raise self.file.error(cause, "Read ids as text, with dtype=str.", row + 1)

    def values(self, name: str, rows: slice) -> list[object]:
        column = self.by_name[name].iloc[rows]
        return cast(list[object], column.astype(object).where(column.notna(), None).tolist())

    def texts(self, name: str) -> list[str]:
        column = self.by_name[name]
        if types.is_bool_dtype(column):
            column = column.astype("Int8")  # As a grade, True is 1.
        if types.is_numeric_dtype(column) or isinstance(column.dtype, pd.CategoricalDtype):
            codes, distinct = pd.factorize(column)
            # A missing value has the code -1, and so gets the last of these.
            texts = np.array([*map(cell_text, distinct.tolist()), ""], object)
            return cast(list[str], texts[codes].tolist())
        with self._converting():
            return [cell if type(cell) is str else cell_text(_plain(cell)) for cell in self.values(name, slice(None))]

    def strings(self, name: str) -> pa.StringArray:
        column = self.by_name[name]
        is_exact = isinstance(column.dtype, pd.StringDtype) or types.is_integer_dtype(column)
        array = pa.array(column if is_exact else self.texts(name))
        whole = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
        return whole.cast(pa.string()).fill_null("")

    def value_counts(self) -> dict[str, int]:
        """How many values each column has that has no role, and may name a system or a judge."""
        counts = {}
        for name, column in self.by_name.items():
            if name in self.roles.values():
                continue
            is_known = has_known_heading(name)
            with suppress(TypeError, NotImplementedError):  # Cells such as arrays of features cannot be counted.
                if is_known or column.iloc[:_BATCH].nunique() <= MOST_NAMES:
                    count = column.nunique(dropna=False)
                    if is_known or (count <= MOST_NAMES and types.infer_dtype(column) in _NAME_TYPES):
                        counts[name] = count
        return counts

    def records(self) -> Iterator[Record]:
        for start in range(0, self.length, _BATCH):
            self.file.watcher.advance(0)
            columns = [self.values(name, slice(start, start + _BATCH)) for name in self.names]
            for line, row in enumerate(zip(*columns, strict=True), start + 1):
                with self._converting(line):
                    record = flat_record(dict(zip(self.names, map(_plain, row), strict=True)))
                self.file.check_record_size(record.values(), line)
                yield line, record

    @contextmanager
    def _converting(self, line: int | None = None) -> Iterator[None]:
        try:
            yield
        except (TypeError, ValueError) as error:
            raise self.file.error(f"A cell cannot be read as text ({error}).", "Convert or drop it.", line) from None


def _plain(value: object) -> object:
    """NumPy's scalars and arrays as Python's."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _floats(column: "pd.Series[Any]") -> Floats:
    return column.to_numpy(np.float64, na_value=np.nan)


def table(file: InputFile, notes: list[str]) -> Table:
    columns = _Columns(file)
    return Table(columns.header, columns.names, columns.records(), whole_column=columns.texts)


def name_columns(file: InputFile) -> list[str]:
    return list(_Columns(file).value_counts())


@dataclass(frozen=True)
class RunColumns:
    columns: tuple[str, ...]
    topic_column: str
    topics: pa.StringArray
    documents: pa.StringArray
    scores: Floats
    ranks: Floats | None
    tag: str


def run_columns(file: InputFile) -> RunColumns | None:
    """A run as arrays, unchecked. None unless its scores and ranks are numbers, and no column may name several runs."""
    columns = _Columns(file)
    roles = columns.roles
    numbers = {role: columns.by_name[roles[role]] for role in ("score", "rank") if role in roles}
    if (
        "milliseconds" in roles
        or "score" not in numbers
        or not all(map(types.is_any_real_numeric_dtype, numbers.values()))
    ):
        return None
    try:
        topics, documents = columns.strings(roles["topic"]), columns.strings(roles["document"])
        tags = columns.strings(roles["tag"]).unique().to_pylist() if "tag" in roles else [""]
    except UnicodeError:
        return None
    varying = [name for name, count in columns.value_counts().items() if count > 1]
    if len(tags) > 1 or file.options.run_column or any(plain_name(name) not in QUERY_TEXTS for name in varying):
        return None
    ranks = _floats(numbers["rank"]) if "rank" in numbers else None
    tag = storable(tags[0].strip())
    return RunColumns(columns.names, roles["topic"], topics, documents, _floats(numbers["score"]), ranks, tag)
