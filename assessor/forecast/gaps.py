"""Gaps: open pairs for which the graded ones cannot speak, because it is not by chance that they have no grade."""

from collections.abc import Iterator

import numpy as np

from assessor.forecast.regression import Reals
from assessor.ranking import Floats, Grades, Ints, Mask

_UNBEGUN = 2.0  # The standard deviation of the distance between two topics, in the regression's prior.


def gap_shares(skipped: Mask, graded: Mask, kinds: Ints, chances: Floats) -> Floats:
    """By pair, how likely it is to be like the skipped ones: their share among the pairs of its kind that came up.

    A pair of kind -1 may be of any. One that was drawn with chance p stands for 1/p.
    """
    weights = (skipped | graded) / chances

    def share(among: Mask) -> float:
        return float(weights[among & skipped].sum() / max(weights[among].sum(), 1))

    shares = np.full(len(kinds), share(skipped | graded))
    for kind in range(kinds.max(initial=-1) + 1):
        shares[kinds == kind] = share(kinds == kind)
    return np.where(skipped, 1, shares)


def at_extremes(draws: Grades, gaps: Floats, highest: int, random: np.random.Generator) -> Grades:
    """Draws by pair, with the gaps not relevant in every other one, and at the highest grade in the rest.

    Nothing measures how they differ from the graded pairs, so no narrower assumption is safe.
    """
    in_gap = random.random(draws.shape, np.float32) < gaps[:, None]
    return np.where(in_gap, np.arange(draws.shape[1]) % 2 * highest, draws).astype(np.int16)


def with_unbegun(drift: Iterator[Reals], unbegun: Mask, random: np.random.Generator, count: int) -> Iterator[Reals]:
    """People may have begun with the easy topics, so the rest may differ as one topic does from another."""
    return (step + np.outer(unbegun, random.normal(0, _UNBEGUN, count).astype(np.float32)) for step in drift)
