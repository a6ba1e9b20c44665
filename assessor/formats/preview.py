"""A first look at a file: what kind of input it is, and how its first records are understood."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.cells import one_line
from assessor.formats.columns import DOCUMENT_IDS, GRADES, PRODUCT_IDS, QUERY_TEXTS, TOPIC_IDS, plain_name
from assessor.formats.field_uses import FieldUse, field_uses
from assessor.formats.io.datasets import is_dataset
from assessor.formats.io.inputs import input_files
from assessor.formats.io.source import InputFile, Watcher
from assessor.formats.options import Kind, ReadOptions, Source
from assessor.formats.readers.document_files import SKIP_FILES, document_files
from assessor.formats.readers.documents import file_documents, source_size
from assessor.formats.readers.general_runs import scores_and_ranks
from assessor.formats.readers.groups import group_lines
from assessor.formats.readers.judges import Recipient
from assessor.formats.readers.pairs import read_pairs
from assessor.formats.readers.qrels import graded_rows
from assessor.formats.readers.rated_queries import new_topics
from assessor.formats.readers.raters import graded_by_rater, likely_rater_columns, with_rater_columns
from assessor.formats.readers.systems import doubt_about_one_run, split_runs
from assessor.formats.readers.times import time_lines
from assessor.formats.readers.topics import topic_lines
from assessor.formats.registry import Format, format_of, recognise
from assessor.model import Scale, Topic, storable

_CELL = 300
_PAIRS = 2000
"""How many lines of a run or of qrels are looked at: enough to get past rows with no grade."""
_FOLDER_BYTES = 2_000_000
"""No further file is looked at after so many, since a PDF or Word file is read to its end."""
_MOST_TOPIC_COLUMNS = 20
_RATINGS = 100_000
"""How many rows are searched for raters and queries."""
_HINTS: dict[Kind, str] = {
    "qrels": "qrel|judg|rating",
    "groups": "group|team",
    "times": "times|latenc",
    "topics": "topic|quer|question",
    "documents": "doc|corpus|collection|passage|catalog|product",
    "pool": "pool",
    "runs": "run|result",
}

_TREC_LINES: dict[Kind, re.Pattern[str]] = {
    "runs": re.compile(r"\s*\S+\s+(Q0|0)\s+\S+\s+\d+\s+\S+(\s+\S+)?\s*"),
    "qrels": re.compile(r"\s*\S+\s+(Q0|0)\s+\S+\s+[-\d.,]+\s*"),
}
_TEXT_NAME = re.compile(r"\.(txt|tsv|csv|jsonl?|xml|xlsx)\b", re.IGNORECASE)

_ROUNDING = Option("round_grades", "nearest")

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
    notes: Sequence[str] = ()
    tells_kind: bool = False
    """Whether the format is one that only this kind of input has."""
    dropped_as: tuple[Kind, ...] = ()
    uses: Mapping[str, FieldUse] = field(default_factory=dict)
    """Of the columns, in the first records."""
    raters: tuple[str, ...] = ()
    """Of qrels: the assessors that the table names."""
    rater_columns: tuple[str, ...] = ()
    new_topics: int = 0
    """Of qrels: how many of its queries are not topics yet."""


@dataclass
class _Looking(Watcher):
    needs_only_openings = True
    skip_broken: bool
    columns: dict[InputFile, tuple[str, ...]] = field(default_factory=dict)
    uses: dict[str, FieldUse] = field(default_factory=dict)

    def found_records(self, file: InputFile, records: Iterable[Mapping[str, str]]) -> None:
        self.uses = self.uses or field_uses(records)

    def broken(self, error: InputError) -> None:
        if not self.skip_broken:
            raise error

    def found_columns(self, file: InputFile, columns: tuple[str, ...]) -> None:
        self.columns[file] = tuple(dict.fromkeys([*self.columns.get(file, ()), *columns]))


def preview(
    source: Source,
    kind: Kind,
    options: ReadOptions,
    known_topics: Sequence[Topic] = (),
    limit: int = 20,
    *,
    scale: Scale | None = None,
) -> Preview:
    rows: list[_Row] = []
    first, formats, problem, notes, size = None, list[Format](), "", list[str](), 0
    watcher = _Looking(options.skip_broken and kind == "documents")
    try:
        is_corpus = kind == "documents"
        for file in (
            document_files(source, options, [], watcher) if is_corpus else input_files([source], kind, options, watcher)
        ):
            first = first or file
            try:
                formats.append(format_of(file))
                for row in islice(_rows(file, known_topics, scale, notes), limit - len(rows)):
                    rows.append(row)  # One by one, to keep those that come before a problem.
            except InputError as error:
                if not (is_corpus and file.folder):
                    raise
                if file.is_incidental:
                    notes.append(f"{file.own_path} will be skipped: {error.cause}")
                else:
                    watcher.broken(error.with_remedy(SKIP_FILES))
            size += source_size([file.path]) if file.folder else 0
            if len(rows) == limit or (rows and size > _FOLDER_BYTES):
                break
        if not rows:
            problem = f"{source}: It holds no {kind}."
    except AssessorError as error:
        problem = _storable(error.message)
    header = tuple(dict.fromkeys(chain.from_iterable(rows)))
    cells = [tuple(_shortened(row.get(name, "")) for name in header) for row in rows]
    columns = watcher.columns.get(first, ()) if first else ()
    name = ", ".join(dict.fromkeys(format.name for format in (formats if kind == "documents" else formats[:1])))
    tells_kind, dropped_as = (formats[0].tells_kind, formats[0].dropped_as) if formats else (False, ())
    notes = list(map(storable, notes))
    return Preview(name, columns, header, cells, problem, tuple(notes), tells_kind, dropped_as, watcher.uses)


def preview_ratings(
    source: Source, options: ReadOptions, known: Sequence[Topic], scale: Scale, *, by_rater: bool, add_topics: bool
) -> Preview:
    """Qrels, and whether they name raters and new queries. The two switches count only if they do."""
    found = with_rater_columns(source, options)
    new: list[Topic] = []
    with suppress(AssessorError):  # Either it has no queries, or the preview says what is wrong.
        new = new_topics(source, found, known, _RATINGS)
    topics = [*known, *new] if add_topics else known
    view = replace(preview(source, "qrels", options, topics, scale=scale), new_topics=len(new))
    if found.rater_columns and not view.columns:
        view = replace(view, columns=preview(source, "pool", ReadOptions(encoding=options.encoding)).columns)
    if not view.columns:
        return view
    view, notes = replace(view, rater_columns=found.rater_columns), list[str]()
    try:
        raters = graded_by_rater(source, found, notes, topics, scale, _RATINGS)
    except AssessorError as error:
        is_wanted = by_rater and (found.rater_columns or Option("assessor") in Message(view.problem).options)
        return replace(view, problem=_storable(error.message)) if is_wanted else view
    if len(raters) < 2 and not found.rater_columns:
        return view
    if not by_rater:
        return replace(view, raters=tuple(raters))
    shown = sorted(
        (line, _shortened(graded.pairs.queries.get(topic, topic)), document, name, str(grade))
        for name, files in raters.items()
        for graded in files[:1]
        for line, (topic, document, grade) in islice(zip(graded.pairs.lines, graded.rows(), strict=True), 20)
    )
    header = "topic", "document", "assessor", "grade"
    rows: list[tuple[str, ...]] = [row[1:] for row in shown[:20]]
    return replace(view, raters=tuple(raters), header=header, rows=rows, problem="", notes=list(dict.fromkeys(notes)))


def _shortened(text: str) -> str:
    return one_line(text[:_CELL]) + "…" * (len(text) > _CELL)


def _rows(file: InputFile, known_topics: Sequence[Topic], scale: Scale | None, notes: list[str]) -> Iterator[_Row]:
    if file.kind == "topics":
        for _, topic in topic_lines(file, notes, limit=_PAIRS):
            own = {"id": topic.id, "title": topic.title, "description": topic.description, "narrative": topic.narrative}
            yield own | dict(topic.fields) | own
    elif file.kind == "documents":
        for _, document in file_documents(file, recognise(file), notes):
            own = {"id": document.id, "title": document.title, "text": document.text}
            yield own | dict(document.fields) | own
    elif file.kind == "times":
        for _, run, topic_id, milliseconds in time_lines(file, notes, known_topics):
            yield ({"run": run} if run else {}) | {"topic": topic_id, "milliseconds": f"{milliseconds:g}"}
    elif file.kind == "groups":
        yield from ({"run": run} | cells for _, run, cells in group_lines(file))
    else:
        yield from _pair_rows(file, known_topics, scale, notes)


def _pair_rows(file: InputFile, known_topics: Sequence[Topic], scale: Scale | None, notes: list[str]) -> Iterator[_Row]:
    # The readers' notes are dropped, because they would count only the lines that are looked at.
    pairs = read_pairs(file, [], known_topics, _PAIRS)
    if file.kind == "qrels":
        recipient = Recipient(file.options.assessor or "", scale)
        for graded in graded_rows([(file, pairs)], recipient, []):
            for topic, document, grade in graded.rows():
                yield {"topic": pairs.queries.get(topic, topic), "document": document, "grade": str(grade)}
        return
    runs = {"": pairs}
    if file.kind == "runs":
        runs = split_runs(file, pairs, []) or runs
        notes += filter(None, dict.fromkeys(map(doubt_about_one_run, runs.values())))
        for run in runs.values():
            scores_and_ranks(file, run, [])
    roles = [role for role in ("topic", "document", "rank", "score") if role in pairs.cells]
    # A row of each run in turn, so that all of them show.
    for row in range(len(pairs.lines)):
        for name, run in runs.items():
            if row < len(run.lines):
                cells = {role: storable(run.cells[role][row]) for role in roles}
                cells["topic"] = storable(pairs.queries.get(cells["topic"], cells["topic"]))
                yield ({"run": name} if name else {}) | cells


def guess_kinds(source: Source, options: ReadOptions) -> tuple[Kind, ...]:
    """What a dropped file or folder holds, if that can be told. The last is what it is for.

    Those before it are what else it can supply.
    """
    if is_dataset(source):
        return ()
    views = {kind: preview(source, kind, replace(options, skip_broken=True)) for kind in _HINTS}
    if kinds := next((views[kind].dropped_as for kind in ("qrels", "documents") if views[kind].dropped_as), ()):
        return (*(kind for kind in kinds[:-1] if not views[kind].problem), kinds[-1])
    kind = _likeliest(source, views)
    return (kind,) if kind else ()


def _likeliest(source: Source, views: dict[Kind, Preview]) -> Kind | None:
    fitting = {kind: view for kind, view in views.items() if view.rows and not view.problem}
    named = [kind for kind, hint in _HINTS.items() if re.search(hint, Path(source).name, re.IGNORECASE)]
    if "documents" in fitting and fitting["documents"].format == "text" and not Path(source).is_dir():
        del fitting["documents"]  # Any text file can be read so, which tells nothing.
    has_raters = "pool" in fitting and likely_rater_columns(fitting["pool"].columns)
    if has_raters or _has_grades_that_need_a_choice(views["qrels"]):
        return "qrels"
    for tell in (_by_format, _by_pairs, _by_columns):
        if kinds := tell(fitting):
            return next((kind for kind in named if kind in kinds), kinds[0])
    if kind := _by_width(views["runs"], source) or next((kind for kind in named if kind in fitting), None):
        return kind
    # A file that cannot be read as it stands, as in another encoding, has only its name to go by.
    return _by_text(fitting, source) or (named[0] if named and _TEXT_NAME.search(Path(source).name) else None)


def _has_grades_that_need_a_choice(as_qrels: Preview) -> bool:
    """A table of several assessors' grades, or of labels, is qrels although it cannot be read as it stands."""
    needs_choice = {Option("assessor"), Option("grade_map"), _ROUNDING} & set(Message(as_qrels.problem).options)
    has_grades = not set(GRADES).isdisjoint(map(plain_name, as_qrels.columns))
    return {"assessor", "grade"} <= set(as_qrels.columns) or (has_grades and bool(needs_choice))


def _by_width(as_run: Preview, source: Source) -> Kind | None:
    """A TREC run or qrels with a faulty line, which fits no kind but should be refused as what it is."""
    if as_run.format not in ("trec", "msmarco") or not Path(source).is_file():
        return None
    lines = InputFile(Path(source), "runs", ReadOptions()).head_lines
    shapes = _TREC_LINES.items()
    return next((kind for kind, shape in shapes if 2 * sum(map(bool, map(shape.fullmatch, lines))) > len(lines)), None)


def _by_format(fitting: dict[Kind, Preview]) -> list[Kind]:
    """Documents go first, because a corpus in XML can also be read as topics."""
    return sorted((kind for kind, view in fitting.items() if view.tells_kind), key=lambda kind: kind != "documents")


def _by_pairs(fitting: dict[Kind, Preview]) -> list[Kind]:
    """Whole numbers beside pairs are taken for grades, unless they can be the ranks of an MS MARCO run."""
    kinds: list[Kind] = [kind for kind in ("qrels", "runs") if kind in fitting]
    if len(kinds) == 2 and fitting["runs"].format in ("msmarco", "msmarco-scores"):
        return ["runs", "qrels"]
    return kinds


def _by_columns(fitting: dict[Kind, Preview]) -> list[Kind]:
    def names(kind: Kind) -> set[str]:
        return set(map(plain_name, fitting[kind].columns)) if kind in fitting else set()

    if "times" in fitting and len(fitting["times"].columns) == len(fitting["times"].header):
        return ["times"]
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
    is_catalogue = len(fitting["topics"].columns) > _MOST_TOPIC_COLUMNS
    return "documents" if (is_long or is_catalogue) and "documents" in fitting else "topics"


def _storable(message: str) -> Message:
    return Message(*(storable(part) if isinstance(part, str) else part for part in Message(message).parts))
