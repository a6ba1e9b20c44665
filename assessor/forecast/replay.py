"""Try a strategy on a finished collection: how soon would it have ranked the runs as the whole pool does?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from assessor.errors import AssessorError
from assessor.forecast.check import check_round
from assessor.forecast.evidence import Evidence, TooLittleJudged
from assessor.forecast.features import Features
from assessor.forecast.forecast import forecast
from assessor.model import Progress, no_progress
from assessor.pooling.depth import count_by_topic, depth_pool
from assessor.pooling.strategies import CHECK, next_round, strategy_named
from assessor.ranking import UNJUDGED, Floats, Grades, Mask, RunSet
from assessor.scoring.correlation import TIE, kendall_tau
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import Measure

_FIRST_CHECK = 2  # Pairs per topic.


@dataclass(frozen=True)
class ReplayPoint:
    """Means over the seeds. A figure is None where no seed has it."""

    strategy: str
    budget: int
    """Per topic."""
    judged: int
    relevant_found: int
    tau: float | None
    """There is none when the runs are all tied, or when too little is judged for the forecast that was asked for."""
    mean_error: float | None = None
    """How far the forecast is from the final score, in either direction."""
    mean_width: float | None = None
    covered: float | None = None
    """The share of the intervals that hold the final score."""


def replay(
    runs: RunSet,
    grades: Grades,
    *,
    depth: int,
    strategy: str,
    measure: Measure,
    budgets: Sequence[int],
    level: int = 1,
    estimate: bool = False,
    model: Grades | None = None,
    round_size: int | None = None,
    seeds: Sequence[int] = (0,),
    notes: list[str] | None = None,
    progress: Progress = no_progress,
) -> list[ReplayPoint]:
    """One point per budget, smallest first. With `estimate`, runs are ranked by the forecast."""
    if min(depth, 1 if round_size is None else round_size, len(seeds), *budgets) < 1:
        raise AssessorError("The depth, the budgets, the size of a round and the number of seeds must be 1 or more.")
    _, truth = finished_pool(runs, grades, depth)

    def scores(known: Grades) -> Floats:
        return evaluate(runs, known, [measure], ScoreOptions(level=level)).overall.ravel()

    def figures(evidence: Evidence, budget: int, seed: int) -> list[float]:
        if not estimate:
            return [kendall_tau(scores(evidence.grades), final)]
        try:
            ahead = forecast(evidence, measure, level=level, seed=seed)
        except TooLittleJudged:
            return [math.nan] * 4
        if ahead.withheld and notes is not None:
            notes.append(f"With {strategy} at a budget of {budget}: {ahead.withheld}")
        held = np.where(np.isnan(ahead.low), np.nan, (ahead.low - TIE <= final) & (final <= ahead.high + TIE))
        per_run = np.abs(ahead.estimate - final), ahead.high - ahead.low, held
        return [
            kendall_tau(ahead.estimate, final),
            *(math.nan if (m := _mean(each)) is None else m for each in per_run),
        ]

    final = scores(truth)
    rows: dict[int, list[list[float]]] = {}
    for done, seed in enumerate(seeds):

        def of_all_seeds(step: str, share: float | None, done: int = done) -> None:
            progress(step, (done + (share or 0)) / len(seeds))

        stages = spend(
            runs, truth, depth, strategy, budgets,
            level=level, model=model, round_size=round_size, seed=seed, progress=of_all_seeds,
        )  # fmt: skip
        for budget, evidence in stages:
            counts = np.count_nonzero(evidence.grades != UNJUDGED), np.count_nonzero(evidence.grades >= level)
            rows.setdefault(budget, []).append([*map(float, counts), *figures(evidence, budget, seed)])
    points = []
    for budget, of_seeds in rows.items():
        judged, found, *rest = np.transpose(of_seeds)
        points.append(ReplayPoint(strategy, budget, round(judged.mean()), round(found.mean()), *map(_mean, rest)))
    return points


def finished_pool(runs: RunSet, grades: Grades, depth: int) -> tuple[Mask, Grades]:
    """The depth-k pool of the topics that have grades, and its grades alone, with 0 for a pair that has none."""
    candidates = depth_pool(runs, depth) & (count_by_topic(runs, grades != UNJUDGED) > 0)[runs.pair_topics]
    if not candidates.any():
        raise AssessorError("The runs and the qrels have no topic in common. Check that they use the same topic ids.")
    return candidates, np.where(candidates, np.where(grades == UNJUDGED, 0, grades), UNJUDGED).astype(np.int16)


def spend(
    runs: RunSet,
    truth: Grades,
    depth: int,
    strategy: str,
    budgets: Sequence[int],
    *,
    level: int = 1,
    model: Grades | None = None,
    round_size: int | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Iterator[tuple[int, Evidence]]:
    """Each budget with what it has bought from a `finished_pool`. A round ends early at a budget.

    Unless told otherwise, a round has one pair per topic; but each round of `check` doubles the sample.
    """
    candidates, named = truth != UNJUDGED, strategy_named(strategy)
    tops = runs.top(depth)  # Saves each round the cutting.
    features = Features.of(runs, candidates, model) if strategy == CHECK else None
    most = min(max(budgets, default=0), int(count_by_topic(runs, candidates).max()))
    if not named.adaptive:
        round_size = most
    known, chances, spent = np.full_like(truth, UNJUDGED), np.ones(len(truth)), 0
    for budget in sorted(set(budgets)):
        while spent < min(budget, most):
            progress(f"Replaying {strategy}", spent / most)
            size = min(round_size or (max(spent, _FIRST_CHECK) if features else 1), min(budget, most) - spent)
            if features:
                sample = check_round(features, known, candidates, size * features.topic_count, level=level, seed=seed)
                known[sample.pairs], chances[sample.pairs] = truth[sample.pairs], sample.chances
            else:
                sizes, taken = np.full(len(runs.topics), size), known != UNJUDGED
                pairs = next_round(strategy, tops, known, taken, sizes, level=level, seed=seed, candidates=candidates)
                known[pairs] = truth[pairs]
            spent += size
        yield budget, Evidence(runs, known.copy(), candidates, model, chances.copy(), named.greedy)


def _mean(values: Floats) -> float | None:
    """Of those that are not NaN."""
    defined = values[~np.isnan(values)]
    return fmean(defined) if len(defined) else None
