"""The judgment lists of RankLib and LETOR, as qrels: `2 qid:1 1:0.4 # document and any words`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from assessor.formats.io.source import InputFile
from assessor.formats.tables import Record, Table, sampled_table

_LINE = re.compile(
    r"\s*(\S+)\s+qid:([^\s#]+)(?:\s+\d+:[^\s#]+)*+\s*(?:#\s*(?:docid\s*[=:]\s*)?(\S*)\s*(.*))?", re.DOTALL
)
_QUERY = re.compile(r"\s*#\s*qid:([^\s:]+):\s*(\S.*)")


def is_ranklib(file: InputFile) -> bool:
    lines = [line for line in file.head_lines if not line.lstrip().startswith("#")]
    if not lines:  # The list of queries may be longer than the head.
        return any(map(_QUERY.fullmatch, file.head_lines))
    return 2 * sum(bool(_LINE.fullmatch(line)) for line in lines) > len(lines)


def table(file: InputFile, notes: list[str]) -> Table:
    listed: dict[str, str] = {}
    words: defaultdict[str, set[str]] = defaultdict(set)
    records = list(_records(file, listed, words))
    titles = {qid: _title(listed.get(qid, ""), after) for qid, after in words.items()}
    return replace(sampled_table(file, iter(records)), titles=titles if all(titles.values()) else {})


def _title(listed: str, after_documents: set[str]) -> str:
    """Quepid writes the query after each document. Others list the queries first, perhaps with a weight: `tea*1`."""
    if listed:
        return listed if listed in after_documents else re.sub(r"\*\d+$", "", listed)
    return next(iter(after_documents)) if len(after_documents) == 1 else ""


def _records(file: InputFile, listed: dict[str, str], words: defaultdict[str, set[str]]) -> Iterator[Record]:
    for number, line in file.lines():
        if query := _QUERY.fullmatch(line):
            listed[query[1]] = query[2].strip()
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        found = _LINE.fullmatch(line)
        if not (found and found[3]):
            cause = "The line names no document after a #." if found else "The line is not in RankLib's layout."
            raise file.error(cause, "Write it as: grade qid:topic # document.", number)
        if len(words[found[2]]) < 2:
            words[found[2]].add(found[4].strip())
        yield number, {"qid": found[2], "docid": found[3], "grade": found[1]}
