"""Scoring files or data frames, with no campaign."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import TYPE_CHECKING, TypeVar

from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.options import Input, ReadOptions, Source, about_grades
from assessor.formats.readers.fast_qrels import plain_qrels
from assessor.formats.readers.qrels import one_grade_per_pair, read_graded
from assessor.formats.readers.runs import read_runs, reduced_runs
from assessor.formats.readers.topic_ids import stable_id
from assessor.model import (
    Progress,
    Qrels,
    Topic,
    counted,
    examples,
    id_order,
    listed_topics,
    no_progress,
    quoted_topic,
    topic_name,
)
from assessor.ranking import Run
from assessor.scoring.evaluate import ScoreOptions, Scores
from assessor.scoring.measures import Measure, parse_measures
from assessor.scoring.scorer import Scorer
from assessor.standalone.graded_runs import GradedRun, Grader
from assessor.standalone.passage_runs import folded, noticed

if TYPE_CHECKING:
    import pandas as pd

AnyRun = TypeVar("AnyRun", Run, GradedRun)


def score_files(
    qrels: Source,
    runs: Sequence[Source],
    measures: Sequence[Measure],
    options: ScoreOptions,
    read: ReadOptions,
    notes: list[str],
    progress: Progress = no_progress,
    *,
    read_qrels_as: ReadOptions | None = None,
) -> Scores:
    """Score run files, or folders of them. Each run is dropped once it is scored."""
    try:
        graded, names = _read_qrels(qrels, read_qrels_as or read, notes)
    except InputError as error:
        if read_qrels_as is None:
            raise
        # The command's plain options are for the runs.
        remedy = Message(*(_for_qrels(part) for part in Message(error.remedy).parts))
        raise InputError(error.file, error.cause, remedy, line=error.line) from None
    return _score(graded, names, runs, read, measures, options, notes, progress)


def _read_qrels(source: Input, options: ReadOptions, notes: list[str]) -> tuple[Qrels, Mapping[str, str]]:
    """With a name for each topic that they give by its query."""
    if plain := plain_qrels(source, options):
        return plain, {}
    files = read_graded(source, options, notes, (), None)
    names = {key: topic_name(Topic(key, query)) for each in files for key, query in each.pairs.queries.items()}
    return one_grade_per_pair(files, notes), names


def _for_qrels(part: str | Option) -> str | Option:
    has_own = isinstance(part, Option) and part.name in ("format", "encoding", "topic_column", "document_column")
    return replace(part, name=f"qrels_{part.name}") if isinstance(part, Option) and has_own else part


def score(
    qrels: Input,
    runs: Input,
    measures: Sequence[str] | None = None,
    *,
    per_topic: bool = False,
    level: int = 1,
    judged_only: bool = False,
    max_depth: int | None = None,
    topics: Iterable[str] | None = None,
    options: ReadOptions | None = None,
    qrels_options: ReadOptions | None = None,
    parent_pattern: str | None = None,
) -> "pd.DataFrame":
    """Score runs as `trec_eval -c` does, and return the columns run, topic, measure and value.

    The qrels and each run are a path, a data frame, `{topic: {document: value}}` or ir_measures' records. `runs` may
    also be a list of paths, or a mapping from names to runs. `options` tell how to read the runs, and which column
    holds the grades; `qrels_options` how to read the qrels otherwise. The topic `all` holds the mean. Notes on the
    input are issued as warnings.

    With `parent_pattern`, such as `#` for `doc#3`, runs of passages are scored against their documents' grades.
    """
    import pandas as pd

    from assessor.standalone.score_frames import as_qrels, as_runs

    chosen = None if topics is None else frozenset(map(str, [topics] if isinstance(topics, str) else topics))
    parsed, scoring = parse_measures(measures), ScoreOptions(level, judged_only, max_depth, chosen)
    options = options or ReadOptions()
    qrels_options = _with_grade_options(qrels_options or ReadOptions(), options)
    notes: list[str] = []
    graded, names = _read_qrels(as_qrels(qrels, qrels_options), qrels_options, notes)
    read = options if parent_pattern is None else replace(options, parent_pattern=parent_pattern)
    lone_name = "run" if isinstance(runs, pd.DataFrame) else None
    scores = _score(graded, names, as_runs(runs, options), read, parsed, scoring, notes, lone_name=lone_name)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return scores.frame(per_topic)


def _with_grade_options(own: ReadOptions, shared: ReadOptions) -> ReadOptions:
    """The qrels' own options, and where those are silent, what the shared ones say about grades."""
    given = {name: value for name, value in vars(about_grades(shared)).items() if value and not getattr(own, name)}
    return replace(own, **given)


def _score(
    qrels: Qrels,
    names: Mapping[str, str],
    runs: Sequence[Input],
    read: ReadOptions,
    measures: Sequence[Measure],
    options: ScoreOptions,
    notes: list[str],
    progress: Progress = no_progress,
    lone_name: str | None = None,
) -> Scores:
    """A frame that holds one run is called `lone_name`, whatever its tag."""
    if not qrels:
        raise AssessorError("The qrels hold no grades, so there is nothing to score against.")
    if options.topics is not None:
        options = replace(options, topics=_topic_ids(options.topics, qrels))
    scorer = Scorer(qrels, measures, options)
    if options.topics is not None and (ungraded := options.topics - qrels.keys()):
        if not scorer.topics:
            raise _no_shared_topic("The list of topics", ungraded, qrels)
        notes.append(f"The qrels lack {_some(ungraded, names)} of those asked for. They are left out.")
    elif not scorer.topics:
        raise AssessorError("The list of topics is empty. Name a topic, or leave the list out to score them all.")
    grade = Grader(qrels, scorer)
    # Their ids tell whether a run's column of queries holds ids or words.
    known = [Topic(topic, "") for topic in qrels]
    graded: Iterable[GradedRun]
    if read.parent_pattern is None:
        in_parts = starmap(GradedRun.of_parts, reduced_runs(runs, read, notes, known, progress, grade))
        graded = noticed(_named(in_parts, lone_name), qrels, notes)
    else:
        whole = _named(read_runs(runs, read, notes, known, progress), lone_name)
        graded = map(grade, folded(whole, qrels, read.parent_pattern, notes))
    checked = _checked(graded, qrels, names, scorer.topics, options, notes)
    return replace(scorer.score((run.name, run.grades) for run in checked), topic_names=names)


def _named(runs: Iterable[AnyRun], lone_name: str | None) -> Iterable[AnyRun]:
    if lone_name is None:
        return runs
    runs = list(runs)
    return runs if len(runs) > 1 else [replace(runs[0], name=lone_name)]


def _topic_ids(asked: Iterable[str], qrels: Qrels) -> frozenset[str]:
    def find(text: str) -> str | None:
        return next((topic for topic in (text, stable_id(text)) if topic in qrels), None)

    return frozenset(topic for text in asked for topic in listed_topics(text, find))


def _checked(
    runs: Iterable[GradedRun],
    qrels: Qrels,
    names: Mapping[str, str],
    topics: Sequence[str],
    options: ScoreOptions,
    notes: list[str],
) -> Iterator[GradedRun]:
    """Pass the runs on. Those that call for the same note share it."""
    remarks: defaultdict[str, list[str]] = defaultdict(list)
    unshared: list[tuple[str, tuple[str, str]]] = []
    for run in runs:
        if qrels.keys().isdisjoint(run.grades):
            raise _no_shared_topic(f'The run "{run.name}"', run.grades, qrels)
        if run.misranked_topics:
            remarks["ranks and scores disagree. The scores decide the order, as in trec_eval."].append(run.name)
        if missing := set(topics).difference(run.grades):
            remarks[f"no lines for {_some(missing, names)} of the qrels, scored as 0."].append(run.name)
        if extra := [topic for topic in run.grades if topic not in qrels and options.covers(topic)]:
            remarks[f"left out {_some(extra, names)} that the qrels lack."].append(run.name)
        if not run.shares_document:
            topic, document = run.tops[0]
            unshared.append((run.name, (document, next(iter(qrels[topic])))))
        yield run
    notes += [f"{examples(which)}: {remark}" for remark, which in remarks.items()]
    if unshared:
        own, graded = unshared[0][1]
        notes.append(
            f"{examples(name for name, _ in unshared)}: no document id is shared with the qrels, so nothing counts as "
            f'relevant. The run has ids such as "{own}", and the qrels have "{graded}".'
        )


def _some(topics: Collection[str], names: Mapping[str, str]) -> str:
    quoted = (quoted_topic(topic, names) for topic in sorted(topics, key=id_order))
    return f"{counted(len(topics), 'topic')} ({examples(quoted)})"


def _no_shared_topic(what: str, topics: Collection[str], qrels: Qrels) -> AssessorError:
    theirs = f'has ids such as "{min(topics, key=id_order)}"' if topics else "is empty"
    return AssessorError(
        Message(
            f'{what} shares no topic with the qrels: it {theirs}, and the qrels have "{min(qrels, key=id_order)}". '
            "Check that the two belong together, or give ",
            Option("replace_prefix"),
            " if only the start of the ids differs.",
        )
    )
