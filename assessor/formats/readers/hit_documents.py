"""The documents in an engine's hits."""

from collections.abc import Iterable
from dataclasses import replace

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import header_for
from assessor.formats.hits import Hit
from assessor.formats.io.source import Origin
from assessor.formats.options import ReadOptions
from assessor.formats.readers.documents import table_documents
from assessor.formats.tables import Table, flat_record
from assessor.model import Document, examples

_ID = "_id"


def hit_documents(origin: str, hits: Iterable[Hit], options: ReadOptions, notes: list[str]) -> list[Document]:
    """With the title and text that the same fields would give in a file. A hit that has only an id gives none."""
    records = [{**cells, _ID: hit.id} for hit in hits if any((cells := flat_record(hit.fields())).values())]
    if not records:
        return []
    columns = tuple(dict.fromkeys(name for record in records for name in record))
    file, header = Origin(origin, "documents"), header_for("documents", replace(options, id_column=_ID))
    table = Table(header, columns, enumerate(records, 1))
    listed = examples((name for name in columns if name != _ID), 12)
    if lacking := header.lacks(columns):
        cause = f"No hit has a field {quoted(lacking[0].chosen or '')}. Their fields are: {listed}."
        raise file.error(cause, Message("Give ", lacking[0].option or "it", " one of them."))
    if len(table.roles) == 1:
        notes.append(
            Message(
                f"None of the hits' fields ({listed}) is known as a title or text. Name some with ",
                Option("text_columns"),
                ", or choose the fields that assessors see on the Collection page.",
            )
        )
    return [document for _, document in table_documents(file, table, None)]
