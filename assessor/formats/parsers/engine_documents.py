"""Documents as OpenSearch and Elasticsearch take and give them: bulk files, and the hits that elasticdump writes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import header_for
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.json_cursor import DECODER, Cursor, invalid
from assessor.formats.tables import Record, Table, flat_record, sampled_table

_ID = "_id"
_ACTION = re.compile(r'\s*\{\s*"(index|create|update|delete)"\s*:\s*\{[^{}]*\}\s*\}\s*')
_HIT = re.compile(r'\s*\[?\s*\{(\s*"(_[a-z_]+|found|sort)"\s*:\s*("[^"]*"|\[[^]]*\]|[\w.]+)\s*,)*\s*"_source"\s*:\s*\{')


def is_bulk(file: InputFile) -> bool:
    return bool(file.head_lines and _ACTION.fullmatch(file.head_lines[0]))


def is_dump(file: InputFile) -> bool:
    return bool(_HIT.match(file.head))


def bulk_table(file: InputFile, notes: list[str]) -> Table:
    return document_table(file, _bulk_records(file))


def dump_table(file: InputFile, notes: list[str]) -> Table:
    return document_table(file, _dump_records(file))


def document_record(identifier: str, fields: Mapping[str, Any]) -> dict[str, str]:
    """A field that only repeats the id is dropped."""
    cells = flat_record(dict(fields))
    if not identifier:
        return cells
    return {_ID: identifier} | {
        name: cell for name, cell in cells.items() if name != _ID and (name, cell) != ("id", identifier)
    }


def document_table(file: InputFile, records: Iterator[Record]) -> Table:
    """The engine's own id is the one in its rankings, so it goes before any field that is named as ids are."""
    first = list(islice(records, 1))
    id_column = file.options.id_column or (_ID if first and _ID in first[0][1] else None)
    header = header_for("documents", replace(file.options, id_column=id_column))
    return sampled_table(file, chain(first, records), header)


def _lines(file: InputFile) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """None stands for a broken line that is to be skipped."""
    for number, line in file.lines(one_per_record=True):
        if not line.strip():
            continue
        try:
            value = DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            file.broken(invalid(file, error, number))
            value = None
        else:
            if not isinstance(value, dict):
                file.broken(file.error("The line is not a JSON object.", "Mend it.", number))
        yield number, value if isinstance(value, dict) else None


def _action(value: Mapping[str, Any] | None) -> tuple[str, str]:
    """Its name and the document's id. Both are empty for anything else."""
    for name, about in value.items() if value and len(value) == 1 else ():
        if name in ("index", "create", "update", "delete") and isinstance(about, dict):
            return name, cell_text(about.get(_ID))
    return "", ""


def _bulk_records(file: InputFile) -> Iterator[Record]:
    waiting: tuple[int, str, str] | None = None
    end: tuple[int, dict[str, Any] | None] = 0, {"delete": {}}  # An action that needs no document.
    for line, value in chain(_lines(file), [end]):
        name, identifier = _action(value)
        if not name:
            if value is not None and not waiting:
                file.broken(file.error("The document has no action before it.", 'Add an "index" line.', line))
            elif value is not None and waiting and waiting[1] != "update":
                yield line, document_record(waiting[2], value)
            waiting = None
            continue
        if waiting:
            cause = "The action has no document after it."
            file.broken(file.error(cause, "Check that the file is complete.", waiting[0]))
        if line and name in ("update", "delete"):
            cause = f"The action {quoted(name)} changes a document, and gives no whole one."
            file.broken(file.error(cause, "Export the index as it is now, as elasticdump does.", line))
        waiting = None if name == "delete" else (line, name, identifier)


def _dump_records(file: InputFile) -> Iterator[Record]:
    lines = file.head_lines
    is_lines = not lines or (lines[0].lstrip().startswith("{") and '"_source"' in lines[0])
    for line, hit in _lines(file) if is_lines else _values(Cursor(file)):
        if isinstance(hit, dict) and isinstance(hit.get("_source"), dict):
            yield line, document_record(cell_text(hit.get(_ID)), hit["_source"])
        elif hit is not None:
            file.broken(file.error('The record has no "_source".', "Export the index with its documents.", line))


def _values(cursor: Cursor) -> Iterator[tuple[int, object]]:
    """Those of an array, or one after another."""
    while cursor.peek():
        for _ in cursor.items("[]") if cursor.peek() == "[" else [None]:
            yield cursor.line, cursor.value()
