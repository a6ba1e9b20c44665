"""An early estimate of the scores that the runs will have when people have judged the whole pool."""

import math
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from assessor.forecast.evidence import Evidence, check_enough
from assessor.forecast.features import Features
from assessor.forecast.gaps import at_extremes, with_unbegun
from assessor.forecast.relevance import Relevance
from assessor.model import Progress, examples, no_progress
from assessor.pooling.order import keyed_hash
from assessor.ranking import UNJUDGED, Floats, Ints, Mask, RunSet
from assessor.scoring.correlation import TIE
from assessor.scoring.evaluate import ScoreOptions, evaluate, scored_part
from assessor.scoring.measures import Measure

_DRAWS = 100
_MANY_LINES = 3_000_000  # With more than this, there are half as many draws.

_HANDPICKED = (
    "There are no intervals, because nearly all grades are from base qrels or searches, whose pairs were picked for "
    "looking relevant. Judge some of the pool's open pairs."
)
_PASSED_OVER = (
    "There is no interval for {}, of which the greedy strategy has had no pair judged. Add a round of depth 1, or one "
    "of the strategy check."
)


class Difference(NamedTuple):
    """One run's final score less another's."""

    estimate: float
    low: float
    high: float
    more_pairs: int | None
    """Roughly how many more people must judge before the interval leaves out 0. None if there is no interval."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """Per run, the expected score and the ends of its 95% interval."""

    estimate: Floats
    low: Floats
    high: Floats
    outcomes: Floats
    """The scores by draw and run."""
    extremes: Floats
    """The same with the gaps at their worst and at their best by turns; empty if there are no gaps."""
    judged: int
    ungraded: int
    """With `judged`, the candidates."""
    withheld: str = ""
    """Why some intervals are NaN."""

    @classmethod
    def of(cls, outcomes: Floats, evidence: Evidence, extremes: Floats | None = None) -> "Forecast":
        ungraded = int(evidence.open.sum())
        extremes = outcomes[:0] if extremes is None else extremes
        judged = int(evidence.candidates.sum()) - ungraded
        return cls(*_widened(outcomes, extremes), outcomes, extremes, judged, ungraded)

    def without_intervals(self, runs: Mask, why: str) -> "Forecast":
        return replace(self, low=np.where(runs, np.nan, self.low), high=np.where(runs, np.nan, self.high), withheld=why)

    def difference(self, first: int, second: int) -> Difference:
        """Most of two runs' errors is shared, so this is far surer than their own intervals suggest."""
        apart = (each[:, first] - each[:, second] for each in (self.outcomes, self.extremes))
        estimate, low, high = map(float, _widened(*apart))
        if math.isnan(self.low[first] + self.low[second]):
            return Difference(estimate, math.nan, math.nan, None)
        if low > TIE or high < -TIE or high - low <= TIE:
            return Difference(estimate, low, high, 0)
        # The variance from a sample of n out of N goes with 1/n - 1/N. The estimate is taken to stay where it is.
        narrowing = abs(estimate) / max(estimate - low if estimate > 0 else high - estimate, TIE)
        judged, pool = max(self.judged, 1), self.judged + self.ungraded
        needed = 1 / (1 / pool + narrowing**2 * (1 / judged - 1 / pool))
        more = max(math.ceil(needed) - judged, 1)
        return Difference(estimate, low, high, min(round(more, 2 - len(str(more))), self.ungraded))


def forecast(
    evidence: Evidence, measure: Measure, *, level: int, seed: int, progress: Progress = no_progress
) -> Forecast:
    """Finish the judging many times over with made-up grades for the ungraded candidates, and score each outcome."""
    runs, grades, options = evidence.runs, evidence.grades, ScoreOptions(level=level)
    if not evidence.open.any():
        return Forecast.of(evaluate(runs, grades, [measure], options).overall, evidence)
    learnt_from, is_fair = evidence.learnt_from(level)
    check_enough(grades[learnt_from & ~evidence.open], level)
    random = np.random.default_rng(keyed_hash(seed, "forecast"))
    tops, kept = _renumbered(scored_part(runs, measure), evidence.candidates | (grades != UNJUDGED))
    count = _DRAWS // 2 if len(tops.lines) > _MANY_LINES else _DRAWS
    progress("Learning from the judged pairs", None)
    features = Features.of(runs, learnt_from, evidence.model)
    relevance = Relevance(features, grades, level)
    open_pairs = features.pairs[relevance.open]
    drift = relevance.drift(random, count, evidence)
    if evidence.unbegun is not None and evidence.unbegun.any():
        drift = with_unbegun(drift, evidence.unbegun[open_pairs], random, count)
    draws = relevance.draw(random, count, drift, keep_odds=evidence.is_sample)
    if evidence.gaps is not None and evidence.gaps[open_pairs].any():
        draws = np.hstack([draws, at_extremes(draws, evidence.gaps[open_pairs], int(grades.max()), random)])
    places, scores = np.searchsorted(kept, open_pairs), []
    finished = np.append(grades[kept], np.int16(UNJUDGED))
    for done, drawn in enumerate(draws.T):
        progress("Scoring possible outcomes", done / draws.shape[1])
        finished[places] = drawn
        scores.append(evaluate(tops, finished, [measure], options).overall[0])
    made = Forecast.of(np.array(scores[:count]), evidence, np.array(scores)[count:])
    if not is_fair:
        return made.without_intervals(np.ones(len(runs.names), np.bool_), _HANDPICKED)
    pooled, judged = features.discounts.any(axis=0), features.discounts[grades[features.pairs] != UNJUDGED].any(axis=0)
    if evidence.greedy and (passed_over := pooled & ~judged).any():
        return made.without_intervals(passed_over, _PASSED_OVER.format(examples(compress(runs.names, passed_over))))
    return made


def _renumbered(runs: RunSet, wanted: Mask) -> tuple[RunSet, Ints]:
    """The same rankings with one last number for all pairs but the wanted ones, which makes scoring much quicker."""
    kept = np.flatnonzero(wanted)
    numbers = np.full(runs.pair_count, len(kept), np.int32)
    numbers[kept] = np.arange(len(kept))
    topics = np.append(runs.pair_topics[kept], np.int32(0))
    return replace(runs, lines=numbers[runs.lines], pair_topics=topics), kept


def _widened(outcomes: Floats, extremes: Floats) -> tuple[Floats, Floats, Floats]:
    """The outcomes' mean, and an interval that takes in those at either extreme too."""
    estimate, low, high = _interval(outcomes)
    for side in (extremes[::2], extremes[1::2]) if len(extremes) else ():
        _, lower, higher = _interval(side)
        low, high = np.minimum(low, lower), np.maximum(high, higher)
    return estimate, low, high


def _interval(outcomes: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean of the draws, and the ends of the range in which a further one falls with a chance of 95%."""
    count, mean = len(outcomes), outcomes.mean(axis=0)
    reach = stdtrit(count - 1, 0.975) * outcomes.std(axis=0, ddof=1) if count > 1 else 0
    # The normal ends are steadier, but the quantiles reach further on the long side of a skewed score.
    least, lower, upper, most = np.quantile(outcomes, [0, 0.025, 0.975, 1], axis=0)
    low, high = np.clip(mean - reach, least, lower), np.clip(mean + reach, upper, most)
    return np.clip(mean, low, high), low, high
