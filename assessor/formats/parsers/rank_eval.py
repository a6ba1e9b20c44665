"""The body of a `_rank_eval` request to OpenSearch or Elasticsearch, as topics, qrels or a pool."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from assessor.formats.cells import NOT_IN_IDS, quoted
from assessor.formats.columns import QUERY_TEXTS, plain_name
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.json_outline import Part, is_object_with, outline
from assessor.formats.tables import Record, Table, sampled_table
from assessor.model import examples

_TEXT_NAMES = (*QUERY_TEXTS, "querystring", "q", "text")
_BY_FIELD = ("match", "match_phrase", "match_phrase_prefix", "match_bool_prefix")
_NOT_THE_QUERY = ("filter", "must_not", "post_filter", "functions", "negative")


def is_rank_eval(file: InputFile) -> bool:
    return is_object_with(file, r'"requests"\s*:\s*\[', r'"ratings"\s*:\s*\[')


def table(file: InputFile, notes: list[str]) -> Table:
    requests = outline(file).parts("requests")
    texts = _texts(file, requests, notes)
    if file.kind == "topics":
        return sampled_table(file, ((each.line, {"query_text": texts[each.text("id")]}) for each in requests))
    indexes = {rating.text("_index") for request in requests for rating in request.parts("ratings")}
    if len(indexes) > 1:
        listed = examples(map(quoted, sorted(indexes)))
        notes.append(f"{file.name}: documents are known by their ids alone, whichever of {listed} they are in.")
    if any(NOT_IN_IDS.search(name) or name == text for name, text in texts.items()):
        return sampled_table(file, _ratings(requests, "query_text", texts))
    return replace(sampled_table(file, _ratings(requests, "qid", {name: name for name in texts})), titles=texts)


def _ratings(requests: Sequence[Part], column: str, cells: dict[str, str]) -> Iterator[Record]:
    for request in requests:
        rated = [(each.needed("_id"), each.text("rating")) for each in request.parts("ratings")]
        for document, rating in rated or [("", "")]:
            yield request.line, {column: cells[request.text("id")], "docid": document, "rating": rating}


def _texts(file: InputFile, requests: Sequence[Part], notes: list[str]) -> dict[str, str]:
    """Each request's query by its id. The id stands in where the query is unclear, or is another request's too."""
    found: dict[str, str] = {}
    counts: dict[str, int] = {}
    for request in requests:
        if (name := request.needed("id")) in found:
            raise request.error(f"Two requests have the id {quoted(name)}.")
        try:
            texts = _parameters(request.part("params")) or set(_searched(request.get("request")))
        except RecursionError:
            raise request.error("The request is nested too deeply.") from None
        found[name] = texts.pop() if len(texts) == 1 else ""
        counts[found[name].casefold()] = counts.get(found[name].casefold(), 0) + 1
    if unclear := [name for name, text in found.items() if not text.strip() or counts[text.casefold()] > 1]:
        listed = examples(map(quoted, unclear))
        notes.append(f"{file.name}: no query text of their own was found for {listed}, so their ids stand for it.")
    return found | {name: name for name in unclear}


def _parameters(parameters: Part) -> set[str]:
    texts = {plain_name(name): value for name, value in parameters.items() if isinstance(value, str)}
    return next(({texts[name]} for name in _TEXT_NAMES if name in texts), set(texts.values()))


def _searched(clause: object) -> Iterator[str]:
    """The texts that a request's full-text clauses look for."""
    if isinstance(clause, list):
        for inner in clause:
            yield from _searched(inner)
    elif isinstance(clause, dict):
        for name, inner in clause.items():
            if isinstance(inner, str):
                yield from [inner] * (name in ("query", "query_text"))
            elif name not in _NOT_THE_QUERY:
                if name in _BY_FIELD and isinstance(inner, dict):
                    yield from (text for text in inner.values() if isinstance(text, str))
                yield from _searched(inner)
