from itertools import product

import numpy as np

from assessor.arrays import HashFilter, hash_pairs, to_strings


def test_a_pairs_hash_depends_on_nothing_but_the_pair():
    ids = ["", "a", "é", *(f"{first}{'x' * length}{last}" for first, length, last in product("ab", range(30), "cd"))]
    alone = [hash_pairs(["7"], np.array([0, 1]), to_strings([each]))[0] for each in ids]
    among = hash_pairs(["6", "7"], np.array([0, 1, 1 + len(ids)]), to_strings(["left out", "a", *ids])[1:])

    assert among[1:].tolist() == alone
    assert len(set(among)) == len(among)
    assert {3, 50} <= set(HashFilter(among[[3, 50]]).candidates(among)) != set(range(len(among)))
