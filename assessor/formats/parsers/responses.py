"""Saved responses of OpenSearch, Elasticsearch and Solr, as runs, pools or documents."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from assessor.formats.cells import cell_text, quoted
from assessor.formats.columns import QUERY_TEXTS, TOPIC_IDS, plain_name
from assessor.formats.hits import OPENSEARCH_HITS, SOLR_HITS, BadResponse, Hit, at, read_hits
from assessor.formats.io.source import COMPRESSION_SUFFIX, InputFile
from assessor.formats.parsers.engine_documents import document_record, document_table
from assessor.formats.parsers.json_cursor import Cursor
from assessor.formats.parsers.json_outline import is_object_with
from assessor.formats.tables import Record, Table, sampled_table

_HITS = re.compile(r'"hits"\s*:\s*\{(?:[^{}]|\{[^{}]*\})*?"hits"\s*:\s*\[|"numFound"\s*:[^{}]*"docs"\s*:\s*\[')
_OWN_MEMBER = re.compile(
    r'\s*\{\s*"(took|timed_out|_shards|_scroll_id|pit_id|hits|responseHeader|response|responses|error)"\s*:'
)
_KEYS = (*TOPIC_IDS, "topic", *QUERY_TEXTS, "q")


class Folder(InputFile):
    """A response for each topic, which together are one run. It looks as its first file does."""

    def __init__(self, path: Path, files: Sequence[InputFile]) -> None:
        super().__init__(path, files[0].kind, files[0].options)
        self.files = files

    def chunks(self, size: int = 0) -> Iterator[bytes]:
        return self.files[0].chunks(size)


@dataclass(frozen=True)
class _Search:
    line: int
    topic: str
    """Its id or its text; empty if nothing tells."""
    hits: list[Hit]
    echoed: str
    """The query, which Solr repeats."""


def is_response(file: InputFile) -> bool:
    return bool(_OWN_MEMBER.match(file.head) and is_object_with(file, _HITS.pattern))


def is_keyed(file: InputFile) -> bool:
    """Several responses, each under or beside its query."""
    return bool(re.match(r"\s*[\[{]", file.head) and _HITS.search(file.head))


def table(file: InputFile, notes: list[str]) -> Table:
    searches = [each for part in (file.files if isinstance(file, Folder) else [file]) for each in _searches(part)]
    if file.kind == "documents":
        firsts: dict[str, Record] = {}
        for search in searches:
            for hit in search.hits:
                firsts.setdefault(hit.id, (search.line, document_record(hit.id, hit.fields())))
        return document_table(file, iter(firsts.values()))
    echoed = {search.topic: search.echoed for search in searches}
    return replace(sampled_table(file, _ranked(file, searches)), titles=echoed if all(echoed.values()) else {})


def _ranked(file: InputFile, searches: Sequence[_Search]) -> Iterator[Record]:
    """The engine's order is the ranking, whatever its scores."""
    for search in searches:
        if not search.topic:
            remedy = 'Save them as {"query": response, ...}, or each in a file that is named after its topic.'
            raise file.error("Nothing says which query each response is for.", remedy, search.line)
        for rank, hit in enumerate(search.hits, 1):
            yield search.line, {"query": search.topic, "docid": hit.id, "position": str(rank)}
        if not search.hits:
            yield search.line, {"query": search.topic, "docid": "", "position": ""}


def _searches(file: InputFile) -> list[_Search]:
    found = []
    for line, topic, response in _responses(file):
        try:
            hits = read_hits(response)
        except BadResponse as error:
            whose = f"The response for {quoted(topic)}" if topic else "The response"
            raise file.error(f"{whose} cannot be used. {error.cause}", "Search again, and save that.", line) from None
        echoed = cell_text(at(response, "responseHeader.params.q"))
        found.append(_Search(line, topic or echoed, hits, echoed))
    if len(found) == 1 and is_response(file) and found[0].topic == found[0].echoed:
        return [replace(found[0], topic=re.sub(r"(?i)\.(jsonl?|txt)$", "", COMPRESSION_SUFFIX.sub("", file.name)))]
    return found


def _responses(file: InputFile) -> Iterator[tuple[int, str, object]]:
    cursor = Cursor(file)
    if not cursor.peek():
        raise file.error("The file is empty.", "Check that it was saved or copied in full.")
    while start := cursor.peek():
        for _ in cursor.items("[]") if start == "[" else [None]:
            line = cursor.line
            yield from ((line, topic, response) for topic, response in _unwrapped(cursor.value()))


def _unwrapped(value: object) -> list[tuple[str, object]]:
    """A response, those of `_msearch`, one beside its query, or several under theirs."""
    if not isinstance(value, dict):
        return [("", value)]
    if isinstance(value.get("responses"), list):
        return [("", response) for response in value["responses"]]
    names = {plain_name(name): cell for name, cell in value.items() if isinstance(cell, str | int)}
    topic = next((cell_text(names[key]) for key in _KEYS if key in names), "")
    inner = [each for each in (value, *value.values()) if _has_hits(each)]
    if not inner or inner[0] is value:
        return [(topic, value)]
    return [(topic, inner[0])] if topic and len(inner) == 1 else list(value.items())


def _has_hits(value: object) -> bool:
    return any(isinstance(at(value, path), list) for path in (OPENSEARCH_HITS, SOLR_HITS))
