"""Quepid's cases, books and snapshots. Its query ids differ from case to case, so a query is known by its text."""

import json
from collections.abc import Iterable, Iterator

from assessor.formats.cells import cell_text, quoted
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.engine_documents import document_record, document_table
from assessor.formats.parsers.json_outline import Part, is_object_with, outline
from assessor.formats.parsers.name_columns import LAST_RATER
from assessor.formats.tables import Record, Table, sampled_table
from assessor.model import counted, examples

_QUERIES = r'"queries"\s*:\s*\['
_NOTES = ("notes", "options")


def is_case(file: InputFile) -> bool:
    """Or a case's ratings alone, as its API gives them."""
    only_ratings = _QUERIES + r'\s*\{\s*"query"\s*:\s*"(\\.|[^"\\])*"\s*,\s*"ratings"\s*:'
    return is_object_with(file, _QUERIES, r'"case_name"\s*:', r'"query_text"\s*:') or is_object_with(file, only_ratings)


def is_book(file: InputFile) -> bool:
    return is_object_with(file, r'"query_doc_pairs"\s*:\s*\[')


def is_snapshot(file: InputFile) -> bool:
    return is_object_with(file, r'"docs"\s*:\s*\{\s*"\d+"\s*:\s*\[', r'"(rated_only|has_snapshot_file|explain)"\s*:')


def case_table(file: InputFile, notes: list[str]) -> Table:
    _refuse_other_kinds(file, "case", "topics", "qrels", "pool")
    queries = outline(file).parts("queries")
    if file.kind == "topics":
        return sampled_table(file, _topics(file, queries, notes))
    return sampled_table(file, (record for query in queries for record in _ratings(query)))


def book_table(file: InputFile, notes: list[str]) -> Table:
    _refuse_other_kinds(file, "book", "topics", "documents", "qrels", "pool")
    pairs = outline(file).parts("query_doc_pairs")
    if file.kind == "topics":
        # A book's notes are about pairs, so they may tell a grade.
        queries = [Part(file, pair.line, _query(pair)) for pair in pairs]
        return sampled_table(file, _topics(file, queries, notes))
    if file.kind == "documents":
        return document_table(file, _documents(file, pairs, "doc_id", "document_fields", notes))
    if file.kind == "pool":
        return sampled_table(file, ((pair.line, _query(pair) | {"doc_id": pair.needed("doc_id")}) for pair in pairs))
    return sampled_table(file, (record for pair in pairs for record in _judgements(pair)))


def snapshot_table(file: InputFile, notes: list[str]) -> Table:
    whole = outline(file)
    snapshots = whole.parts("snapshots") or [whole]
    queries = [query for snapshot in snapshots for query in snapshot.parts("queries")]
    if file.kind == "topics":
        return sampled_table(file, _topics(file, queries, notes))
    if file.kind == "qrels":
        return sampled_table(file, (record for query in queries for record in _ratings(query)))
    if file.kind == "documents":
        hits = [hit for each in snapshots for key in each.part("docs") for hit in each.part("docs").parts(key)]
        return document_table(file, _documents(file, hits, "id", "fields", notes))
    return sampled_table(file, (record for snapshot in snapshots for record in _results(snapshot, notes)))


def _refuse_other_kinds(file: InputFile, what: str, *kinds: str) -> None:
    if file.kind not in kinds:
        remedy = f"Import it as {', '.join(kinds[:-1])} or {kinds[-1]}. Rankings are in Quepid's snapshots."
        raise file.error(f"This is a Quepid {what}, which holds no {file.kind}.", remedy)


def _query(query: Part) -> dict[str, str]:
    return {"query_text": query.needed("query_text", "query"), "information_need": query.text("information_need")}


def _topics(file: InputFile, queries: Iterable[Part], notes: list[str]) -> Iterator[Record]:
    """Each query once, with the first information need that is given. Ratings and raters stay behind."""
    topics: dict[str, Record] = {}
    differing: dict[str, None] = {}
    for query in queries:
        cells = _query(query) | {name: query.text(name) for name in _NOTES}
        _, first = topics.setdefault(text := cells["query_text"].strip(), (query.line, cells))
        for name in ("information_need", *_NOTES):
            first[name] = first[name] or cells[name]
            if cells[name] not in ("", first[name]):
                differing[text] = None
    if differing:
        notes.append(f"{file.name}: took the first of several descriptions of {examples(map(quoted, differing))}.")
    return iter(topics.values())


def _ratings(query: Part) -> Iterator[Record]:
    """As in Quepid's CSV, a query with no rating has a row with no document."""
    rows: list[dict[str, str]]
    if isinstance(query.get("ratings"), dict):
        rows = [{"doc_id": document, "rating": cell_text(rating)} for document, rating in query["ratings"].items()]
    else:
        rows = [
            {"doc_id": each.needed("doc_id"), "rating": each.text("rating"), LAST_RATER: each.text("user_email")}
            for each in query.parts("ratings")
        ]
    for row in rows or [{"doc_id": "", "rating": ""}]:
        yield query.line, _query(query) | row


def _judgements(pair: Part) -> Iterator[Record]:
    cells = _query(pair) | {"doc_id": pair.needed("doc_id")}
    for each in pair.parts("judgements") or [Part(pair.file, pair.line, {})]:
        answer = {name: each.text(name) for name in ("rating", "unrateable", "judge_later")}
        yield pair.line, cells | answer | {"rater": each.text("user_email", "judge_name", "user_id")}


def _results(snapshot: Part, notes: list[str]) -> Iterator[Record]:
    texts = {query.text("query_id", "queryId"): query.needed("query_text") for query in snapshot.parts("queries")}
    lists, name, only_rated = snapshot.part("docs"), snapshot.text("name", "id"), 0
    for key in lists:
        if key not in texts:
            cause = f"The snapshot does not give the text of query {key}."
            raise snapshot.file.error(cause, "Export it again with its queries, or as CSV.", snapshot.line)
        # Quepid also keeps the rated documents that the search did not find.
        hits = [hit.needed("id") for hit in lists.parts(key) if not hit.get("rated_only")]
        only_rated += len(lists.parts(key)) - len(hits)
        for rank, document in enumerate(hits or [""], 1):
            position = str(rank) if document else ""
            yield snapshot.line, {"query_text": texts[key], "doc_id": document, "position": position, "run": name}
    if only_rated:
        notes.append(f'{snapshot.file.name}: left out {counted(only_rated, "document")} marked "rated_only".')


def _documents(
    file: InputFile, entries: Iterable[Part], id_name: str, fields_name: str, notes: list[str]
) -> Iterator[Record]:
    """A document comes once for each of its queries."""
    found: dict[str, Record] = {}
    differing: dict[str, None] = {}
    for entry in entries:
        if isinstance(entry.get(fields_name), str):
            try:
                entry[fields_name] = json.loads(entry[fields_name] or "{}")
            except (ValueError, RecursionError):
                file.broken(entry.error(f"{quoted(fields_name)} is not valid JSON."))
                continue
        if fields := entry.part(fields_name):
            cells = document_record(identifier := entry.needed(id_name), fields)
            if found.setdefault(identifier, (entry.line, cells))[1] != cells:
                differing[identifier] = None
    if not found:
        raise file.error("It has the ids of documents, but none of their fields.", "Import them from elsewhere.")
    if differing:
        notes.append(f"{file.name}: took the first of several versions of the documents {examples(differing)}.")
    return iter(found.values())
