import numpy as np
import pytest

from assessor.errors import AssessorError
from assessor.forecast.forecast import forecast
from assessor.pooling.depth import depth_pool
from assessor.ranking import UNJUDGED
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import parse_measure
from tests.pooling.cases import synthetic

RUNS, TRUTH = synthetic(topic_count=20)
POOL = depth_pool(RUNS, 20)


def judged_to(depth, runs=RUNS, truth=TRUTH):
    return np.where(depth_pool(runs, depth), truth, UNJUDGED)


def score(grades, measure, level=1, runs=RUNS):
    return evaluate(runs, grades, [parse_measure(measure)], ScoreOptions(level=level)).overall[0]


def ahead(grades, measure="MAP", level=1, seed=0, runs=RUNS, candidates=POOL):
    return forecast(runs, grades, parse_measure(measure), level=level, candidates=candidates, seed=seed)


@pytest.mark.parametrize(("measure", "level"), [("MAP", 1), ("MAP", 2), ("P@10", 1), ("nDCG@10", 1), ("AP(rel=2)", 1)])
def test_the_estimate_is_near_the_final_score(measure, level):
    final, found = score(judged_to(20), measure, level), ahead(judged_to(3), measure, level)
    assert np.abs(found.estimate - final).mean() < final.std() / 3
    assert ((found.low >= 0) & (found.low < found.estimate) & (found.estimate < found.high) & (found.high <= 1)).all()


def test_intervals_cover_most_final_scores_of_made_up_collections():
    covered = []
    for seed in range(1, 9):
        runs, truth = synthetic(seed)
        found = ahead(judged_to(4, runs, truth), runs=runs, candidates=depth_pool(runs, 20))
        final = score(judged_to(20, runs, truth), "MAP", runs=runs)
        covered.append((found.low <= final) & (final <= found.high))
    assert np.mean(covered) >= 0.85


def test_intervals_narrow_as_judging_goes_on_and_end_at_the_official_score():
    early, late, done = (ahead(judged_to(depth)) for depth in (2, 12, 20))
    assert (late.high - late.low < early.high - early.low).all()
    assert done.low.tolist() == done.estimate.tolist() == done.high.tolist() == score(judged_to(20), "MAP").tolist()


def test_a_score_that_no_open_pair_can_change_is_certain():
    found = ahead(judged_to(5), "P@5")
    assert found.low.tolist() == found.high.tolist() == score(judged_to(20), "P@5").tolist()


def test_topics_that_nobody_has_begun_are_forecast_too():
    found = ahead(np.where(RUNS.pair_topics < 10, judged_to(20), UNJUDGED), "NumRel")
    assert found.estimate == pytest.approx(score(judged_to(20), "NumRel"), rel=0.25)


def test_the_seed_fixes_the_forecast_and_the_grades_are_left_alone():
    grades = judged_to(3)
    grades.flags.writeable = False
    assert ahead(grades).low.tolist() == ahead(grades).low.tolist() != ahead(grades, seed=1).low.tolist()


def test_one_run_and_a_long_scale_with_negative_grades_work():
    runs = RUNS.select(["run0"])
    truth = np.where(TRUTH > 0, np.arange(len(TRUTH)) % 16 + 1, -2).astype(np.int16)
    found = ahead(judged_to(12, runs, truth), "nDCG", level=7, runs=runs, candidates=depth_pool(runs, 20))
    assert found.estimate == pytest.approx(score(judged_to(20, runs, truth), "nDCG", runs=runs), abs=0.06)


@pytest.mark.parametrize("grade", [UNJUDGED, 0, 1])
def test_too_few_grades_of_either_kind_are_refused_with_a_remedy(grade):
    with pytest.raises(AssessorError, match="Judge until at least 5 pairs are relevant and 5 are not"):
        ahead(judged_to(2, truth=np.full_like(TRUTH, grade)))
