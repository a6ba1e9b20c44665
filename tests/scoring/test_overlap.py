import random

import numpy as np
import pytest

from assessor.scoring.overlap import rank_biased_overlap


def overlap(one, other, persistence=0.9):
    return rank_biased_overlap(*(np.array([*map(ord, each)], np.int32) for each in (one, other)), persistence)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [("abc", "abc", 1), ("abc", "xyz", 0), ("ab", "ba", 0.9), ("a", "abc", 1), ("", "a", 0), ("", "", 1)],
)
def test_worked_cases(one, other, expected):
    assert overlap(one, other) == overlap(other, one) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(20))
def test_it_equals_the_papers_equation_written_with_sets(seed):
    chance, p = random.Random(seed), 0.8
    short, long = sorted((chance.sample("abcdefghijkl", chance.randint(1, 9)) for _ in "12"), key=len)
    s, n = len(short), len(long)
    x = [len(set(short[:d]) & set(long[:d])) for d in range(n + 1)]
    seen = sum(x[d] / d * p**d for d in range(1, n + 1))
    assumed = sum(x[s] * (d - s) / (s * d) * p**d for d in range(s + 1, n + 1))
    expected = (1 - p) / p * (seen + assumed) + ((x[n] - x[s]) / n + x[s] / s) * p**n
    assert overlap(short, long, p) == pytest.approx(expected)
