import math

import numpy as np
import pytest
from scipy.stats import kendalltau, rankdata

from assessor.scoring.correlation import kendall_tau, run_ranks


@pytest.mark.parametrize("seed", range(5))
def test_tau_equals_scipys_with_ties(seed):
    first, second = np.random.default_rng(seed).integers(0, 6, (2, 15)) / 7
    assert kendall_tau(first, second) == pytest.approx(kendalltau(first, second).statistic)


@pytest.mark.parametrize("scores", [[], [0.5], [0.5, 0.5], [math.nan, math.nan]])
def test_tau_is_undefined_without_two_different_scores(scores):
    assert math.isnan(kendall_tau(np.array(scores), np.arange(len(scores), dtype=float)))


def test_runs_that_differ_only_by_rounding_share_a_rank():
    assert run_ranks(np.array([0.1 + 0.2, 0.9, 0.3, 0.1])).tolist() == [2, 1, 2, 4]


def test_many_runs_with_near_ties_get_the_tau_and_ranks_of_exact_ties():
    first, second = np.random.default_rng(1).integers(0, 40, (2, 300)) / 40
    noisy = first + np.linspace(0, 1e-13, 300)
    assert kendall_tau(noisy, first + second) == pytest.approx(kendalltau(first, (first + second).round(9))[0])
    assert run_ranks(noisy).tolist() == rankdata(-first, method="min").tolist()
