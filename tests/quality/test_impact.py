import numpy as np
import pytest

from assessor import ranking
from assessor.quality.impact import impact
from assessor.ranking import UNJUDGED, RunSet
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import parse_measures
from tests.pooling.cases import graded, run_set, synthetic


@pytest.mark.parametrize(("level", "lines_at_once"), [(1, 10**6), (2, 1)])
def test_impact_equals_rescoring_with_each_of_the_two_grades(level, lines_at_once, monkeypatch):
    monkeypatch.setattr(ranking, "_LINES_AT_ONCE", lines_at_once)
    runs, truth = synthetic(topic_count=3)
    runs, added = runs.with_pairs_of({1: ["unranked"]})
    unranked = added[1]
    random = np.random.default_rng(0)
    grades = np.append(np.where(random.random(len(truth)) < 0.2, UNJUDGED, truth), np.int16(1))
    pairs = np.append(random.choice(len(truth), 60, replace=False), unranked)
    lowest, highest = np.sort(random.integers(-1, 4, (2, len(pairs))), axis=0)

    def scores(pair, grade):
        changed = grades.copy()
        changed[pair] = grade
        return evaluate(runs, changed, parse_measures(["nDCG", "AP"]), ScoreOptions(level=level)).values

    expected = [
        np.abs(scores(pair, high) - scores(pair, low)).sum(axis=2).mean()
        for pair, low, high in zip(pairs, lowest, highest, strict=True)
    ]
    assert impact(runs, grades, pairs, lowest, highest, level=level) == pytest.approx(expected)


def test_a_topics_only_relevant_document_moves_everything():
    runs = run_set(x="a b")
    assert impact(runs, graded(runs, "a:0"), np.array([0]), np.array([0]), np.array([2]), level=1).tolist() == [1]


def test_with_no_runs_nothing_moves():
    runs, grades = RunSet.build([], ["1"]).graded({"1": {"a": 1}})
    assert impact(runs, grades, np.array([0]), np.array([0]), np.array([2]), level=1).tolist() == [0]
