"""Tables that repeat each topic on many rows, as ratings, results and search logs do."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import DOCUMENT_IDS, PRODUCT_IDS, QUERY_TEXTS, UNNAMED, header_for, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.readers.topic_ids import stable_id
from assessor.formats.tables import Record, Table
from assessor.model import counted, examples

MERGE = Option("merge_repeats")

_DOCUMENTS = {*DOCUMENT_IDS, *PRODUCT_IDS, "document", "doc"} - {"id"}
_NAMED_AS_ID = re.compile("(id|no|nr|num|number|code|key)$")


def one_row_per_topic(file: InputFile, table: Table, notes: list[str], limit: int | None) -> Table:
    """Rows of one topic become one, if the user asks or they differ by a document. Only what they share is kept."""
    asked = file.options.merge_repeats
    of_pairs = any(plain_name(name) in _DOCUMENTS and name != table.roles.get("id") for name in table.columns)
    queries = [name for usual in (*QUERY_TEXTS, "question") for name in table.columns if plain_name(name) == usual]
    names = set(map(plain_name, table.columns))
    has_passage = names & {"context", "passage"} and names & {"answer", "answers"}
    if (of_pairs or has_passage) and queries and not file.options.title_column:
        # Beside a query and a document, or SQuAD's question and context, a title is the document's.
        table = replace(table, header=header_for(file.kind, replace(file.options, title_column=queries[0])))
    text, id_column = table.roles.get("title") or table.roles["description"], table.roles.get("id")
    if not (asked or of_pairs):
        return table
    rows = list(islice(table.records, limit))
    by_id = _grouped(rows, id_column or text, as_text=not id_column)
    by_text = _grouped(rows, text, as_text=True)
    if id_column and not asked and len(by_id) == len(rows) >= 2 * len(by_text) and not file.options.id_column:
        cause = f"Each query is on several rows, and {quoted(id_column)} seems to count the rows."
        remedy = Message("To take each query once, use ", MERGE, ". If every row is a topic, use ")
        raise file.error(cause, remedy + Message(Option("id_column", id_column), "."), rows[0][0])
    groups = by_text if asked and not file.options.id_column else by_id
    varying = _varying(groups)
    if len(groups) == len(rows) or any(len({stable_id(cells.get(text, "")) for _, cells in g}) > 1 for g in groups):
        return replace(table, records=iter(rows))
    varying.pop(text, None)
    left_out = f" Left out what differs between them: {examples(map(quoted, varying), 10)}." if varying else ""
    notes.append(f"{file.name}: {counted(len(rows), 'row')} are about {counted(len(groups), 'topic')}.{left_out}")
    merged = [(group[0][0], _shared(group, varying)) for group in groups]
    header = header_for(file.kind, replace(file.options, title_column=text))
    return Table(header, tuple(name for name in table.columns if name not in varying), iter(merged))


def likely_id(columns: Sequence[str]) -> str:
    """A column that is named as ids are, to be offered where none is recognised."""
    names = (name for name in columns if plain_name(name) not in _DOCUMENTS)
    return next((name for name in names if name == UNNAMED or _NAMED_AS_ID.search(plain_name(name))), "")


def _grouped(rows: Sequence[Record], column: str, *, as_text: bool) -> list[list[Record]]:
    groups: defaultdict[str, list[Record]] = defaultdict(list)
    keys = {cell: stable_id(cell) if as_text else cell.strip() for cell in {cells.get(column, "") for _, cells in rows}}
    for row in rows:
        groups[keys[row[1].get(column, "")]].append(row)
    return list(groups.values())


def _varying(groups: Sequence[Sequence[Record]]) -> dict[str, None]:
    varying: dict[str, None] = {}
    for group in groups:
        first: dict[str, str] = {}
        for _, cells in group:
            varying |= {name: None for name, cell in cells.items() if cell and first.setdefault(name, cell) != cell}
    return varying


def _shared(group: Sequence[Record], varying: dict[str, None]) -> dict[str, str]:
    """A cell may be filled on only one of a topic's rows."""
    shared: dict[str, str] = {}
    for _, cells in group:
        shared |= {name: cell for name, cell in cells.items() if name not in varying and not shared.get(name)}
    return shared
