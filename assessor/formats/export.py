"""Values as the lines of a file. Every line ends with a line feed."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Literal

from assessor.formats.io.output import spreadsheet_safe
from assessor.model import Document, Pair, Qrels, Topic, id_order

if TYPE_CHECKING:
    from assessor.ranking import Run


def qrels_lines(qrels: Qrels, layout: Literal["trec", "beir"] = "trec") -> Iterator[str]:
    rows = ((topic, *graded) for topic in sorted(qrels, key=id_order) for graded in sorted(qrels[topic].items()))
    if layout == "beir":
        # BEIR reads these with Python's csv module, to which a quote in an id is not literal.
        return _delimited_lines(chain([("query-id", "corpus-id", "score")], rows), "\t")
    return (f"{topic} 0 {document} {grade}\n" for topic, document, grade in rows)


def run_lines(run: "Run") -> Iterator[str]:
    """TREC's six columns. Scores have all their digits, so that the file ranks exactly as the run does."""
    tag = "_".join(run.name.split())
    for index in sorted(range(len(run.topics)), key=lambda index: id_order(run.topics[index])):
        start, end = run.offsets[index : index + 2].tolist()
        ranked = zip(run.documents[start:end].to_pylist(), run.scores[start:end].tolist(), strict=True)
        for rank, (document, score) in enumerate(ranked, 1):
            yield f"{run.topics[index]} Q0 {document} {rank} {score!r} {tag}\n"


def pool_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    for topic, document in sorted(pairs, key=lambda pair: (id_order(pair[0]), pair[1])):
        yield f"{topic} {document}\n"


def pair_line(pair: Pair, topic_text: str, document_text: str) -> str:
    return _json_line(
        {"topic": pair[0], "document": pair[1], "topic_text": topic_text, "document_text": document_text}, {}
    )


def topic_lines(topics: Iterable[Topic]) -> Iterator[str]:
    for topic in topics:
        own = {"id": topic.id, "title": topic.title, "description": topic.description, "narrative": topic.narrative}
        yield _json_line(own, topic.fields)


def document_lines(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        yield _json_line({"id": document.id, "title": document.title, "text": document.text}, document.fields)


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Every CSV output is written here, so that no cell splits its row or runs as a formula."""
    return _delimited_lines(
        ([spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([header], rows)),
        ",",
    )


def _delimited_lines(rows: Iterable[Sequence[object]], delimiter: str) -> Iterator[str]:
    line = io.StringIO()
    # With both CR and LF in the terminator, the writer quotes a cell that holds either.
    writer = csv.writer(line, delimiter=delimiter, lineterminator="\r\n")
    for row in rows:
        writer.writerow(row)
        yield line.getvalue().removesuffix("\r\n") + "\n"
        line.seek(0)
        line.truncate()


def _json_line(own: Mapping[str, str], others: Mapping[str, str]) -> str:
    """Other fields go under `fields`, where their names cannot clash with ours."""
    return json.dumps({**own, "fields": dict(others)} if others else own, ensure_ascii=False) + "\n"
