"""The judgment lists of RankLib and LETOR, as qrels: `2 qid:1 1:0.4 # document and any words`."""

import re
from collections.abc import Iterator

from assessor.formats.io.source import InputFile
from assessor.formats.tables import Record, Table, sampled_table

_LINE = re.compile(r"\s*(\S+)\s+qid:([^\s#]+)(?:\s+\d+:[^\s#]+)*+\s*(?:#\s*(?:docid\s*[=:]\s*)?(\S*).*)?", re.DOTALL)


def is_ranklib(file: InputFile) -> bool:
    lines = [line for line in file.head_lines if not line.lstrip().startswith("#")]
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in lines) > len(lines)


def table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _records(file))


def _records(file: InputFile) -> Iterator[Record]:
    for number, line in file.lines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        found = _LINE.fullmatch(line)
        if not (found and found[3]):
            cause = "The line names no document after a #." if found else "The line is not in RankLib's layout."
            raise file.error(cause, "Write it as: grade qid:topic # document.", number)
        yield number, {"qid": found[2], "docid": found[3], "grade": found[1]}
