"""The documents in an engine's hits."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from assessor.errors import Message, Option
from assessor.formats.cells import quoted
from assessor.formats.columns import header_for
from assessor.formats.hits import Hit
from assessor.formats.io.source import Origin
from assessor.formats.options import ReadOptions
from assessor.formats.readers.documents import table_documents
from assessor.formats.tables import Record, Table, flat_record
from assessor.model import Document, examples

_ID = "_id"


def hit_documents(origin: str, hits: Iterable[Hit], options: ReadOptions, notes: list[str]) -> list[Document]:
    """With the title and text that the same fields would give in a file. A hit that has only an id gives none."""
    seen: dict[str, str] = {}

    def records() -> Iterator[Record]:
        for place, hit in enumerate(hits, 1):
            if any((cells := flat_record(hit.fields())).values()):
                cells[_ID] = hit.id
                seen.update(cells)
                yield place, cells

    file, header = Origin(origin, "documents"), header_for("documents", replace(options, id_column=_ID))
    # Each is read as it arrives, while the engine works on the next searches. So the columns are checked last.
    documents = [document for _, document in table_documents(file, Table(header, (_ID,), records()), None)]
    if not (columns := tuple(seen)):
        return []
    listed = examples((name for name in columns if name != _ID), 12)
    if lacking := header.lacks(columns):
        cause = f"No hit has a field {quoted(lacking[0].chosen or '')}. Their fields are: {listed}."
        raise file.error(cause, Message("Give ", lacking[0].option or "it", " one of them."))
    if len(header.match(columns)) == 1:
        notes.append(
            Message(
                f"None of the hits' fields ({listed}) is known as a title or text. Name some with ",
                Option("text_columns"),
                ", or choose the fields that assessors see on the Collection page.",
            )
        )
    return documents
