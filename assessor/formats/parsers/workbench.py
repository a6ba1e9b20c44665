"""Query sets and judgment lists of OpenSearch's Search Relevance Workbench, as they are sent to it or fetched."""

from collections.abc import Iterator

from assessor.errors import Message, Option
from assessor.formats.cells import cell_text, quoted
from assessor.formats.io.source import InputFile
from assessor.formats.parsers.json_outline import Part, is_object_with, outline
from assessor.formats.tables import Record, Table, flat_record, sampled_table
from assessor.model import counted


def is_query_set(file: InputFile) -> bool:
    return is_object_with(file, r'"querySetQueries"\s*:')


def is_judgments(file: InputFile) -> bool:
    return is_object_with(file, r'"judgmentRatings"\s*:')


def query_set_table(file: InputFile, notes: list[str]) -> Table:
    if file.kind != "topics":
        raise file.error(f"This is a query set, which holds no {file.kind}.", "Import it as topics.")
    return sampled_table(file, (record for each in _stored(file) for record in _queries(each)))


def judgments_table(file: InputFile, notes: list[str]) -> Table:
    lists = _stored(file)
    if file.kind == "topics":
        queries = (query for each in lists for query in each.parts("judgmentRatings"))
        return sampled_table(file, ((query.line, {"query_text": query.needed("query")}) for query in queries))
    return sampled_table(file, (record for each in lists for record in _ratings(each, len(lists) > 1, notes)))


def _stored(file: InputFile) -> list[Part]:
    """What is fetched comes as the hits of a search."""
    whole = outline(file)
    return [each.part("_source") or each for each in whole.part("hits").parts("hits") or [whole]]


def _queries(query_set: Part) -> Iterator[Record]:
    if isinstance(counts := query_set.get("querySetQueries"), dict):
        for text, count in counts.items():
            yield query_set.line, {"queryText": text, "frequency": cell_text(count)}
    else:
        yield from ((query.line, flat_record(query)) for query in query_set.parts("querySetQueries"))


def _ratings(judgments: Part, is_one_of_several: bool, notes: list[str]) -> Iterator[Record]:
    file, name, queries = judgments.file, judgments.text("name", "id"), judgments.parts("judgmentRatings")
    if judgments.text("status") not in ("", "COMPLETED"):
        cause = f"The list {quoted(name)} has the status {judgments.text('status')}, so ratings may be lacking."
        raise file.error(cause, "Fetch it again when it is complete.", judgments.line)
    if file.kind == "qrels" and judgments.text("type") == "LLM_JUDGMENT":
        notes.append(Message(f"{file.name}: {quoted(name)} is model-labelled. Such grades need ", Option("model"), "."))
    if failed := sum(len(query.parts("failures")) for query in queries):
        notes.append(f"{file.name}: {counted(failed, 'pair')} could not be rated, and got no grade.")
    whose = {"judge": name} if is_one_of_several else {}
    for query in queries:
        if isinstance(query.get("ratings"), dict):
            rated = [(document, cell_text(rating)) for document, rating in query["ratings"].items()]
        else:
            rated = [(each.needed("docId"), each.text("rating", "score")) for each in query.parts("ratings")]
        for document, rating in rated or [("", "")]:
            yield query.line, {"query_text": query.needed("query"), "docId": document, "rating": rating, **whose}
