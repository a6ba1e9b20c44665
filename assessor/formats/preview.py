"""A first look at a file: what kind of input it is, and how its first records are understood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from assessor.errors import AssessorError
from assessor.formats.cells import one_line, storable
from assessor.formats.columns import DOCUMENT_IDS, PRODUCT_IDS, QUERY_TEXTS, TOPIC_IDS, plain_name
from assessor.formats.datasets import input_files, is_dataset
from assessor.formats.documents import document_files, file_documents
from assessor.formats.groups import group_lines
from assessor.formats.options import Kind, ReadOptions, Source
from assessor.formats.pairs import read_pairs
from assessor.formats.qrels import graded_lines
from assessor.formats.recognise import recognise
from assessor.formats.runs import scores_and_ranks
from assessor.formats.source import InputFile
from assessor.formats.topics import topic_lines
from assessor.model import Topic

_CELL = 300
_PAIRS = 2000
"""How many lines of a run or of qrels are looked at: enough to get past rows with no grade."""
_HINTS: dict[Kind, str] = {
    "qrels": "qrel|judg|rating",
    "groups": "group|team",
    "topics": "topic|quer|question",
    "documents": "doc|corpus|collection|passage|catalog|product",
    "pool": "pool",
    "runs": "run|result",
}

_Row = dict[str, str]


@dataclass(frozen=True)
class Preview:
    format: str = ""
    columns: tuple[str, ...] = ()
    """The file's own columns or fields, for the user to choose among."""
    header: tuple[str, ...] = ()
    rows: list[tuple[str, ...]] = field(default_factory=list)
    """The first records as they were understood, each cell shortened to a line."""
    problem: str = ""


def preview(
    source: Source, kind: Kind, options: ReadOptions, known_topics: Sequence[Topic] = (), limit: int = 20
) -> Preview:
    rows: list[_Row] = []
    first, problem = None, ""
    try:
        found = document_files(source, options, []) if kind == "documents" else input_files([source], kind, options)
        for file in found:
            first = first or file
            for row in islice(_rows(file, source, known_topics), limit - len(rows)):
                rows.append(row)  # One by one, to keep those that come before a problem.
            if len(rows) == limit:
                break
        if not rows:
            problem = f"{source}: It holds no {kind}."
    except AssessorError as error:
        problem = storable(str(error))
    header = tuple(dict.fromkeys(chain.from_iterable(rows)))
    cells = [tuple(_shortened(row.get(name, "")) for name in header) for row in rows]
    return Preview(first.format if first else "", first.columns if first else (), header, cells, problem)


def _shortened(text: str) -> str:
    return one_line(text[:_CELL]) + "…" * (len(text) > _CELL)


def _rows(file: InputFile, source: Source, known_topics: Sequence[Topic]) -> Iterator[_Row]:
    if file.kind == "topics":
        for _, topic in topic_lines(file, []):
            own = {"id": topic.id, "title": topic.title, "description": topic.description, "narrative": topic.narrative}
            yield own | dict(topic.fields) | own
    elif file.kind == "documents":
        if file.options.skip_broken:
            file.broken = lambda error: None
        recognise(file)
        for document in file_documents(file, source, []):
            own = {"id": document.id, "title": document.title, "text": document.text}
            yield own | dict(document.fields) | own
    elif file.kind == "groups":
        yield from ({"run": run, "group": group} for _, run, group in group_lines(file))
    else:
        yield from _pair_rows(file, known_topics)


def _pair_rows(file: InputFile, known_topics: Sequence[Topic]) -> Iterator[_Row]:
    pairs = read_pairs(file, [], known_topics, _PAIRS)
    if file.kind == "qrels":
        for _, topic, document, grade in graded_lines(file, pairs, []):
            yield {"topic": topic, "document": document, "grade": str(grade)}
        return
    if file.kind == "runs":
        scores_and_ranks(file, pairs, [])
    roles = [role for role in ("topic", "document", "rank", "score") if role in pairs.cells]
    for row in range(len(pairs.lines)):
        yield {role: storable(pairs.cells[role][row]) for role in roles}


def guess_kind(source: Source, options: ReadOptions) -> Kind | None:
    """What a dropped file or folder holds, or None where that cannot be told."""
    if is_dataset(source):
        return None
    views = {kind: preview(source, kind, replace(options, skip_broken=True)) for kind in _HINTS}
    fitting = {kind: view for kind, view in views.items() if view.rows and not view.problem}
    named = [kind for kind, hint in _HINTS.items() if re.search(hint, Path(source).name, re.IGNORECASE)]
    for tell in (_by_markup, _by_pairs, _by_columns):
        if kinds := tell(fitting):
            return next((kind for kind in named if kind in kinds), kinds[0])
    return next((kind for kind in named if kind in fitting), None) or _by_text(fitting, source)


def _by_markup(fitting: dict[Kind, Preview]) -> list[Kind]:
    formats = {"documents": ("trec", "warc", "html"), "topics": ("trec", "xml")}
    return [kind for kind in ("documents", "topics") if kind in fitting and fitting[kind].format in formats[kind]]


def _by_pairs(fitting: dict[Kind, Preview]) -> list[Kind]:
    """Whole numbers beside pairs are taken for grades, unless they can be the ranks of an MS MARCO run."""
    kinds: list[Kind] = [kind for kind in ("qrels", "runs") if kind in fitting]
    if len(kinds) == 2 and fitting["runs"].format == "msmarco":
        return ["runs", "qrels"]
    return kinds


def _by_columns(fitting: dict[Kind, Preview]) -> list[Kind]:
    def names(kind: Kind) -> set[str]:
        return set(map(plain_name, fitting[kind].columns)) if kind in fitting else set()

    if "groups" in fitting and fitting["groups"].columns != ("run", "group"):
        return ["groups"]
    if names("pool"):
        return ["pool"] if "topics" not in fitting or "id" not in names("pool") else ["topics"]
    if names("topics") & {*TOPIC_IDS, *QUERY_TEXTS, "narrative"} and fitting["topics"].format != "tsv":
        return ["topics"]
    if names("documents") & {*DOCUMENT_IDS, *PRODUCT_IDS, "contents"} - {"id"}:
        return ["documents"]
    return []


def _by_text(fitting: dict[Kind, Preview], source: Source) -> Kind | None:
    """Ids with text: queries are short, and documents long."""
    if "documents" in fitting and Path(source).is_dir():
        return "documents"
    if "pool" in fitting and len({row[0] for row in fitting["pool"].rows}) < len(fitting["pool"].rows):
        return "pool"
    if "topics" not in fitting:
        return "documents" if "documents" in fitting else None
    rows = fitting["topics"].rows
    is_long = sum(len(cell) for row in rows for cell in row[1:3]) > 160 * len(rows)
    return "documents" if is_long and "documents" in fitting else "topics"
