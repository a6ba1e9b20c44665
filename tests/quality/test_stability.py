import math

import pytest

from assessor.errors import AssessorError
from assessor.quality.stability import stability
from assessor.scoring.measures import parse_measure
from tests.pooling.cases import graded, run_set

MAP = parse_measure("MAP")
SPLIT = run_set(x="a b | c d | f e", y="b a | d c | e f")


def test_a_run_that_wins_two_topics_in_three_leads_in_20_resamples_of_27():
    grades = graded(SPLIT, "a:1 c:1 e:1")
    found = stability(SPLIT, grades, MAP, level=1, seed=0)
    assert found.mean_tau == pytest.approx((20 - 7) / 27, abs=0.07)
    assert (found.topics, found.low_tau, found.ranks.tolist()) == (3, -1, [1, 2])
    assert (found.best_ranks.tolist(), found.worst_ranks.tolist()) == ([1, 1], [2, 2])
    assert [stability(SPLIT, grades, MAP, level=1, seed=s).mean_tau == found.mean_tau for s in (0, 1)] == [True, False]


def test_a_run_that_wins_every_topic_always_leads():
    found = stability(SPLIT, graded(SPLIT, "a:1 c:1 f:1"), MAP, level=1, seed=0)
    assert (found.mean_tau, found.low_tau, found.worst_ranks.tolist(), found.best_ranks.tolist()) == (
        1,
        1,
        [1, 2],
        [1, 2],
    )


def test_gmap_is_resampled_as_a_geometric_mean():
    # y leads whenever the topic that x misses is drawn, which is in 19 resamples of 27.
    runs = run_set(x="a | c | z", y="b a | d c | f e")
    found = stability(runs, graded(runs, "a:1 c:1 e:1"), parse_measure("GMAP"), level=1, seed=0)
    assert found.mean_tau == pytest.approx((19 - 8) / 27, abs=0.07)


def test_tied_runs_have_no_tau_and_one_topic_is_refused():
    assert math.isnan(stability(SPLIT, graded(SPLIT, "a:0 c:0"), MAP, level=1, seed=0).mean_tau)
    with pytest.raises(AssessorError, match="two topics"):
        stability(SPLIT, graded(SPLIT, "a:1"), MAP, level=1, seed=0)
