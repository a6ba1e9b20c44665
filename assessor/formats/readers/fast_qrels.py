"""The fast path for scoring against one plain file of TREC qrels. It declines whatever calls for a note or an error."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from assessor.arrays import keep_freed_memory
from assessor.formats.io.inputs import input_files
from assessor.formats.options import Input, ReadOptions, is_path
from assessor.formats.parsers.plain_columns import Columns, find_gaps
from assessor.formats.readers.pairs import fixed_layout
from assessor.formats.registry import recognise
from assessor.model import MAX_GRADE

_LAYOUT = ("topic", "iteration", "document", "grade")
_PLAIN_TOPIC = re.compile(r"[\w-]+")
# With one iteration on the first two lines, and a document other than 0, it is neither a run nor CACM's qrels.
_USUAL_START = re.compile(rb"\S+\s(\S+)\s(?!Q?0\s)\S+\s\S+\n\S+\s\1\s")


def plain_qrels(source: Input, options: ReadOptions) -> dict[str, dict[str, int]] | None:
    """The same as `read_qrels`, or None."""
    about_qrels = replace(options, skip_broken=False, keep_higher=False, parent_pattern=None)
    if about_qrels != ReadOptions() or not (is_path(source) and Path(source).is_file()):
        return None
    file, *others = input_files([source], "qrels", options)
    if others or fixed_layout(file, recognise(file)) != _LAYOUT or not _USUAL_START.match(file.start):
        return None
    keep_freed_memory()
    qrels: dict[str, dict[str, int]] = {}
    lines = 0
    for block in file.blocks():
        if not block.isascii() or b'"' in block or (gaps := find_gaps(block, len(_LAYOUT))) is None:
            return None
        columns = Columns(block, gaps, _LAYOUT)
        try:
            grades = columns.whole_numbers("grade")
        except pa.ArrowInvalid:
            return None
        if np.abs(grades).max() > MAX_GRADE:
            return None
        rows = zip(columns.words("document"), grades.tolist(), strict=True)
        topics, lengths = columns.stretches("topic")
        for topic, length in zip(topics.to_pylist(), lengths.tolist(), strict=True):
            qrels.setdefault(topic, {}).update(islice(rows, length))
        lines += len(grades)
    return qrels if sum(map(len, qrels.values())) == lines and all(map(_PLAIN_TOPIC.fullmatch, qrels)) else None
