"""What is known of a pair before a person grades it: where the runs rank it, and what a model made of it."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from assessor.forecast.regression import Family, Prior, Reals
from assessor.pooling.depth import ranked_pairs
from assessor.ranking import UNJUDGED, Grades, Ints, Mask, RunSet
from assessor.stopping import checkpoint, stoppable

# Runs resemble one another, so a few principal components hold most of what sets them apart.
_PATTERNS_BY_TOPIC = 16
_PATTERNS_SHARED = 48
_PRODUCTS_AT_ONCE = 1 << 33  # A fraction of a second, after which the work can be stopped.
_MOST_MODEL_STEPS = 6
_LATER_STEPS = 0.8  # What tells relevant pairs from others also tells high grades from low ones, but less well.
# Slopes are drawn towards these, in log-odds per standard deviation. Towards 0, they would pull the runs together.
_CONSENSUS_SLOPE = 1.5
_MODEL_SLOPE = 1.0


@dataclass(frozen=True, eq=False)
class Features:
    """Every array has a row for each of `pairs`, which are sorted by topic."""

    pairs: Ints
    topics: Ints
    """Numbered from 0 without gaps."""
    depth: int
    """The deepest rank at which one of the pairs enters a pool."""
    discounts: Reals
    """Per run, nDCG's discount of the pair, down to that depth."""
    log_ranks: Reals
    """Of its best rank."""
    obscurity: Reals
    """Three ways in which a pair is unpromising, in standard deviations: few votes, deep ranks and poor company."""
    expected: Reals
    """The log-odds of relevance that are assumed before anything is learnt."""
    dissent: Reals | None
    """With a model: by how many standard deviations it thinks better of the pair than the runs do."""
    _columns: Reals
    _families: tuple[Family, ...]
    _per_step: Reals
    """The columns whose weights may differ from one step of the scale to the next."""

    @classmethod
    def of(cls, runs: RunSet, wanted: Mask, model: Grades | None) -> "Features":
        pairs = np.flatnonzero(wanted)
        pairs = pairs[np.argsort(runs.pair_topics[pairs], kind="stable")]
        topics = np.unique(runs.pair_topics[pairs], return_inverse=True)[1]
        # A run that lacks a pair counts as ranking it well below its end. Where runs are cut short, being retrieved at
        # all says more than the rank does.
        longest = int(np.diff(runs.offsets).max(initial=1))
        absent = np.float32(np.e * longest)
        ranks = _ranks(runs, pairs, absent)
        heights, best = np.log(absent / ranks), ranks.min(axis=1, initial=absent)
        checkpoint()
        depth = int(best.max(initial=1, where=best <= longest))
        discounts = np.where(ranks <= depth, 1 / np.log2(ranks + 1), 0)
        checkpoint()
        height, votes, log_ranks = heights.sum(axis=1), discounts.sum(axis=1), np.log(best)
        consensus = _standardized(np.log(np.maximum(height, 0.5)))
        shares = _ratio(discounts, votes[:, None])
        # A run that seldom agrees with the others is usually poor, and so are the pairs that it alone brings.
        company = shares @ _ratio(consensus @ discounts, discounts.sum(axis=0))
        summaries = np.column_stack([height, consensus, log_ranks, np.log(np.maximum(votes, 0.05)), company])
        # Bends let the trend change with depth, and make the regression unsure below the ranks that it has seen.
        bends = np.maximum(log_ranks[:, None] - np.arange(1, log_ranks.max()), 0)
        # Each block has the starting variance of its shared weights, and of a topic's departure from them.
        blocks = [
            (np.ones((len(pairs), 1)), 4.0, 2.0),
            (_standardized(summaries), 0.5, 0.01),
            (_patterns(_ratio(heights, np.sqrt(_lengths(heights))), _PATTERNS_BY_TOPIC), 0.7, 1.5),
            (_patterns(_ratio(discounts, _lengths(discounts)), _PATTERNS_SHARED), 0.25, 0),
            (bends, 0.1, 0),
        ]
        expected, per_step = _CONSENSUS_SLOPE * consensus, consensus[:, None]
        dissent = None
        if model is not None:
            holes = model[pairs] == UNJUDGED
            steps = _model_steps(model[pairs], holes)
            opinion = _standardized(steps.sum(axis=1)) * np.sqrt(1 - holes.mean())
            context = np.column_stack([*_surroundings(opinion, topics, discounts, shares), opinion * consensus])
            blocks += [
                (opinion[:, None], 1.0, 0.2),
                (np.column_stack([steps, holes]), 0.25, 0),
                (_standardized(context), 0.1, 0),
            ]
            expected, per_step = expected + _MODEL_SLOPE * opinion, np.column_stack([per_step, opinion, steps])
            dissent = np.maximum(opinion - consensus, 0).astype(np.float32)
        columns = np.hstack([block for block, _, _ in blocks], dtype=np.float32)
        families = tuple(Family(block.shape[1], shared, by_topic) for block, shared, by_topic in blocks)
        expected, per_step = expected.astype(np.float32), per_step.astype(np.float32)
        obscurity = _standardized(np.column_stack([-consensus, log_ranks, -company]))
        known = discounts, log_ranks, obscurity, expected
        return cls(pairs, topics, depth, *known, dissent, columns, families, per_step)

    @property
    def topic_count(self) -> int:
        return int(self.topics[-1]) + 1

    def design(self, rows: Ints, step: int, step_count: int) -> Reals:
        """These rows' columns for one step up the scale. The first step has the common weights; others add theirs."""
        own = np.eye(step_count, dtype=np.float32)[step, 1:]
        common = self._columns[rows] * (_LATER_STEPS if step else 1)
        return np.hstack([common, np.tile(own, (len(rows), 1)), np.kron(own[None], self._per_step[rows])])

    def prior(self, step_count: int) -> Prior:
        """For the columns of `design`. Topics differ most of all in how freely the higher grades are given."""
        later = step_count - 1
        return Prior.of([*self._families, Family(later, 2.0, 3.0), Family(later * self._per_step.shape[1], 0.1, 0)])


def _ranks(runs: RunSet, pairs: Ints, absent: np.float32) -> Reals:
    rows = np.full(runs.pair_count, -1)
    rows[pairs] = np.arange(len(pairs))
    ranks = np.full((len(pairs), len(runs.names)), absent)
    for run in range(len(runs.names)):
        ranked, places = ranked_pairs(runs, run)
        found = rows[ranked]
        ranks[found[found >= 0], run] = places[found >= 0]
    return ranks


def _model_steps(grades: Grades, holes: Mask) -> Reals:
    """Whether the model's grade reaches each of a few thresholds, less the mean. Only the grades' order matters."""
    given = grades[~holes]
    thresholds = np.unique(given)[1:]
    if len(thresholds) > _MOST_MODEL_STEPS:
        above_lowest = given[given > given.min()]
        shares = np.arange(_MOST_MODEL_STEPS) / _MOST_MODEL_STEPS
        thresholds = np.unique(np.quantile(above_lowest, shares, method="lower"))
    reached = grades[:, None] >= thresholds
    return np.where(holes[:, None], 0, reached - reached.sum(axis=0) / max(len(given), 1))


def _surroundings(opinion: Reals, topics: Ints, discounts: Reals, shares: Reals) -> tuple[Reals, Reals]:
    """The model's mean opinion of the pair's topic, and of what else the pair's runs retrieve for that topic."""
    starts = np.flatnonzero(np.diff(topics, prepend=-1))
    of_topic = (np.bincount(topics, opinion) / np.bincount(topics))[topics]
    gains = discounts * (opinion - of_topic).astype(np.float32)[:, None]
    others = np.add.reduceat(gains, starts)[topics] - gains
    weights = np.add.reduceat(discounts, starts)[topics] - discounts
    return of_topic, np.vecdot(others / (weights + 1), shares)


def _patterns(columns: Reals, most: int) -> Reals:
    """The first principal components, scaled so that all of them would have a total variance of 1."""
    centered = columns - columns.mean(axis=0)
    parts = np.array_split(centered, 1 + centered.size * centered.shape[1] // _PRODUCTS_AT_ONCE)
    covariance = reduce(np.add, (part.T @ part for part in stoppable(parts))) / len(centered)
    checkpoint()
    variances, directions = np.linalg.eigh(covariance)
    checkpoint()
    patterns: Reals = centered @ directions[:, -most:] / np.sqrt(max(variances.sum(), 1e-6))
    return patterns


def _lengths(rows: Reals) -> Reals:
    lengths: Reals = np.linalg.norm(rows, axis=1, keepdims=True)
    return lengths


def _ratio(part: Reals, whole: Reals) -> Reals:
    checkpoint()
    return part / np.maximum(whole, 1e-6)


def _standardized(columns: Reals) -> Reals:
    scaled: Reals = (columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-3)
    return scaled
