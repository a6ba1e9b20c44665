"""Reading runs."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assessor.arrays import has_repeat, keep_freed_memory, to_numpy, to_strings
from assessor.errors import AssessorError, InputError, Message, Option, sentences
from assessor.formats.cells import NOT_IN_IDS, number, quoted, whole_number
from assessor.formats.io.inputs import input_files
from assessor.formats.io.parallel import map_ahead
from assessor.formats.io.source import InputFile, Origin
from assessor.formats.options import Input, ReadOptions, Source, is_list, is_path, lists_documents
from assessor.formats.parsers.delimited import spaced_rows
from assessor.formats.parsers.plain_columns import are_whole
from assessor.formats.parsers.responses import Folder
from assessor.formats.readers import fast_runs
from assessor.formats.readers.pairs import PairColumns, check_ids, fixed_layout, read_pairs
from assessor.formats.readers.systems import doubt_about_one_run, split_runs
from assessor.formats.readers.times import times_in_run
from assessor.formats.readers.topic_ids import resolve_topics
from assessor.formats.registry import format_of, recognise
from assessor.formats.tables import HEADER_SEARCH
from assessor.model import Progress, Topic, counted, examples, no_progress, storable
from assessor.ranking import Floats, Ints, Run

Kept = TypeVar("Kept")

_BEIR_QRELS = ("query-id", "corpus-id", "score")
_EXPLAINED = 2
"""How many further broken runs get a message of their own."""
_SUFFIXES = re.compile(r"(\.(gz|bz2|xz|zst|run|txt|dat|res|trec|out|tsv|csv|json|jsonl|xlsx|parquet))+$", re.IGNORECASE)


@dataclass(frozen=True)
class RunInput:
    """One run, yet to be read."""

    file: InputFile
    label: str
    """What messages call it."""
    name: str | None = None
    """The name that the user gave it, if any."""


def run_inputs(sources: Sequence[Input], options: ReadOptions, name: str | None = None) -> list[RunInput]:
    """The runs in paths, in memory, and in mappings from names to either. `name` is for a single run."""
    inputs: list[RunInput] = []
    paths: dict[str, Path] = {}
    for source in _unlisted(sources):
        if is_path(source):
            inputs += _new_files(source, options, paths)
        elif isinstance(source, Mapping) and _names_runs(source):
            inputs += [_one_run(run, options, str(key)) for key, run in source.items()]
        else:
            inputs.append(_one_run(source, options, name))
    if name is None:
        return inputs
    if len(inputs) != 1 or not str(name).strip():
        raise AssessorError("A name can be given to exactly one run at a time, and must not be empty.")
    return [replace(inputs[0], name=str(name).strip())]


def _unlisted(sources: Sequence[Input]) -> Iterator[Input]:
    """A list of paths stands for those paths. Any other list is one run's records."""
    for source in sources:
        if not is_list(source):
            yield source
        else:
            items: list[Any] = list(source)
            yield from items if items and all(map(is_path, items)) else [items]


def _new_files(source: Source, options: ReadOptions, paths: dict[str, Path]) -> Iterator[RunInput]:
    """Each file once, although it may be named both by itself and by its folder. `paths` has those met so far."""
    for file in _responses_together(list(input_files([source], "runs", options))):
        name = run_name(file.path)
        if name not in paths:
            paths[name] = file.path
            yield RunInput(file, str(file.path))
        elif paths[name].resolve() != file.path.resolve():
            cause = f"This file and {paths[name]} would both be the run {quoted(name)}."
            raise file.error(cause, "Rename one of them.")


def _responses_together(files: list[InputFile]) -> list[InputFile]:
    """A folder with a saved response for each topic is one run."""
    if not (files and files[0].folder):
        return files
    try:
        are_responses = format_of(files[0]).name == "response"
    except InputError:
        return files  # It is refused when it is read.
    return [Folder(files[0].folder, files)] if are_responses else files


def _names_runs(given: Mapping[Any, Any]) -> bool:
    """Whether this is `{name: run}`, and not one run as `{topic: {document: score}}`."""
    return any(
        isinstance(next(iter(value.values()), None), Mapping)
        if isinstance(value, Mapping)
        else isinstance(value, Iterable | PathLike) and not lists_documents(value)
        for value in given.values()
    )


def _one_run(source: Input, options: ReadOptions, name: str | None) -> RunInput:
    if not is_path(source):
        from assessor.formats.io.memory import given_frame

        frame = given_frame(source, "runs", options, name)
        return RunInput(frame, frame.name, name)
    file, *others = input_files([source], "runs", options)
    if others:
        raise InputError(source, "The folder holds several files, where one run is expected.", "Choose one of them.")
    return RunInput(file, str(file.path), name)


def run_name(path: Source) -> str:
    """The file's name, less an `input.` prefix and the usual suffixes."""
    name = Path(path).name
    return storable(_SUFFIXES.sub("", name).removeprefix("input.") or name)


def read_runs(
    sources: Sequence[Input],
    options: ReadOptions,
    notes: list[str],
    known_topics: Sequence[Topic] = (),
    progress: Progress = no_progress,
) -> Iterator[Run]:
    for _, run in labelled_runs(run_inputs(sources, options), notes, known_topics, progress):
        yield run


def reduced_runs(
    sources: Sequence[Input],
    options: ReadOptions,
    notes: list[str],
    known_topics: Sequence[Topic],
    progress: Progress,
    reduce: Callable[[Run], Kept],
) -> Iterator[tuple[str, list[Kept]]]:
    """Each run's name, and what `reduce` keeps of its parts. These share no topic, and a long run is never whole."""

    def read(given: RunInput, own_notes: list[str]) -> list[tuple[str, list[Kept]]]:
        return _parts_of(given, own_notes, known_topics, reduce)

    return ((name, parts) for _, name, parts in _read_all(run_inputs(sources, options), notes, progress, read))


def labelled_runs(
    inputs: Sequence[RunInput],
    notes: list[str],
    known_topics: Sequence[Topic],
    progress: Progress,
    check: Callable[[str, Run], object] = lambda label, run: None,
) -> Iterator[tuple[str, Run]]:
    """The runs in order, each with what messages call its input. `check` may refuse a run as broken."""

    def read(given: RunInput, own_notes: list[str]) -> list[tuple[str, Run]]:
        # A copy has no hashes, which nothing needs any more.
        named = [
            (name, Run.of_parts(name, parts)) for name, parts in _parts_of(given, own_notes, known_topics, replace)
        ]
        for _, run in named:
            check(given.label, run)
        return named

    return ((label, run) for label, _, run in _read_all(inputs, notes, progress, read))


def _read_all(
    inputs: Sequence[RunInput],
    notes: list[str],
    progress: Progress,
    read_one: Callable[[RunInput, list[str]], list[tuple[str, Kept]]],
) -> Iterator[tuple[str, str, Kept]]:
    """Labels, names and runs. A few are read ahead, on other threads.

    Reading goes on after a broken input, so that all of them are named at once.
    """

    def read(given: RunInput) -> tuple[list[tuple[str, Kept]], list[str]] | InputError:
        own_notes: list[str] = []
        try:
            return read_one(given, own_notes), own_notes
        except InputError as error:
            return error

    progress("Reading runs", 0.0)
    keep_freed_memory()
    may_skip = any(given.file.options.skip_broken for given in inputs)
    broken: list[InputError] = []
    labels: dict[str, str] = {}
    for done, (given, found) in enumerate(zip(inputs, map_ahead(read, inputs), strict=True), 1):
        progress("Reading runs", done / len(inputs))
        if isinstance(found, InputError):
            broken.append(found)
        elif may_skip or not broken:
            runs, own_notes = found
            notes += own_notes
            for name, run in runs:
                # Runs in memory are named by the caller, who has a better message for this.
                if not given.file.in_memory and labels.setdefault(name, given.label) != given.label:
                    cause = f"This file and {labels[name]} both hold a run called {quoted(name)}."
                    raise given.file.error(cause, "Rename one of the two runs.")
                yield given.label, name, run
    if broken and not (may_skip and len(broken) < len(inputs)):
        raise _all_broken(broken, len(inputs))
    if broken:
        notes.append(f"Skipped {counted(len(broken), 'broken run')}:")
        notes += [error.message for error in broken]


def _all_broken(broken: Sequence[InputError], total: int) -> InputError:
    first, *others = broken
    named: list[str | Option] = [part for error in others[:_EXPLAINED] for part in ("\n", error.message)]
    if rest := others[_EXPLAINED:]:
        named.append(f"\nAlso broken: {', '.join(Path(error.file).name for error in rest)}.")
    if sound := total - len(broken):
        named += [f"\nTo go on with the {counted(sound, 'sound file')}, use ", Option("skip_broken"), "."]
    return InputError(first.file, first.cause, Message(first.remedy, *named), line=first.line) if named else first


def _parts_of(
    given: RunInput, notes: list[str], known_topics: Sequence[Topic], reduce: Callable[[Run], Kept]
) -> list[tuple[str, list[Kept]]]:
    file = given.file
    if not file.in_memory and (parts := fast_parts(file, reduce)):
        named = [(run_name(file.path), parts)]
    else:
        quick = _fast_frame(file, notes, known_topics) if file.in_memory else None
        named = [(run.name, [reduce(run)]) for run in ([quick] if quick else general_runs(file, notes, known_topics))]
    if given.name is None:
        return named
    if len(named) > 1:
        cause = f"It holds several runs ({examples(quoted(name) for name, _ in named)}), so it cannot take one name."
        raise file.error(cause, "Give it without a name.")
    return [(storable(given.name), named[0][1])]


def check_run(origin: str, run: Run) -> None:
    """Refuse a run that other code has made, if its file would be refused."""
    file = Origin(origin, "runs")
    if not len(run.documents):
        raise file.error("The run is empty.", "Check how it was made.")
    check_ids(file, run.topics, _unusual_ids(run.documents))
    if not np.isfinite(run.scores).all():
        raise file.error("A score is not a finite number.", "Give every document a score.")
    if topic := _topic_with_repeat(run):
        raise file.error(f"Topic {topic} has a document twice.", "Remove one.")


def _unusual_ids(ids: pa.StringArray) -> list[str]:
    """Those that need a closer look: any but printable ASCII."""
    unusual: list[str] = ids.filter(pc.match_substring_regex(ids, "^$|[^!-~]")).unique().to_pylist()
    return unusual


def _topic_with_repeat(run: Run) -> str | None:
    if not has_repeat(run.pair_hashes, run.offsets):
        return None
    spans = zip(run.topics, pairwise(run.offsets.tolist()), strict=True)
    return next((topic for topic, (start, end) in spans if len(run.documents[start:end].unique()) < end - start), None)


def _own_name(file: InputFile, tag: str) -> str:
    return (tag or "run") if file.in_memory else run_name(file.path)


def _fast_frame(file: InputFile, notes: list[str], known_topics: Sequence[Topic]) -> Run | None:
    """The same as `general_runs`, for a frame with numbers as scores and nothing to remark on."""
    from assessor.formats.parsers.frames import run_columns

    given = run_columns(file)
    if given is None or given.columns == _BEIR_QRELS or not np.isfinite(given.scores).all():
        return None
    if given.ranks is not None and not are_whole(given.ranks):
        return None
    if any(not each or NOT_IN_IDS.search(each) for each in _unusual_ids(given.documents)):
        return None
    encoded, own_notes = given.topics.dictionary_encode(), list[str]()
    _, first_rows = np.unique(to_numpy(encoded.indices, np.int64), return_index=True)
    first_lines = dict(zip(encoded.dictionary.to_pylist(), (first_rows + 1).tolist(), strict=True))
    ids = resolve_topics(file, given.topic_column, first_lines, known_topics, own_notes)
    topics = to_strings(map(ids.__getitem__, first_lines)).take(encoded.indices)
    ranks = None if given.ranks is None else _unless_constant(given.ranks.astype(np.int64))
    run = Run.from_lines(_own_name(file, given.tag), given.tag, topics, given.documents, given.scores, ranks)
    if _topic_with_repeat(run):
        return None
    notes += own_notes
    return run


def fast_parts(file: InputFile, reduce: Callable[[Run], Kept]) -> list[Kept]:
    """The run of `general_runs` in parts, for a file with fixed columns and nothing to remark on. Else no parts."""
    layout = fixed_layout(file, recognise(file))
    if not layout or file.options.replace_prefix:
        return []
    parts, topics = list[Kept](), set[str]()
    for lines in fast_runs.parse_parts(file, layout):
        if (part := _fast_part(file, lines, layout)) is None:
            return []
        if not topics.isdisjoint(part.topics):
            parts.clear()
            return [reduce(whole)] if (whole := _fast_whole(file, layout)) else []
        parts.append(reduce(part))
        topics.update(part.topics)
    return parts


def _fast_whole(file: InputFile, layout: tuple[str, ...]) -> Run | None:
    """For a file that does not keep each topic's lines together. This takes several times the memory."""
    parsed = list(fast_runs.parse_parts(file, layout))
    return _fast_part(file, fast_runs.Lines.joined(list(filter(None, parsed))), layout) if all(parsed) else None


def _fast_part(file: InputFile, lines: fast_runs.Lines | None, layout: tuple[str, ...]) -> Run | None:
    if lines is None or not np.isfinite(lines.scores).all():
        return None
    name, tag = run_name(file.path), _first_tag(file) if "tag" in layout else ""
    run = Run.from_lines(name, tag, lines.topics, lines.documents, lines.scores, lines.ranks)
    if "score" not in layout:
        shares_rank = not all(np.diff(run.scores[start:end]).all() for start, end in pairwise(run.offsets.tolist()))
        if shares_rank or _mostly_falls(lines.ranks, pc.run_end_decode(lines.topics)):
            return None
    return None if _topic_with_repeat(run) else run


def _first_tag(file: InputFile) -> str:
    rows = (line.split() for line in file.head.split("\n", HEADER_SEARCH)[:-1])
    first = next((cells for cells in rows if cells and cells[0][0] not in "#<"), None) or next(spaced_rows(file))[1]
    return first[-1]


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
    ranks = None if ranks is None else _unless_constant(ranks[rows])
    run = Run.from_lines(name or _own_name(file, tag), tag, topics, documents, scores[rows], ranks)
    return replace(run, milliseconds=times_in_run(file, pairs, notes))


def scores_and_ranks(file: InputFile, pairs: PairColumns, notes: list[str]) -> tuple[Floats, Ints | None]:
    """Without scores, a document's score is its negated position."""
    if pairs.columns == _BEIR_QRELS and not file.options.score_column:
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
    if not pairs.names and not file.options.format and _mostly_falls(positions, to_strings(pairs.cells["topic"])):
        cause = "The third column falls from line to line, as scores do and ranks do not."
        raise file.error(
            cause, Message(f"{if_scores} If they are ranks, use ", Option("format", "msmarco"), "."), pairs.lines[0]
        )
    return -positions


def _mostly_falls(ranks: Floats | Ints, topics: pa.StringArray) -> bool:
    """From one line of a topic to the next."""
    steps = np.diff(ranks)[np.diff(to_numpy(topics.dictionary_encode().indices, np.int64)) == 0]
    return len(steps) > 1 and float(np.mean(steps < 0)) > 0.75


def _unless_constant(ranks: Ints) -> Ints | None:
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
