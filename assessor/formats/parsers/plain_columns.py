"""Lines with one space or tab between their cells, read a column at a time and with no string per cell."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assessor.arrays import Number, to_arrow, to_numpy
from assessor.ranking import Floats, Ints

_SPACE, _LINE_END = ord(" "), ord("\n")
_SLICE = 1 << 19
"""Temporary arrays stay in the processor's cache. With less, threads would trade Python's lock too often."""

Positions = NDArray[np.int32]


def find_gaps(block: bytes, width: int) -> Positions | None:
    """By column and line, where the cell ends. None unless each line has `width` cells with one delimiter between."""
    codes, delimiter = np.frombuffer(block, np.uint8), ord("\t") if b"\t" in block else _SPACE
    found, delimiters = [np.empty(0, np.int32)], 0
    for start in range(0, len(codes), _SLICE):
        is_gap = codes[start : start + _SLICE + 1] <= _SPACE
        if (is_gap[0] and not start) or (is_gap[1:] & is_gap[:-1]).any():
            return None
        found.append(np.add(is_gap[:_SLICE].nonzero()[0], start, dtype=np.int32, casting="unsafe"))
        delimiters += int(np.count_nonzero(codes[start : start + _SLICE] == delimiter))
    gaps = np.concatenate(found)
    line_count, rest = divmod(len(gaps), width)
    # With every line's last gap a line end, this count leaves no room for another control character.
    if rest or delimiters != len(gaps) - line_count or (codes.take(gaps[width - 1 :: width]) != _LINE_END).any():
        return None
    return gaps.reshape(-1, width).T


@dataclass(frozen=True, eq=False)
class Columns:
    """A cell that is no number of the kind asked for raises `ArrowInvalid`."""

    block: bytes
    gaps: Positions
    layout: tuple[str, ...]

    def numbers(self, name: str, kind: type[Number]) -> NDArray[Number]:
        cells = self._cells(name)
        return np.frombuffer(cells.cast(pa.from_numpy_dtype(kind)).buffers()[1], kind, len(cells))[::2].copy()

    def whole_numbers(self, name: str) -> Ints:
        """Digits alone are read fastest as integers. That would also accept 0x10, and refuse 1.0."""
        if np.frombuffer(self.block, np.uint8)[1:].take(self._starts(name)).max() <= ord("9"):
            with suppress(pa.ArrowInvalid):
                return self.numbers(name, np.int32).astype(np.int64)
        if not are_whole(numbers := self.numbers(name, np.float64)):
            raise pa.ArrowInvalid
        return numbers.astype(np.int64)

    def stretches(self, name: str) -> tuple[pa.StringArray, Ints]:
        """Of neighbouring lines with the same cell: that cell, and their number."""
        cells = self._cells(name)
        firsts = np.append(0, to_numpy(pc.indices_nonzero(pc.not_equal(cells[2:], cells[:-2])), np.int64) + 2)
        return cells.take(to_arrow(firsts)), np.diff(firsts // 2, append=self.gaps.shape[1])

    def references(self, name: str) -> pa.DictionaryArray:
        """The cells as places in the block, which can be put in order before they are copied."""
        cells = self._cells(name)
        # Nothing refers to the nulls, and Arrow copies faster from an array that has none.
        strings = pa.Array.from_buffers(pa.string(), len(cells), [None, *cells.buffers()[1:]])
        return pa.DictionaryArray.from_arrays(
            to_arrow(np.arange(0, len(cells), 2, dtype=np.int32)), strings, safe=False
        )

    def words(self, name: str) -> list[str]:
        """For ASCII. One split makes the strings several times faster than Arrow does."""
        with_gaps = self._cells(name, overhang=1).drop_null()
        _, bounds, data = with_gaps.buffers()
        start, end = np.frombuffer(bounds, np.int32)[[0, len(with_gaps)]]
        return str(memoryview(data)[start:end], "ascii").split()

    def _starts(self, name: str) -> Positions:
        place = self.layout.index(name)
        starts: Positions = (self.gaps[place - 1] if place else np.append(np.int32(-1), self.gaps[-1, :-1])) + 1
        return starts

    def _cells(self, name: str, overhang: int = 0) -> pa.StringArray:
        """Without a copy. Arrow's strings must adjoin, so what lies between two cells is a null."""
        bounds, ends = np.empty(2 * self.gaps.shape[1], np.int32), self.gaps[self.layout.index(name)]
        bounds[::2], bounds[1::2] = self._starts(name), ends + overhang if overhang else ends
        buffers = b"\x55" * (len(bounds) // 8 + 1), bounds, self.block
        return pa.Array.from_buffers(pa.string(), len(bounds) - 1, list(map(pa.py_buffer, buffers)))


def are_whole(numbers: Floats) -> bool:
    return bool((np.abs(numbers) < 1e15).all() and (numbers == np.floor(numbers)).all())
