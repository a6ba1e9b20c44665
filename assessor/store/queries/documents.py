"""Stored documents, and the corpora that they came from."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Select, bindparam, delete, func, insert, select, update

from assessor.model import Document, Passage, Picture
from assessor.store import tables
from assessor.store.bulk import BATCH_SIZE, batches, insert_rows, placeholders
from assessor.store.database import Transaction
from assessor.store.queries import originals, passages, pictures
from assessor.store.revisions import touch_everything
from assessor.store.tables import document as table
from assessor.structure import PLAIN, Structure

_DOCUMENTS = select(
    *table.c["id", "title", "text", "fields", "structure", "original", "picture"],
    tables.picture.c.original.label("fetched"),
    *tables.passage.c["parent_id", "number", "start", "most_words"],
).select_from(
    table.outerjoin(tables.picture, tables.picture.c.source == table.c.picture).outerjoin(
        tables.passage, tables.passage.c.id == table.c.id
    )
)
_ONE_DOCUMENT = _DOCUMENTS.where(table.c.id == bindparam("id"))
_IDS_AMONG = select(table.c.id).where(table.c.id.in_(bindparam("ids", expanding=True))).order_by(table.c.id)


def load_document(transaction: Transaction, document_id: str) -> Document | None:
    """A passage comes with its neighbours."""
    row = transaction.execute(_ONE_DOCUMENT, {"id": document_id}).first()
    document = _document(transaction, row) if row else None
    if document is None or document.passage is None:
        return document
    ids = passages.neighbour_ids(transaction, document.passage)
    found = load_documents(transaction, ids)
    return replace(document, neighbours=tuple(found[each] for each in ids if each in found))


def load_documents(transaction: Transaction, ids: Iterable[str]) -> dict[str, Document]:
    return {
        row.id: _document(transaction, row)
        for batch in batches(ids)
        for row in transaction.execute(_DOCUMENTS.where(table.c.id.in_(batch)))
    }


def known_ids(transaction: Transaction, batch: Sequence[str]) -> list[str]:
    """An import asks this of every id, and SQLAlchemy would take longer to write the query than SQLite to answer it."""
    query = f"SELECT id FROM {table.name} WHERE id IN ({placeholders(transaction, len(batch))})"
    return list(transaction.exec_driver_sql(query, tuple(batch)).scalars())


def load_fingerprints(transaction: Transaction, ids: Iterable[str]) -> dict[str, str | None]:
    """None for a document that shows nothing."""
    queries = (select(table.c.id, table.c.fingerprint).where(table.c.id.in_(batch)) for batch in batches(ids))
    return {row.id: row.fingerprint for query in queries for row in transaction.execute(query)}


def shared_fingerprints(transaction: Transaction) -> dict[str, str]:
    """Of every document that reads the same as another. It goes through all documents."""
    other = table.alias()
    shared = select(other.c.fingerprint).group_by(other.c.fingerprint).having(func.count() > 1)
    rows = transaction.execute(select(table.c.id, table.c.fingerprint).where(table.c.fingerprint.in_(shared)))
    return {row.id: row.fingerprint for row in rows}


def load_openings(transaction: Transaction, ids: Iterable[str], length: int = 200) -> dict[str, str]:
    """Each document's title, or else the start of its text. A passage shares its title, so it has both."""
    query = select(table.c.id, table.c.title, func.substr(table.c.text, 1, length), passages.IS_PASSAGE)
    rows = (row for batch in batches(ids) for row in transaction.execute(query.where(table.c.id.in_(batch))))
    return {
        key: f"{title}: {start}" if title and is_passage else title or start for key, title, start, is_passage in rows
    }


def documents_after(transaction: Transaction, last_id: str, limit: int = BATCH_SIZE) -> list[Document]:
    """One page in id order."""
    page = _DOCUMENTS.where(table.c.id > last_id).order_by(table.c.id).limit(limit)
    return [_document(transaction, row) for row in transaction.execute(page)]


def documents_from(transaction: Transaction, start: str, limit: int) -> list[Document]:
    """The first of those whose ids start so."""
    page = _DOCUMENTS.where(table.c.id >= start, table.c.id <= start + "\U0010ffff").order_by(table.c.id).limit(limit)
    return [_document(transaction, row) for row in transaction.execute(page)]


def contents_after(transaction: Transaction, last_id: str, limit: int, names: Sequence[str]) -> list[Sequence[str]]:
    """One page of what is to be ranked, in id order, as columns: the ids, and then each of these fields."""
    page = select(table.c.id).where(table.c.id > last_id).order_by(table.c.id).limit(limit)
    return _contents(transaction, page.where(passages.IS_RANKED) if passages.any_passage(transaction) else page, names)


def contents_of(transaction: Transaction, batch: Sequence[str], names: Sequence[str]) -> list[Sequence[str]]:
    """As `contents_after`, for those of these ids that are stored."""
    return _contents(transaction, _IDS_AMONG, names, ids=batch)


def _contents(
    transaction: Transaction, ids_query: Select[Any], names: Sequence[str], **values: object
) -> list[Sequence[str]]:
    columns = dict.fromkeys(name if name in ("title", "text") else "fields" for name in names)
    rows = transaction.execute(ids_query.add_columns(*(table.c[name] for name in columns)), values).all()
    found = dict(zip(["id", *columns], zip(*rows, strict=True), strict=False))

    def content(name: str) -> Sequence[str]:
        is_own = name in ("title", "text")
        return found.get(name, ()) if is_own else [each.get(name, "") for each in found.get("fields", ())]

    return [found.get("id", ()), *map(content, names)]


def load_revision(transaction: Transaction) -> str:
    """Different after any change to the documents, and after no other."""
    return transaction.scalar(select(tables.document_revision.c.revision)) or ""


def count_from_engines(transaction: Transaction) -> int:
    return transaction.scalar(select(tables.document_revision.c.from_engines)) or 0


def change_from_engines(transaction: Transaction, change: int) -> None:
    count = count_from_engines(transaction)
    if (changed := max(count + change, 0)) != count:
        transaction.execute(update(tables.document_revision).values(from_engines=changed))


def any_unpooled(transaction: Transaction) -> bool:
    """The passages that come with a pooled one, or with a pooled parent, do not count."""
    pooled, passage = select(tables.pool_pair.c.document_id), tables.passage
    parents = select(passage.c.parent_id).where(passage.c.id.in_(pooled)).union(pooled)
    siblings = select(passage.c.id).where(passage.c.parent_id.in_(parents))
    unpooled = select(table.c.id).except_(pooled, siblings)
    return transaction.execute(unpooled.limit(1)).first() is not None


def count_documents(transaction: Transaction) -> int:
    return transaction.execute(select(func.count()).select_from(table)).scalar_one()


def document_ids(transaction: Transaction) -> list[str]:
    return list(transaction.scalars(select(table.c.id)))


def ranked_ids(transaction: Transaction) -> list[str]:
    """Without the parents, whose passages stand in for them."""
    return list(transaction.scalars(select(table.c.id).where(passages.IS_RANKED)))


def pooled_without_text(transaction: Transaction) -> list[str]:
    return _pooled(transaction, table.c.id.is_(None))


def pooled_and_empty(transaction: Transaction) -> list[str]:
    return _pooled(transaction, table.c.id.is_not(None) & table.c.fingerprint.is_(None))


def insert_documents(transaction: Transaction, documents: Sequence[Document], shown_fields: Sequence[str]) -> None:
    documents = pictures.with_pictures(transaction, documents)
    columns: tuple[str, ...] = ("id", "fingerprint", "title", "fields", "text")
    rows: Iterable[tuple[object, ...]] = (
        (each.id, _fingerprint(each, shown_fields), each.title, _json(each.fields), each.text) for each in documents
    )
    if any(each.original or each.structure.encoded for each in documents):
        columns += ("structure", "original")
        rows = (
            (*row, each.structure.encoded or None, each.original and originals.reference(each.original))
            for row, each in zip(rows, documents, strict=True)
        )
        originals.insert_originals(transaction, (each.original for each in documents if each.original))
    if any(each.folder or each.picture for each in documents):
        numbers = pictures.number_folders(transaction, (each.folder for each in documents if each.folder))
        columns += ("folder", "picture")
        rows = (
            (*row, each.folder and numbers[each.folder], each.picture and each.picture.source)
            for row, each in zip(rows, documents, strict=True)
        )
        pictures.insert_pictures(transaction, (each.picture for each in documents if each.picture))
    insert_rows(transaction, table, columns, rows)
    passages.insert_passages(transaction, ((each.id, each.passage) for each in documents if each.passage))
    new_names = {name for each in documents for name in each.fields}.difference(field_names(transaction))
    insert_rows(transaction, tables.document_field, ("name",), ((name,) for name in sorted(new_names)))
    if documents:
        renew_revision(transaction)


def delete_documents(transaction: Transaction, ids: Iterable[str]) -> None:
    for batch in batches(ids):
        transaction.execute(delete(table).where(table.c.id.in_(batch)))
        # One that was made elsewhere has the same parent when its text is replaced.
        passages.delete_passages(transaction, batch, only_split=True)
        renew_revision(transaction)


def field_names(transaction: Transaction) -> list[str]:
    return sorted(transaction.scalars(select(tables.document_field.c.name)))


def follow_fields(transaction: Transaction, shown_fields: Sequence[str]) -> None:
    """Renew every document's picture and fingerprint, after other fields were chosen and saved."""
    last_id = ""
    while page := documents_after(transaction, last_id):
        folders = pictures.load_folders(transaction, (each.id for each in page))
        as_read = [replace(each, picture=None, folder=folders.get(each.id)) for each in page]
        renew_fingerprints(transaction, pictures.with_pictures(transaction, as_read), shown_fields)
        last_id = page[-1].id


def renew_fingerprints(transaction: Transaction, documents: Iterable[Document], shown_fields: Sequence[str]) -> None:
    rows = [
        {
            "key": each.id,
            "fingerprint": _fingerprint(each, shown_fields),
            "picture": each.picture and each.picture.source,
        }
        for each in documents
    ]
    transaction.execute(update(table).where(table.c.id == bindparam("key")), rows)
    touch_everything(transaction)


def load_corpora(transaction: Transaction) -> dict[str, dict[str, Any]]:
    """The reading options of each remembered corpus."""
    return {row.source: row.options for row in transaction.execute(select(tables.corpus))}


def remember_corpus(transaction: Transaction, source: str, options: Mapping[str, Any]) -> None:
    transaction.execute(delete(tables.corpus).where(tables.corpus.c.source == source))
    transaction.execute(insert(tables.corpus).values(source=source, options=options))


def _document(transaction: Transaction, row: Sequence[Any]) -> Document:
    document_id, title, text, fields, structure, original, source, fetched, *place = row
    shown_from = originals.referred_to(transaction, original) if original else None
    picture = Picture(source, originals.referred_to(transaction, fetched) if fetched else None) if source else None
    shape, passage = Structure(structure) if structure else PLAIN, Passage(*place) if place[0] else None
    return Document(document_id, title, text, fields, shape, shown_from, picture, passage=passage)


def renew_revision(transaction: Transaction) -> None:
    touch_everything(transaction)
    # Random, so that an index is never taken for that of a restored file, or of another under the same name.
    row = {"revision": uuid4().hex, "from_engines": count_from_engines(transaction)}
    transaction.execute(delete(tables.document_revision))
    transaction.execute(insert(tables.document_revision).values(row))


def _pooled(transaction: Transaction, condition: ColumnElement[bool]) -> list[str]:
    found: set[str] = set()
    for pair in (tables.pool_pair, tables.model_pair):
        joined = pair.join(tables.topic).outerjoin(table, table.c.id == pair.c.document_id)
        query = select(pair.c.document_id).select_from(joined).where(~tables.topic.c.set_aside, condition)
        found.update(transaction.scalars(query.distinct()))
    return sorted(found)


def _json(fields: Mapping[str, str]) -> str:
    return json.dumps(dict(fields)) if fields else "{}"


def _fingerprint(document: Document, shown_fields: Sequence[str]) -> str | None:
    """Equal for documents that read the same in every shown field, white space aside."""
    texts = [" ".join(document.content(name).split()) for name in shown_fields]
    if document.original and "text" in shown_fields:
        texts.append(document.original.digest)
    if document.structure and "text" in shown_fields:
        texts += _meaning_of_structure(document)
    if picture := document.picture:
        # Documents with one source get their picture together, so fetching may join duplicates and never parts them.
        texts.append(picture.original.digest if picture.original else picture.source)
    return blake2b("\n".join(texts).encode(), digest_size=16).hexdigest() if any(texts) else None


def _meaning_of_structure(document: Document) -> Iterator[str]:
    """The same words say something else in another column, struck out, or as an exponent."""
    for span in document.structure.of_kind("cell", "struck", "raised", "lowered"):
        if words := document.text[span.start : span.end].split():
            yield f"{span.kind} {span.numbers} {' '.join(words)}"
