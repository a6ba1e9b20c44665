"""Between Arrow, NumPy and Python. pyarrow's own conversions import pandas, which takes longer than scoring a run."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Number = TypeVar("Number", bound=np.generic)
Hashes = NDArray[np.uint64]

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, which spreads a product's upper bits well.
_HASHED_WORDS = 8
_HASHED_AT_ONCE = 1 << 17  # Temporary arrays then stay in the processor's cache.
_COMPARED_AT_ONCE = 1 << 16
_LARGEST_KEPT = 30 << 20  # Freeing more than 32 MiB has no such effect.


def keep_freed_memory() -> None:
    """glibc gives large blocks back to the system, and pays for each page again, until it has freed a larger one."""
    np.empty(_LARGEST_KEPT, np.uint8)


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


def hash_pairs(topics: Sequence[str], offsets: NDArray[np.int64], documents: pa.StringArray) -> Hashes:
    """Equal pairs have equal hashes, and others rarely do. `topics[t]` has `documents[offsets[t]:offsets[t + 1]]`."""
    hashes = np.repeat(np.array([crc32(topic.encode()) << 32 for topic in topics], np.uint64), np.diff(offsets))
    for start in range(0, len(documents), _HASHED_AT_ONCE):
        hashes[start : start + _HASHED_AT_ONCE] ^= _hash_strings(documents.slice(start, _HASHED_AT_ONCE))
    hashes *= _MIXER
    return hashes


def _hash_strings(strings: pa.StringArray) -> Hashes:
    """Of their last bytes, eight at a time, since Arrow does not give out its own hashes."""
    _, offsets, data = strings.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(strings) + 1, 4 * strings.offset).astype(np.int64)
    lengths, hashes = np.diff(bounds), np.zeros(len(strings), np.uint64)
    width = 8 * min(max(-(-int(lengths.max()) // 8), 1), _HASHED_WORDS)
    padded = bytes(width) + memoryview(data or b"")[bounds[0] : bounds[-1]]
    tails = np.ndarray(len(padded) - width + 1, f"V{width}", padded, strides=(1,))[bounds[1:] - bounds[0]]
    shortest = lengths.min()
    for back, word in zip(range(width, 0, -8), tails.view("<u8").reshape(len(strings), -1).T, strict=True):
        # The shift drops the bytes before the string's start. A word that is all before it leaves the hash at 0.
        hashes ^= word if back <= shortest else word >> (8 * np.maximum(back - lengths, 0)).view(np.uint64)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes


def has_repeat(hashes: Hashes, offsets: NDArray[np.int64]) -> bool:
    """True if a topic has one of its `hash_pairs` twice. A few topics are compared at a time, to stay in the cache."""
    cuts = offsets[np.flatnonzero(np.diff(offsets // _COMPARED_AT_ONCE)) + 1]
    return any(map(_has_repeat, np.split(hashes, cuts)))


def _has_repeat(hashes: Hashes) -> bool:
    """Each hash claims a slot, and only the few that lose theirs are sorted, which is faster than sorting all."""
    bits = len(hashes).bit_length() + 1
    slots, places = (hashes >> np.uint64(64 - bits)).view(np.int64), np.arange(len(hashes), dtype=np.int32)
    owners = np.empty(1 << bits, np.int32)
    owners[slots] = places
    winners = owners.take(slots)
    losers = np.flatnonzero(winners != places)
    lost = hashes.take(losers)
    if (lost == hashes.take(winners.take(losers))).any():
        return True
    lost.sort()
    return bool((lost[1:] == lost[:-1]).any())


class HashFilter:
    """Rules out most of the hashes that are not among some."""

    def __init__(self, wanted: Hashes) -> None:
        bits = len(wanted).bit_length() + 4
        self._shift, self._marks = np.uint64(64 - bits), np.zeros(1 << bits, np.bool_)
        self._marks[wanted >> self._shift] = True

    def candidates(self, hashes: Hashes) -> NDArray[np.int64]:
        """The positions of those that may be wanted."""
        starts = range(0, len(hashes) or 1, _HASHED_AT_ONCE)
        places = ((hashes[start : start + _HASHED_AT_ONCE] >> self._shift).view(np.int64) for start in starts)
        return np.flatnonzero(np.concatenate(list(map(self._marks.take, places))))


def offsets_of(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """Where each of these stretches starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], lengths.cumsum()])


def ranges(starts: NDArray[np.int64], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each, one after another."""
    offsets = offsets_of(lengths)
    shifts, places = starts - offsets[:-1], np.arange(offsets[-1])
    return places + np.repeat(shifts, lengths) if shifts.any() else places
