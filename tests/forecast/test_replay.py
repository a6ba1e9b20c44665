import numpy as np
import pytest

import assessor.forecast.replay as module
from assessor.errors import AssessorError, Cancelled
from assessor.forecast.replay import ReplayPoint, replay
from assessor.pooling.depth import depth_pool
from assessor.pooling.strategies import STRATEGIES
from assessor.ranking import UNJUDGED
from assessor.scoring.measures import parse_measure
from tests.pooling.cases import graded, run_set, synthetic, track

RUNS, TRUTH = synthetic()


def play(runs=RUNS, grades=TRUTH, measure="MAP", **options):
    defaults = {"depth": 10, "strategy": "depth", "budgets": [8]}
    return replay(runs, grades, measure=parse_measure(measure), **defaults | options)


def test_a_pair_with_no_grade_costs_a_judgment_and_grades_outside_the_pool_do_not_count():
    runs = run_set(x="a b c | m", y="d e f z | m")
    points = play(runs, graded(runs, "a:1 d:0 e:1 f:1 z:1"), depth=3, budgets=[99, 2, 2])
    # At first only x has found anything; in the end y has an AP of 7/18 against 1/3. Topic 2 is not in the qrels.
    assert points == [ReplayPoint("depth", 2, 2, 1, -1), ReplayPoint("depth", 99, 6, 3, 1)]


@pytest.mark.parametrize("round_size", [1, 3])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_budget_is_spent_exactly_and_the_whole_pool_gives_the_final_ranking(strategy, round_size):
    part, whole = play(strategy=strategy, budgets=[7, 10**9], round_size=round_size, level=2, depth=4)
    pool = depth_pool(RUNS, 4)
    assert part.judged == 7 * 12
    assert (whole.judged, whole.relevant_found, whole.tau) == (pool.sum(), (TRUTH[pool] == 2).sum(), 1)


@pytest.mark.parametrize("estimate", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_nothing_looks_at_a_grade_before_paying_for_it(strategy, estimate, monkeypatch):
    def watch(grades):
        rankings = []
        with monkeypatch.context() as patch:
            patch.setattr(module, "kendall_tau", lambda so_far, final: rankings.append(so_far.tolist()) or 0)
            play(grades=grades, strategy=strategy, estimate=estimate)
        ((_, bought),) = module.spend(RUNS, module.finished_pool(RUNS, grades, 10)[1], 10, strategy, [8])
        return np.flatnonzero(bought.grades != UNJUDGED).tolist(), rankings

    def flipped(pairs):
        return np.where(pairs, TRUTH == 0, TRUTH).astype(np.int16)

    bought, rankings = watch(TRUTH)
    paid = np.isin(np.arange(RUNS.pair_count), bought)
    assert watch(flipped(~paid)) == (bought, rankings)
    other_bought, other_rankings = watch(flipped(paid))
    assert other_rankings != rankings
    assert (other_bought != bought) == STRATEGIES[strategy].adaptive


def test_a_forecast_that_cannot_be_made_yet_has_no_tau():
    runs = run_set(x="a b", y="c d")
    early, done = play(runs, graded(runs, "a:1"), budgets=[2, 4], estimate=True)
    assert early.tau is None
    assert done.tau == 1


def test_on_dl19_the_forecast_ranks_better_than_the_scores_so_far(data):
    plain, estimated = (play(*track(data / "dl19"), "nDCG@10", budgets=[17], estimate=e)[0] for e in (False, True))
    assert plain.judged == estimated.judged == 17 * 43
    assert 0.8 < plain.tau < 0.89 < estimated.tau


def test_several_seeds_give_the_means_of_their_points():
    first, second, both = (play(strategy="check", estimate=True, seeds=seeds)[0] for seeds in ([3], [4], [3, 4]))
    assert first.mean_error != second.mean_error
    for figure in ("tau", "mean_error", "mean_width", "covered"):
        assert getattr(both, figure) == pytest.approx((getattr(first, figure) + getattr(second, figure)) / 2)


@pytest.mark.slow
@pytest.mark.parametrize(("strategy", "caution"), [("depth", 1), ("maxmean", 1.5)])
def test_the_intervals_hold_on_dl20_whose_runs_are_short_and_far_apart(data, strategy, caution):
    options = {"strategy": strategy, "budgets": [17], "estimate": True, "round_size": 5}
    for point in play(*track(data / "dl20"), "nDCG@10", **options):
        assert point.covered >= 0.9
        assert point.mean_width < 0.1 * caution, "The allowances are half as large again after a greedy strategy."


def test_a_replay_can_be_cancelled():
    def cancel(step, share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        play(strategy="mtf", progress=cancel)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budgets": [5, 0]}, "1 or more"),
        ({"depth": 0}, "1 or more"),
        ({"round_size": 0}, "1 or more"),
        ({"strategy": "best"}, "no strategy"),
        ({"grades": np.full_like(TRUTH, UNJUDGED)}, "no topic in common"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(AssessorError, match=message):
        play(**options)
