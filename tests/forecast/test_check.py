import numpy as np
import pytest

import assessor.forecast.check as module
from assessor.forecast.check import check_round
from assessor.forecast.features import Features
from assessor.pooling.depth import best_ranks, depth_pool
from assessor.ranking import UNJUDGED
from tests.pooling.cases import run_set, synthetic

RUNS, TRUTH = synthetic(run_count=4, topic_count=4)
POOL = depth_pool(RUNS, 10)
NONE = np.full_like(TRUTH, UNJUDGED)
FEATURES = Features.of(RUNS, POOL, None)


def draw(size, grades=NONE, available=POOL, features=FEATURES, seed=0):
    return check_round(features, grades, available, size, level=1, seed=seed)


@pytest.mark.parametrize("size", [1, 30, 10_000])
def test_a_round_has_its_size_and_only_available_pairs_without_a_grade(size):
    grades, available = np.where(depth_pool(RUNS, 2), TRUTH, UNJUDGED), POOL & (RUNS.pair_topics > 0)
    sample, offered = draw(size, grades, available), available & (grades == UNJUDGED)
    assert len(set(sample.pairs)) == len(sample.pairs) == min(size, offered.sum())
    assert offered[sample.pairs].all()
    assert ((sample.chances > 0) & (sample.chances <= 1)).all()


def test_pairs_are_drawn_as_often_as_their_chances_say(monkeypatch):
    worth = np.linspace(0.2, 1, len(FEATURES.pairs)) ** 2
    monkeypatch.setattr(module, "_worth", lambda *_: worth)
    monkeypatch.setattr(module, "_DRAWS", 1)
    monkeypatch.setattr("assessor.forecast.regression._ITERATIONS", 1)
    counts, chances = np.zeros((2, RUNS.pair_count))
    for seed in range(300):
        sample = draw(40, seed=seed)
        counts[sample.pairs] += 1
        chances[sample.pairs] = sample.chances
    assert counts[POOL].all()
    assert 0 < (chances == 1).sum() < 40
    assert counts / 300 == pytest.approx(chances, abs=0.1)


def test_high_ranks_are_favoured_and_the_seed_fixes_the_sample():
    ranks = best_ranks(RUNS)
    assert ranks[draw(30).pairs].mean() < ranks[POOL].mean() - 1
    assert draw(30).pairs.tolist() == draw(30).pairs.tolist() != draw(30, seed=1).pairs.tolist()


@pytest.mark.parametrize("rankings", [{"x": "a b c d"}, {"x": "a b c d", "y": "a b c d"}])
def test_runs_that_cannot_be_told_apart_still_get_a_sample(rankings):
    runs = run_set(**rankings)
    pool = depth_pool(runs, 4)
    assert len(draw(2, np.full(4, UNJUDGED, np.int16), pool, Features.of(runs, pool, None)).pairs) == 2
