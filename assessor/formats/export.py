"""Values as the lines of a file. Every line ends with a line feed."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import chain
from typing import TYPE_CHECKING, Literal

from assessor.formats.io.output import spreadsheet_safe
from assessor.model import Document, Pair, Qrels, Topic, id_order

if TYPE_CHECKING:
    from assessor.ranking import Run

TopicLayout = Literal["jsonl", "trec", "tsv"]

_NEEDS_QUOTES = re.compile('["\t\r\n]')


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


def topic_lines(topics: Iterable[Topic], layout: TopicLayout = "jsonl") -> Iterator[str]:
    if layout == "tsv":
        return _topic_table(list(topics))
    if layout == "trec":
        return map(_trec_topic, topics)
    return (_json_line(_own_parts(topic), topic.fields) for topic in topics)


def _own_parts(topic: Topic) -> dict[str, str]:
    return {"id": topic.id, "title": topic.title, "description": topic.description, "narrative": topic.narrative}


def _topic_table(topics: Sequence[Topic]) -> Iterator[str]:
    """Titles alone make the two columns with no header that search toolkits read. Quotes come only where needed."""
    names, own = list(dict.fromkeys(name for topic in topics for name in topic.fields)), _own_parts(Topic("", ""))
    header = [*own, *(f"fields.{name}" if name.casefold() in own else name for name in names)]
    rows = [header, *([*_own_parts(t).values(), *(t.fields.get(name, "") for name in names)] for t in topics)]
    if any(_NEEDS_QUOTES.search(cell) or spreadsheet_safe(cell) != cell for row in rows for cell in row):
        return _delimited_lines(([*map(spreadsheet_safe, row)] for row in rows), "\t", quote_all=True)
    if not any(cell for row in rows[1:] for cell in row[2:]):
        rows = [row[:2] for row in rows[1:]]
    return ("\t".join(row) + "\n" for row in rows)


def _trec_topic(topic: Topic) -> str:
    parts = [f"<num> Number: {_trec_text(topic.id)}", f"<title> {_trec_text(topic.title, paragraphs=False)}"]
    for tag, text in (("<desc> Description:", topic.description), ("<narr> Narrative:", topic.narrative)):
        # Written even when empty, because Lucene's and Anserini's readers look for both.
        parts.append(f"{tag}\n{_trec_text(text)}".strip())
    for name, text in topic.fields.items():
        tag = re.sub(r"^(?![A-Za-z])", "field", re.sub(r"[^\w-]+", "_", name))
        parts.append(f"<{tag}> {_trec_text(text)}")
    return "<top>\n\n" + "".join(f"{part}\n\n" for part in parts) + "</top>\n\n"


def _trec_text(text: str, *, paragraphs: bool = True) -> str:
    """Readers of this format join lines and drop a leading label, so what they would lose is written as an entity."""

    def kept(space: re.Match[str]) -> str:
        plain = space[0] == " " or (paragraphs and space[0] == "\n\n")
        return space[0] if plain else "".join(f"&#{ord(each)};" for each in space[0])

    return re.sub(r"(?i)^(topic ?):", r"\1&#58;", re.sub(r"\s+", kept, escape(text, quote=False)))


def document_lines(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        yield _json_line({"id": document.id, "title": document.title, "text": document.text}, document.fields)


def csv_lines(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Every CSV output is written here, so that no cell splits its row or runs as a formula."""
    return _delimited_lines(
        ([spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([header], rows)),
        ",",
    )


def _delimited_lines(rows: Iterable[Sequence[object]], delimiter: str, *, quote_all: bool = False) -> Iterator[str]:
    line = io.StringIO()
    # With both CR and LF in the terminator, the writer quotes a cell that holds either.
    writer = csv.writer(
        line, delimiter=delimiter, lineterminator="\r\n", quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    )
    for row in rows:
        writer.writerow(row)
        yield line.getvalue().removesuffix("\r\n") + "\n"
        line.seek(0)
        line.truncate()


def _json_line(own: Mapping[str, str], others: Mapping[str, str]) -> str:
    """Other fields go under `fields`, where their names cannot clash with ours."""
    return json.dumps({**own, "fields": dict(others)} if others else own, ensure_ascii=False) + "\n"
