"""A model of a pair's grade, from where the runs rank it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from assessor.forecast.regression import Prior, fit
from assessor.pooling.depth import ranked_pairs
from assessor.ranking import Floats, Grades, Ints, Mask, RunSet

_RUN_PATTERNS = 24  # Runs resemble one another, so a few principal components hold most of what sets them apart.
_MOST_STEPS = 4
# The pairs that are left are unlike the judged ones, so the model errs in ways that it cannot measure. These are
# the allowances, in log-odds: one shifts all of them together, and one tilts them along each pattern of the runs.
_SHIFT = 0.5
_TILT = 0.25


@dataclass(frozen=True, eq=False)
class _Rows:
    """Some pairs' features, sorted by topic."""

    pairs: Ints
    features: Floats
    topic_starts: Ints

    def by_topic(self) -> list[Floats]:
        return np.split(self.features, self.topic_starts)


def draw_grades(
    runs: RunSet, grades: Grades, known: Mask, unknown: Mask, level: int, random: np.random.Generator, count: int
) -> tuple[Ints, Grades]:
    """Learn from the known pairs. Return the unknown ones, and `count` rows that each give them plausible grades.

    A pair climbs the scale step by step, and each step has its own regression, fitted to the pairs that reached it.
    """
    pairs = np.flatnonzero(known | unknown)
    pairs = pairs[np.argsort(runs.pair_topics[pairs], kind="stable")]
    features, prior = _features(runs, pairs)

    def rows(wanted: Mask) -> _Rows:
        chosen = pairs[wanted[pairs]]
        starts = np.searchsorted(runs.pair_topics[chosen], np.arange(1, len(runs.topics)))
        return _Rows(chosen, features[wanted[pairs]], starts)

    drift = _SHIFT * (prior.families == 0) + _TILT * (prior.families == prior.families[-1])
    asked = rows(unknown)
    drawn = np.zeros((len(asked.pairs), count), np.int16)
    climbing = np.ones(drawn.shape, np.bool_)
    reached, steps = known, _steps(grades[known], level)
    for step, next_step in zip(steps, [*steps[1:], np.inf], strict=True):
        seen = rows(reached)
        posterior = fit(seen.by_topic(), np.split(grades[seen.pairs] >= step, seen.topic_starts), prior)
        weights = posterior.draw(random, count) + drift[:, None] * random.standard_normal((len(drift), count))
        log_odds = np.concatenate(list(map(np.matmul, asked.by_topic(), weights)))
        climbing &= random.random(drawn.shape) < expit(log_odds)
        reached = known & (grades >= step)
        drawn[climbing] = random.choice(grades[reached & (grades < next_step)], np.count_nonzero(climbing))
    return asked.pairs, drawn.T


def _steps(grades: Grades, level: int) -> list[int]:
    """The positive grades in use; on a long scale only a few of them, the lowest relevant one included."""
    used = np.unique(grades[grades > 0])
    spread = used[np.linspace(0, len(used) - 1, _MOST_STEPS).astype(int)]
    return sorted({*spread.tolist(), *used[used >= level][:1].tolist()})


def _features(runs: RunSet, pairs: Ints) -> tuple[Floats, Prior]:
    """Features built on each run's log rank, with starting variances that are wide on the scale of log-odds."""
    heights = _heights(runs, pairs)
    mean, best = heights.mean(axis=1), heights.max(axis=1)
    summaries = _standardized(np.column_stack([mean, best, np.log(mean + 0.01)]))
    # Bends let the trend change with depth, and make the model unsure below the ranks that it has seen.
    bends = np.maximum(np.arange(best.max() - 1, best.min(), -1) - best[:, None], 0)
    families = [
        (np.ones((len(pairs), 1)), 4.0, 1.0),
        (summaries, 1.0, 0.03),
        (bends, 0.03, 0.003),
        (_run_patterns(heights - mean[:, None]), 0.25, 0.25),
    ]
    blocks, shared, by_topic = zip(*families, strict=True)
    family = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    return np.hstack(blocks), Prior(family, np.array(shared)[family], np.array(by_topic)[family])


def _heights(runs: RunSet, pairs: Ints) -> Floats:
    """Per pair and run, how far in log rank the pair stands above the end of the longest ranking; else 0."""
    bottom = np.diff(runs.offsets).max(initial=0) + 1
    rows = np.full(runs.pair_count, -1)
    rows[pairs] = np.arange(len(pairs))
    heights = np.zeros((len(pairs), len(runs.names)))
    for run in range(len(runs.names)):
        ranked, ranks = ranked_pairs(runs, run)
        found = rows[ranked]
        heights[found[found >= 0], run] = np.log(bottom / ranks[found >= 0])
    return heights


def _run_patterns(departures: Floats) -> Floats:
    """The main ways in which runs depart from their mean, scaled to a total variance of 1."""
    centered = departures - departures.mean(axis=0)
    variances, directions = np.linalg.eigh(centered.T @ centered / len(centered))
    patterns: Floats = centered @ directions[:, -_RUN_PATTERNS:] / np.sqrt(max(variances.sum(), 1e-6))
    return patterns


def _standardized(columns: Floats) -> Floats:
    scaled: Floats = (columns - columns.mean(axis=0)) / np.maximum(columns.std(axis=0), 1e-6)
    return scaled
