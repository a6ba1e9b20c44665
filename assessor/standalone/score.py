"""Scoring files or data frames, with no campaign."""

import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.options import Input, ReadOptions, Source, about_grades
from assessor.formats.readers.qrels import one_grade_per_pair, read_graded
from assessor.formats.readers.runs import read_runs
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
from assessor.standalone.passage_runs import folded

if TYPE_CHECKING:
    import pandas as pd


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
    # Their ids tell whether a run's column of queries holds ids or words.
    topics = [Topic(topic, "") for topic in graded]
    ranked = folded(read_runs(runs, read, notes, topics, progress), graded, read.parent_pattern, notes)
    return _score(graded, names, ranked, measures, options, notes)


def _read_qrels(source: Input, options: ReadOptions, notes: list[str]) -> tuple[Qrels, Mapping[str, str]]:
    """With a name for each topic that they give by its query."""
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
    from assessor.standalone.score_frames import as_qrels, as_runs, named_as_given

    chosen = None if topics is None else frozenset(map(str, [topics] if isinstance(topics, str) else topics))
    parsed, scoring = parse_measures(measures), ScoreOptions(level, judged_only, max_depth, chosen)
    options = options or ReadOptions()
    qrels_options = _with_grade_options(qrels_options or ReadOptions(), options)
    notes: list[str] = []
    graded, names = _read_qrels(as_qrels(qrels, qrels_options), qrels_options, notes)
    read = read_runs(as_runs(runs, options), options, notes, [Topic(topic, "") for topic in graded])
    pattern = options.parent_pattern if parent_pattern is None else parent_pattern
    scores = _score(graded, names, folded(named_as_given(read, runs), graded, pattern, notes), parsed, scoring, notes)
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
    runs: Iterable[Run],
    measures: Sequence[Measure],
    options: ScoreOptions,
    notes: list[str],
) -> Scores:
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
    return replace(scorer.score(_checked(runs, qrels, names, scorer.topics, options, notes)), topic_names=names)


def _topic_ids(asked: Iterable[str], qrels: Qrels) -> frozenset[str]:
    def find(text: str) -> str | None:
        return next((topic for topic in (text, stable_id(text)) if topic in qrels), None)

    return frozenset(topic for text in asked for topic in listed_topics(text, find))


def _checked(
    runs: Iterable[Run],
    qrels: Qrels,
    names: Mapping[str, str],
    topics: Sequence[str],
    options: ScoreOptions,
    notes: list[str],
) -> Iterator[Run]:
    """Pass the runs on. Those that call for the same note share it."""
    remarks: defaultdict[str, list[str]] = defaultdict(list)
    unshared: list[tuple[str, tuple[str, str]]] = []
    for run in runs:
        if qrels.keys().isdisjoint(run.topics):
            raise _no_shared_topic(f'The run "{run.name}"', run.topics, qrels)
        if run.misranked_topics:
            remarks["ranks and scores disagree. The scores decide the order, as in trec_eval."].append(run.name)
        if missing := set(topics).difference(run.topics):
            remarks[f"no lines for {_some(missing, names)} of the qrels, scored as 0."].append(run.name)
        if extra := [topic for topic in run.topics if topic not in qrels and options.covers(topic)]:
            remarks[f"left out {_some(extra, names)} that the qrels lack."].append(run.name)
        if not _shares_document(run, qrels):
            unshared.append((run.name, _document_examples(run, qrels)))
        yield run
    notes += [f"{examples(which)}: {remark}" for remark, which in remarks.items()]
    if unshared:
        own, graded = unshared[0][1]
        notes.append(
            f"{examples(name for name, _ in unshared)}: no document id is shared with the qrels, so nothing counts as "
            f'relevant. The run has ids such as "{own}", and the qrels have "{graded}".'
        )


def _shares_document(run: Run, qrels: Qrels) -> bool:
    """The first document of some topic nearly always settles it."""
    firsts = zip(run.topics, run.offsets[:-1].tolist(), strict=True)
    if any(run.documents[start].as_py() in qrels.get(topic, ()) for topic, start in firsts):
        return True
    return not set().union(*qrels.values()).isdisjoint(run.documents.unique().to_pylist())


def _document_examples(run: Run, qrels: Qrels) -> tuple[str, str]:
    """An id from each, for the same topic."""
    place, topic = next((place, topic) for place, topic in enumerate(run.topics) if topic in qrels)
    return run.documents[int(run.offsets[place])].as_py(), next(iter(qrels[topic]))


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
