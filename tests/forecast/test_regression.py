import numpy as np
import pytest
from scipy.special import expit

from assessor.forecast.regression import Prior, fit

PRIOR = Prior(np.array([0, 1]), np.array([4.0, 1.0]), np.array([1.0, 0.1]))


def test_shared_and_topic_weights_are_recovered_with_honest_uncertainty():
    random = np.random.default_rng(0)
    truth = np.array([-1.5, 1.2]) + random.normal(0, [1.5, 0.2], (200, 2))
    features = [np.column_stack([np.ones(40), random.normal(size=40)]) for _ in truth]
    outcomes = [random.random(40) < expit(rows @ weights) for rows, weights in zip(features, truth, strict=True)]
    posterior = fit(features, outcomes, PRIOR)
    assert posterior.shared == pytest.approx(truth.mean(axis=0), abs=0.1)
    low, high = np.quantile(posterior.draw(random, 400), [0.025, 0.975], axis=2)
    assert 0.9 < ((low < truth) & (truth < high)).mean() < 0.99


def test_separable_outcomes_and_a_topic_with_no_rows_give_moderate_weights():
    rows = np.column_stack([np.ones(20), np.linspace(-3, 3, 20)])
    posterior = fit([rows, rows[:0]], [rows[:, 1] > 0, np.zeros(0, bool)], PRIOR)
    assert 1 < posterior.by_topic[0, 1] < 10
    assert posterior.by_topic[1] == pytest.approx(posterior.shared)
