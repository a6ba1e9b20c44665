"""How alike two rankings of the same runs are."""

import math

import numpy as np

from assessor.ranking import Floats, Ints

TIE = 1e-11
"""Scores closer than this are tied: equal means differ in their last bits when added up in another order."""

_MOST_FOR_ALL_PAIRS = 200
"""Up to this many runs, comparing every two is quicker than loading and calling SciPy."""


def kendall_tau(first: Floats, second: Floats) -> float:
    """Kendall's tau-b between two sets of scores; NaN if either has all runs tied."""
    if len(first) > _MOST_FOR_ALL_PAIRS and not np.isnan(first + second).any():
        from scipy.stats import kendalltau

        return float(kendalltau(run_ranks(first), run_ranks(second)).statistic)
    one, other = _wins(first), _wins(second)
    scale = math.sqrt(np.count_nonzero(one) * np.count_nonzero(other))
    return float((one * other).sum() / scale) if scale else math.nan


def run_ranks(scores: Floats) -> Ints:
    """Each run's place, 1 for the highest score. Tied runs share the better place; those with no score come last."""
    missing = np.isnan(scores)
    rising = np.sort(scores[~missing])
    ranks: Ints = 1 + len(rising) - np.where(missing, 0, np.searchsorted(rising, scores + TIE, side="right"))
    return ranks


def _wins(scores: Floats) -> Ints:
    leads = scores[:, None] - scores
    return (leads > TIE).astype(np.int64) - (leads < -TIE)
