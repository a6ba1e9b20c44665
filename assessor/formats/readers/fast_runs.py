"""The fast path for TREC and MS MARCO runs. It declines whatever the general parser must explain or mend."""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from assessor.arrays import to_arrow
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.plain_columns import Columns, find_gaps
from assessor.ranking import Floats, Ints

_ODD_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]")
_COMMENT = re.compile(rb"^[ \t\r]*#.*\n", re.MULTILINE)
_DESCRIPTION = re.compile(rb"<SYSDESC>.*</SYSDESC>[ \t\r]*\n")
_FIRST_CELL = re.compile(rb"\S+[ \t]")
_TAGS_SAMPLED = 100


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
        gaps = None if b"\r" in block or (b" " in block and b"\t" in block) else find_gaps(block, len(layout))
        if gaps is None:
            block = _single_spaced(block)
            gaps = find_gaps(block, len(layout))
        if block and "tag" in layout:
            tags |= _some_tags(block)
        if not is_plain or gaps is None or len(tags) > 1:
            yield None
        elif block:
            is_first = False
            yield _lines(Columns(block, gaps, layout))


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


def _lines(columns: Columns) -> Lines | None:
    try:
        ranks = columns.whole_numbers("rank")
        scores = columns.numbers("score", np.float64) if "score" in columns.layout else -ranks.astype(np.float64)
    except pa.ArrowInvalid:
        return None
    return Lines(*columns.stretches("topic"), columns.references("document"), ranks, scores)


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
