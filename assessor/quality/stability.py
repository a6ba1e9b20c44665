"""How much the ranking of runs depends on the topics that happen to be in the collection."""

import math
from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.pooling.order import keyed_hash
from assessor.ranking import Grades, Ints, RunSet
from assessor.scoring.correlation import kendall_tau, run_ranks
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.formulas import GMAP_FLOOR
from assessor.scoring.measures import Measure
from assessor.stopping import checkpoint, stoppable

RESAMPLES = 1000


@dataclass(frozen=True, eq=False)
class Stability:
    """The ranking over topics drawn with replacement, against the one over all topics. Arrays are per run."""

    topics: int
    mean_tau: float
    low_tau: float
    """95% of the resamples have at least this tau. Both taus are NaN if the runs are all tied."""
    ranks: Ints
    best_ranks: Ints
    worst_ranks: Ints
    """With `best_ranks`, the range that holds the run in 95% of the resamples."""


def stability(runs: RunSet, grades: Grades, measure: Measure, *, level: int, seed: int) -> Stability:
    scores = evaluate(runs, grades, [measure], ScoreOptions(level=level))
    values, count = scores.values[0], len(scores.topics)
    if len(runs.names) < 2 or count < 2:
        raise AssessorError("Stability needs at least two runs and two topics with grades. Add runs or judge more.")
    if measure.family.overall == "geometric":
        values = np.log(np.maximum(values, GMAP_FLOOR))
    random = np.random.default_rng(keyed_hash(seed, "stability"))
    drawn = random.multinomial(count, np.full(count, 1 / count), RESAMPLES).astype(np.float64)
    checkpoint()
    means = drawn @ np.nan_to_num(values).T / np.maximum(drawn @ ~np.isnan(values).T, 1)
    all_taus = (kendall_tau(resample, scores.overall[0]) for resample in stoppable(means))
    taus = [tau for tau in all_taus if not math.isnan(tau)] or [math.nan]
    best, worst = np.quantile(list(map(run_ranks, means)), [0.025, 0.975], axis=0, method="nearest")
    return Stability(
        count, float(np.mean(taus)), float(np.quantile(taus, 0.05)), run_ranks(scores.overall[0]), best, worst
    )
