"""Try a strategy on a finished collection: how soon would it have ranked the runs as the whole pool does?"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.forecast.forecast import TooLittleJudged, forecast
from assessor.model import Progress, no_progress
from assessor.pooling.depth import count_by_topic, depth_pool
from assessor.pooling.strategies import next_round, strategy_named
from assessor.ranking import UNJUDGED, Floats, Grades, Mask, RunSet
from assessor.scoring.correlation import kendall_tau
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import Measure


@dataclass(frozen=True)
class ReplayPoint:
    strategy: str
    budget: int
    """Per topic."""
    judged: int
    relevant_found: int
    tau: float
    """NaN when the runs are all tied, or when too little is judged for the forecast that was asked for."""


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
    round_size: int = 1,
    seed: int = 0,
    progress: Progress = no_progress,
) -> list[ReplayPoint]:
    """One point per budget, smallest first. With `estimate`, runs are ranked by the forecast."""
    if min(depth, round_size, *budgets) < 1:
        raise AssessorError("The depth, the budgets and the size of a round must be 1 or more.")
    candidates, truth = finished_pool(runs, grades, depth)

    def scores(known: Grades) -> Floats:
        return evaluate(runs, known, [measure], ScoreOptions(level=level)).overall.ravel()

    def tau(known: Grades) -> float:
        if not estimate:
            return kendall_tau(scores(known), final)
        try:
            expected = forecast(runs, known, measure, level=level, candidates=candidates, seed=seed)
        except TooLittleJudged:
            return math.nan
        return kendall_tau(expected.estimate, final)

    final = scores(truth)
    stages = spend(
        runs, truth, depth, strategy, budgets, level=level, round_size=round_size, seed=seed, progress=progress
    )
    return [
        ReplayPoint(strategy, budget, int((known != UNJUDGED).sum()), int((known >= level).sum()), tau(known))
        for budget, known in stages
    ]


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
    round_size: int = 1,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Iterator[tuple[int, Grades]]:
    """Each budget with the grades that it has bought from a `finished_pool`. A round ends early at a budget."""
    candidates = truth != UNJUDGED
    tops = runs.top(depth)  # Saves each round the cutting.
    most = min(max(budgets, default=0), int(count_by_topic(runs, candidates).max()))
    if not strategy_named(strategy).adaptive:
        round_size = most
    known, spent = np.full_like(truth, UNJUDGED), 0
    for budget in sorted(set(budgets)):
        while (size := min(round_size, min(budget, most) - spent)) > 0:
            progress(f"Replaying {strategy}", spent / most)
            sizes = np.full(len(runs.topics), size)
            taken = known != UNJUDGED
            pairs = next_round(strategy, tops, known, taken, sizes, level=level, seed=seed, candidates=candidates)
            known[pairs] = truth[pairs]
            spent += size
        yield budget, known.copy()
