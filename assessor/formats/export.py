"""Values as the lines of a file. Every line ends with a line feed."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Literal

from assessor.formats.io.output import spreadsheet_safe
from assessor.model import Document, Pair, Qrels, Topic, id_order


def qrels_lines(qrels: Qrels, layout: Literal["trec", "beir"] = "trec") -> Iterator[str]:
    if layout == "beir":
        yield "query-id\tcorpus-id\tscore\n"
    for topic in sorted(qrels, key=id_order):
        for document, grade in sorted(qrels[topic].items()):
            yield f"{topic}\t{document}\t{grade}\n" if layout == "beir" else f"{topic} 0 {document} {grade}\n"


def pool_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    for topic, document in sorted(pairs, key=lambda pair: (id_order(pair[0]), pair[1])):
        yield f"{topic} {document}\n"


def topic_lines(topics: Iterable[Topic]) -> Iterator[str]:
    for topic in topics:
        own = {"id": topic.id, "title": topic.title, "description": topic.description, "narrative": topic.narrative}
        yield _json_line(own, topic.fields)


def document_lines(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        yield _json_line({"id": document.id, "title": document.title, "text": document.text}, document.fields)


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    for row in chain([header], rows):
        line = io.StringIO()
        # With both CR and LF in the terminator, the writer quotes a cell that holds either.
        csv.writer(line).writerow(spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row)
        yield line.getvalue().removesuffix("\r\n") + "\n"


def _json_line(own: Mapping[str, str], others: Mapping[str, str]) -> str:
    """Other fields go under `fields`, where their names cannot clash with ours."""
    return json.dumps({**own, "fields": dict(others)} if others else own, ensure_ascii=False) + "\n"
