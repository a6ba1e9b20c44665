"""The runs in a file of any format, with the notes and errors that the fast paths leave to this."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from assessor.arrays import to_numpy, to_strings
from assessor.errors import InputError, Message, Option, sentences
from assessor.formats.cells import number, quoted, whole_number
from assessor.formats.io.source import InputFile
from assessor.formats.readers.pairs import PairColumns, read_pairs
from assessor.formats.readers.run_inputs import run_name
from assessor.formats.readers.systems import doubt_about_one_run, split_runs
from assessor.formats.readers.times import times_in_run
from assessor.model import Topic, counted, storable
from assessor.ranking import Floats, Ints, Run

BEIR_QRELS = ("query-id", "corpus-id", "score")


def own_name(file: InputFile, tag: str) -> str:
    return (tag or "run") if file.in_memory else run_name(file.path)


def general_runs(file: InputFile, notes: list[str], known_topics: Sequence[Topic] = ()) -> list[Run]:
    """One run, or one for each name in a column that names them."""
    pairs = read_pairs(file, notes, known_topics)
    named = split_runs(file, pairs, notes)
    return [_run(file, name, lines, notes) for name, lines in (named or {"": pairs}).items()]


def _run(file: InputFile, name: str, pairs: PairColumns, notes: list[str]) -> Run:
    doubt = doubt_about_one_run(pairs)
    try:
        scores, ranks = scores_and_ranks(file, pairs, notes)
        rows = _distinct_rows(file, pairs, scores, notes)
    except InputError as error:
        if not Message(doubt).options:
            raise
        raise InputError(error.file, error.cause, sentences(doubt, error.remedy), line=error.line) from None
    if doubt:
        notes.append(f"{file.name}: " + doubt)
    topics, documents = (to_strings([pairs.cells[role][row] for row in rows]) for role in ("topic", "document"))
    tag = storable(pairs.cells.get("tag", [name])[0])
    ranks = None if ranks is None else unless_constant(ranks[rows])
    run = Run.from_lines(name or own_name(file, tag), tag, topics, documents, scores[rows], ranks)
    return replace(run, milliseconds=times_in_run(file, pairs, notes))


def scores_and_ranks(file: InputFile, pairs: PairColumns, notes: list[str]) -> tuple[Floats, Ints | None]:
    """Without scores, a document's score is its negated position."""
    if pairs.columns == BEIR_QRELS and not file.options.score_column:
        cause = "These are BEIR's columns for grades. This looks like qrels, not a run."
        raise file.error(cause, Message("If it is a run, say so with ", Option("score_column", "score"), "."))
    ranks = list(map(whole_number, pairs.cells.get("rank", ())))
    if not any(pairs.cells.get("score", ())) and ranks and not file.options.score_column:
        return _scores_of_positions(file, pairs, ranks), None
    scores = list(map(number, pairs.cells["score"]))
    if None in scores:
        row = scores.index(None)
        if not pairs.cells["score"][row]:
            raise file.error("The score is missing.", "Give every document a score.", pairs.lines[row])
        cause = f"The score {quoted(pairs.cells['score'][row])} is not a finite number."
        raise file.error(cause, "Write it with a decimal point and no other marks, like 0.9.", pairs.lines[row])
    if None in ranks:
        notes.append(
            f"{file.name}: the rank on {file.place(pairs.lines[ranks.index(None)])} is not a whole number. "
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
            cause = f"Topic {topic} has two documents at rank {rank}, here and on {file.place(pairs.lines[earlier])}."
            raise file.error(cause, "Give each its own rank, or check that these are not qrels.", line)
    positions = np.array(ranks, np.float64)
    if not pairs.names and not file.options.format and mostly_falls(positions, to_strings(pairs.cells["topic"])):
        cause = "The third column falls from line to line, as scores do and ranks do not."
        raise file.error(
            cause, Message(f"{if_scores} If they are ranks, use ", Option("format", "msmarco"), "."), pairs.lines[0]
        )
    return -positions


def mostly_falls(ranks: Floats | Ints, topics: pa.StringArray) -> bool:
    """From one line of a topic to the next."""
    steps = np.diff(ranks)[np.diff(to_numpy(topics.dictionary_encode().indices, np.int64)) == 0]
    return len(steps) > 1 and float(np.mean(steps < 0)) > 0.75


def unless_constant(ranks: Ints) -> Ints | None:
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
            cause = f"Topic {topic} has document {document} twice, here and on {file.place(pairs.lines[earlier])}."
            raise file.error(
                cause, Message("Remove one, or keep the higher with ", Option("keep_higher"), "."), pairs.lines[row]
            )
        if scores[row] > scores[earlier]:
            of_topic[document] = row
    rows = sorted(row for of_topic in kept.values() for row in of_topic.values())
    if dropped := len(scores) - len(rows):
        notes.append(f"{file.name}: dropped {counted(dropped, 'line')} for a document that is also ranked higher.")
    return rows
