from itertools import pairwise, product

import numpy as np
import pytest

from assessor.arrays import HashFilter, has_repeat, hash_pairs, to_strings


def test_a_pairs_hash_depends_on_nothing_but_the_pair():
    ids = ["", "a", "é", *(f"{first}{'x' * length}{last}" for first, length, last in product("ab", range(30), "cd"))]
    alone = [hash_pairs(["7"], np.array([0, 1]), to_strings([each]))[0] for each in ids]
    among = hash_pairs(["6", "7"], np.array([0, 1, 1 + len(ids)]), to_strings(["left out", "a", *ids])[1:])

    assert among[1:].tolist() == alone
    assert len(set(among)) == len(among)
    assert {3, 50} <= set(HashFilter(among[[3, 50]]).candidates(among)) != set(range(len(among)))


@pytest.mark.parametrize("lengths", [[2], [3, 0, 5], [40_000, 7, 16_384, 900]])
def test_a_repeat_is_found_wherever_it_lies_within_a_topic(lengths):
    random, offsets = np.random.default_rng(0), np.cumsum([0, *lengths])
    # Few upper bits differ, so that many hashes want the same slot.
    distinct = random.permutation(offsets[-1]).astype(np.uint64) << np.uint64(46)
    assert not has_repeat(distinct, offsets)
    for start, end in pairwise(offsets):
        for _ in range(20 * (end > start)):
            first, second = start + random.choice(end - start, 2, replace=False)
            hashes = distinct.copy()
            hashes[second] = hashes[first]
            assert has_repeat(hashes, offsets)
