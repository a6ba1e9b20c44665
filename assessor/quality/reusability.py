"""Whether a collection is fair to runs that were not pooled, and whether its pool is deep enough."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.model import Progress, no_progress
from assessor.pooling.depth import NOT_RETRIEVED, depth_curve, scored_part, unique_groups
from assessor.ranking import UNJUDGED, Grades, Ints, Mask, RunSet
from assessor.scoring.correlation import run_ranks
from assessor.scoring.evaluate import ScoreOptions, evaluate_join
from assessor.scoring.join import Hits, Join, TopicGrades
from assessor.scoring.measures import Measure


@dataclass(frozen=True)
class LeftOut:
    """One run, scored with all grades and without those of the pairs that only its group pooled."""

    run: str
    group: str
    unique_relevant: int
    measure: str
    with_group: float
    without_group: float
    rank_with: int
    rank_without: int
    """Its place when all runs are scored without those grades."""


def leave_group_out(
    runs: RunSet,
    grades: Grades,
    groups: Sequence[str],
    measure: Measure,
    *,
    pooled: RunSet,
    level: int,
    progress: Progress = no_progress,
) -> list[LeftOut]:
    """One row per run, in the order of `runs`. `groups` has each run's group, and `pooled` what it put in the pool."""
    owners, names = unique_groups(pooled, groups, NOT_RETRIEVED), sorted(set(groups))
    options = ScoreOptions(level=level)
    join = Join(scored_part(runs, measure), TopicGrades.of(runs, grades))
    official = evaluate_join(join, [measure], options).overall[0]
    ranks, rows = run_ranks(official), {}
    for index, group in enumerate(names):
        progress(f"Leaving out {group}", index / len(names))
        own = (owners == index) & (grades != UNJUDGED)
        if own.sum() == len(join.qrels.grades):
            raise AssessorError(
                f'Every grade is of a pair that only the group "{group}" pooled, so none is left without it. '
                "The test needs grades for the runs of a second group."
            )
        without = evaluate_join(_without(join, own), [measure], options).overall[0] if own.any() else official
        unique, places = int((grades[own] >= level).sum()), run_ranks(without)
        for run in (run for run, its_group in enumerate(groups) if its_group == group):
            scores = float(official[run]), float(without[run])
            rows[run] = LeftOut(
                runs.names[run], group, unique, measure.name, *scores, int(ranks[run]), int(places[run])
            )
    return [rows[run] for run in sorted(rows)]


def _without(whole: Join, dropped: Mask) -> Join:
    """A join that lacks some grades. It thins out the hits of the whole, which is quicker than reading every line."""

    class Thinned(Join):
        def hits(self, lowest: int) -> Hits:
            hits = whole.hits(lowest)
            kept = ~dropped.take(whole.runs.lines.take(hits.lines))
            lines = hits.lines[kept]
            return Hits(lines, hits.grades[kept], np.searchsorted(lines, whole.runs.offsets), hits.first_lines)

    qrels = TopicGrades.of(whole.runs, np.where(dropped, UNJUDGED, whole.qrels.of_pairs))
    return Thinned(whole.runs, qrels)


@dataclass(frozen=True, eq=False)
class DepthYield:
    """What each further rank adds to the pool. Entry 0 is depth 1."""

    new_pairs: Ints
    new_judged: Ints
    new_relevant: Ints


def depth_yield(runs: RunSet, grades: Grades, *, depth: int, level: int) -> DepthYield:
    """New relevant documents against depth, down to `depth` or the end of the longest ranking."""
    tops = runs.top(depth)
    kinds = np.ones(runs.pair_count, np.bool_), grades != UNJUDGED, grades >= level
    return DepthYield(*(np.diff(depth_curve(tops, wanted).overall) for wanted in kinds))
