"""Whether a collection is fair to runs that were not pooled, and whether its pool is deep enough."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.model import Progress, no_progress
from assessor.pooling.depth import NOT_RETRIEVED, count_by_topic, depth_curve, unique_groups
from assessor.ranking import UNJUDGED, Floats, Grades, Ints, PairNumbers, RunSet
from assessor.scoring.correlation import run_ranks
from assessor.scoring.evaluate import ScoreOptions, evaluate, overall_values, scored_part
from assessor.scoring.measures import Measure
from assessor.scoring.rescoring import Rescorer, seen_by, split_by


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
    graded = np.flatnonzero(grades != UNJUDGED).astype(np.int32)
    own = split_by(owners[graded], graded, len(names))
    for group, pairs in zip(names, own, strict=True):
        if len(pairs) == len(graded):
            raise AssessorError(
                f'Every grade is of a pair that only the group "{group}" pooled, so none is left without it. '
                "The test needs grades for the runs of a second group."
            )
    scores = evaluate(runs := scored_part(runs, measure), grades, [measure], ScoreOptions(level=level))
    official, rows = scores.overall[0], {}
    ranks = run_ranks(official)
    all_without = _overall_without(runs, grades, own, measure, level, scores.values[0])
    for index, (group, without) in enumerate(zip(names, all_without, strict=True)):
        progress(f"Leaving out {group}", index / len(names))
        unique, places = int((grades[own[index]] >= level).sum()), run_ranks(without)
        for run in (run for run, its_group in enumerate(groups) if its_group == group):
            both = float(official[run]), float(without[run])
            rows[run] = LeftOut(runs.names[run], group, unique, measure.name, *both, int(ranks[run]), int(places[run]))
    return [rows[run] for run in sorted(rows)]


def _overall_without(
    runs: RunSet, grades: Grades, dropped: Sequence[PairNumbers], measure: Measure, level: int, values: Floats
) -> Iterator[Floats]:
    """Without each set of graded pairs in turn. Only the topics that it can change are scored again.

    `values` are those with all grades, by run and graded topic.
    """
    graded = np.flatnonzero(grades != UNJUDGED).astype(np.int32)
    by_topic = split_by(runs.pair_topics[graded], graded, len(runs.topics))
    counts = count_by_topic(runs, grades != UNJUDGED)
    columns = np.cumsum(counts > 0) - 1

    def remaining(pairs: PairNumbers) -> tuple[PairNumbers, Grades]:
        topics = np.unique(runs.pair_topics[pairs[seen_by(measure, grades[pairs])]])
        kept = np.concatenate([graded[:0], *(by_topic[topic] for topic in topics)])
        kept = kept[~np.isin(kept, pairs)]
        return kept, grades[kept]

    rescored = Rescorer(runs, grades, measure, level).values(map(remaining, dropped))
    for pairs, (topics, changed) in zip(dropped, rescored, strict=True):
        without = values.copy()
        without[:, columns[topics]] = changed
        keeps_a_grade = np.bincount(runs.pair_topics[pairs], minlength=len(counts)) < counts
        yield overall_values(measure, without[:, columns[keeps_a_grade]])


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
