"""The fast path for a large corpus of which few documents are wanted.

It only drops lines: those that it proves to be sound records with unwanted ids. All others, and every block in which
anything is unusual, go on to the general parser.
"""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.json
from numpy.typing import NDArray

from assessor.arrays import ranges
from assessor.formats.cells import NOT_IN_IDS
from assessor.formats.parallel import map_ahead
from assessor.formats.source import InputFile, Line

_TAB, _LINE_FEED, _RETURN, _OPEN, _CLOSE = b"\t\n\r{}"
_SLICE = 1 << 18
"""Small enough for NumPy's temporary arrays to stay in the processor's cache."""
_PRINTABLE = bytes(range(33, 127))

Positions = NDArray[np.intp]
Codes = NDArray[np.uint8]


@dataclass(frozen=True)
class _Sifted:
    line_count: int
    kept: list[tuple[int, bytes]]
    """Lines, each with its index in the block."""


class Sieve:
    """The lines of a TSV or JSON Lines file. Once `id_column` is set, those that are not needed are left out."""

    def __init__(self, file: InputFile, wanted: Set[str]) -> None:
        self._file = file
        self._wanted = wanted
        self.id_column: str | None = None

    def __iter__(self) -> Iterator[Line]:
        blocks, first = self._file.blocks(), 1
        for block in blocks:
            yield from self._file.lines_of(block, first, one_per_record=True)
            first += block.count(b"\n")
            if self.id_column is not None:
                break
        for sifted in map_ahead(self._sift, blocks):
            if isinstance(sifted, bytes):
                yield from self._file.lines_of(sifted, first, one_per_record=True)
                first += sifted.count(b"\n")
            else:
                yield from ((first + index, line.decode().removesuffix("\r")) for index, line in sifted.kept)
                first += sifted.line_count

    def _sift(self, block: bytes) -> _Sifted | bytes:
        codes = np.frombuffer(block, np.uint8)
        controls = _controls(codes)
        kinds = codes[controls]
        ends = controls[kinds == _LINE_FEED]
        starts = np.concatenate([[0], ends[:-1] + 1])
        if not kinds.all() or not _is_utf8(block):
            return block
        if self._file.format == "tsv":
            ids = self._tabbed_ids(codes, controls, kinds, starts)
        else:
            ids = self._json_ids(block, codes, starts, ends)
        if ids is None:
            return block
        found = list(compress(range(len(ids)), map(self._wanted.__contains__, ids)))
        spans = zip(found, starts[found].tolist(), ends[found].tolist(), strict=True)
        return _Sifted(len(ends), [(row, block[start:end]) for row, start, end in spans])

    def _tabbed_ids(self, codes: Codes, controls: Positions, kinds: Codes, starts: Positions) -> list[str] | None:
        columns = self._file.columns
        separating = (kinds == _TAB) | (kinds == _LINE_FEED)
        separators = controls[separating]
        if len(separators) != len(starts) * len(columns):
            return None
        grid = separators.reshape(len(starts), len(columns))
        if (codes[grid[:, -1]] != _LINE_FEED).any():
            return None
        place = columns.index(self.id_column)
        id_starts = grid[:, place - 1] + 1 if place else starts
        # Every id with the separator after it, gathered in one step.
        packed = codes[ranges(id_starts, grid[:, place] + 1 - id_starts)].tobytes()
        text = packed.decode()
        ids = (text.split("\t") if place < len(columns) - 1 else text.replace("\r\n", "\n").split("\n"))[:-1]
        return ids if b'"' not in packed and _are_sound(ids) else None

    def _json_ids(self, block: bytes, codes: Codes, starts: Positions, ends: Positions) -> list[str] | None:
        # With these, and as many rows as lines, each line is exactly one object.
        lasts = ends - 1 - (codes[ends - 1] == _RETURN)
        if (ends == starts).any() or (codes[starts] != _OPEN).any() or (codes[lasts] != _CLOSE).any():
            return None
        read = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
        for id_type in (pa.string(), pa.int64()):
            schema = pa.schema([(self.id_column, id_type)])
            parse = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="ignore")
            try:
                column = pyarrow.json.read_json(pa.BufferReader(block), read, parse).column(0)
                if column.null_count or len(column) != len(starts):
                    return None
                ids: list[str] = column.cast(pa.string()).to_pylist()
            except (pa.ArrowException, UnicodeError):
                continue
            return ids if _are_sound(ids) else None
        return None


def _controls(codes: Codes) -> Positions:
    """Where the tabs, line ends and NULs are."""
    starts = range(0, len(codes), _SLICE)
    return np.concatenate([(codes[start : start + _SLICE] <= _RETURN).nonzero()[0] + start for start in starts])


def _are_sound(ids: list[str]) -> bool:
    text = "".join(ids)
    plain = text.isascii() and not text.encode().translate(None, _PRINTABLE)
    return all(ids) and (plain or not NOT_IN_IDS.search(text))


def _is_utf8(block: bytes) -> bool:
    """Arrow checks several times faster than `bytes.decode`, and lets other threads run."""
    offsets = pa.py_buffer(np.array([0, len(block)], np.int32))
    try:
        pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(block)]).cast(pa.string())
    except pa.ArrowInvalid:
        return False
    return True
