"""Reading a list of pairs to judge."""

from collections.abc import Sequence

from assessor.errors import Remark
from assessor.formats.io.inputs import input_files
from assessor.formats.options import Input, ReadOptions
from assessor.formats.readers.pairs import read_pairs
from assessor.model import Pair, Topic, counted


def read_pool(source: Input, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic] = ()) -> list[Pair]:
    """Each pair once, in the file's order."""
    listed: list[Pair] = []
    for file in input_files([source], "pool", options):
        cells = read_pairs(file, notes, known_topics).cells
        listed += zip(cells["topic"], cells["document"], strict=True)
    pairs = list(dict.fromkeys(listed))
    if len(pairs) < len(listed):
        notes.append(Remark(f"{counted(len(listed) - len(pairs), 'line')} repeated a pair."))
    return pairs
