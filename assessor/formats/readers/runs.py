"""Reading runs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from assessor.arrays import has_repeat, keep_freed_memory, to_numpy, to_strings
from assessor.errors import InputError, Message, Option
from assessor.formats.cells import NOT_IN_IDS, quoted
from assessor.formats.io.parallel import map_ahead
from assessor.formats.io.source import InputFile, Origin
from assessor.formats.options import Input, ReadOptions
from assessor.formats.parsers.delimited import spaced_rows
from assessor.formats.parsers.plain_columns import are_whole
from assessor.formats.readers import fast_runs
from assessor.formats.readers.general_runs import BEIR_QRELS, general_runs, mostly_falls, own_name, unless_constant
from assessor.formats.readers.pairs import check_ids, fixed_layout
from assessor.formats.readers.run_inputs import RunInput, run_inputs, run_name
from assessor.formats.readers.topic_ids import resolve_topics
from assessor.formats.registry import recognise
from assessor.formats.tables import HEADER_SEARCH
from assessor.model import Progress, Topic, counted, examples, no_progress, storable
from assessor.ranking import Run

Kept = TypeVar("Kept")

_EXPLAINED = 2
"""How many further broken runs get a message of their own."""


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


def _fast_frame(file: InputFile, notes: list[str], known_topics: Sequence[Topic]) -> Run | None:
    """The same as `general_runs`, for a frame with numbers as scores and nothing to remark on."""
    from assessor.formats.parsers.frames import run_columns

    given = run_columns(file)
    if given is None or given.columns == BEIR_QRELS or not np.isfinite(given.scores).all():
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
    ranks = None if given.ranks is None else unless_constant(given.ranks.astype(np.int64))
    run = Run.from_lines(own_name(file, given.tag), given.tag, topics, given.documents, given.scores, ranks)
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
        if shares_rank or mostly_falls(lines.ranks, pc.run_end_decode(lines.topics)):
            return None
    return None if _topic_with_repeat(run) else run


def _first_tag(file: InputFile) -> str:
    rows = (line.split() for line in file.head.split("\n", HEADER_SEARCH)[:-1])
    first = next((cells for cells in rows if cells and cells[0][0] not in "#<"), None) or next(spaced_rows(file))[1]
    return first[-1]
