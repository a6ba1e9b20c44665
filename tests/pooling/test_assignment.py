import random

import pytest

from assessor.errors import AssessorError
from assessor.pooling.assignment import balance


def totals(sizes, shares, **options):
    owners = balance(sizes, shares, **options)
    assert owners.keys() == sizes.keys()
    return {name: sum(size for topic, size in sizes.items() if owners[topic] == name) for name in shares}


def test_an_even_split_is_found_where_largest_first_misses_it():
    assert totals(dict(zip("vwxyz", [3, 3, 2, 2, 2], strict=True)), {"a": 1, "b": 1}) == {"a": 6, "b": 6}


def test_work_follows_shares_whatever_the_order_of_the_input():
    generator = random.Random(0)
    sizes = {str(topic): generator.randint(100, 900) for topic in range(250)}
    shares = {"a": 3, "b": 2, "c": 0.5, "d": 0.5, "e": 0}
    expected = {name: sum(sizes.values()) * share / 6 for name, share in shares.items()}
    assert totals(sizes, shares) == pytest.approx(expected, rel=0.002)
    assert balance(sizes, shares) == balance(dict(reversed(sizes.items())), dict(reversed(shares.items())))


def test_work_already_held_counts():
    assert totals(dict.fromkeys("wxyz", 10), {"a": 1, "b": 1}, loads={"a": 20, "gone": 5}) == {"a": 10, "b": 30}
    assert totals(dict.fromkeys("wxyz", 10), {"a": 1, "b": 1}, loads={"a": 900}) == {"a": 0, "b": 40}


def test_empty_topics_are_spread_too():
    assert sorted(balance(dict.fromkeys("wxyz", 0), {"a": 1, "b": 1}).values()) == ["a", "a", "b", "b"]


@pytest.mark.parametrize("shares", [{}, {"a": 0}, {"a": 1, "b": -1}, {"a": float("nan")}])
def test_unusable_shares_are_refused(shares):
    with pytest.raises(AssessorError, match="share"):
        balance({"1": 5}, shares)
