"""Depth-k pools: what is in one, what each depth costs, and who alone contributes a pair."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from assessor.ranking import Ints, Mask, PairNumbers, RunSet
from assessor.stopping import checkpoint

Ranks = NDArray[np.int32]
"""Places in a ranking, counted from 1."""

NOT_RETRIEVED = int(np.iinfo(np.int32).max)
NO_GROUP = -1
SEVERAL_GROUPS = -2


def ranked_pairs(runs: RunSet, run: int, depth: int = NOT_RETRIEVED) -> tuple[PairNumbers, Ranks]:
    """One run's pairs down to a depth, topic after topic, and the rank of each."""
    checkpoint()
    width = len(runs.topics)
    offsets = runs.offsets[run * width : (run + 1) * width + 1]
    lengths = np.minimum(np.diff(offsets), min(max(depth, 0), NOT_RETRIEVED))
    places = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return runs.lines[np.repeat(offsets[:-1], lengths) + places], (places + 1).astype(np.int32)


def best_ranks(runs: RunSet) -> Ranks:
    """Each pair's best rank in any run, or `NOT_RETRIEVED`."""
    best = np.full(runs.pair_count, NOT_RETRIEVED, np.int32)
    for run in range(len(runs.names)):
        np.minimum.at(best, *ranked_pairs(runs, run))
    return best


def depth_pool(runs: RunSet, depth: int) -> Mask:
    """The pairs in the top `depth` of any run."""
    pool = np.zeros(runs.pair_count, np.bool_)
    for run in range(len(runs.names)):
        pool[ranked_pairs(runs, run, depth)[0]] = True
    return pool


def count_by_topic(runs: RunSet, pairs: Mask) -> Ints:
    return np.bincount(runs.pair_topics[pairs], minlength=len(runs.topics)).astype(np.int64)


def unique_groups(runs: RunSet, groups: Sequence[str], depth: int) -> Ints:
    """Per pair, the index in `sorted(set(groups))` of the only group that pools it; else a negative number.

    `groups` has each run's group.
    """
    names = sorted(set(groups))
    owners = np.full(runs.pair_count, NO_GROUP, np.int64)
    for run, group in zip(range(len(runs.names)), map(names.index, groups), strict=True):
        pairs, _ = ranked_pairs(runs, run, depth)
        before = owners[pairs]
        owners[pairs] = np.where((before == NO_GROUP) | (before == group), group, SEVERAL_GROUPS)
    return owners


@dataclass(frozen=True, eq=False)
class DepthCurve:
    """How many pairs a pool holds at each depth from 0 to `max_depth`. Beyond that it grows no more."""

    by_topic: Ints
    """Indexed by depth, then topic."""
    overall: Ints
    """Indexed by depth."""

    @property
    def max_depth(self) -> int:
        """The length of the longest ranking."""
        return len(self.overall) - 1

    def pairs_at(self, depth: int) -> int:
        return int(self.per_topic(depth).sum())

    def per_topic(self, depth: int) -> Ints:
        counts: Ints = self.by_topic[min(max(depth, 0), self.max_depth)]
        return counts

    def deepest_within(self, pairs: int) -> int:
        """The deepest pool with at most this many pairs; 0 if even depth 1 has more."""
        return int(np.searchsorted(self.overall[1:], pairs, side="right"))


def depth_curve(runs: RunSet, wanted: Mask) -> DepthCurve:
    """Count the wanted pairs, such as those not yet pooled, by the depth at which they enter the pool."""
    best = best_ranks(runs)
    counts = wanted & (best != NOT_RETRIEVED)
    entering = np.zeros((np.diff(runs.offsets).max(initial=0) + 1, len(runs.topics)), np.int64)
    np.add.at(entering, (best[counts], runs.pair_topics[counts]), 1)
    by_topic = entering.cumsum(axis=0)
    return DepthCurve(by_topic, by_topic.sum(axis=1))
