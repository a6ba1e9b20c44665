import numpy as np
import pytest

from assessor.errors import AssessorError
from assessor.forecast.evidence import Evidence
from assessor.forecast.forecast import Forecast, forecast
from assessor.pooling.depth import depth_pool
from assessor.ranking import UNJUDGED
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import parse_measure
from tests.pooling.cases import run_set, synthetic

RUNS, TRUTH = synthetic(topic_count=20)
POOL = depth_pool(RUNS, 20)


def judged_to(depth, runs=RUNS, truth=TRUTH):
    return np.where(depth_pool(runs, depth), truth, UNJUDGED)


def score(grades, measure, level=1, runs=RUNS):
    return evaluate(runs, grades, [parse_measure(measure)], ScoreOptions(level=level)).overall[0]


def ahead(grades, measure="MAP", level=1, seed=0, runs=RUNS, candidates=POOL, **more):
    return forecast(Evidence(runs, grades, candidates, **more), parse_measure(measure), level=level, seed=seed)


def width(found):
    return (found.high - found.low).mean()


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
    assert np.mean(covered) >= 0.9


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


def test_a_good_model_narrows_the_intervals_whatever_its_scale():
    alone, helped = ahead(judged_to(3), "P@10"), ahead(judged_to(3), "P@10", model=TRUTH)
    final = score(judged_to(20), "P@10")
    assert width(helped) < width(alone) * 0.7
    assert np.abs(helped.estimate - final).mean() < np.abs(alone.estimate - final).mean()
    rescaled = ahead(judged_to(3), "P@10", model=(TRUTH**2 * 40 - 70).astype(np.int16))
    assert rescaled.estimate.tolist() == helped.estimate.tolist()


@pytest.mark.parametrize(
    "model",
    [
        np.random.default_rng(0).integers(0, 101, len(TRUTH)),
        2 - TRUTH,
        np.full_like(TRUTH, 2),
        np.where(np.arange(len(TRUTH)) % 3, TRUTH, UNJUDGED),
        np.where(depth_pool(RUNS, 3), UNJUDGED, TRUTH),
    ],
    ids=["random", "upside down", "constant", "with holes", "never checked"],
)
def test_a_poor_model_does_not_mislead(model):
    found, final = ahead(judged_to(3), "nDCG@10", model=model.astype(np.int16)), score(judged_to(20), "nDCG@10")
    assert ((found.low <= final) & (final <= found.high)).all()


def test_pairs_that_had_a_small_chance_speak_for_the_open_ones():
    random = np.random.default_rng(0)
    sure, drawn = (POOL & (random.random(len(TRUTH)) < share) for share in (0.2, 0.1))
    grades = np.where(sure, 1, np.where(drawn, 0, UNJUDGED)).astype(np.int16)
    plain, weighted = (ahead(grades, "P@10", chances=each) for each in (None, np.where(drawn & ~sure, 0.1, 1)))
    assert (weighted.estimate < plain.estimate - 0.05).all()


def test_handpicked_grades_are_not_learnt_from_and_alone_give_no_interval():
    picked = POOL & (TRUTH > 0) & (np.arange(len(TRUTH)) % 2 == 0) | depth_pool(RUNS, 1)
    alone = ahead(np.where(picked, TRUTH, UNJUDGED), "NumRel", handpicked=picked)
    assert np.isnan(alone.low).all()
    assert "base qrels" in alone.withheld
    assert alone.difference(0, 1).more_pairs is None
    sampled = POOL & (np.random.default_rng(0).random(len(TRUTH)) < 0.15)
    found = ahead(np.where(picked | sampled, TRUTH, UNJUDGED), "NumRel", handpicked=picked)
    assert found.low[0] < score(judged_to(20), "NumRel")[0] < found.high[0]


def test_a_run_that_a_greedy_strategy_passed_over_gets_no_interval():
    runs = run_set(x="a b c d e f g h i j k l", y="b a d c f e h g j i m n", apart="o p q")
    grades = np.full(runs.pair_count, UNJUDGED, np.int16)
    grades[runs.ranking(0, 0)[:10]] = [1, 0] * 5
    found = ahead(grades, runs=runs, candidates=depth_pool(runs, 12), greedy=True)
    assert np.isnan(found.high).tolist() == [False, False, True]
    assert "no interval for apart" in found.withheld


def test_a_difference_is_surer_than_its_two_scores_and_holds_the_final_one():
    found, final = ahead(judged_to(5)), score(judged_to(20), "MAP")
    difference = found.difference(0, 7)
    assert 0 < difference.low < final[0] - final[7] < difference.high
    assert difference.high - difference.low < (found.high - found.low)[[0, 7]].sum()
    assert difference.more_pairs == 0


@pytest.mark.parametrize(("lead", "more"), [(0.3, 0), (0.1, 210), (-0.1, 210), (0.0, 900)])
def test_the_judging_that_decides_a_difference_follows_from_sampling_a_finite_pool(lead, more):
    # The interval reaches 0.2 either way. Halving that needs 1/n - 1/1000 = (1/100 - 1/1000) / 4, so n = 308.
    outcomes = np.column_stack([lead + np.tile([-0.2, 0.2], 50), np.zeros(100)])
    ends = np.zeros(2)
    assert Forecast(ends, ends, ends, outcomes, outcomes[:0], 100, 900).difference(0, 1).more_pairs == more
