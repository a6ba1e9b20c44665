"""Rows of cells from lines of text, and the header among them."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from assessor.formats.columns import Header
from assessor.formats.io import source
from assessor.formats.io.source import MAX_RECORD, InputFile, Line

Row = tuple[int, list[str]]
"""The line on which a row begins, and its cells."""

HEADER_SEARCH = 20
"""How many rows a title may take up."""
DELIMITERS = "\t,;|"
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))


def header_index(rows: Sequence[Sequence[str]], header: Header) -> int | None:
    """The row that names most columns. The search ends at one that begins like data, with an id that has a digit."""
    fits: dict[int, tuple[int, bool]] = {}
    for index, cells in enumerate(rows[:HEADER_SEARCH]):
        several = sum(map(bool, cells)) > 1
        numbered = several and re.fullmatch(r"[^\s\d]*\d\S*", cells[0][:200].strip())
        among_data = numbered or (several and index and sum(map(bool, rows[index - 1])) >= len(cells))
        # One usual name makes no header of a row of data: somebody's query may be "text".
        by_chance = among_data and len(header.match(cells)) < 2 and not any(role.chosen for role in header.roles)
        if header.lacks(cells) or by_chance:
            if numbered:
                break
        # A lone "Queries" above wider rows is a title.
        elif several or all(sum(map(bool, below)) < 2 for below in rows[index + 1 : index + 2]):
            fits[index] = len(header.match(cells)), several
    return max(fits, key=fits.__getitem__, default=None)


def split_head(file: InputFile, delimiter: str) -> list[list[str]]:
    """The first lines as cells, roughly: enough to choose a delimiter."""
    lines = [line for line in file.head_lines[: 3 * HEADER_SEARCH] if not _is_comment(file, line)]
    if delimiter in " \t":
        return [line.split(delimiter.strip(" ") or None) for line in lines]
    return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]


def _is_comment(file: InputFile, line: str) -> bool:
    return file.kind in ("runs", "qrels") and line.lstrip().startswith("#")


def best_delimiter(file: InputFile, header: Header) -> str | None:
    """The one that gives a recognised header of several columns, and the most rows of its width."""
    fits: dict[str, tuple[int, int]] = {}
    for delimiter in DELIMITERS if file.kind in ("topics", "documents") else DELIMITERS + " ":
        if delimiter not in file.head:
            continue
        rows = split_head(file, delimiter)
        index = header_index(rows, header)
        if index is not None and len(rows[index]) > 1:
            fits[delimiter] = (
                len(header.match(rows[index])),
                sum(len(row) == len(rows[index]) for row in rows[index:]),
            )
    return max(fits, key=fits.__getitem__, default=None)


def csv_delimiter(file: InputFile, header: Header) -> str:
    if found := (best_delimiter(file, header) or "").strip(" "):
        return found
    if header_index(split_head(file, ","), header) is not None:
        return ","
    return max(",;\t|", key=lambda delimiter: sum(delimiter in line for line in file.head_lines[:HEADER_SEARCH]))


def spaced_rows(file: InputFile) -> Iterator[Row]:
    """Columns with any white space between them, as in TREC's files."""
    comments = file.kind in ("runs", "qrels")
    for number, line in file.lines():
        cells = line.split()
        if cells and not (comments and cells[0][0] == "#"):
            yield number, cells


def tabbed_rows(lines: Iterable[Line]) -> Iterator[Row]:
    """A quote never joins lines, and stays unless a spreadsheet plainly added it."""
    all_quoted = None
    for number, line in lines:
        if not line or line.isspace():
            continue
        cells = line.split("\t")
        if all_quoted is None and len(cells) > 1:
            all_quoted = all(_QUOTED.fullmatch(cell) for cell in cells if cell)
        if '"' in line:
            cells = [_unquoted(cell) if all_quoted or ('""' in cell and " " in cell) else cell for cell in cells]
        yield number, cells


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def csv_rows(file: InputFile, delimiter: str) -> Iterator[Row]:
    first, row_size = 1, 0

    def lines() -> Iterator[str]:
        nonlocal row_size
        for _, line in file.lines():
            row_size += len(line) + 1
            if row_size > source.MAX_RECORD:
                raise file.too_long(first)
            yield line + "\n"

    reader = csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first, row_size = reader.line_num + 1, 0
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cause = f"A quote or a line end is out of place in the row that runs from here to line {reader.line_num}."
            file.broken(file.error(cause, 'Put such a cell in quotes, and write a quote inside it as "".', first))
        else:
            if any(map(str.strip, cells)):
                yield first, cells
