"""Records with named cells, from every format that has them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import Header, header_for
from assessor.formats.io.source import InputFile, Line
from assessor.formats.parsers.binary_tables import parquet_records, workbook_rows
from assessor.formats.parsers.delimited import Row, csv_delimiter, csv_rows, header_index, spaced_rows, tabbed_rows
from assessor.formats.parsers.json_records import Record, field_name, json_lines, json_records
from assessor.model import counted, storable

_SAMPLE = 50
_HEADERLESS: Mapping[str, Mapping[int, tuple[str, ...]]] = {
    "topics": {2: ("id", "title"), 3: ("id", "title", "description"), 4: ("id", "title", "description", "narrative")},
    # Four columns are MS MARCO's documents.
    "documents": {2: ("id", "text"), 3: ("id", "title", "text"), 4: ("id", "url", "title", "text")},
    "groups": {2: ("run", "group")},
}


@dataclass(frozen=True)
class Table:
    header: Header
    roles: Mapping[str, str]
    """The column of each role that has one."""
    records: Iterator[Record]
    delimiter: str = ""


def open_table(file: InputFile, notes: list[str], lines: Iterable[Line] | None = None) -> Table:
    """Find the columns, and set `file.columns`. TSV and JSON Lines are read from `lines`, if given."""
    header = header_for(file.kind, file.options)
    lines = lines or file.lines(one_per_record=True)
    match file.format:
        case "jsonl":
            return sampled_table(file, header, json_lines(file, lines))
        case "json":
            return sampled_table(file, header, json_records(file, header))
        case "parquet":
            return sampled_table(file, header, parquet_records(file))
        case "xlsx":
            return _headed(file, header, workbook_rows(file, header, notes), "", notes)
        case "csv":
            delimiter = csv_delimiter(file, header)
            return _headed(file, header, csv_rows(file, delimiter), delimiter, notes)
        case "tsv" | "beir":
            return _headed(file, header, tabbed_rows(lines), "\t", notes)
    return _headed(file, header, spaced_rows(file), " ", notes)


def roles_by_record(table: Table) -> Callable[[tuple[str, ...]], Mapping[str, str]]:
    """Gives the roles of a record's own fields, which in JSON may differ from those of the first records."""

    @lru_cache(maxsize=256)
    def roles(names: tuple[str, ...]) -> Mapping[str, str]:
        own = table.header.match(names)
        return own | {"id": table.roles["id"]} if "id" in table.roles else own

    return roles


def joined(record: Mapping[str, str], roles: Mapping[str, str], role: str) -> str:
    """The text of a role's columns, which are several if the user chose so."""
    parts = [record.get(column, "") for name, column in roles.items() if name.startswith(role)]
    return storable("\n\n".join(filter(None, parts)))


def other_fields(record: Mapping[str, str], roles: Mapping[str, str]) -> dict[str, str]:
    used = roles.values()
    return {
        storable(field_name(column)): storable(cell)
        for column, cell in record.items()
        if column not in used and (cell or column.startswith("fields."))
    }


def _no_records(file: InputFile) -> Exception:
    return file.error(f"The file holds no {file.kind}.", "Check that it was saved or copied in full.")


def sampled_table(file: InputFile, header: Header, records: Iterator[Record]) -> Table:
    """A table whose columns are those of its first records."""
    first = list(islice(records, _SAMPLE))
    if not first:
        raise _no_records(file)
    file.columns = tuple(dict.fromkeys(storable(name) for _, record in first for name in record))
    header.require(file, first[0][0])
    return Table(header, header.match(file.columns), chain(first, records))


def _headed(file: InputFile, header: Header, rows: Iterator[Row], delimiter: str, notes: list[str]) -> Table:
    first = list(islice(rows, _SAMPLE))
    if not first:
        raise _no_records(file)
    index = header_index([cells for _, cells in first], header)
    if index is None:
        file.columns = _headerless_columns(file, header, first, notes)
        names: list[str] = []
    else:
        names, first = first[index][1], first[index + 1 :]
        file.columns = _distinct(names)
        if index:
            notes.append(f"{file.path.name}: skipped {counted(index, 'line')} above the header.")
    records = _records(file, names, chain(first, rows))
    return Table(header, header.match(file.columns), records, delimiter)


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    columns: dict[str, None] = {}
    for place, cell in enumerate(names, 1):
        name = storable(cell.strip()) or f"column {place}"
        while name in columns:
            name = f"{name} ({place})"
        columns[name] = None
    return tuple(columns)


def _filled(cells: Sequence[str]) -> int:
    """The width of a row without the empty cells at its end."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _headerless_columns(file: InputFile, header: Header, rows: list[Row], notes: list[str]) -> tuple[str, ...]:
    """The usual columns of a TSV file without a header. Any other table is refused for lack of a known one."""
    widths = Counter(_filled(cells) for _, cells in rows if _filled(cells) > 1)
    width = max(widths, key=lambda width: (widths[width], -width), default=2)
    line, cells = next((row for row in rows if _filled(row[1]) >= width), rows[0])
    # Where all rows have the same tabs, the short ones merely end in an empty cell.
    if file.kind == "topics" or len({len(cells) for _, cells in rows}) == 1:
        width = max(widths, default=2)
    layout = _HEADERLESS.get(file.kind, {}).get(width, ()) if file.format == "tsv" or file.kind == "groups" else ()
    unnumbered = not re.search(r"\d", cells[0])
    if not layout or header.lacks(layout) or (unnumbered and header.match(cells) and file.kind != "groups"):
        file.columns = _distinct(cells)
        header.require(file, line)
        raise file.error("The header comes after rows of data.", "Move it to the top of the file.", line)
    others_numbered = len(rows) > 2 and all(re.search(r"\d", other[0]) for _, other in rows[1:])
    if unnumbered and others_numbered and file.kind != "groups":
        file.doubtful_header = _distinct(cells)
        other = Option("title_column") if file.kind == "topics" else Option("text_columns")
        notes.append(
            Message(
                f"{file.path.name}: line {line}, which begins {quoted(cells[0])}, was read as data. "
                "If it is a header, name the columns with ",
                Option("id_column"),
                " and ",
                other,
                ".",
            )
        )
    return layout


def _records(file: InputFile, names: list[str], rows: Iterable[Row]) -> Iterator[Record]:
    columns, width = file.columns, len(file.columns)
    # Spreadsheets leave out empty cells at the end of a row, and so do people who type topics.
    least = 0 if file.format == "xlsx" else _filled(names) if names else 2 if file.kind == "topics" else width
    for line, cells in rows:
        if cells == names:
            continue  # Tables that were joined end to end repeat their header.
        if len(cells) > width and not names and columns == ("id", "text"):
            cells = [cells[0], "\t".join(cells[1:]).rstrip("\t")]
        if len(cells) > width and file.format == "xlsx":
            cells = cells[:width]  # Remarks beside the table cannot shift its cells, as a stray comma does.
        if len(cells) < least or (len(cells) > width and _filled(cells) > width):
            cause = f"The row has {counted(len(cells), 'column')}, not {width} ({', '.join(columns[:10])})."
            may_be_quoted = file.format == "tsv" and bool(names) and file.kind != "groups"
            as_csv = Message(" If cells hold line breaks, use ", Option("format", "csv"), ".")
            remedy = "Mend the row." + (as_csv if may_be_quoted else "")
            file.broken(file.error(cause, remedy, line))
        else:
            yield line, dict(zip(columns, cells, strict=False))
