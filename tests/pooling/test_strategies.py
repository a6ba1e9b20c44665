import numpy as np
import pytest

from assessor.errors import AssessorError
from assessor.pooling.depth import count_by_topic, depth_pool
from assessor.pooling.strategies import STRATEGIES, next_round
from assessor.ranking import UNJUDGED, RunSet
from tests.pooling.cases import graded, ids, mask, run_set, synthetic

RUNS, TRUTH = synthetic()
APART = run_set(x="a b c d e f g h", y="n o p q r s t u")
BY_TOPIC = [name for name, each in STRATEGIES.items() if each.choose]
every_strategy = pytest.mark.parametrize("strategy", BY_TOPIC)
adaptive = pytest.mark.parametrize("strategy", [name for name in BY_TOPIC if STRATEGIES[name].adaptive])


def choose(strategy, runs, size, grades="", waiting="", level=1, seed=0, **options):
    sizes = np.full(len(runs.topics), size)
    pairs = next_round(
        strategy, runs, graded(runs, grades), mask(runs, waiting), sizes, level=level, seed=seed, **options
    )
    return "".join(sorted(ids(runs, pairs)))


@every_strategy
def test_a_round_has_each_topics_number_of_new_candidates_and_changes_no_argument(strategy):
    taken, candidates = depth_pool(RUNS, 3), depth_pool(RUNS, 10)
    grades = np.where(depth_pool(RUNS, 2), TRUTH, UNJUDGED)
    sizes = np.array([0, 1, 500, *[7] * 9])
    for argument in (taken, candidates, grades, sizes):
        argument.flags.writeable = False
    pairs, again = (
        next_round(strategy, RUNS, grades, taken, sizes, level=1, seed=-3, candidates=candidates) for _ in "12"
    )
    assert pairs.tolist() == again.tolist() == sorted(set(pairs))
    assert (candidates & ~taken)[pairs].all()
    expected = np.minimum(sizes, count_by_topic(RUNS, candidates & ~taken))
    assert np.bincount(RUNS.pair_topics[pairs]).tolist() == expected.tolist()


@every_strategy
def test_graded_and_unretrieved_pairs_are_never_chosen(strategy):
    runs, _ = run_set(x="a b c |").with_pairs_of({0: ["unranked"]})
    assert choose(strategy, runs, 9, "b:0") == "ac"
    assert choose(strategy, runs, 9, candidates=mask(runs, "c unranked")) == "c"
    assert choose(strategy, runs, 9, candidates=mask(runs, "")) == ""
    assert choose(strategy, RunSet.build([], ["1"]), 9) == ""


@every_strategy
def test_the_seed_breaks_ties(strategy):
    assert {choose(strategy, APART, 1, seed=seed) for seed in range(12)} == {"a", "n"}


@pytest.mark.parametrize("strategy", ["depth", "mtf", "maxmean"])
def test_with_no_grades_a_round_is_an_equal_depth_pool(strategy):
    pool = depth_pool(RUNS, 6)
    nothing = np.full_like(TRUTH, UNJUDGED)
    pairs = next_round(strategy, RUNS, nothing, nothing > 0, count_by_topic(RUNS, pool), level=1, seed=0)
    assert pairs.tolist() == np.flatnonzero(pool).tolist()


def test_rbp_prefers_a_document_that_several_runs_rank_second():
    runs = run_set(x="a m", y="b m", z="c d")
    assert choose("rbp", runs, 1) == "m"
    assert choose("rbp", runs, 4) == "abcm"


@adaptive
def test_the_run_that_finds_relevant_documents_is_followed(strategy):
    assert choose(strategy, APART, 1, "a:2 n:0") == "b"
    assert choose(strategy, APART, 1, "a:1 b:1 n:1 o:2", level=2) == "p"


def test_move_to_front_heeds_the_latest_grades_and_maxmean_all_of_them():
    grades = "a:1 b:1 c:1 d:0 n:0 o:0 p:1"
    assert choose("mtf", APART, 1, grades) == "q"
    assert choose("maxmean", APART, 1, grades) == "e"


def test_maxmean_credits_every_run_that_retrieved_a_relevant_document():
    assert choose("maxmean", run_set(x="a", y="b c a", z="d e f"), 1, "a:1") == "b"


def test_maxmean_gives_no_credit_for_a_document_far_down_a_ranking():
    filler = " ".join(f"f{number}" for number in range(100))
    runs = run_set(x="a b", y=f"n {filler} a b", z="p q a")
    assert choose("maxmean", runs, 1, "a:1 b:1") == "p"


@adaptive
def test_a_large_round_favours_the_better_run_without_forgetting_the_other(strategy):
    assert choose(strategy, APART, 5, "a:1 n:0") in ("bcdop", "bcdeo")


@adaptive
def test_pairs_still_being_judged_count_as_they_would_within_one_round(strategy):
    first = choose(strategy, APART, 3, "a:1 n:0")
    second = choose(strategy, APART, 4, "a:1 n:0", waiting=" ".join(first))
    assert "".join(sorted(first + second)) == choose(strategy, APART, 7, "a:1 n:0")


def test_an_unknown_strategy_is_answered_with_the_known_ones():
    with pytest.raises(AssessorError, match="depth, rbp, mtf, maxmean"):
        choose("best", APART, 1)
