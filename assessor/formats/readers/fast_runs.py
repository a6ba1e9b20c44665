"""The fast path for TREC and MS MARCO runs. It declines whatever the general parser must explain or mend."""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assessor.arrays import Number, to_arrow, to_numpy
from assessor.formats.io.source import InputFile
from assessor.ranking import Floats, Ints

_SPACE, _LINE_END = ord(" "), ord("\n")
_ODD_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]")
_COMMENT = re.compile(rb"^[ \t\r]*#.*\n", re.MULTILINE)
_DESCRIPTION = re.compile(rb"<SYSDESC>.*</SYSDESC>[ \t\r]*\n")
_FIRST_CELL = re.compile(rb"\S+[ \t]")
_TAGS_SAMPLED = 100
_SLICE = 1 << 19
"""Temporary arrays stay in the processor's cache. With less, threads would trade Python's lock too often."""

Positions = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Lines:
    """Neighbouring lines of one topic are a stretch."""

    stretch_topics: pa.StringArray
    stretch_lengths: Ints
    documents: pa.Array
    """Of strings, or of references into the file's bytes, which are copied only once they are in order."""
    ranks: Ints
    scores: Floats

    @classmethod
    def joined(cls, parts: Sequence["Lines"]) -> "Lines":
        return cls(
            pa.concat_arrays([part.stretch_topics for part in parts]),
            np.concatenate([part.stretch_lengths for part in parts]),
            pa.concat_arrays([part.documents.dictionary_decode() for part in parts]),
            np.concatenate([part.ranks for part in parts]),
            np.concatenate([part.scores for part in parts]),
        )

    @property
    def topics(self) -> pa.RunEndEncodedArray:
        children = [to_arrow(self.stretch_lengths.cumsum()), self.stretch_topics]
        kind = pa.run_end_encoded(pa.int64(), pa.string())
        return pa.Array.from_buffers(kind, len(self.documents), [None], children=children)


def parse_parts(file: InputFile, layout: tuple[str, ...]) -> Iterator[Lines | None]:
    """A few megabytes at a time, and whole topics where the file keeps them together. None if a line is not plain."""
    tags: set[bytes] = set()
    is_first = True
    for raw in _cut_between_topics(file.blocks()):
        block = raw.removeprefix(codecs.BOM_UTF8)
        if is_first and (description := _DESCRIPTION.match(block)):
            block = block[description.end() :]
        is_plain = (block.isascii() or _is_plain_utf8(block)) and not _is_quoted(block)
        if b"#" in block:
            block = _COMMENT.sub(b"", block)
        gaps = None if b"\r" in block or (b" " in block and b"\t" in block) else _gaps(block, len(layout))
        if gaps is None:
            block = _single_spaced(block)
            gaps = _gaps(block, len(layout))
        if block and "tag" in layout:
            tags |= _some_tags(block)
        if not is_plain or gaps is None or len(tags) > 1:
            yield None
        elif block:
            is_first = False
            yield _lines(block, gaps, layout)


def _cut_between_topics(blocks: Iterator[bytes]) -> Iterator[bytes]:
    held = next(blocks, b"")
    for block in blocks:
        last_topic = _FIRST_CELL.match(held, held.rfind(b"\n", 0, -1) + 1)
        cut = held.find(b"\n" + last_topic[0], len(held) // 2) + 1 if last_topic else 0
        yield held[:cut] if cut else held
        held = held[cut:] + block if cut else block
    yield held


def _is_quoted(block: bytes) -> bool:
    """Perhaps by a CSV writer."""
    return b'"' in block and (b'""' in block or block.lstrip().startswith(b'"'))


def _gaps(block: bytes, width: int) -> Positions | None:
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


def _lines(block: bytes, gaps: Positions, layout: tuple[str, ...]) -> Lines | None:
    ends = dict(zip(layout, gaps, strict=True))
    befores = dict(zip(layout, (np.append(np.int32(-1), gaps[-1, :-1]), *gaps[:-1]), strict=True))

    def cells(name: str) -> pa.StringArray:
        return _every_other(block, befores[name] + 1, ends[name])

    try:
        ranks = _whole_numbers(cells("rank"))
        scores = _numbers(cells("score"), np.float64) if "score" in layout else -ranks.astype(np.float64)
    except pa.ArrowInvalid:
        return None
    topics = cells("topic")
    changes = to_numpy(pc.indices_nonzero(pc.not_equal(topics[2:], topics[:-2])), np.int64) + 2
    firsts = np.append(0, changes)
    places = to_arrow(np.arange(0, len(topics), 2, dtype=np.int32))
    # Nothing refers to the nulls, and Arrow copies faster from an array that has none.
    ids = pa.Array.from_buffers(pa.string(), len(topics), [None, *cells("document").buffers()[1:]])
    documents = pa.DictionaryArray.from_arrays(places, ids, safe=False)
    return Lines(topics.take(to_arrow(firsts)), np.diff(firsts // 2, append=len(ranks)), documents, ranks, scores)


def _every_other(block: bytes, starts: Positions, ends: Positions) -> pa.StringArray:
    """A column's cells without a copy. Arrow's strings must adjoin, so what lies between two cells is a null."""
    bounds = np.empty(2 * len(starts), np.int32)
    bounds[::2], bounds[1::2] = starts, ends
    is_cell = b"\x55" * (len(bounds) // 8 + 1)
    return pa.Array.from_buffers(pa.string(), len(bounds) - 1, list(map(pa.py_buffer, (is_cell, bounds, block))))


def _numbers(cells: pa.StringArray, kind: type[Number]) -> NDArray[Number]:
    return np.frombuffer(cells.cast(pa.from_numpy_dtype(kind)).buffers()[1], kind, len(cells))[::2].copy()


def _whole_numbers(cells: pa.StringArray) -> Ints:
    """Digits alone are read fastest as integers. That would also accept 0x10, and refuse 1.0."""
    _, bounds, data = cells.buffers()
    seconds = np.frombuffer(data, np.uint8)[1:].take(np.frombuffer(bounds, np.int32)[::2])
    if seconds.max() <= ord("9"):
        with suppress(pa.ArrowInvalid):
            return _numbers(cells, np.int32).astype(np.int64)
    if not are_whole(numbers := _numbers(cells, np.float64)):
        raise pa.ArrowInvalid
    return numbers.astype(np.int64)


def are_whole(ranks: Floats) -> bool:
    return bool((np.abs(ranks) < 1e15).all() and (ranks == np.floor(ranks)).all())


def _some_tags(block: bytes) -> set[bytes]:
    """Of lines at even distances, since parsing every tag would slow all runs for the few files that hold several."""
    ends = {block.find(b"\n", start) for start in range(0, len(block), len(block) // _TAGS_SAMPLED + 1)}
    gap = b"\t" if b"\t" in block else b" "
    return {block[block.rfind(gap, 0, end) + 1 : end] for end in (*ends, len(block) - 1)}


def _single_spaced(block: bytes) -> bytes:
    """The lines that are not blank, with one space between columns and none around them."""
    block = block.replace(b"\t", b" ").replace(b"\r", b" ")
    while b"  " in block:
        block = block.replace(b"  ", b" ")
    block = block.replace(b" \n", b"\n").replace(b"\n ", b"\n")
    while b"\n\n" in block:
        block = block.replace(b"\n\n", b"\n")
    return block.lstrip(b" \n")


def _is_plain_utf8(block: bytes) -> bool:
    try:
        return not _ODD_SPACE.search(block.decode())
    except UnicodeDecodeError:
        return False
