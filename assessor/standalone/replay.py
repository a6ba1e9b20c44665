"""Replaying strategies on run and qrels files, with no campaign."""

import math
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from assessor.errors import AssessorError
from assessor.forecast.replay import ReplayPoint, replay
from assessor.formats.options import ReadOptions, Source
from assessor.formats.readers.qrels import read_qrels
from assessor.formats.readers.runs import read_runs
from assessor.model import Progress
from assessor.pooling.strategies import STRATEGIES, strategy_named
from assessor.ranking import RunSet
from assessor.scoring.measures import parse_measure

REPLAY_COLUMNS = tuple(field.name for field in fields(ReplayPoint))


def replay_files(
    qrels: Source,
    runs: Sequence[Source],
    read: ReadOptions,
    notes: list[str],
    *,
    strategies: Sequence[str],
    measure: str,
    progress: Progress,
    **options: Any,
) -> list[ReplayPoint]:
    """The points of each strategy, or of all if none is named. The options are those of `replay`."""
    parsed = parse_measure(measure)
    for name in strategies:
        strategy_named(name)
    grades = read_qrels(qrels, ReadOptions(encoding=read.encoding, grade_map=read.grade_map), notes)
    read_all = read_runs(runs, replace(read, grade_map={}), notes, progress=progress)
    run_set, graded = RunSet.build(read_all, sorted(grades)).graded(grades)
    if len(run_set.names) < 2:
        raise AssessorError("A replay compares rankings of runs, so it needs at least two. Give more runs.")
    points = [
        point
        for name in dict.fromkeys(strategies or STRATEGIES)
        for point in replay(run_set, graded, strategy=name, measure=parsed, progress=progress, **options)
    ]
    if any(math.isnan(point.tau) for point in points):
        notes.append("Tau is left empty where all runs are tied, or too little is judged for a forecast.")
    return points
