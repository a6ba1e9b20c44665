import numpy as np
import pytest

from assessor.forecast import regression
from assessor.forecast.regression import NOISE, Family, Prior, Rows, fit

PRIOR = Prior.of([Family(1, 4.0, 1.0), Family(1, 1.0, 0.1)])


def rows_of(columns, topics):
    return Rows(columns, np.zeros(len(topics)), topics)


def test_shared_and_topic_weights_are_recovered_with_honest_uncertainty():
    random = np.random.default_rng(0)
    truth = np.array([-1.5, 1.2]) + random.normal(0, [1.5, 0.2], (200, 2))
    topics = np.repeat(np.arange(200), 40)
    columns = np.column_stack([np.ones(8000), random.normal(size=8000)])
    outcomes = np.vecdot(columns, truth[topics]) + random.normal(0, NOISE, 8000) > 0
    posterior, _ = fit(rows_of(columns, topics), outcomes, 200, PRIOR)
    assert posterior.shared == pytest.approx(truth.mean(axis=0), abs=0.1)
    drawn = posterior.draw(random, 400)
    low, high = np.quantile(drawn.shared + drawn.departures, [0.025, 0.975], axis=2)
    assert 0.9 < ((low < truth) & (truth < high)).mean() < 0.99


def test_separable_outcomes_and_a_topic_with_no_rows_give_moderate_weights():
    columns = np.column_stack([np.ones(20), np.linspace(-3, 3, 20)])
    posterior, _ = fit(rows_of(columns, np.zeros(20, int)), columns[:, 1] > 0, 2, PRIOR)
    assert 1 < posterior.shared[1] + posterior.departures[0, 1] < 10
    assert posterior.departures[1] == pytest.approx(0)


def test_a_rows_own_outcome_does_not_show_in_its_left_out_score():
    # Each topic has one row, so its fitted score follows its outcome, and nothing else knows of it.
    outcomes = np.arange(200) % 2 == 0
    rows = rows_of(np.column_stack([np.ones(200), np.zeros(200)]), np.arange(200))
    posterior, left_out = fit(rows, outcomes, 200, PRIOR)
    assert (posterior.scores(rows)[0][outcomes] > 0.2).all()
    assert left_out == pytest.approx(0, abs=0.02)


def test_topics_that_are_worked_on_in_parts_give_the_same_fit(monkeypatch):
    random = np.random.default_rng(0)
    topics = np.sort(random.choice([0, 1, 2, 6, 7], 300))
    rows, outcomes = rows_of(random.normal(size=(300, 2)), topics), random.random(300) < 0.3

    def results():
        posterior, left_out = fit(rows, outcomes, 10, PRIOR)
        return np.column_stack([left_out, posterior.draw(np.random.default_rng(1), 3).scores(rows)])

    whole = results()
    monkeypatch.setattr(regression, "_ROWS_AT_ONCE", 90)
    assert results() == pytest.approx(whole, abs=1e-5)
