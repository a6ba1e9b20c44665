"""How alike two rankings are, which needs no grades."""

import numpy as np

from assessor.ranking import PairNumbers

PERSISTENCE = 0.9
"""The top 10 then carry about 86% of the weight."""


def rank_biased_overlap(one: PairNumbers, other: PairNumbers, persistence: float = PERSISTENCE) -> float:
    """1 for equal rankings, 0 for disjoint ones: the extrapolated RBO of Webber, Moffat and Zobel (2010, eq. 32)."""
    short, long = sorted((len(one), len(other)))
    if not short:
        return float(not long)
    _, in_one, in_other = np.intersect1d(one, other, assume_unique=True, return_indices=True)
    shared = np.bincount(np.maximum(in_one, in_other), minlength=long).cumsum()
    depths = np.arange(1, long + 1)
    # Below its end, the shorter ranking is taken to go on agreeing as it has so far.
    agreement = (shared + shared[short - 1] * np.maximum(depths - short, 0) / short) / depths
    seen = (1 - persistence) * (agreement * persistence ** (depths - 1.0)).sum()
    return float(min(seen + agreement[-1] * persistence**long, 1))
