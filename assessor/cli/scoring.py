"""Scoring and comparing runs."""

import os
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from math import comb
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Unpack

from typer import Argument, Exit, Option, Typer
from typer.core import TyperCommand

from assessor.cli.console import emit, open_campaign, progress_bar, table_format, tell
from assessor.cli.options import (
    GRADE_READING,
    PAIR_READING,
    RUN_READING,
    CampaignArgument,
    FillFrom,
    GradesOf,
    Output,
    reading,
)
from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions, about_grades
from assessor.model import counted

if TYPE_CHECKING:
    from assessor.campaign.results.evaluation import Evaluation, Options
    from assessor.campaign.results.tables import Rows

commands = Typer()

_FORMAT = Option("--format", help="By default, what the output file's suffix stands for; else table.")
ScoreFormat = Annotated[Literal["table", "csv", "json", "trec", "markdown", "latex"] | None, _FORMAT]
TableFormat = Annotated[Literal["table", "csv", "json", "markdown", "latex"] | None, _FORMAT]
Measures = Annotated[
    list[str] | None, Option("--measure", "-m", metavar="MEASURE", help="One of those listed below; repeatable.")
]
PerTopic = Annotated[bool, Option("--per-topic", "-q", help="Give each topic's scores too.")]
Level = Annotated[
    int | None,
    Option("--level", "-l", metavar="N", help="The lowest relevant grade; by default the scale's, or 1 for files."),
]
JudgedOnly = Annotated[bool, Option("--judged-only", "-J", help="Take unjudged documents out of the rankings.")]
MaxDepth = Annotated[int | None, Option("--max-depth", "-M", metavar="K", help="Score only each ranking's top K.")]
Topics = Annotated[
    list[str] | None, Option("--topics", metavar="ID,...", help="Only these topics, by id or title; repeatable.")
]
FinishedOnly = Annotated[bool, Option("--finished-only", help="Only topics whose pooled pairs all have a grade.")]
ByParent = Annotated[bool, Option("--by-parent", help="Score each document at its best passage's rank.")]
ParentPattern = Annotated[
    str | None, Option(metavar="PATTERN", help="The same, by what follows the document's id in a passage's: #")
]
WithModel = Annotated[
    str | None, Option(metavar="NAME", help="Use this model's grades as evidence, and learn its errors from people's.")
]


class _ListingMeasures(TyperCommand):
    """The catalogue needs NumPy, so it is loaded only when the help is shown."""

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        from assessor.scoring.catalogue import CATALOGUE

        with formatter.section("Measures"):
            formatter.write_dl([(family.example, family.definition) for family in CATALOGUE])
            formatter.write_paragraph()
            formatter.write_text("A name can set its own level: AP(rel=2). trec_eval's names work too: map, P.10.")


@commands.command(cls=_ListingMeasures)
def evaluate(
    campaign: CampaignArgument,
    measures: Measures = None,
    per_topic: PerTopic = False,
    format: ScoreFormat = None,
    output: Output = None,
    assessor: GradesOf = None,
    fill_from: FillFrom = None,
    level: Level = None,
    judged_only: JudgedOnly = False,
    max_depth: MaxDepth = None,
    topics: Topics = None,
    finished_only: FinishedOnly = False,
    by_parent: ByParent = False,
    parent_pattern: ParentPattern = None,
    forecast: Annotated[bool, Option("--forecast", help="Instead, estimate the scores once all is judged.")] = False,
    with_model: WithModel = None,
    before_after: Annotated[
        bool, Option("--before-after", help="Score with the base qrels alone, and with the additions.")
    ] = False,
) -> None:
    """Score a campaign's runs, as trec_eval -c does.

    Example: assessor evaluate news.assessor -m MAP -m nDCG@10 --format csv
    """
    from assessor.campaign.results import tables
    from assessor.campaign.results.forecasts import Forecasts
    from assessor.reports.tables import score_text

    narrowed = per_topic or judged_only or max_depth is not None or topics or finished_only or before_after
    _check_forecast(forecast, with_model, refused=bool(narrowed))
    if format == "trec" and (forecast or before_after):
        raise AssessorError("trec_eval's layout is for the scores alone. Choose another format, such as csv.")
    options = score_options(assessor, fill_from, level, judged_only, max_depth, topics, finished_only)
    options |= {"by_parent": by_parent, "parent_pattern": parent_pattern}
    with evaluating(campaign, forecast, **options) as evaluation:
        if forecast:
            forecasts = Forecasts(evaluation, measures, with_model)
            with progress_bar() as progress:
                rows = forecasts.scores(progress)
            _emit_rows(rows, format, output)
            tell(forecasts.note(), "For the differences between runs, which are surer, use compare --forecast.")
        elif before_after:
            _emit_rows(
                tables.before_and_after(evaluation, measures, per_topic=per_topic),
                format,
                output,
                evaluation.topic_names,
            )
            tell(tables.base_note(evaluation))
        else:
            emit([score_text(evaluation.scores(measures), table_format(format, output), per_topic)], output)


@commands.command(cls=_ListingMeasures)
@reading(*PAIR_READING, *RUN_READING, *GRADE_READING, "parent_pattern")
def score(
    qrels: Annotated[str, Argument(metavar="QRELS", help="A qrels file.")],
    runs: Annotated[list[str], Argument(metavar="RUN...", help="Run files, or folders of them.")],
    measures: Measures = None,
    per_topic: PerTopic = False,
    format: ScoreFormat = None,
    output: Output = None,
    assessor: Annotated[str | None, Option(metavar="NAME", help="Whose rows, if the qrels name assessors.")] = None,
    level: Level = None,
    judged_only: JudgedOnly = False,
    max_depth: MaxDepth = None,
    topics: Topics = None,
    qrels_format: Annotated[str | None, Option(metavar="NAME", help="--input-format for the qrels.")] = None,
    qrels_encoding: Annotated[str | None, Option(metavar="NAME", help="--encoding for the qrels.")] = None,
    qrels_topic_column: Annotated[str | None, Option(metavar="NAME", help="--topic-column for the qrels.")] = None,
    qrels_document_column: Annotated[
        str | None, Option(metavar="NAME", help="--document-column for the qrels.")
    ] = None,
    *,
    options: ReadOptions,
) -> None:
    """Score run files against a qrels file, as trec_eval -c does.

    The options about grades and assessors, and the --qrels options, say how to read the qrels. The other reading
    options are for the runs.

    Example: assessor score qrels.txt runs/ -m MAP -m P@10 --format trec
    """
    # Scoring multiplies no matrices, and starting NumPy's threads for that takes longer than scoring a run.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from assessor.reports.tables import score_text
    from assessor.scoring.evaluate import ScoreOptions
    from assessor.scoring.measures import parse_measures
    from assessor.standalone.score import score_files

    parsed, notes = parse_measures(measures), list[str]()
    scoring = ScoreOptions(1 if level is None else level, judged_only, max_depth, frozenset(topics) if topics else None)
    of_qrels = replace(
        about_grades(options),
        format=qrels_format,
        encoding=qrels_encoding,
        topic_column=qrels_topic_column,
        document_column=qrels_document_column,
        assessor=assessor,
    )
    with progress_bar() as progress:
        scores = score_files(qrels, runs, parsed, scoring, options, notes, progress, read_qrels_as=of_qrels)
    emit([score_text(scores, table_format(format, output), per_topic)], output)
    covered = f"{counted(len(scores.topics), 'topic')} of the qrels; {scoring}."
    tell(*notes, f"{covered} The files do not say how deep the pool was, or whether it is finished.")


@commands.command(cls=_ListingMeasures)
def compare(
    campaign: CampaignArgument,
    measures: Measures = None,
    test: Annotated[
        Literal["t", "randomization", "tukey"],
        Option(help="Paired t or randomization test with Holm's correction, or randomized Tukey HSD."),
    ] = "t",
    baseline: Annotated[str | None, Option(metavar="RUN", help="Compare each run with this one only.")] = None,
    run: Annotated[str | None, Option("--run", metavar="RUN", help="Compare only this run with the baseline.")] = None,
    per_topic: Annotated[
        bool, Option("--per-topic", help="With --run: list the topics won and lost, and the rank-biased overlap.")
    ] = False,
    fail_if_worse: Annotated[
        bool, Option("--fail-if-worse", help="Exit with 3 if a run is significantly worse than the baseline.")
    ] = False,
    seed: Annotated[int, Option(metavar="N", help="Fixes the random trials.")] = 0,
    trials: Annotated[int | None, Option(metavar="N", help="Random trials; 10,000 or as many more as needed.")] = None,
    format: TableFormat = None,
    output: Output = None,
    assessor: GradesOf = None,
    fill_from: FillFrom = None,
    level: Level = None,
    judged_only: JudgedOnly = False,
    max_depth: MaxDepth = None,
    topics: Topics = None,
    finished_only: FinishedOnly = False,
    by_parent: ByParent = False,
    parent_pattern: ParentPattern = None,
    forecast: Annotated[
        bool, Option("--forecast", help="Instead, estimate the differences once all is judged, and what decides them.")
    ] = False,
    with_model: WithModel = None,
) -> None:
    """Test which differences between runs are significant, by default on the first official measure, or MAP.

    Example: assessor compare news.assessor -m nDCG@10 --baseline bm25
    """
    from assessor.campaign.results.forecasts import Forecasts
    from assessor.campaign.results.paper import LISTED_RUNS
    from assessor.campaign.results.tables import comparisons, significant_note, worse_than_baseline

    narrowed = judged_only or max_depth is not None or topics or finished_only
    _check_forecast(
        forecast,
        with_model,
        refused=bool(narrowed or test != "t" or seed or trials is not None or run or per_topic or fail_if_worse),
    )
    if baseline is None and (run or per_topic or fail_if_worse):
        raise AssessorError("Name the run to compare with: add --baseline.")
    options = score_options(assessor, fill_from, level, judged_only, max_depth, topics, finished_only)
    options |= {"by_parent": by_parent, "parent_pattern": parent_pattern}
    if per_topic:
        if not run or not baseline or fail_if_worse or len(measures or []) > 1:
            raise AssessorError("--per-topic takes one --run and one measure, and makes no test.")
        _list_changes(campaign, run, baseline, measures[0] if measures else None, options, format, output)
        return
    with evaluating(campaign, forecast, **options) as evaluation:
        if baseline is None and (count := len(evaluation.graded[0].names)) > LISTED_RUNS:
            tell(
                f"Comparing all {comb(count, 2):,} pairs of {count:,} runs can take very long. For fewer, add "
                "--baseline, or use `assessor table significance`, which takes the best runs."
            )
        with progress_bar() as progress:
            if forecast:
                forecasts = Forecasts(evaluation, measures, with_model)
                rows, note = forecasts.differences(baseline, progress), forecasts.note(of_differences=True)
            else:
                scores = evaluation.scores(measures or [evaluation.main_measure])
                scores = scores.of_runs(list(dict.fromkeys([run, baseline]))) if run and baseline else scores
                rows, note = comparisons(scores, test, baseline, seed, trials, progress)
                note += f" {significant_note(rows)}"
        _emit_rows(rows, format, output)
        tell(note)
    if fail_if_worse and (worse := worse_than_baseline(rows)):
        tell(*worse)
        raise Exit(3)


def _list_changes(
    campaign: str,
    run: str,
    baseline: str,
    measure: str | None,
    options: "Options",
    format: str | None,
    output: Path | None,
) -> None:
    """It needs no grades, since the overlap tells how much changed before anything is judged."""
    from assessor.campaign.results.side_by_side import changes_note, topic_changes

    with open_campaign(campaign) as opened:
        evaluation = opened.results.evaluation(**options)
        measure = measure or evaluation.main_measure
        changes = topic_changes(evaluation, run, baseline, measure)
        _emit_rows(changes, format, output)
        tell(changes_note(changes, run, baseline, measure), evaluation.obstacle() or evaluation.coverage)
        tell(*_passage_caution(evaluation))


def _passage_caution(evaluation: "Evaluation") -> list[str]:
    return [evaluation.passage_runs.caution] if evaluation.passage_runs else []


def _check_forecast(forecast: bool, with_model: str | None, *, refused: bool) -> None:
    if forecast and refused:
        raise AssessorError(
            "A forecast is of whole runs over all topics. Give it only -m, --level, --assessor and --with-model."
        )
    if with_model is not None and not forecast:
        raise AssessorError(
            "--with-model goes with --forecast. To score a model's grades as they are, use --fill-from."
        )


def score_options(
    assessor: str | None,
    fill_from: str | None,
    level: int | None,
    judged_only: bool,
    max_depth: int | None,
    topics: list[str] | None,
    finished_only: bool,
) -> "Options":
    return {
        "assessor": assessor,
        "fill_from": fill_from,
        "level": level,
        "judged_only": judged_only,
        "max_depth": max_depth,
        "topics": topics or None,
        "finished_only": finished_only,
    }


@contextmanager
def evaluating(campaign: str, forecast: bool, **options: "Unpack[Options]") -> Iterator["Evaluation"]:
    """Refuses where there is nothing to score, and afterwards says what the scores cover."""
    with open_campaign(campaign) as opened:
        evaluation = opened.results.evaluation(**options)
        advice = []
        if forecast and evaluation.models:
            advice.append("A forecast needs people's grades too. Draw them a sample with pool --strategy check.")
        elif not (evaluation.assessor or evaluation.fill_from) and evaluation.models and evaluation.mostly_ungraded:
            flags = " or ".join(f"--assessor {shlex.quote(name)}" for name in evaluation.models)
            advice.append(f"A model's grades are here too, but count only when asked for: add {flags}.")
            advice += ["With --fill-from instead, they fill the holes in people's."] if evaluation.has_grades else []
        if obstacle := evaluation.obstacle():
            raise AssessorError(" ".join([obstacle, *advice]))
        yield evaluation
        if forecast:
            return
        if evaluation.is_sample and evaluation.unasked_pairs:
            advice.append("People judge only a sample, and the rest counts as not relevant here. Add --forecast.")
        tell(evaluation.coverage, *advice, *_passage_caution(evaluation))


def _emit_rows(rows: "Rows", format: str | None, output: Path | None, names: Mapping[str, str] | None = None) -> None:
    from assessor.reports.tables import table_text

    emit([table_text(*rows, table_format(format, output), topic_names=names)], output)
