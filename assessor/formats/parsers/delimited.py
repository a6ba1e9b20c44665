"""CSV, TSV, and columns with white space between them, as in TREC's runs and qrels."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar
from weakref import WeakKeyDictionary

from assessor.formats.cells import number, whole_number
from assessor.formats.columns import header_for
from assessor.formats.io import source
from assessor.formats.io.output import unguarded
from assessor.formats.io.source import MAX_RECORD, InputFile, Line
from assessor.formats.tables import HEADER_SEARCH, Dialect, Row, Table, headed_table, header_index

Found = TypeVar("Found")

DELIMITERS = "\t,;|"
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_TABBED_CELL = re.compile(rf"(?:^|(?<=\t))(?:{_QUOTED.pattern}(?=\t|\Z)|[^\t]*+)")
_ID_AND_TAB = re.compile(r" *(?!(\d+[.)]|[a-z][.)]|[-*•·]) *\t)\S+ *\t")
"""Not a list's number or bullet, after which a word processor saves a tab."""
_TREC_WIDTHS = {"runs": 6, "qrels": 4, "pool": 2}
_FILLERS = ("0", "Q0")
_JUDGMENTS_EXPORT = ("topic", "document", "assessor", "grade")
_QUOTED_TOPICS_EXPORT = '"id"\t"title"\t"description"\t"narrative"'

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))


def _once_per_file(function: Callable[[InputFile], Found]) -> Callable[[InputFile], Found]:
    """Several formats ask the same about a file. Unlike `functools.cache`, this does not keep the file alive."""
    known: WeakKeyDictionary[InputFile, Found] = WeakKeyDictionary()
    return lambda file: known[file] if file in known else known.setdefault(file, function(file))


def is_tsv(file: InputFile) -> bool:
    return _likely_delimiter(file) == "\t"


def is_csv(file: InputFile) -> bool:
    return _likely_delimiter(file) not in ("", " ", "\t")


def has_three_columns(file: InputFile) -> bool:
    """Whether more lines of a run or of qrels have three columns than have TREC's."""
    return bool(_usual_rows(file, 3))


def is_colbert(file: InputFile) -> bool:
    """`topic document rank score` is as wide as TREC's qrels, but its third column counts."""
    rows = _usual_rows(file, 4)
    ranks = [rank for row in rows if (rank := whole_number(row[2])) is not None]
    if 2 * len(ranks) <= len(rows) or all(row[1] in _FILLERS for row in rows):
        return False
    if any(whole_number(row[3]) is None and number(row[3]) is not None for row in rows):
        return True
    return min(ranks) in (0, 1) and all(len({(row[0], row[place]) for row in rows}) == len(rows) for place in (1, 2))


def has_strata(file: InputFile) -> bool:
    """`topic 0 document stratum grade`, from which inferred measures are worked out."""
    rows = _usual_rows(file, 5)
    return bool(rows) and all(row[1] in _FILLERS and whole_number(row[3]) is not None for row in rows)


def is_ungraded(file: InputFile) -> bool:
    """`topic 0 document`: qrels that still lack their grades."""
    rows = _usual_rows(file, 3)
    return bool(rows) and all(row[1] in _FILLERS for row in rows)


def _usual_rows(file: InputFile, width: int) -> list[list[str]]:
    """The first rows of this width, if there is no header and they outnumber those of TREC's width."""
    is_usual = lacks_header(file) and _widths(file)[width] > _widths(file)[_TREC_WIDTHS[file.kind]]
    return [row for row in split_head(file, " ") if len(row) == width] if is_usual else []


def lacks_header(file: InputFile) -> bool:
    """Whether a file of pairs is to be read by its format's fixed columns."""
    return not best_delimiter(file) and (bool(file.options.format) or not _has_chosen_columns(file))


def tsv_table(file: InputFile, notes: list[str]) -> Table:
    if file.kind == "topics" and file.head.startswith(_QUOTED_TOPICS_EXPORT):
        return _unguarded(headed_table(file, _csv_rows(file, "\t"), Dialect("\t", quoting=True), notes))
    return table_of_lines(file, lambda lines: headed_table(file, _tabbed_rows(file, lines), Dialect("\t"), notes))


def csv_table(file: InputFile, notes: list[str]) -> Table:
    delimiter = _csv_delimiter(file)
    table = headed_table(file, _csv_rows(file, delimiter), Dialect(delimiter, quoting=True), notes)
    return _unguarded(table) if file.kind in _TREC_WIDTHS and table.columns[:4] == _JUDGMENTS_EXPORT else table


def _unguarded(table: Table) -> Table:
    """Our own exports have an apostrophe before whatever a spreadsheet would run as a formula."""
    records = ((line, {name: unguarded(cell) for name, cell in record.items()}) for line, record in table.records)
    return replace(table, records=records)


def spaced_table(file: InputFile, notes: list[str]) -> Table:
    return headed_table(file, spaced_rows(file), Dialect(" "), notes)


def table_of_lines(file: InputFile, parse: Callable[[Iterable[Line]], Table]) -> Table:
    """For formats with a record on each line, where unwanted documents can be dropped before they are parsed."""
    if file.wanted is None:
        return parse(file.lines(one_per_record=True))
    from assessor.formats.parsers.id_filter import IdFilter

    id_filter = IdFilter(file, file.wanted)
    table = parse(id_filter)
    id_filter.start(table)
    return table


def _likely_delimiter(file: InputFile) -> str:
    """That of a recognised header. Without one it is a tab, a comma that stands for any of CSV's, or nothing."""
    found = best_delimiter(file) or ""
    if found.strip(" "):
        return found
    lines, is_named_csv = file.head_lines, file.suffix == ".csv"
    if file.kind == "topics":
        if any("\t" in line.strip() for line in lines):
            return "\t"
        return "," if is_named_csv or file.options.id_column or file.options.title_column else ""
    if file.kind == "documents":
        if file.suffix == ".tsv" or 2 * sum(bool(_ID_AND_TAB.match(line)) for line in lines) > len(lines):
            return "\t"
        return "," if is_named_csv else ""
    if file.kind in ("groups", "times"):
        has_commas = bool(set(",;") & set(file.head))
        is_spaced = {len(line.split()) for line in lines} == {2} and not _all_have_commas(lines)
    else:
        has_commas = _all_have_commas(lines[1:] or lines)
        fits = _TREC_WIDTHS[file.kind] in _widths(file) or (file.kind != "pool" and 3 in _widths(file))
        is_spaced = bool(found) or not ((has_commas and (is_named_csv or not fits)) or _has_chosen_columns(file))
    return "" if is_spaced else "\t" if "\t" in file.head else "," if has_commas else ""


def _all_have_commas(lines: Sequence[str]) -> bool:
    return any(all(mark in line for line in lines) for mark in ",;")


def _has_chosen_columns(file: InputFile) -> bool:
    return any(role.chosen for role in header_for(file.kind, file.options).roles)


@_once_per_file
def _widths(file: InputFile) -> Counter[int]:
    """How many of the first lines have each number of words."""
    rows = split_head(file, " ")
    # Any words may follow the tag of a TREC run.
    return Counter(6 if file.kind == "runs" and len(row) > 6 and row[3].isdecimal() else len(row) for row in rows)


def split_head(file: InputFile, delimiter: str) -> list[list[str]]:
    """The first lines as cells, roughly: enough to choose a delimiter."""
    lines = [line for line in file.head_lines[: 3 * HEADER_SEARCH] if not _is_comment(file, line)]
    if delimiter == " " and _has_quoted_words(file):
        return [[_unquoted(cell, always=True) for cell in line.split()] for line in lines]
    if delimiter in " \t":
        return [line.split(delimiter.strip(" ") or None) for line in lines]
    return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines]


def _has_quoted_words(file: InputFile) -> bool:
    """Whether a CSV writer has quoted every cell of a run or the like, or all but its numbers."""
    cells = file.head_lines[0].split() if file.head_lines else []
    is_quoted = [bool(_QUOTED.fullmatch(cell)) for cell in cells if number(cell) is None]
    return bool(cells) and cells[0].startswith('"') and all(is_quoted)


def _is_comment(file: InputFile, line: str) -> bool:
    return file.kind in ("runs", "qrels") and line.lstrip().startswith(("#", "<SYSDESC>"))


@_once_per_file
def best_delimiter(file: InputFile) -> str | None:
    """The one that gives a recognised header of several columns, and the most rows of its width."""
    header = header_for(file.kind, file.options)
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


def _csv_delimiter(file: InputFile) -> str:
    if found := (best_delimiter(file) or "").strip(" "):
        return found
    if header_index(split_head(file, ","), header_for(file.kind, file.options)) is not None:
        return ","
    return max(",;\t|", key=lambda delimiter: sum(delimiter in line for line in file.head_lines[:HEADER_SEARCH]))


def spaced_rows(file: InputFile) -> Iterator[Row]:
    """Columns with any white space between them, as in TREC's files."""
    comments = file.kind in ("runs", "qrels")
    in_description, always = False, _has_quoted_words(file)
    for place, line in file.lines():
        cells = line.split()
        # An NTCIR run begins by describing its system.
        if in_description or (place <= HEADER_SEARCH and file.kind == "runs" and _begins_description(file, line)):
            in_description = "</SYSDESC>" not in line
        elif cells and not (comments and cells[0][0] == "#"):
            has_quoted = always or ('""' in line and "\t" in line)
            yield place, [_unquoted(cell, always=always) for cell in cells] if has_quoted else cells


def _begins_description(file: InputFile, line: str) -> bool:
    return line.lstrip().startswith("<SYSDESC>") and "</SYSDESC>" in file.head


def _tabbed_rows(file: InputFile, lines: Iterable[Line]) -> Iterator[Row]:
    """Quotes cannot span lines. They are part of the text, unless a CSV writer has clearly added them."""
    all_quoted = None
    for place, line in lines:
        if not line or line.isspace():
            continue
        cells = line.split("\t")
        if '"' in line and len(joined := _TABBED_CELL.findall(line)) < len(cells) != _plain_width(file):
            cells = joined
        if all_quoted is None and len(cells) > 1:
            all_quoted = all(_QUOTED.fullmatch(cell) for cell in cells if cell)
        if '"' in line:
            cells = [_unquoted(cell, always=bool(all_quoted)) for cell in cells]
        yield place, cells


@_once_per_file
def _plain_width(file: InputFile) -> int:
    """That of the first rows with no tab between quotes. In a row that has this width anyway, such quotes are lone."""
    widths = Counter(
        width for line in file.head_lines if (width := line.count("\t") + 1) == len(_TABBED_CELL.findall(line)) > 1
    )
    return max(widths, key=widths.__getitem__, default=0)


def _unquoted(cell: str, *, always: bool = False) -> str:
    """A writer quotes a cell that holds a quote or a tab. Quotes around any other may mark a phrase, and so stay."""
    is_written = (always or '""' in cell or "\t" in cell) and _QUOTED.fullmatch(cell)
    return cell[1:-1].replace('""', '"') if is_written else cell


def _csv_rows(file: InputFile, delimiter: str) -> Iterator[Row]:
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
