"""Tables: records with named cells, which is what most parsers make of a file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import Any

from assessor.errors import Message, Option, Remark
from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import QUERY_TEXTS, Header, header_for, plain_name
from assessor.formats.io.source import InputFile
from assessor.model import counted, storable

Record = tuple[int, dict[str, str]]
"""The line or row at which a record begins, and its cells by column."""

Row = tuple[int, list[str]]
"""The line on which a row begins, and its cells."""

HEADER_SEARCH = 20
"""How many rows a title may take up."""
NESTS = ("fields", "metadata")
"""Objects within a record whose members are columns too."""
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
    columns: tuple[str, ...]
    records: Iterator[Record]
    delimiter: str = ""
    whole_column: Callable[[str], list[str]] | None = None
    """Gives all the cells of a column, where that is faster than going through the records."""
    qrels_may_count_positions: bool = False
    """Whether qrels for topics in this format are known to ignore their ids, and number them 1, 2, 3."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """The query for each cell of the topic column, where those cells may be the file's own numbers or names."""

    @cached_property
    def roles(self) -> Mapping[str, str]:
        """The column of each role that has one."""
        return self.header.match(self.columns)


def flat_record(values: dict[str, Any]) -> dict[str, str]:
    """Cells by name. Those nested in `fields`, as we export them, or in BEIR's `metadata` become `fields.NAME`."""
    record: dict[str, str] = {}
    for name, value in values.items():
        if type(value) is str:
            record[name] = value
        elif name in NESTS and isinstance(value, dict):
            record.update({f"{name}.{inner}": cell_text(cell) for inner, cell in value.items()})
        else:
            record[name] = cell_text(value)
    return record


def field_name(column: str) -> str:
    """The name under which a column is kept among the other fields."""
    nest, dot, name = column.partition(".")
    return name if dot and nest in NESTS else column


def roles_by_record(table: Table) -> Callable[[tuple[str, ...]], Mapping[str, str]]:
    """Gives the roles of a record's own fields, which in JSON may differ from those of the first records."""

    known = {name for role in table.header.roles for name in (*role.usual, plain_name(role.chosen or ""))}

    @lru_cache(maxsize=256)
    def matched(names: tuple[str, ...]) -> Mapping[str, str]:
        own = table.header.match(names)
        return own | {"id": table.roles["id"]} if "id" in table.roles else own

    @lru_cache(maxsize=256)
    def roles(names: tuple[str, ...]) -> Mapping[str, str]:
        # Products differ in their fields, but seldom in those that can have a role. The first two may show an index.
        return matched((*names[:2], *[name for name in names[2:] if plain_name(name) in known]))

    return roles


def other_fields(record: Mapping[str, str], roles: Mapping[str, str]) -> dict[str, str]:
    used = set(roles.values())
    fields = {
        field_name(column) if "." in column else column: str(cell)
        for column, cell in record.items()
        if column not in used and (cell or column.startswith("fields."))
    }
    return storable_fields(fields)


def storable_fields(fields: dict[str, str]) -> dict[str, str]:
    """All are checked at once, since a product has dozens, and hardly any needs a change."""
    with suppress(UnicodeEncodeError):
        if b"\0" not in "".join([*fields, *fields.values()]).encode():
            return fields
    return {storable(name): storable(cell) for name, cell in fields.items()}


def _no_records(file: InputFile) -> Exception:
    return file.error(f"The file holds no {file.kind}.", "Check that it was saved or copied in full.")


def sampled_table(file: InputFile, records: Iterator[Record], header: Header | None = None) -> Table:
    """A table whose columns are those of its first records."""
    first = list(islice(records, _SAMPLE))
    if not first:
        raise _no_records(file)
    columns = tuple(dict.fromkeys(storable(name) for _, record in first for name in record))
    file.watcher.found_columns(file, columns)
    file.watcher.found_records(file, (record for _, record in first))
    header = header or header_for(file.kind, file.options)
    header.require(file, columns, first[0][0])
    return Table(header, columns, chain(first, records))


@dataclass(frozen=True)
class Dialect:
    """How rows were written, which tells what may have gone wrong with them."""

    delimiter: str = ""
    """Empty for a spreadsheet."""
    quoting: bool = False

    @property
    def is_tsv(self) -> bool:
        return self.delimiter == "\t" and not self.quoting


def headed_table(file: InputFile, rows: Iterator[Row], dialect: Dialect, notes: list[str]) -> Table:
    """A table whose columns are named by one of its first rows, or are the usual ones of a TSV file."""
    first = list(islice(rows, _SAMPLE))
    if not first:
        raise _no_records(file)
    header = header_for(file.kind, file.options)
    index = header_index([cells for _, cells in first], header)
    if index is None:
        columns = _headerless_columns(file, header, first, dialect, notes)
        names: list[str] = []
    else:
        names, first = first[index][1], first[index + 1 :]
        columns = distinct_names(names)
        file.watcher.found_columns(file, columns)
        file.watcher.found_records(file, (dict(zip(columns, cells, strict=False)) for _, cells in first))
        if index:
            notes.append(Remark(f"{file.name}: skipped {counted(index, 'line')} above the header."))
    return Table(header, columns, _records(file, columns, names, chain(first, rows), dialect), dialect.delimiter)


def header_index(rows: Sequence[Sequence[str]], header: Header) -> int | None:
    """The row that names most columns. The search ends at one that begins like data, with an id that has a digit."""
    fits: dict[int, tuple[int, bool]] = {}
    for index, cells in enumerate(rows[:HEADER_SEARCH]):
        # pandas gives its index no name.
        several = sum(map(bool, cells)) > 1 or (index == 0 and len(cells) == 2 and not cells[0])
        numbered = several and re.fullmatch(r"[^\s\d]*\d\S*", cells[0][:200].strip())
        among_data = numbered or (several and index and sum(map(bool, rows[index - 1])) >= len(cells))
        # A row of data may hold one usual name by chance: somebody's query may be "text".
        by_chance = among_data and len(header.match(cells)) < 2 and not any(role.chosen for role in header.roles)
        if header.lacks(cells) or by_chance:
            if numbered:
                break
        # A lone "Queries" above wider rows is a title.
        elif several or all(sum(map(bool, below)) < 2 for below in rows[index + 1 : index + 2]):
            fits[index] = len(header.match(cells)), several
    return max(fits, key=fits.__getitem__, default=None)


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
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


def _headerless_columns(
    file: InputFile, header: Header, rows: list[Row], dialect: Dialect, notes: list[str]
) -> tuple[str, ...]:
    """The usual columns of a TSV file without a header. Any other table is refused for lack of a known one."""
    widths = Counter(_filled(cells) for _, cells in rows if _filled(cells) > 1)
    width = max(widths, key=lambda width: (widths[width], -width), default=2)
    line, cells = next((row for row in rows if _filled(row[1]) >= width), rows[0])
    # Where all rows have the same tabs, the short ones merely end in an empty cell.
    if file.kind == "topics" or len({len(cells) for _, cells in rows}) == 1:
        width = max(widths, default=2)
    layout = _HEADERLESS.get(file.kind, {}).get(width, ()) if dialect.is_tsv or file.kind == "groups" else ()
    unnumbered = not re.search(r"\d", cells[0])
    is_header = unnumbered and (header.match(cells) or (not cells[0] and line == rows[0][0]))
    if not layout or header.lacks(layout) or (is_header and file.kind != "groups"):
        file.watcher.found_columns(file, names := distinct_names(cells))
        file.watcher.found_records(file, (dict(zip(names, row, strict=False)) for at, row in rows if at > line))
        as_lines = Message(" If each line is a query, use ", Option("format", "lines"), ".")
        header.require(file, distinct_names(cells), line, as_lines if dialect.quoting else "")
        raise file.error("The header comes after rows of data.", "Move it to the top of the file.", line)
    file.watcher.found_columns(file, layout)
    others_numbered = len(rows) > 2 and all(re.search(r"\d", other[0]) for _, other in rows[1:])
    if unnumbered and others_numbered and file.kind != "groups":
        file.watcher.found_columns(file, distinct_names(cells))  # It may be a header with unusual names.
        other = Option("title_column") if file.kind == "topics" else Option("text_columns")
        notes.append(
            Message(
                f"{file.name}: line {line}, which begins {quoted(cells[0])}, was read as data. "
                "If it is a header, name the columns with ",
                Option("id_column"),
                " and ",
                other,
                ".",
            )
        )
    return layout


def _records(
    file: InputFile, columns: tuple[str, ...], names: list[str], rows: Iterable[Row], dialect: Dialect
) -> Iterator[Record]:
    width = len(columns)
    # Spreadsheets leave out empty cells at the end of a row, and so do people who type topics.
    least = 0 if not dialect.delimiter else _filled(names) if names else 2 if file.kind == "topics" else width
    if file.kind == "groups":
        least = min(least, 2)  # Not every run has a type and a description.
    for line, cells in rows:
        if cells == names:
            continue  # Tables that were joined end to end repeat their header.
        if len(cells) > width and not names and columns == ("id", "text"):
            cells = [cells[0], "\t".join(cells[1:]).rstrip("\t")]
        if len(cells) > width and not dialect.delimiter:
            cells = cells[:width]  # Notes beside a table are harmless, unlike a stray comma in CSV.
        is_short = len(cells) < least and not _is_unfinished_pair(file, columns, cells, dialect)
        if is_short or (len(cells) > width and _filled(cells) > width):
            cause = f"The row has {counted(len(cells), 'column')}, not {width} ({', '.join(columns[:10])})."
            may_be_quoted = dialect.is_tsv and bool(names) and file.kind != "groups"
            as_csv = Message(" If cells hold line breaks, use ", Option("format", "csv"), ".")
            remedy = "Mend the row." + (as_csv if may_be_quoted else "")
            file.broken(file.error(cause, remedy, line))
        else:
            yield line, dict(zip(columns, cells, strict=False))


def _is_unfinished_pair(file: InputFile, columns: tuple[str, ...], cells: list[str], dialect: Dialect) -> bool:
    """Quepid ends a row after its query, if that found nothing. A row that was merely split wrongly is not such."""
    if file.kind not in ("runs", "qrels", "pool") or dialect.delimiter == " ":
        return False
    text = " ".join(cells)
    if "\t" in text or (dialect.is_tsv and '"' in text) or max(map(text.count, ",;|")) + len(cells) >= len(columns):
        return False
    return plain_name(columns[0]) in QUERY_TEXTS or len(text.split()) < len(columns)
