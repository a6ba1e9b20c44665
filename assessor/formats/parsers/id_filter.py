"""The fast path for a large corpus of which few documents are wanted.

It only drops lines: those that it proves to be sound records with unwanted ids. All others, and every block in which
anything is unusual, go on to the general parser.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.json
from numpy.typing import NDArray

from assessor.arrays import ranges
from assessor.formats.cells import NOT_IN_IDS
from assessor.formats.io.parallel import map_ahead
from assessor.formats.io.source import InputFile, Line
from assessor.formats.tables import Table

_TAB, _LINE_FEED, _RETURN, _OPEN, _CLOSE = b"\t\n\r{}"
_SLICE = 1 << 18
"""Small enough for NumPy's temporary arrays to stay in the processor's cache."""
_PRINTABLE = bytes(range(33, 127))
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
"""The multiplier of Fibonacci hashing."""

Positions = NDArray[np.intp]
Codes = NDArray[np.uint8]


@dataclass(frozen=True)
class _Filtered:
    line_count: int
    kept: list[tuple[int, bytes]]
    """Lines, each with its index in the block."""


@dataclass(frozen=True)
class _Ids:
    """Ids end to end, because making a string of each would cost as much as the rest of the filtering."""

    packed: bytes
    lengths: Positions

    def are_sound(self) -> bool:
        plain = not self.packed.translate(None, _PRINTABLE)
        return bool(self.lengths.all()) and (plain or not NOT_IN_IDS.search(self.packed.decode()))

    def buckets(self, bits: int) -> NDArray[np.uint64]:
        """A hash of the last eight bytes of each."""
        padded = bytes(8) + self.packed
        words: NDArray[np.uint64] = np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))
        tails = words[self.lengths.cumsum()] >> (8 * np.maximum(8 - self.lengths, 0)).astype(np.uint64)
        return np.asarray((tails * _GOLDEN_RATIO) >> np.uint64(64 - bits), np.uint64)


class _Wanted:
    """A table of hashes rules out some 98 in 100 of the other ids at once."""

    def __init__(self, ids: Set[str]) -> None:
        encoded = list(map(str.encode, ids))
        self._ids, self._bits = set(encoded), len(ids).bit_length() + 6
        self._possible = np.zeros(1 << self._bits, bool)
        self._possible[_Ids(b"".join(encoded), np.array(list(map(len, encoded)), np.intp)).buckets(self._bits)] = True

    def rows_of(self, ids: _Ids) -> list[int]:
        rows = np.flatnonzero(self._possible[ids.buckets(self._bits)])
        spans = zip(rows.tolist(), ids.lengths.cumsum()[rows].tolist(), ids.lengths[rows].tolist(), strict=True)
        return [row for row, end, length in spans if ids.packed[end - length : end] in self._ids]


class IdFilter:
    """The lines of a TSV or JSON Lines file. After `start`, those that are not needed are left out."""

    def __init__(self, file: InputFile, wanted: Set[str]) -> None:
        self._file = file
        self._wanted_ids = wanted
        self._id_column = ""
        self._columns: tuple[str, ...] = ()
        self._is_tabbed = False

    def start(self, table: Table) -> None:
        """Begin to filter, now that the first lines have shown where the ids are."""
        self._id_column, self._columns, self._is_tabbed = table.roles["id"], table.columns, table.delimiter == "\t"

    def __iter__(self) -> Iterator[Line]:
        blocks, first = self._file.blocks(), 1
        for block in blocks:
            yield from self._file.lines_of(block, first, one_per_record=True)
            first += block.count(b"\n")
            if self._id_column:
                break
        for filtered in map_ahead(self._filter, blocks):
            if isinstance(filtered, bytes):
                yield from self._file.lines_of(filtered, first, one_per_record=True)
                first += filtered.count(b"\n")
            else:
                yield from ((first + index, line.decode().removesuffix("\r")) for index, line in filtered.kept)
                first += filtered.line_count

    def _filter(self, block: bytes) -> _Filtered | bytes:
        codes = np.frombuffer(block, np.uint8)
        controls = _controls(codes)
        kinds = codes[controls]
        ends = controls[kinds == _LINE_FEED]
        starts = np.concatenate([[0], ends[:-1] + 1])
        if not kinds.all() or not _is_utf8(block):
            return block
        if self._is_tabbed:
            ids = self._tabbed_ids(codes, controls, kinds, starts)
        else:
            ids = self._json_ids(block, codes, starts, ends)
        if ids is None or not ids.are_sound():
            return block
        found = self._wanted.rows_of(ids)
        spans = zip(found, starts[found].tolist(), ends[found].tolist(), strict=True)
        return _Filtered(len(ends), [(row, block[start:end]) for row, start, end in spans])

    @cached_property
    def _wanted(self) -> _Wanted:
        """Made on first use, because a corpus may be thousands of files too small to filter."""
        return _Wanted(self._wanted_ids)

    def _tabbed_ids(self, codes: Codes, controls: Positions, kinds: Codes, starts: Positions) -> _Ids | None:
        columns = self._columns
        separating = (kinds == _TAB) | (kinds == _LINE_FEED)
        separators = controls[separating]
        if len(separators) != len(starts) * len(columns):
            return None
        grid = separators.reshape(len(starts), len(columns))
        if (codes[grid[:, -1]] != _LINE_FEED).any():
            return None
        place = columns.index(self._id_column)
        id_starts = grid[:, place - 1] + 1 if place else starts
        lengths = grid[:, place] - id_starts
        if place == len(columns) - 1:
            lengths -= codes[grid[:, place] - 1] == _RETURN
        packed = codes[ranges(id_starts, lengths)].tobytes()
        return None if b'"' in packed else _Ids(packed, lengths)

    def _json_ids(self, block: bytes, codes: Codes, starts: Positions, ends: Positions) -> _Ids | None:
        # If each line is in braces and Arrow finds as many rows as lines, each line is exactly one object.
        lasts = ends - 1 - (codes[ends - 1] == _RETURN)
        if (ends == starts).any() or (codes[starts] != _OPEN).any() or (codes[lasts] != _CLOSE).any():
            return None
        read = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
        for id_type in (pa.string(), pa.int64()):
            schema = pa.schema([(self._id_column, id_type)])
            parse = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
            try:
                column = pyarrow.json.read_json(pa.BufferReader(block), read, parse).column(0)
                if column.null_count or len(column) != len(starts):
                    return None
                ids = column.cast(pa.string()).combine_chunks()
                ids.validate(full=True)  # An escape can be half a surrogate pair.
            except pa.ArrowException:
                continue
            _, offsets, text = ids.buffers()
            bounds = np.frombuffer(offsets, np.int32)[ids.offset : ids.offset + len(ids) + 1].astype(np.intp)
            return _Ids(bytes(text or b"")[bounds[0] : bounds[-1]], np.diff(bounds))
        return None


def _controls(codes: Codes) -> Positions:
    """Where the tabs, line ends and NULs are."""
    starts = range(0, len(codes), _SLICE)
    return np.concatenate([(codes[start : start + _SLICE] <= _RETURN).nonzero()[0] + start for start in starts])


def _is_utf8(block: bytes) -> bool:
    """Arrow checks several times faster than `bytes.decode`, and lets other threads run."""
    offsets = pa.py_buffer(np.array([0, len(block)], np.int32))
    try:
        pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(block)]).cast(pa.string())
    except pa.ArrowInvalid:
        return False
    return True
