"""The pictures that documents name in a field. Documents that name the same one share a row, by its source."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import delete, insert, select, union

from assessor.model import CorpusFolder, Document, Original, Picture, digest_of
from assessor.store import tables
from assessor.store.bulk import batches, insert_rows
from assessor.store.database import Transaction
from assessor.store.queries import originals
from assessor.store.tables import corpus_folder, document
from assessor.store.tables import picture as table


class Outcome(NamedTuple):
    """Of fetching one picture."""

    original: Original | None = None
    failure: str = ""
    redirect: str = ""
    """The host that the address led on to, if the failure is that it was not to be asked."""


class Lacking(NamedTuple):
    document: str
    source: str
    place: str
    folder: CorpusFolder | None
    failure: str | None
    """None if it has not been tried."""
    redirect: str | None


def picture_place(cell: str) -> str:
    """The address or the path in a picture field. Of a list, the first."""
    place = cell.strip().partition("\n")[0].strip()
    return f"https:{place}" if place.startswith("//") else place


def is_address(place: str) -> bool:
    return place[:8].lower().startswith(("http://", "https://"))


def with_pictures(transaction: Transaction, documents: Sequence[Document]) -> Sequence[Document]:
    """Each with the picture that its field names. In a packet the field is left behind, and the picture stays."""
    if not (field := transaction.scalar(select(tables.campaign.c.picture_field))):
        return documents
    sources = [_source(picture_place(each.fields.get(field, "")), each.folder) for each in documents]
    found = _load_originals(transaction, filter(None, sources))
    return [
        replace(each, picture=Picture(source, found.get(source))) if source else each
        for each, source in zip(documents, sources, strict=True)
    ]


def insert_pictures(transaction: Transaction, pictures: Iterable[Picture]) -> None:
    """Those that have been fetched, and are not here yet."""
    new = {each.source: each.original for each in pictures if each.original}
    known = _load_originals(transaction, new)
    save_outcomes(transaction, {source: Outcome(new[source]) for source in new if source not in known})


def save_outcomes(transaction: Transaction, outcomes: Mapping[str, Outcome]) -> None:
    """A picture that is here stays as it is, since it may have been judged."""
    known = _load_originals(transaction, outcomes)
    new = {source: outcome for source, outcome in outcomes.items() if source not in known}
    for batch in batches(new):
        transaction.execute(delete(table).where(table.c.source.in_(batch)))
    originals.insert_originals(transaction, (each.original for each in new.values() if each.original))
    rows = ((key, e.original and originals.reference(e.original), e.failure, e.redirect) for key, e in new.items())
    insert_rows(transaction, table, ("source", "original", "failure", "redirect"), rows)


def documents_naming(transaction: Transaction, sources: Iterable[str]) -> list[str]:
    queries = (select(document.c.id).where(document.c.picture.in_(batch)) for batch in batches(sources))
    return [each for query in queries for each in transaction.scalars(query)]


def pictured(transaction: Transaction, ids: Sequence[str]) -> list[str]:
    """Of one batch of documents, those that name a picture, or have a file to show and no text."""
    shows_file = document.c.original.is_not(None) & (document.c.text == "")
    query = select(document.c.id).where(document.c.id.in_(ids), document.c.picture.is_not(None) | shows_file)
    return list(transaction.scalars(query))


def ids_with_pictures(transaction: Transaction, *, pooled_only: bool) -> dict[str, bool]:
    """Whether each document that names a picture has it."""
    query = select(document.c.id, table.c.original.is_not(None)).where(document.c.picture.is_not(None))
    query = query.outerjoin(table, table.c.source == document.c.picture)
    if pooled_only:
        pairs = tables.pool_pair, tables.model_pair
        pooled = (select(each.c.document_id).join(tables.topic).where(~tables.topic.c.set_aside) for each in pairs)
        query = query.where(document.c.id.in_(union(*pooled)))
    return {key: bool(has_it) for key, has_it in transaction.execute(query)}


def lacking_ids(transaction: Transaction, ids: Iterable[str]) -> set[str]:
    """Those of these documents that name a picture which is not here."""
    query = select(document.c.id).select_from(document.outerjoin(table, table.c.source == document.c.picture))
    query = query.where(document.c.picture.is_not(None), table.c.original.is_(None))
    return {each for batch in batches(ids) for each in transaction.scalars(query.where(document.c.id.in_(batch)))}


def load_lacking(transaction: Transaction, ids: Sequence[str], field: str) -> list[Lacking]:
    """What there is to know about the pictures of one batch of documents."""
    query = select(*document.c["id", "picture", "fields"], *table.c["failure", "redirect"])
    query = query.outerjoin(table, table.c.source == document.c.picture)
    folders = load_folders(transaction, ids)
    return [
        Lacking(key, source, picture_place(fields[field]), folders.get(key), failure, redirect)
        for key, source, fields, failure, redirect in transaction.execute(query.where(document.c.id.in_(ids)))
        if fields.get(field)
    ]


def load_folders(transaction: Transaction, ids: Iterable[str]) -> dict[str, CorpusFolder]:
    query = select(document.c.id, *corpus_folder.c["path", "subfolder"])
    query = query.join(corpus_folder, corpus_folder.c.number == document.c.folder)
    rows = (row for batch in batches(ids) for row in transaction.execute(query.where(document.c.id.in_(batch))))
    return {key: CorpusFolder(path, subfolder) for key, path, subfolder in rows}


def number_folders(transaction: Transaction, folders: Iterable[CorpusFolder]) -> dict[CorpusFolder, int]:
    """A new one gets the next number."""
    numbers = {CorpusFolder(r.path, r.subfolder): r.number for r in transaction.execute(select(corpus_folder))}
    for folder in sorted(set(folders).difference(numbers)):
        numbers[folder] = len(numbers)
        transaction.execute(insert(corpus_folder).values(number=numbers[folder], **folder._asdict()))
    return numbers


def _source(place: str, folder: CorpusFolder | None) -> str:
    """A digest, since an address may hold a key and a path a label, and packets carry this."""
    parts = [place] if is_address(place) else [place, *(folder or ())]
    return place and digest_of("\n".join(parts).encode())


def _load_originals(transaction: Transaction, sources: Iterable[str]) -> dict[str, Original]:
    query = select(*table.c["source", "original"]).where(table.c.original.is_not(None))
    rows = (row for batch in batches(sources) for row in transaction.execute(query.where(table.c.source.in_(batch))))
    return {source: originals.referred_to(transaction, reference) for source, reference in rows}
