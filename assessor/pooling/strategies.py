"""Which pairs to judge next, given a budget per topic and the grades so far."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.pooling.depth import NOT_RETRIEVED, best_ranks, depth_pool, ranked_pairs
from assessor.pooling.order import keyed_hash
from assessor.ranking import UNJUDGED, Floats, Grades, Ints, Mask, PairNumbers, RunSet

CHECK = "check"
RBP_PERSISTENCE = 0.8
MAXMEAN_DEPTH = 100
"""A run is credited down to this rank, or its front if deeper. Nearly every run has a pair somewhere in its 1,000."""


@dataclass(frozen=True, eq=False)
class Situation:
    """All that a strategy may know. A taken pair with no grade yet counts against the runs that have reached it,
    which spreads a round over the promising runs instead of spending it all on the best."""

    runs: RunSet
    taken: Mask
    graded: Mask
    relevant: Mask
    available: Mask
    sizes: Ints
    seed: int

    def lots(self, count: int) -> Floats:
        """Numbers that break ties, the same in every round."""
        return np.random.default_rng(keyed_hash(self.seed, "ties")).random(count)


@dataclass(frozen=True)
class Strategy:
    title: str
    description: str
    choose: Callable[[Situation], PairNumbers] | None
    """None for `check`, which rests on the forecast and is drawn by `forecast.check`."""
    adaptive: bool = False
    """Whether its choice depends on grades, so that it pays to judge one round before choosing the next."""
    greedy: bool = True
    """Whether it follows some runs and passes over others. The report then warns, and the forecast is warier."""


def next_round(
    strategy: str,
    runs: RunSet,
    grades: Grades,
    taken: Mask,
    sizes: Ints,
    *,
    level: int,
    seed: int,
    candidates: Mask | None = None,
) -> PairNumbers:
    """For each topic `t`, up to `sizes[t]` retrieved candidates that are neither taken nor graded, in number order.

    Runs are read only as deep as it takes to reach every candidate.
    """
    choose = strategy_named(strategy).choose
    if choose is None:
        raise ValueError(f"{strategy} does not choose topic by topic.")
    graded = grades != UNJUDGED
    taken = taken | graded
    available = ~taken
    if candidates is not None:
        available &= candidates
        best = best_ranks(runs)[candidates]
        runs = runs.top(int(best.max(initial=0, where=best != NOT_RETRIEVED)))
    if not len(runs.lines):
        return np.empty(0, np.int32)
    return np.sort(choose(Situation(runs, taken, graded, grades >= level, available, sizes, seed)))


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise AssessorError(f'There is no strategy "{name}". Use one of {", ".join(STRATEGIES)}.')
    return STRATEGIES[name]


def _by_depth(situation: Situation) -> PairNumbers:
    return _heaviest(situation, 1 / best_ranks(situation.runs))


def _by_rbp_weight(situation: Situation) -> PairNumbers:
    runs = situation.runs
    weights = np.zeros(runs.pair_count)
    for run in range(len(runs.names)):
        pairs, ranks = ranked_pairs(runs, run)
        weights[pairs] += RBP_PERSISTENCE ** (ranks - 1)
    return _heaviest(situation, weights)


def _heaviest(situation: Situation, weights: Floats) -> PairNumbers:
    runs = situation.runs
    pairs = np.flatnonzero(situation.available & depth_pool(runs, NOT_RETRIEVED))
    pairs = pairs[np.lexsort((situation.lots(runs.pair_count)[pairs], -weights[pairs], runs.pair_topics[pairs]))]
    topics = runs.pair_topics[pairs]
    places = np.arange(len(pairs)) - np.searchsorted(topics, topics)
    return pairs[places < situation.sizes[topics]].astype(np.int32)


class _Fronts:
    """Where each ranking's best available pair is, while a round is being chosen. Arrays follow `RunSet.offsets`."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._available = situation.available.copy()
        self._taken = situation.taken.copy()
        self.positions = situation.runs.offsets[:-1].copy()
        self._ends = situation.runs.offsets[1:]
        self.misses = np.zeros(len(self._ends))
        """How many taken pairs each ranking has above its front since its last relevant one."""
        self.waiting = np.zeros(len(self._ends))
        """How many taken pairs with no grade each ranking has above its front."""

    def deal(self, priorities: Callable[[], Floats]) -> PairNumbers:
        """Let each topic's run of highest priority give its front pair, until the round is full."""
        runs, sizes = self._situation.runs, self._situation.sizes
        shape = len(runs.names), len(runs.topics)
        lots = self._situation.lots(len(self._ends)).reshape(shape)
        dealt = [np.empty(0, np.int32)]
        for step in range(sizes.max(initial=0)):
            self._advance()
            live = (self.positions < self._ends).reshape(shape)
            topics = np.flatnonzero(live.any(axis=0) & (step < sizes))
            if not len(topics):
                break
            priority = np.where(live, priorities().reshape(shape), -np.inf)
            leaders = np.where(priority == priority.max(axis=0), lots, -1).argmax(axis=0)
            pairs = runs.lines[self.positions.reshape(shape)[leaders[topics], topics]]
            self._available[pairs], self._taken[pairs] = False, True
            dealt.append(pairs)
        return np.concatenate(dealt)

    def _advance(self) -> None:
        moving = np.arange(len(self._ends))
        while len(moving := moving[self.positions[moving] < self._ends[moving]]):
            pairs = self._situation.runs.lines[self.positions[moving]]
            passed = ~self._available[pairs]
            moving, pairs = moving[passed], pairs[passed]
            self.misses[moving] = np.where(self._situation.relevant[pairs], 0, self.misses[moving] + self._taken[pairs])
            self.waiting[moving] += self._taken[pairs] & ~self._situation.graded[pairs]
            self.positions[moving] += 1


def _move_to_front(situation: Situation) -> PairNumbers:
    fronts = _Fronts(situation)
    return fronts.deal(lambda: -fronts.misses)


def _max_mean(situation: Situation) -> PairNumbers:
    """The mean of a Beta(1, 1) prior after every graded pair near the run's top, whichever run supplied it."""
    runs, fronts = situation.runs, _Fronts(situation)
    starts, ends = runs.offsets[:-1], runs.offsets[1:]
    marked_lines = [np.flatnonzero(pairs[runs.lines]) for pairs in (situation.relevant, situation.graded)]

    def means() -> Floats:
        stops = np.clip(starts + MAXMEAN_DEPTH, fronts.positions, ends)
        relevant, graded = (lines.searchsorted(stops) - lines.searchsorted(starts) for lines in marked_lines)
        return (1 + relevant) / (2 + graded + fronts.waiting)

    return fronts.deal(means)


STRATEGIES: Mapping[str, Strategy] = {
    "depth": Strategy(
        "Depth order",
        "Takes the pairs with the best rank in any run, so every run is judged equally deep.",
        _by_depth,
        greedy=False,
    ),
    "rbp": Strategy(
        "RBP-weighted",
        "Takes the pairs that many runs rank high, by their summed rank-biased weight.",
        _by_rbp_weight,
    ),
    "mtf": Strategy(
        "Move-to-Front",
        "Follows a run while it finds relevant documents, and turns to another when it misses.",
        _move_to_front,
        adaptive=True,
    ),
    "maxmean": Strategy(
        "MaxMean",
        "Follows the run whose judged documents have most often been relevant to the topic.",
        _max_mean,
        adaptive=True,
    ),
    CHECK: Strategy(
        "Sample to check",
        "Draws a sample for the forecast across all topics, favouring the pairs that would tell most about the runs.",
        None,
        adaptive=True,
        greedy=False,
    ),
}
