"""Topics as a query on each line, with no ids."""

import re
from collections.abc import Iterator

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import QUERY_TEXTS, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.tables import Record, Table, sampled_table

_NUMBERED = re.compile(r"\s*[^\s\d]{0,10}\d[^\s:,;]{0,20}[\s:,;]+\S")
_STRUCTURE = re.compile(r'\s*(```|[{\[]\s*("[^"]*"\s*[:,]|\{|$)|<\?xml |<[\w:-]+[^<>]*>.*</[\w:-]+>\s*$)')
_ID_ALONE = re.compile(r"\s*(\d+[,;.:|]*|\S*\d\S* *\t)\s*")


def table(file: InputFile, notes: list[str]) -> Table:
    return sampled_table(file, _query_lines(file))


def _query_lines(file: InputFile) -> Iterator[Record]:
    first = file.head_lines
    or_whole = Message("If the lines are whole queries, use ", Option("format", "lines"), ".")
    if not file.options.format and (structured := next(filter(_STRUCTURE.match, first[:5]), None)):
        cause = f"This seems to be JSON or XML ({quoted(structured.strip())}), with something else around it."
        raise file.error(cause, Message("Remove any comment or code fence. ", or_whole), 1)
    if not file.options.format and first and all(map(_ID_ALONE.fullmatch, first[len(first) > 2 :])):
        raise file.error("The lines hold ids, but no text.", Message("Put a title after each id. ", or_whole), 1)
    if not file.options.format and len(first) > 1 and all(map(_NUMBERED.match, first[len(first) > 2 :])):
        remedy = Message(
            "Put a tab after each id, or add a header row and use ", Option("format", "csv"), ". ", or_whole
        )
        raise file.error("The lines seem to begin with ids, but no tab follows them.", remedy, 1)
    lines = ((number, line) for number, line in file.lines() if line.strip())
    for index, (number, line) in enumerate(lines):
        if "\t" in line.strip() and not file.options.format:
            raise file.error("This line has a tab, unlike those before it.", "Give every topic an id, or none.", number)
        if index in (1, 2) and plain_name(line) in ("query", "queries", "querytext") and not file.options.format:
            raise file.error("This line seems to be a header.", "Remove the lines above it. " + or_whole, number)
        if index or plain_name(line) not in (*QUERY_TEXTS, "title", "topic", "topics"):
            yield number, {"title": line}
