"""Texts that read nearly the same, found in time linear in their length.

Two texts' resemblance is the share of their shingles that both have (Broder, 1997). MinHash with banding proposes
pairs, and each is then measured exactly: a pair may be missed, but none is made up.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
import regex
from numpy.typing import NDArray

from assessor.stopping import stoppable

LEAST_RESEMBLANCE = 0.7

_SHINGLE_BYTES = 16
"""From the start of each word, so about three words of English, or five characters of Chinese."""
_BANDS, _ROWS = 16, 3
"""A pair of the least resemblance shares a band with probability 1 - (1 - 0.7 ** 3) ** 16, which is 0.999."""
_NEIGHBOURS = 8
"""A text is set against only so many in a band, or a thousand copies would make half a million pairs."""
_FEWEST_MINIMA = _BANDS * _ROWS * 0.4
"""A pair that shares fewer is not worth measuring. One of the least resemblance is 4.5 deviations above this."""
_BYTES_AT_ONCE = 1 << 14

_SEPARATORS = regex.compile(r"\W+")
_ASCII_TO_SPACE = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_FACTORS = np.random.default_rng(0).integers(0, 2**63, _BANDS * _ROWS + 2, np.uint64) * np.uint64(2) + np.uint64(1)

Hashes = NDArray[np.uint64]


def near_duplicates(texts: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """The places of two texts, the lower first, and their resemblance. Letter case and punctuation play no part."""
    words = [_words(text) for text in stoppable(texts)]
    places = [place for place, each in enumerate(words) if each]
    if len(places) < 2:
        return
    shingles: list[Hashes] = []
    minima = []
    for part in stoppable(_parts([words[place] for place in places])):
        hashes, starts = _shingles(part)
        shingles += [hashes[start:end] for start, end in pairwise(starts.tolist())]
        minima.append(_minima(hashes, starts))

    @lru_cache
    def set_of(text: int) -> set[int]:
        return set(shingles[text].tolist())

    for one, other in stoppable(_proposed(np.concatenate(minima))):
        first, second = set_of(one), set_of(other)
        shared = len(first & second)
        if (resemblance := shared / (len(first) + len(second) - shared)) >= LEAST_RESEMBLANCE:
            yield places[one], places[other], resemblance


def _words(text: str) -> bytes:
    spaced = text if text.isascii() else _SEPARATORS.sub(" ", text)
    return b" ".join(spaced.casefold().encode().translate(_ASCII_TO_SPACE).split())


def _parts(texts: Sequence[bytes]) -> Iterator[Sequence[bytes]]:
    """So that a part's hashes, times all the factors, stay in the processor's cache."""
    start = size = 0
    for end, text in enumerate(texts, 1):
        if (size := size + len(text)) >= _BYTES_AT_ONCE or end == len(texts):
            yield texts[start:end]
            start, size = end, 0


def _minima(hashes: Hashes, starts: NDArray[np.int64]) -> Hashes:
    """By text and factor. A text longer than a part takes a few factors at a time, which bounds the memory."""
    groups = np.array_split(_FACTORS[2:], min(1 + len(hashes) // _BYTES_AT_ONCE, _BANDS * _ROWS))
    return np.vstack([np.minimum.reduceat(np.outer(each, hashes), starts[:-1], axis=1) for each in groups]).T


def _shingles(texts: Sequence[bytes]) -> tuple[Hashes, NDArray[np.int64]]:
    """Their hashes, one text after another; and where each text's begin, and the last one's end."""
    gap = b" " * _SHINGLE_BYTES
    joined = gap.join([b"", *texts, b""])
    codes = np.frombuffer(joined, np.uint8)
    # The scripts that have no spaces take three bytes of UTF-8 or more. There, every character starts a shingle.
    begins = np.flatnonzero(((codes[:-1] == 32) & (codes[1:] != 32)) | (codes[1:] >= 0xE0)) + 1
    eight_bytes: Hashes = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    hashes = _mixed(_mixed(eight_bytes[begins]) ^ eight_bytes[begins + 8])
    return hashes, np.searchsorted(begins, np.cumsum([0, *(len(gap) + len(text) for text in texts)]))


def _mixed(values: Hashes) -> Hashes:
    for factor in _FACTORS[:2]:
        values = (values ^ (values >> np.uint64(32))) * factor
    return values ^ (values >> np.uint64(32))


def _proposed(minima: Hashes) -> list[tuple[int, int]]:
    count = len(minima)
    bands = (minima * _FACTORS[2:]).reshape(count, _BANDS, _ROWS).sum(axis=2).T
    # The second key brings the most alike together, where many share a band.
    order = np.lexsort((np.roll(bands, 1, axis=0), bands))
    ordered, found = np.take_along_axis(bands, order, axis=1), [np.empty(0, np.int64)]
    for step in range(1, _NEIGHBOURS + 1):
        if not (shared := ordered[:, step:] == ordered[:, :-step]).any():
            break
        one, other = order[:, step:][shared], order[:, :-step][shared]
        found.append(np.minimum(one, other) * count + np.maximum(one, other))
    lower, higher = np.divmod(np.unique(np.concatenate(found)), count)
    likely = (minima[lower] == minima[higher]).sum(axis=1) >= _FEWEST_MINIMA
    return list(zip(lower[likely].tolist(), higher[likely].tolist(), strict=True))
