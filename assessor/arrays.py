"""Between Arrow, NumPy and Python. pyarrow's own conversions import pandas, which takes longer than scoring a run."""

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Number = TypeVar("Number", bound=np.generic)


def to_arrow(numbers: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(numbers))
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), [None, buffer])


def to_numpy(numbers: pa.Array, kind: type[Number]) -> NDArray[Number]:
    """An array without nulls as this kind of number. The result may be read-only."""
    return np.from_dlpack(numbers).astype(kind, copy=False) if len(numbers) else np.empty(0, kind)


def to_strings(texts: Iterable[str]) -> pa.StringArray:
    encoded = list(map(str.encode, texts))
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers).cast(pa.string())


def positions_in(values: pa.Array, among: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The positions of the values that occur in `among`, and the position there of each."""
    found = pc.index_in(values, among)
    return to_numpy(pc.indices_nonzero(found.is_valid()), np.int64), to_numpy(found.drop_null(), np.int64)


class PairTable:
    """Pairs to search for among many lines. A topic is given as its index."""

    def __init__(self, topics: NDArray[np.integer], documents: pa.Array) -> None:
        encoded = documents.dictionary_encode()
        self._documents = encoded.dictionary
        keys = self._key(topics, to_numpy(encoded.indices, np.int64))
        self._keys, self._first, self._distinct = np.unique(keys, return_index=True, return_inverse=True)

    def _key(self, topics: NDArray[np.integer], documents: NDArray[np.int64]) -> NDArray[np.int64]:
        return topics.astype(np.int64) * len(self._documents) + documents

    @property
    def first_places(self) -> NDArray[np.int64]:
        """For each pair of the table, the first place at which the table has it."""
        return self._first[self._distinct]

    def find(self, topics: NDArray[np.integer], documents: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The lines that hold a pair of the table, and the first place of that pair in the table."""
        lines, found = positions_in(documents, self._documents)
        keys = self._key(topics[lines], found)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        same = self._keys[places] == keys
        return lines[same], self._first[places[same]]


def offsets_of(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each of these stretches starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], lengths.cumsum()])


def ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each, one after another."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
