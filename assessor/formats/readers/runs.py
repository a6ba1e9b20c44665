"""Reading runs."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from assessor.arrays import to_numpy, to_strings
from assessor.errors import InputError, Message, Option
from assessor.formats.cells import number, quoted, whole_number
from assessor.formats.io.datasets import input_files
from assessor.formats.io.parallel import map_ahead
from assessor.formats.io.source import InputFile
from assessor.formats.options import ReadOptions, Source
from assessor.formats.parsers.delimited import spaced_rows
from assessor.formats.readers import fast_runs
from assessor.formats.readers.pairs import PairColumns, headerless_layout, read_pairs
from assessor.model import Progress, Topic, counted, examples, no_progress, storable
from assessor.ranking import Floats, Ints, Run

_SUFFIXES = re.compile(r"(\.(gz|bz2|xz|zst|run|txt|dat|res|trec|out|tsv|csv|json|jsonl|xlsx|parquet))+$", re.IGNORECASE)


def run_files(sources: Sequence[Source]) -> list[Path]:
    """Each file once, although it may be named both by itself and by its folder."""
    paths: dict[str, Path] = {}
    for file in input_files(sources, "runs", ReadOptions()):
        name = run_name(file.path)
        other = paths.setdefault(name, file.path)
        if other != file.path and other.resolve() != file.path.resolve():
            raise file.error(f"This file and {other} would both be the run {quoted(name)}.", "Rename one of them.")
    return list(paths.values())


def run_name(path: Source) -> str:
    """The file's name, less an `input.` prefix and the usual suffixes."""
    name = Path(path).name
    return storable(_SUFFIXES.sub("", name).removeprefix("input.") or name)


def read_runs(
    sources: Sequence[Source],
    options: ReadOptions,
    notes: list[str],
    known_topics: Sequence[Topic] = (),
    progress: Progress = no_progress,
) -> Iterator[Run]:
    """The runs in order. A few are parsed ahead, on other threads."""
    paths = run_files(sources)

    def read(path: Path) -> tuple[Run, list[str]]:
        own_notes: list[str] = []
        return read_run(path, options, own_notes, known_topics), own_notes

    progress("Reading runs", 0.0)
    for done, (run, own_notes) in enumerate(map_ahead(read, paths), 1):
        notes += own_notes
        progress("Reading runs", done / len(paths))
        yield run


def read_run(path: Source, options: ReadOptions, notes: list[str], known_topics: Sequence[Topic] = ()) -> Run:
    file, *others = input_files([path], "runs", options)
    if others:
        raise InputError(path, "The folder holds several files, where one run is expected.", "Choose one of them.")
    return fast_run(file) or general_run(file, notes, known_topics)


def fast_run(file: InputFile) -> Run | None:
    """The same as `general_run`, for a file with fixed columns and nothing to remark on."""
    layout = headerless_layout(file)
    lines = fast_runs.parse_lines(file, layout) if layout and not file.options.replace_prefix else None
    if lines is None:
        return None
    ranks = to_numpy(lines["rank"].chunk(0), np.float64)
    scores = to_numpy(lines["score"].chunk(0), np.float64) if "score" in layout else -ranks
    if not (np.isfinite(scores).all() and (np.abs(ranks) < 1e15).all() and (ranks == np.floor(ranks)).all()):
        return None
    topics, documents = lines["topic"].chunk(0), lines["document"].chunk(0)
    tag = _first_tag(file) if "tag" in layout else ""
    run = Run.from_lines(run_name(file.path), tag, topics, documents, scores, _telling(ranks.astype(np.int64)))
    for start, end in pairwise(run.offsets.tolist()):
        if len(run.documents[start:end].unique()) < end - start:
            return None
        if "score" not in layout and not np.diff(run.scores[start:end]).all():
            return None
    return None if "score" not in layout and _mostly_falls(ranks, topics) else run


def _first_tag(file: InputFile) -> str:
    rows = (line.split() for line in file.head.split("\n")[:-1])
    return (next((cells for cells in rows if cells and cells[0][0] != "#"), None) or next(spaced_rows(file))[1])[-1]


def general_run(file: InputFile, notes: list[str], known_topics: Sequence[Topic] = ()) -> Run:
    pairs = read_pairs(file, notes, known_topics)
    scores, ranks = scores_and_ranks(file, pairs, notes)
    if pairs.names and len(tags := dict.fromkeys(pairs.cells.get("tag", ()))) > 1:
        notes.append(
            f"{file.path.name}: the column {quoted(pairs.names['tag'])} names several runs "
            f"({examples(map(quoted, tags))}), but a file is read as one. Give each run its own file."
        )
    rows = _distinct_rows(file, pairs, scores, notes)
    topics, documents = (to_strings([pairs.cells[role][row] for row in rows]) for role in ("topic", "document"))
    tag = storable(pairs.cells.get("tag", [""])[0])
    ranks = None if ranks is None else _telling(ranks[rows])
    return Run.from_lines(run_name(file.path), tag, topics, documents, scores[rows], ranks)


def scores_and_ranks(file: InputFile, pairs: PairColumns, notes: list[str]) -> tuple[Floats, Ints | None]:
    """Without scores, a document's score is its negated position."""
    if file.columns == ("query-id", "corpus-id", "score") and not file.options.score_column:
        cause = "These are BEIR's columns for grades. This looks like qrels, not a run."
        raise file.error(cause, Message("If it is a run, say so with ", Option("score_column", "score"), "."))
    ranks = list(map(whole_number, pairs.cells.get("rank", ())))
    if not any(pairs.cells.get("score", ())) and ranks:
        return _scores_of_positions(file, pairs, ranks), None
    scores = list(map(number, pairs.cells["score"]))
    if None in scores:
        row = scores.index(None)
        cause = f"The score {quoted(pairs.cells['score'][row])} is not a finite number."
        raise file.error(cause, "Write it with a decimal point and no other marks, like 0.9.", pairs.lines[row])
    if None in ranks:
        notes.append(
            f"{file.path.name}: the rank on line {pairs.lines[ranks.index(None)]} is not a whole number. "
            "Documents are ordered by score, so check that the two columns are not swapped."
        )
    return np.array(scores, np.float64), np.array(ranks, np.int64) if ranks and None not in ranks else None


def _scores_of_positions(file: InputFile, pairs: PairColumns, ranks: list[int | None]) -> Floats:
    if_scores = "If these are scores, begin the file with the header row: topic document score."
    seen: dict[tuple[str, int], int] = {}
    for row, (topic, rank, line) in enumerate(zip(pairs.cells["topic"], ranks, pairs.lines, strict=True)):
        if rank is None:
            cause = f"The rank {quoted(pairs.cells['rank'][row])} is not a whole number."
            raise file.error(cause, "Mend the line." if pairs.names else if_scores, line)
        earlier = seen.setdefault((topic, rank), row)
        if pairs.cells["document"][earlier] != pairs.cells["document"][row]:
            cause = f"Topic {topic} has two documents at rank {rank}, here and on line {pairs.lines[earlier]}."
            raise file.error(cause, "Give each its own rank, or check that these are not qrels.", line)
    positions = np.array(ranks, np.float64)
    if not pairs.names and not file.options.format and _mostly_falls(positions, to_strings(pairs.cells["topic"])):
        cause = "The third column falls from line to line, as scores do and ranks do not."
        raise file.error(
            cause, Message(f"{if_scores} If they are ranks, use ", Option("format", "msmarco"), "."), pairs.lines[0]
        )
    return -positions


def _mostly_falls(ranks: Floats, topics: pa.StringArray) -> bool:
    """From one line of a topic to the next."""
    steps = np.diff(ranks)[np.diff(to_numpy(topics.dictionary_encode().indices, np.int64)) == 0]
    return len(steps) > 1 and float(np.mean(steps < 0)) > 0.75


def _telling(ranks: Ints) -> Ints | None:
    """A rank column that never changes is filler, and contradicts nothing."""
    return ranks if ranks.min() < ranks.max() else None


def _distinct_rows(file: InputFile, pairs: PairColumns, scores: Floats, notes: list[str]) -> list[int]:
    kept: dict[str, dict[str, int]] = {}
    for row, (topic, document) in enumerate(zip(pairs.cells["topic"], pairs.cells["document"], strict=True)):
        of_topic = kept.get(topic) or kept.setdefault(topic, {})
        earlier = of_topic.setdefault(document, row)
        if earlier == row:
            continue
        if not file.options.keep_higher:
            cause = f"Topic {topic} has document {document} twice, here and on line {pairs.lines[earlier]}."
            raise file.error(
                cause, Message("Remove one, or keep the higher with ", Option("keep_higher"), "."), pairs.lines[row]
            )
        if scores[row] > scores[earlier]:
            of_topic[document] = row
    rows = sorted(row for of_topic in kept.values() for row in of_topic.values())
    if dropped := len(scores) - len(rows):
        notes.append(f"{file.path.name}: dropped {counted(dropped, 'line')} for a document that is also ranked higher.")
    return rows
