"""Files that list pairs (runs, qrels and pools), as columns of text."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from assessor.errors import Message, Option, Remark
from assessor.formats.cells import NOT_IN_IDS, checked_id, number, quoted
from assessor.formats.columns import TOPIC_IDS, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.delimited import lacks_header, spaced_rows, split_head
from assessor.formats.parsers.name_columns import NameColumns
from assessor.formats.readers.topic_ids import resolve_titled, resolve_topics, topic_id
from assessor.formats.registry import Format, recognise
from assessor.formats.tables import Table
from assessor.model import Topic, counted

_KINDS_BY_WIDTH = {6: ("runs", "a run"), 4: ("qrels", "qrels"), 2: ("pool", "a pool")}
_NAMED_AS_DOCUMENT = re.compile(
    "(doc|document|passage|chunk|product|item|article|page|paper|result|node|file|image|video|listing)"
    "(u{0,2}id|no|number|code|key|ref)?|pmid|isbn|doi|ean|upc"
)
_MARKUP = re.compile(r"\s*<(?!SYSDESC>)(\?xml|!doctype|[a-z][\w:.-]*(\s+[\w:.-]+=|>\s*<))", re.IGNORECASE)


@dataclass(frozen=True)
class PairColumns:
    lines: list[int]
    cells: dict[str, list[str]]
    """By role. Topics and documents are checked ids; the rest is as in the file."""
    names: Mapping[str, str]
    """The file's name for each role's column; empty if it has no header."""
    columns: tuple[str, ...] = ()
    """All of its columns, if it has a header."""
    others: dict[str, list[str]] = field(default_factory=dict)
    """The columns with no role that may name a system or a judge."""
    queries: Mapping[str, str] = field(default_factory=dict)
    """The text of each topic that the file names so."""

    def take(self, rows: Sequence[int]) -> "PairColumns":
        def taken(columns: Mapping[str, list[str]]) -> dict[str, list[str]]:
            return {name: [cells[row] for row in rows] for name, cells in columns.items()}

        lines = [self.lines[row] for row in rows]
        return replace(self, lines=lines, cells=taken(self.cells), others=taken(self.others))


def repeats(*columns: Sequence[str]) -> int:
    """How many rows equal an earlier one in all these columns."""
    return len(columns[0]) - len(set(zip(*columns, strict=True)))


def rows_by_value(cells: Sequence[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for row, cell in enumerate(cells):
        rows[cell].append(row)
    return dict(rows)


def fixed_layout(file: InputFile, format: Format) -> tuple[str, ...]:
    """The format's fixed columns, unless the file names its own."""
    return format.layout if format.layout and lacks_header(file) else ()


def read_pairs(file: InputFile, notes: list[str], known: Sequence[Topic], limit: int | None = None) -> PairColumns:
    format = recognise(file)
    if not format.binary and _MARKUP.match(file.head):
        raise file.error(f"This is XML or HTML, which cannot be read as {file.kind}.", "Save it as CSV or JSON.")
    titles: Mapping[str, str] = {}
    if layout := fixed_layout(file, format):
        pairs = _fixed_columns(file, layout, notes, limit)
    else:
        table = format.table(file, notes)
        pairs, titles = _named_columns(file, table, notes, limit), table.titles
    if not pairs.lines:
        raise file.error("The file holds no pairs.", "Check that it was saved or copied in full.")
    topics, documents = pairs.cells["topic"], pairs.cells["document"]
    first_lines = dict(zip(reversed(topics), reversed(pairs.lines), strict=True))
    in_order = dict(sorted(first_lines.items(), key=lambda item: item[1]))
    by_title = resolve_titled(file, titles, in_order, known, notes) if titles else None
    ids = by_title or resolve_topics(file, pairs.names.get("topic", "qid"), in_order, known, notes)
    if (prefix := file.options.replace_prefix) and all(cell == topic for cell, topic in ids.items()):
        notes.append(f"{file.name}: no topic id was changed, since none starts with {quoted(prefix[0])}.")
    topics[:] = map(ids.__getitem__, topics)
    if not all(documents) or NOT_IN_IDS.search("".join(documents)):
        documents[:] = [checked_id(file, "document", *cell) for cell in zip(documents, pairs.lines, strict=True)]
    queries = {topic: titles.get(cell, cell) for cell, topic in ids.items() if by_title or not topic.endswith(cell)}
    return replace(pairs, queries={} if prefix else queries)


def check_ids(file: InputFile, topics: Iterable[str], documents: Iterable[str]) -> None:
    """For ids that are kept as they are, so that even spaces around them are refused."""
    for noun, ids in (("topic", topics), ("document", documents)):
        for given in ids:
            if (topic_id(file, given, None) if noun == "topic" else checked_id(file, noun, given, None)) != given:
                raise file.error(f"The {noun} id {quoted(given)} has white space around it.", "Change the id.")


def _fixed_columns(file: InputFile, layout: tuple[str, ...], notes: list[str], limit: int | None) -> PairColumns:
    width = len(layout)
    if limit is None and (plain := _plain_cells(file, width)):
        by_role = {role: plain[place::width] for place, role in enumerate(layout)}
        return PairColumns(list(range(1, len(plain) // width + 1)), by_role, {})
    lines: list[int] = []
    flat: list[str] = []
    wordy = 0
    for line, cells in islice(spaced_rows(file), limit):
        if len(cells) != width:
            if not _has_words_after_tag(layout, cells):
                raise _wrong_width(file, layout, len(cells), line, first=not lines)
            wordy += 1
            del cells[width:]
        lines.append(line)
        flat += cells
    if wordy:
        notes.append(
            Remark(f"{file.name}: ignored the words after the tag on {counted(wordy, 'line')}, as trec_eval does.")
        )
    return PairColumns(lines, {role: flat[place::width] for place, role in enumerate(layout)}, {})


def _has_words_after_tag(layout: tuple[str, ...], cells: list[str]) -> bool:
    """Where the rank is no number or the tag is one, an id with a space has shifted the columns instead."""
    if layout[-1] != "tag" or len(cells) < len(layout):
        return False
    by_role = dict(zip(layout, cells, strict=False))
    # Two lines that have lost the line end between them would pass otherwise.
    joined = cells[1] in cells[len(layout) :] and len(cells) >= 2 * len(layout) - 1
    return number(by_role["rank"]) is not None and number(by_role["tag"]) is None and not joined


def _plain_cells(file: InputFile, width: int) -> list[str] | None:
    """Every cell at once, if each line is just `width` ASCII words with one space or tab between them."""
    lines = re.compile(rb"(?:(?!#)(?:[!-~]++[ \t]){%d}[!-~]++\r?\n)*+" % (width - 1))
    cells: list[str] = []
    for block in file.blocks():
        if not lines.fullmatch(block) or b'""' in block or block.startswith((b"<", b'"')):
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
    pairs = _frame_columns(file, table, limit) if table.whole_column else _record_columns(table, limit)
    if not all(pairs.cells["document"]):
        # Quepid gives a query that found nothing a row of its own.
        values = [pairs.cells[role] for role in ("document", "score", "rank", "grade") if role in pairs.cells]
        rows = [row for row, cells in enumerate(zip(*values, strict=True)) if any(cells)]
        if without_result := len(pairs.lines) - len(rows):
            notes.append(f"{file.name}: skipped {counted(without_result, 'row')} with no document.")
        pairs = pairs.take(rows)
    _check_bare_id(file, pairs, notes)
    if table.delimiter == ";":
        for role in pairs.cells.keys() & {"score", "rank", "grade", "milliseconds"}:
            # Spreadsheets use semicolons where the comma is the decimal mark. A column that has points is left alone.
            if not any("." in cell for cell in pairs.cells[role]):
                pairs.cells[role] = [_with_point(cell) for cell in pairs.cells[role]]
    return pairs


def _check_bare_id(file: InputFile, pairs: PairColumns, notes: list[str]) -> None:
    """A column that is only called `id` may number the rows, while one of an unusual name has the documents."""
    column, ids = pairs.names["document"], pairs.cells["document"]
    if plain_name(column) != "id" or file.options.document_column:
        return
    free = [name for name in pairs.columns if name not in pairs.names.values() and plain_name(name) not in TOPIC_IDS]
    rival = next((name for name in free if _NAMED_AS_DOCUMENT.fullmatch(plain_name(name))), None)
    if not rival:
        return
    remedy = Message(f"If the documents are in {quoted(rival)}, use ", Option("document_column", rival), ".")
    numbers = [number(cell) for cell in ids]
    if len(ids) > 1 and all(a is not None and b is not None and a < b for a, b in pairwise(numbers)):
        remedy += Message(" If not, use ", Option("document_column", column), ".")
        raise file.error(f"The column {quoted(column)} seems to count the rows.", remedy, pairs.lines[0])
    notes.append(f"{file.name}: the document ids are those in {quoted(column)}. " + remedy)


def _with_point(cell: str) -> str:
    """A grade's label keeps its commas."""
    return pointed if "," in cell and number(pointed := cell.replace(",", ".")) is not None else cell


def _frame_columns(file: InputFile, table: Table, limit: int | None) -> PairColumns:
    from assessor.formats.parsers.frames import name_columns

    def cells_of(column: str) -> list[str]:
        return list(map(str.strip, table.whole_column(column)[:limit])) if table.whole_column else []

    cells = {role: cells_of(column) for role, column in table.roles.items()}
    others = {column: cells_of(column) for column in name_columns(file)}
    return PairColumns(list(range(1, len(cells["topic"]) + 1)), cells, table.roles, table.columns, others)


def _record_columns(table: Table, limit: int | None) -> PairColumns:
    lines: list[int] = []
    cells: dict[str, list[str]] = {role: [] for role in table.roles}
    others = NameColumns(table.roles.values())
    for line, record in islice(table.records, limit):
        others.add(len(lines), record)
        lines.append(line)
        for role, column in table.roles.items():
            cells[role].append(sys.intern(record.get(column, "").strip()))
    return PairColumns(lines, cells, table.roles, table.columns, others.columns(len(lines)))
