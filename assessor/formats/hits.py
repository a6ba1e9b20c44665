"""What a search service answered, live or saved: its hits, or why they cannot be trusted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from assessor.errors import AssessorError, Message, Option, sentences
from assessor.formats.cells import NOT_IN_IDS, cell_text, quoted
from assessor.formats.columns import DOCUMENT_IDS, PRODUCT_IDS, plain_name
from assessor.model import counted, examples

OPENSEARCH_HITS = "hits.hits"
SOLR_HITS = "response.docs"

# The most particular first. Elasticsearch and OpenSearch nest causes; Solr has `msg`, and most others `message`.
_REASON_KEYS = ("error", "errors", "root_cause", "caused_by", "reason", "msg", "message", "detail")
_IDS = ("id", *DOCUMENT_IDS, *PRODUCT_IDS)
_NESTS = ("_source", "fields", "document", "doc", "payload", "source")
"""Where a hit may keep its document."""
_SCORES = ("_score", "score")
_TIMED_OUT = ("timed_out", "timedOut", "search_cutoff")  # The last is Typesense's.
_PARTIAL = ("responseHeader.partialResults", "partialResults", "partial_results", "partial")
_NO: tuple[object, ...] = (None, False, "false", [])
# These differ from search to search, and would tell an assessor how a document was ranked.
_ABOUT_THE_HIT = re.compile(
    r"_.*|\[.*\]|@search\..*|score|rank|ranking|position|sort|distance|similarity|relevance|highlights?"
    r"|explain|explanation|(relevance|rerank|ranking|similarity|match|search|bm25)_?score",
    re.IGNORECASE,
)


class BadResponse(AssessorError):
    """A response that is no ranking."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        self.cause = cause
        super().__init__(sentences(cause, remedy))


class PartialResponse(BadResponse):
    """The engine searched only a part of its index."""


@dataclass(frozen=True)
class Hit:
    id: str
    score: float | None
    given: Any
    """The hit as the engine wrote it."""
    id_path: str

    def fields(self) -> dict[str, Any]:
        """Its document's, without the id and without what the search added."""
        if not isinstance(self.given, dict):
            return {}
        hit = self.given
        if "_source" in hit or "_index" in hit:
            fields = {**(hit.get("fields") or {}), **(hit.get("_source") or {})}
        else:
            nests = [name for name in (*_NESTS, *_steps(self.id_path)[:1]) if isinstance(hit.get(name), dict)]
            members = [hit, *(hit[name] for name in nests)]
            fields = {name: value for each in members for name, value in each.items() if name not in nests}
            fields = {name: value for name, value in fields.items() if not _ABOUT_THE_HIT.fullmatch(name)}
        for name in (*_steps(self.id_path)[-1:], "id"):
            if name in fields and _id_text(fields[name]) == self.id:
                del fields[name]
        return fields


def read_hits(response: Any, hits_path: str = "", id_path: str = "") -> list[Hit]:
    """The hits in the engine's order. The paths need be given only for a service that is not like the known ones."""
    # A proxy or a batch may wrap the engine's own response, and with it the report of a failure.
    steps = _steps(hits_path)
    for length in range(max(len(steps), 1)):
        _refuse_failure(at(response, ".".join(steps[:length])))
    listed = _listed(response, hits_path)
    if listed and not id_path:
        id_path = _usual_id_path(listed[0])
    return [_hit(each, rank, id_path) for rank, each in enumerate(listed, 1)]


def matches(response: Any) -> int | None:
    """How many documents match, if the response says."""
    totals = (at(response, path) for path in ("hits.total.value", "hits.total", "response.numFound"))
    return next((total for total in totals if isinstance(total, int)), None)


def error_reason(said: Any) -> str:
    """The sentence for people in a service's JSON error, or nothing."""
    if isinstance(said, dict):
        return next(filter(None, (error_reason(said.get(key)) for key in _REASON_KEYS)), "")
    if isinstance(said, list):
        return error_reason(said[0]) if said else ""
    return said if isinstance(said, str) else ""


def at(value: Any, path: str) -> Any:
    """What is at `data.results` or `$.pages[0].items`; None if nothing is."""
    steps = _steps(path)
    for place, step in enumerate(steps):
        if isinstance(value, dict):
            # A name may have dots of its own.
            if step not in value:
                return value.get(".".join(steps[place:]))
            value = value[step]
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return None
    return value


@lru_cache
def _steps(path: str) -> tuple[str, ...]:
    return tuple(step for step in re.split(r"[.\[\]]", path) if step not in ("", "$", "*"))


def _refuse_failure(response: Any) -> None:
    """Engines report these with the status 200."""
    if not isinstance(response, dict):
        return
    if error := response.get("error") or response.get("errors"):
        raise BadResponse(f"It reports an error: {(error_reason(error) or cell_text(error))[:400]}")
    if response.get("success") is False or response.get("ok") is False or _is_failure(response.get("status")):
        raise BadResponse(sentences("It reports a failure.", error_reason(response)[:400]))
    if any(response.get(name) is True for name in _TIMED_OUT):
        raise PartialResponse("The search timed out in the engine, so hits may be lacking.")
    shards = response.get("_shards")
    if isinstance(shards, dict):
        # A shard that no node holds is neither successful nor failed.
        total = shards.get("total", 0)
        if failed := max(shards.get("failed", 0), total - shards.get("successful", total)):
            lacking = f"{counted(failed, 'shard')} of {total} failed, so hits may be lacking."
            raise PartialResponse(sentences(lacking, error_reason(shards.get("failures"))[:400]))
    if "_clusters" in response and any(at(response, f"_clusters.{each}") for each in ("skipped", "partial", "failed")):
        raise PartialResponse("A cluster did not answer in full, so hits may be lacking.")
    if at(response, "coverage.full") is False or any(at(response, path) not in _NO for path in _PARTIAL):
        raise PartialResponse("The results are partial: a shard failed, or the search ran into a limit.")
    if status := at(response, "responseHeader.status"):
        raise BadResponse(f"It reports the status {status}.")


def _is_failure(status: Any) -> bool:
    return status >= 400 if isinstance(status, int) else str(status).lower() in ("error", "fail", "failed", "failure")


def _listed(response: Any, hits_path: str) -> list[Any]:
    for path in (hits_path,) if hits_path else (OPENSEARCH_HITS, SOLR_HITS, "$"):
        if isinstance(listed := at(response, path), list):
            return listed
    lists = examples(_paths_of_lists(response), 6)
    cause = sentences(
        f"The response has no list at {quoted(hits_path)}." if hits_path else "The hits were not found.",
        f"It has lists at: {lists}." if lists else f"It begins {quoted(cell_text(response))}.",
    )
    raise BadResponse(cause, Message("Say where the hits are with ", Option("hits_path"), "."))


def _paths_of_lists(value: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    if isinstance(value, list):
        yield ".".join(path) or "$"
    elif isinstance(value, dict) and len(path) < 5:
        for name, inner in value.items():
            yield from _paths_of_lists(inner, (*path, name))


def _usual_id_path(hit: Any) -> str:
    if not isinstance(hit, dict):
        return "$"
    if "_id" in hit:
        return "_id"
    names = {plain_name(name): name for name in hit}
    return next((names[name] for name in _IDS if name in names), "id")


def _hit(given: Any, rank: int, id_path: str) -> Hit:
    found = at(given, id_path)
    for nest in _NESTS if found is None and isinstance(given, dict) else ():
        found = at(given.get(nest), id_path) if found is None else found
    identifier = _id_text(found)
    if not identifier or NOT_IN_IDS.search(identifier):
        if identifier:
            cause = f"The id {quoted(identifier)} has white space or an invisible character, which no run can hold."
        else:
            members = f" It has: {examples(given, 12)}." if isinstance(given, dict) else ""
            cause = f"Hit {rank} has no id at {quoted(id_path)}.{members}"
        raise BadResponse(cause, Message("Say where the id is with ", Option("id_path"), "."))
    scores = (given.get(name) for name in _SCORES) if isinstance(given, dict) else ()
    return Hit(identifier, next((each for each in scores if isinstance(each, int | float)), None), given, id_path)


def _id_text(value: Any) -> str:
    """Engines give some fields as lists of one."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return cell_text(value).strip() if type(value) in (str, int, float) else ""
