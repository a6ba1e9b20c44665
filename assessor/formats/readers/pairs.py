"""Files that list pairs (runs, qrels and pools), as columns of text."""

import re
import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from assessor.formats.cells import NOT_IN_IDS, checked_id
from assessor.formats.columns import header_for
from assessor.formats.io.output import unguarded
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.delimited import best_delimiter, spaced_rows, split_head
from assessor.formats.readers.tables import open_table
from assessor.formats.readers.topic_ids import resolve_topics
from assessor.formats.recognise import recognise
from assessor.model import Topic, counted

_LAYOUTS: Mapping[str, Mapping[str, tuple[str, ...]]] = {
    "runs": {"trec": ("topic", "Q0", "document", "rank", "score", "tag"), "msmarco": ("topic", "document", "rank")},
    "qrels": {
        "trec": ("topic", "iteration", "document", "grade"),
        "ntcir": ("topic", "document", "grade"),
        "beir": ("topic", "document", "grade"),
    },
    "pool": {"trec": ("topic", "document")},
}
_KINDS_BY_WIDTH = {6: ("runs", "a run"), 4: ("qrels", "qrels"), 2: ("pool", "a pool")}
_JUDGMENTS_EXPORT = ("topic", "document", "assessor", "grade")


@dataclass(frozen=True)
class PairColumns:
    lines: list[int]
    cells: dict[str, list[str]]
    """By role. Topics and documents are checked ids; the rest is as in the file."""
    names: Mapping[str, str]
    """The file's name for each role's column; empty if it has no header."""


def headerless_layout(file: InputFile) -> tuple[str, ...]:
    """Recognise the format. Where that has fixed columns and the file has no header, give them."""
    recognise(file)
    layouts = _LAYOUTS[file.kind]
    header = header_for(file.kind, file.options)
    if file.format not in layouts or best_delimiter(file, header):
        return ()
    widths = Counter(map(len, split_head(file, " ")))
    if not file.options.format:
        delimited = any(all(mark in line for line in file.head_lines[1:] or file.head_lines) for mark in ",;")
        fixed = any(len(layout) in widths for layout in layouts.values())
        if (delimited and (file.suffix == ".csv" or not fixed)) or any(role.chosen for role in header.roles):
            file.format = "tsv" if "\t" in file.head else "csv" if delimited else file.format
            return ()
        file.format = max(layouts, key=lambda name: widths[len(layouts[name])])
    return layouts[file.format]


def read_pairs(file: InputFile, notes: list[str], known: Sequence[Topic], limit: int | None = None) -> PairColumns:
    layout = headerless_layout(file)
    pairs = _fixed_columns(file, layout, limit) if layout else _named_columns(file, notes, limit)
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


def _named_columns(file: InputFile, notes: list[str], limit: int | None) -> PairColumns:
    table = open_table(file, notes)
    lines: list[int] = []
    cells: dict[str, list[str]] = {role: [] for role in table.roles}
    values = [column for role, column in table.roles.items() if role in ("document", "score", "rank", "grade")]
    without_result = 0
    for line, record in islice(table.records, limit):
        # Quepid gives a query that found nothing a row of its own.
        if file.kind != "pool" and not any(record.get(column) for column in values):
            without_result += 1
            continue
        lines.append(line)
        for role, column in table.roles.items():
            cells[role].append(sys.intern(record.get(column, "").strip()))
    if without_result:
        notes.append(f"{file.path.name}: skipped {counted(without_result, 'row')} with no document.")
    if file.format == "csv" and file.columns[:4] == _JUDGMENTS_EXPORT:
        cells = {role: list(map(unguarded, column)) for role, column in cells.items()}
    if table.delimiter == ";":
        for role in cells.keys() & {"score", "rank", "grade"}:
            # Semicolons are how a spreadsheet makes room for decimal commas. Beside points, a comma is ambiguous.
            if not any("." in cell for cell in cells[role]):
                cells[role] = [cell.replace(",", ".") for cell in cells[role]]
    return PairColumns(lines, cells, table.roles)
