"""The fast path for TREC and MS MARCO runs. It declines whatever the general parser must explain or mend."""

import codecs
import re

import numpy as np
import pyarrow as pa
from pyarrow import csv

from assessor.formats.source import InputFile

_SPACE, _LINE_FEED = b" \n"
_ODD_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]")
_COMMENT = re.compile(rb"^ *#.*", re.MULTILINE)
_TYPES = {"topic": pa.string(), "document": pa.string(), "rank": pa.float64(), "score": pa.float64()}
_PARSE = csv.ParseOptions(delimiter=" ", quote_char=False)


def parse_lines(file: InputFile, layout: tuple[str, ...]) -> pa.Table | None:
    """The topics, documents, ranks and scores, unless some line is not plainly right."""
    types = {name: kind for name, kind in _TYPES.items() if name in layout}
    convert = csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=[], check_utf8=False)
    tables = []
    for block in file.blocks():
        spaced = _single_spaced(block)
        if spaced is None:
            return None
        if spaced:
            read = csv.ReadOptions(column_names=layout, use_threads=False, block_size=len(spaced) + 1)
            try:
                tables.append(csv.read_csv(pa.BufferReader(spaced), read, _PARSE, convert))
            except pa.ArrowInvalid:
                return None
    return pa.concat_tables(tables).combine_chunks() if tables else None


def _single_spaced(block: bytes) -> bytes | None:
    """The lines with one space between columns and none around them, so that no column can be empty."""
    block = block.removeprefix(codecs.BOM_UTF8)
    if not block.isascii() and not _is_plain_utf8(block):
        return None
    block = block.replace(b"\t", b" ").replace(b"\r", b" ")
    if b"#" in block:
        block = _COMMENT.sub(b"", block)
    codes = np.frombuffer(block, np.uint8)
    if np.count_nonzero(codes < _SPACE) != np.count_nonzero(codes == _LINE_FEED):
        return None
    gaps = codes <= _SPACE
    if not gaps[0] and not (gaps[1:] & gaps[:-1]).any():
        return block
    repeated = codes == _SPACE
    repeated[1:] &= gaps[:-1]
    return bytes(codes[~repeated].data).replace(b" \n", b"\n").lstrip(b"\n")


def _is_plain_utf8(block: bytes) -> bool:
    try:
        return not _ODD_SPACE.search(block.decode())
    except UnicodeDecodeError:
        return False
