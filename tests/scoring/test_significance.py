from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from assessor.errors import AssessorError, Cancelled
from assessor.scoring.significance import TESTS, compare, intervals, trials_note
from tests.scoring.cases import qrels_of, run_of, scored, scores_of


def random_values(topics):
    random = np.random.default_rng(1)
    difficulty = random.uniform(0.2, 0.6, topics)
    return {name: (difficulty + random.normal(lead, 0.1, topics)).round(1) for name, lead in LEADS.items()}


LEADS = {"weak": 0, "best": 0.12, "good": 0.07, "fair": 0.03}


def test_intervals_are_students():
    values = random_values(25)
    expected = [stats.ttest_1samp(row, 0).confidence_interval() for row in values.values()]
    np.testing.assert_allclose(np.transpose(intervals(scores_of(**values), "MAP")), expected)


def test_intervals_surround_sums_and_geometric_means_and_skip_undefined_topics():
    scores = scored(qrels_of("a:1 | a:1 | a:1"), [run_of("a | x a")], ["GMAP", "NumRet", "Judged@10"])
    for name, values, back in (
        ("GMAP", np.log([1, 0.5, 0.00001]), np.exp),
        ("NumRet", [3, 6, 0], np.array),
        ("Judged@10", [1, 0.5], np.array),
    ):
        expected = back(stats.ttest_1samp(values, 0).confidence_interval())
        np.testing.assert_allclose(np.ravel(intervals(scores, name)), expected)


def test_one_topic_has_no_interval():
    assert np.isnan(intervals(scores_of(a=[0.5]), "MAP")).all()


def test_the_t_test_equals_scipys_and_holms_correction_statsmodels():
    values = random_values(30)
    rows = compare(scores_of(**values), "MAP", "t")
    expected = [stats.ttest_rel(values[row.run], values[row.other]).pvalue for row in rows]
    assert len(rows) == 6
    assert all(row.difference >= 0 for row in rows)
    assert [row.p for row in rows] == pytest.approx(expected)
    assert [row.adjusted_p for row in rows] == pytest.approx(multipletests(expected, method="holm")[1])


def test_a_row_counts_wins_ties_and_losses_against_the_baseline():
    scores = scores_of(base=[0.3, 0.2, 0.9, 0.1], new=[0.1 + 0.2, 0.3, 0.4, 0.3])
    (row,) = compare(scores, "MAP", baseline="base")
    assert (row.run, row.other, row.wins, row.ties, row.losses) == ("new", "base", 2, 1, 1)
    assert (row.mean, row.other_mean, row.difference) == pytest.approx((0.325, 0.375, -0.05))
    assert row.effect_size == pytest.approx(-0.05 / np.sqrt(0.29 / 3))


@pytest.mark.parametrize(("topics", "tolerance"), [(10, 1e-12), (14, 0.02)])
def test_the_randomization_test_equals_scipys_exact_one(topics, tolerance):
    values = random_values(topics)
    for row in compare(scores_of(**values), "MAP", "randomization"):
        tenths = np.round((values[row.run] - values[row.other]) * 10)
        exact = stats.permutation_test([tenths], np.sum, permutation_type="samples", n_resamples=np.inf)
        assert row.p == pytest.approx(exact.pvalue, abs=tolerance)


def test_the_tukey_test_approaches_a_count_of_every_shuffle():
    tenths = {"a": [9, 7, 8, 6, 9], "b": [5, 6, 8, 2, 4], "c": [1, 3, 2, 4, 4]}
    shuffles = np.array(list(product(*map(permutations, zip(*tenths.values(), strict=True)))))
    spreads = np.ptp(shuffles.sum(axis=1), axis=1)
    for row in compare(scores_of(**{run: np.divide(row, 10) for run, row in tenths.items()}), "MAP", "tukey"):
        exact = np.mean(spreads >= sum(tenths[row.run]) - sum(tenths[row.other]))
        assert row.p == row.adjusted_p == pytest.approx(exact, abs=0.015)


@pytest.mark.parametrize("test", TESTS)
def test_identical_runs_do_not_differ(test):
    (row,) = compare(scores_of(a=[0.1, 0.5, 0.2], b=[0.1, 0.5, 0.2]), "MAP", test)
    assert (row.p, row.adjusted_p, row.effect_size, row.ties) == (1, 1, 0, 3)


def test_the_same_gap_on_every_topic_is_significant_without_an_effect_size():
    (row,) = compare(scores_of(a=[0.2, 0.3, 0.8], b=[0.1, 0.2, 0.7]), "MAP")
    assert row.p == 0
    assert np.isnan(row.effect_size)


@pytest.mark.parametrize("test", ["randomization", "tukey"])
def test_a_seed_repeats_the_result_and_the_work_can_be_cancelled(test):
    def cancel(step, share):
        raise Cancelled

    scores = scores_of(**random_values(30))
    first, again, other = (compare(scores, "MAP", test, seed=seed, trials=500) for seed in (-1, -1, 2))
    assert first == again != other
    with pytest.raises(Cancelled):
        compare(scores, "MAP", test, progress=cancel)


def test_many_pairs_get_enough_trials_to_be_significant_or_a_note():
    random = np.random.default_rng(0)
    scores = scores_of(**{f"run{run}": random.uniform(0, 0.1, 30) + run / 40 for run in range(34)})
    assert min(row.adjusted_p for row in compare(scores, "MAP", "randomization")) < 0.05
    few = compare(scores, "MAP", "randomization", trials=1000)
    assert "22,440 trials" in trials_note(few, "randomization", 1000)
    assert trials_note(few, "randomization", 22_440) is None


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ({"a": [0.1, 0.2]}, {}, "1 run and 2 topics"),
        ({"a": [0.1], "b": [0.2]}, {}, "2 runs and 1 topic"),
        (random_values(3), {"test": "sign"}, "Use one of t, randomization, tukey"),
        (random_values(3), {"baseline": "bm25"}, 'The run "bm25" was not scored'),
        (random_values(3), {"trials": 0}, "1 or more"),
    ],
)
def test_an_impossible_comparison_is_refused(values, options, message):
    with pytest.raises(AssessorError, match=message):
        compare(scores_of(**values), "MAP", **options)
