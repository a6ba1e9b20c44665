"""The fast path for TREC and MS MARCO runs. It declines whatever the general parser must explain or mend."""

import codecs
import re

import numpy as np
import pyarrow as pa
from pyarrow import csv

from assessor.formats.io.source import InputFile

_SPACE = ord(" ")
_ODD_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]")
_COMMENT = re.compile(rb"^[ \t\r]*#.*\n", re.MULTILINE)
_DESCRIPTION = re.compile(rb"<SYSDESC>.*</SYSDESC>[ \t\r]*\n")
_TAGS_SAMPLED = 100
_TYPES = {"topic": pa.string(), "document": pa.string(), "rank": pa.float64(), "score": pa.float64()}
_SLICE = 1 << 16
"""Small enough for NumPy's temporary arrays to stay in the processor's cache."""


def parse_lines(file: InputFile, layout: tuple[str, ...]) -> pa.Table | None:
    """The topics, documents, ranks and scores, unless some line is not plainly right."""
    tables: list[pa.Table] = []
    tags: set[bytes] = set()
    for raw in file.blocks():
        block = raw.removeprefix(codecs.BOM_UTF8)
        if not block.isascii() and not _is_plain_utf8(block):
            return None
        if not tables and (description := _DESCRIPTION.match(block)):
            block = block[description.end() :]
        if b'"' in block and (b'""' in block or block.lstrip().startswith(b'"')):
            return None  # Perhaps a CSV writer's quotes.
        if b"#" in block:
            block = _COMMENT.sub(b"", block)
        gaps = None if b"\r" in block or (b" " in block and b"\t" in block) else _single_gaps(block)
        if gaps is None:
            block = _single_spaced(block)
            gaps = _single_gaps(block)
        if block:
            tables.append(_parse(block, layout))
            # Any further gap is white space or a control character inside a column.
            if tables[-1] is None or gaps != len(tables[-1]) * len(layout):
                return None
            if "tag" in layout and len(tags := tags | _some_tags(block)) > 1:
                return None
    return pa.concat_tables(tables).combine_chunks() if tables else None


def _some_tags(block: bytes) -> set[bytes]:
    """Of lines at even distances, since parsing every tag would slow all runs for the few files that hold several."""
    ends = {block.find(b"\n", start) for start in range(0, len(block), len(block) // _TAGS_SAMPLED + 1)}
    gap = b"\t" if b"\t" in block else b" "
    return {block[block.rfind(gap, 0, end) + 1 : end] for end in (*ends, len(block) - 1)}


def _parse(block: bytes, layout: tuple[str, ...]) -> pa.Table | None:
    types = {name: kind for name, kind in _TYPES.items() if name in layout}
    read = csv.ReadOptions(column_names=layout, use_threads=False, block_size=len(block) + 1)
    parse = csv.ParseOptions(delimiter="\t" if b"\t" in block else " ", quote_char=False)
    convert = csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[], check_utf8=False)
    try:
        return csv.read_csv(pa.BufferReader(block), read, parse, convert)
    except pa.ArrowInvalid:
        return None


def _single_gaps(block: bytes) -> int | None:
    """How many bytes are spaces or control characters. None if two are adjacent, which could hide an empty column."""
    codes, count = np.frombuffer(block, np.uint8), 0
    for start in range(0, len(codes), _SLICE):
        gaps = codes[start : start + _SLICE + 1] <= _SPACE
        if (gaps[0] and not start) or (gaps[1:] & gaps[:-1]).any():
            return None
        count += int(np.count_nonzero(gaps[:_SLICE]))
    return count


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
