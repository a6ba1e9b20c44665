"""Replaying strategies on run and qrels files, with no campaign."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from assessor.errors import AssessorError
from assessor.forecast.replay import ReplayPoint, finished_pool, replay
from assessor.formats.options import ReadOptions, Source, about_grades
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from assessor.model import Progress, counted
from assessor.pooling.strategies import CHECK, STRATEGIES, strategy_named
from assessor.ranking import UNJUDGED, Grades, RunSet
from assessor.scoring.measures import parse_measure

_COLUMNS = tuple(field.name for field in fields(ReplayPoint))


def replay_columns(intervals: bool) -> tuple[str, ...]:
    """The fields of a point that are shown."""
    return _COLUMNS if intervals else _COLUMNS[: _COLUMNS.index("tau") + 1]


def replay_files(
    qrels: Source,
    runs: Sequence[Source],
    read: ReadOptions,
    notes: list[str],
    *,
    strategies: Sequence[str],
    measure: str,
    model_grades: Source | None = None,
    progress: Progress,
    **options: Any,
) -> list[ReplayPoint]:
    """The points of each named strategy, or else of all, but `check` only with a model. The options are `replay`'s."""
    parsed = parse_measure(measure)
    for name in strategies:
        strategy_named(name)
    grades = read_qrels(qrels, replace(about_grades(read), encoding=read.encoding), notes)
    read_all = read_runs(runs, replace(read, grade_map={}), notes, progress=progress)
    run_set, graded = RunSet.build(read_all, sorted(grades)).graded(grades)
    if len(run_set.names) < 2:
        raise AssessorError("A replay compares rankings of runs, so it needs at least two. Give more runs.")
    model = None
    if model_grades is not None:
        of_model = read_qrels(model_grades, ReadOptions(encoding=read.encoding), notes)
        model = run_set.graded(of_model)[1][: run_set.pair_count]
        _check_model(model[finished_pool(run_set, graded, options["depth"])[0]], notes)
    withheld: list[str] = []
    points = [
        point
        for name in dict.fromkeys(strategies or (name for name in STRATEGIES if name != CHECK or model is not None))
        for point in replay(
            run_set, graded, strategy=name, measure=parsed, model=model, notes=withheld, progress=progress, **options
        )
    ]
    if any(point.tau is None for point in points):
        notes.append("Tau is left empty where all runs are tied, or too little is judged for a forecast.")
    notes += withheld[:1]
    return points


def _check_model(of_candidates: Grades, notes: list[str]) -> None:
    holes = int((of_candidates == UNJUDGED).sum())
    if holes == len(of_candidates):
        raise AssessorError("The model has graded none of the candidates. Check its topic and document ids.")
    if holes:
        notes.append(f"The model has no grade for {holes:,} of the {counted(len(of_candidates), 'candidate')}.")
