"""Files that list pairs (runs, qrels and pools), as columns of text."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, islice

from assessor.formats.cells import NOT_IN_IDS, checked_id, quoted
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.delimited import lacks_header, spaced_rows, split_head
from assessor.formats.readers.topic_ids import resolve_topics, topic_id
from assessor.formats.registry import Format, recognise
from assessor.formats.tables import Table
from assessor.model import Topic, counted

_KINDS_BY_WIDTH = {6: ("runs", "a run"), 4: ("qrels", "qrels"), 2: ("pool", "a pool")}


@dataclass(frozen=True)
class PairColumns:
    lines: list[int]
    cells: dict[str, list[str]]
    """By role. Topics and documents are checked ids; the rest is as in the file."""
    names: Mapping[str, str]
    """The file's name for each role's column; empty if it has no header."""
    columns: tuple[str, ...] = ()
    """All of its columns, if it has a header."""


def fixed_layout(file: InputFile, format: Format) -> tuple[str, ...]:
    """The format's fixed columns, unless the file names its own."""
    return format.layout if format.layout and lacks_header(file) else ()


def read_pairs(file: InputFile, notes: list[str], known: Sequence[Topic], limit: int | None = None) -> PairColumns:
    format = recognise(file)
    layout = fixed_layout(file, format)
    pairs = (
        _fixed_columns(file, layout, limit) if layout else _named_columns(file, format.table(file, notes), notes, limit)
    )
    if not pairs.lines:
        raise file.error("The file holds no pairs.", "Check that it was saved or copied in full.")
    topics, documents = pairs.cells["topic"], pairs.cells["document"]
    first_lines = dict(zip(reversed(topics), reversed(pairs.lines), strict=True))
    in_order = dict(sorted(first_lines.items(), key=lambda item: item[1]))
    ids = resolve_topics(file, pairs.names.get("topic", "qid"), in_order, known, notes)
    topics[:] = map(ids.__getitem__, topics)
    if not all(documents) or NOT_IN_IDS.search("".join(documents)):
        documents[:] = [checked_id(file, "document", *cell) for cell in zip(documents, pairs.lines, strict=True)]
    return pairs


def check_ids(file: InputFile, topics: Iterable[str], documents: Iterable[str]) -> None:
    """For ids that are kept as they are, so that even spaces around them are refused."""
    for noun, ids in (("topic", topics), ("document", documents)):
        for given in ids:
            if (topic_id(file, given, None) if noun == "topic" else checked_id(file, noun, given, None)) != given:
                raise file.error(f"The {noun} id {quoted(given)} has white space around it.", "Change the id.")


def _fixed_columns(file: InputFile, layout: tuple[str, ...], limit: int | None) -> PairColumns:
    width = len(layout)
    if limit is None and (plain := _plain_cells(file, width)):
        by_role = {role: plain[place::width] for place, role in enumerate(layout)}
        return PairColumns(list(range(1, len(plain) // width + 1)), by_role, {})
    lines: list[int] = []
    flat: list[str] = []
    for line, cells in islice(spaced_rows(file), limit):
        if len(cells) != width:
            raise _wrong_width(file, layout, len(cells), line, first=not lines)
        lines.append(line)
        flat += cells
    return PairColumns(lines, {role: flat[place::width] for place, role in enumerate(layout)}, {})


def _plain_cells(file: InputFile, width: int) -> list[str] | None:
    """Every cell at once, if each line is just `width` ASCII words with one space or tab between them."""
    lines = re.compile(rb"(?:(?!#)(?:[!-~]++[ \t]){%d}[!-~]++\r?\n)*+" % (width - 1))
    cells: list[str] = []
    for block in file.blocks():
        if not lines.fullmatch(block):
            return None
        cells += block.decode().split()
    return cells


def _wrong_width(file: InputFile, layout: tuple[str, ...], width: int, line: int, *, first: bool) -> Exception:
    cause = f"The line has {counted(width, 'column')}, not {len(layout)} ({' '.join(layout)})."
    kind, called = _KINDS_BY_WIDTH.get(width, (file.kind, ""))
    if first and kind != file.kind and {len(cells) for cells in split_head(file, " ")} == {width}:
        return file.error(f"{cause} This looks like {called}.", "Check the order and the kind of the files.", line)
    remedy = "Mend the line; an id may not hold white space."
    return file.error(cause, remedy + " A file with other columns needs a header row." * first, line)


def _named_columns(file: InputFile, table: Table, notes: list[str], limit: int | None) -> PairColumns:
    lines, cells = _cells_by_role(table, limit)
    values = [cells[role] for role in ("document", "score", "rank", "grade") if role in cells]
    if file.kind != "pool" and not all(cells["document"]):
        # Quepid gives a query that found nothing a row of its own.
        filled = list(map(any, zip(*values, strict=True)))
        if without_result := filled.count(False):
            notes.append(f"{file.name}: skipped {counted(without_result, 'row')} with no document.")
        lines = list(compress(lines, filled))
        cells = {role: list(compress(column, filled)) for role, column in cells.items()}
    if table.delimiter == ";":
        for role in cells.keys() & {"score", "rank", "grade"}:
            # Spreadsheets use semicolons where the comma is the decimal mark. A column that has points is left alone.
            if not any("." in cell for cell in cells[role]):
                cells[role] = [cell.replace(",", ".") for cell in cells[role]]
    return PairColumns(lines, cells, table.roles, table.columns)


def _cells_by_role(table: Table, limit: int | None) -> tuple[list[int], dict[str, list[str]]]:
    if table.whole_column:
        cells = {role: list(map(str.strip, table.whole_column(name)[:limit])) for role, name in table.roles.items()}
        return list(range(1, len(cells["topic"]) + 1)), cells
    lines: list[int] = []
    cells = {role: [] for role in table.roles}
    for line, record in islice(table.records, limit):
        lines.append(line)
        for role, column in table.roles.items():
            cells[role].append(sys.intern(record.get(column, "").strip()))
    return lines, cells
