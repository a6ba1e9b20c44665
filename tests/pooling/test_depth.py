import numpy as np

from assessor.pooling.depth import NOT_RETRIEVED, best_ranks, depth_curve, depth_pool, unique_groups
from assessor.ranking import RunSet
from tests.pooling.cases import ids, mask, run_set

RUNS, _ = run_set(x="a b c | p", y="c a d | q p", z="e |").with_pairs_of({0: ["unranked"]})


def by_id(values):
    return dict(zip(RUNS.pair_documents.to_pylist(), values.tolist(), strict=True))


def test_a_pair_has_its_best_rank_in_any_run():
    expected = {"a": 1, "b": 2, "c": 1, "d": 3, "e": 1, "p": 1, "q": 1, "unranked": NOT_RETRIEVED}
    assert by_id(best_ranks(RUNS)) == expected


def test_a_pool_is_the_union_of_the_tops():
    assert ids(RUNS, depth_pool(RUNS, 0)) == []
    assert ids(RUNS, depth_pool(RUNS, 1)) == list("acepq")
    assert ids(RUNS, depth_pool(RUNS, 10**30)) == list("abcdepq")


def test_the_curve_counts_only_wanted_pairs():
    curve = depth_curve(RUNS, ~mask(RUNS, "a"))
    assert [curve.pairs_at(depth) for depth in range(5)] == [0, 4, 5, 6, 6]
    assert curve.per_topic(2).tolist() == [3, 2]
    assert [curve.deepest_within(pairs) for pairs in (3, 4, 5, 99)] == [0, 1, 2, 3]
    assert curve.max_depth == 3


def test_no_runs_make_an_empty_curve():
    curve = depth_curve(RunSet.build([], ["1"]), np.zeros(0, bool))
    assert (curve.max_depth, curve.pairs_at(10), curve.deepest_within(10)) == (0, 0, 0)


def test_a_pair_is_unique_when_one_group_pools_it_however_many_of_its_runs_do():
    owners = by_id(unique_groups(RUNS, ["two", "one", "two"], 2))
    assert {document: owner for document, owner in owners.items() if owner >= 0} == {"b": 1, "c": 0, "e": 1, "q": 0}
    assert by_id(unique_groups(RUNS, ["one", "one", "two"], 2))["a"] == 0
