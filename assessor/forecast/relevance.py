"""Plausible grades for the pairs that no person has graded, learnt from those that one has."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from assessor.forecast.evidence import Evidence
from assessor.forecast.features import Features
from assessor.forecast.regression import NOISE, Reals, Rows, fit
from assessor.ranking import UNJUDGED, Grades, Ints
from assessor.stopping import checkpoint

_MOST_STEPS = 4
# The open pairs are unlike the judged ones, so the regression errs on them in ways that it cannot measure. These are
# the allowances for that, as standard deviations of the scores.
_SHIFT = 0.4  # All open pairs together, at each step of the scale.
_TILT = 0.4  # What each run's vote is worth against the others', summed for a typical open pair.
_BEYOND = 0.4  # Per standard deviation by which a pair is more obscure than three quarters of the judged ones.
_DISSENT = 0.4  # Per standard deviation by which a model likes a pair more than the runs do. Few such get judged.
_CONTRAST = 0.4  # A share of how far the pair's topic is from the others.
# A greedy strategy takes the best of each topic first, and leaves open pairs that are still less like the judged ones.
_AFTER_GREEDY = 1.5
# A random sample measures the error on all open pairs together, which says only so much of one run's or one topic's.
_AFTER_SAMPLE = 0.75
# It reaches deep ranks, so that few pairs lie beyond it, but finds too few relevant ones there to fix the trend,
# or to narrow any allowance.
_DEEP = 0.4  # Per unit of log rank below the first page.
_FIRST_PAGE = 10
# A model's grades spread the scores, so the same error takes a larger change in them. It counts where no sample helps.
_WITH_MODEL = 2


class Relevance:
    """A pair climbs the scale step by step. One regression learns every step, each from the pairs that reached it."""

    def __init__(self, features: Features, grades: Grades, level: int) -> None:
        self._features, self._grades = features, grades[features.pairs]
        self.open = np.flatnonzero(self._grades == UNJUDGED)
        """The rows of the features that have no grade."""
        self._steps = _steps(self._grades, level)
        reached = [np.flatnonzero(self._grades >= lowest) for lowest in (UNJUDGED + 1, *self._steps[:-1])]
        order = np.argsort(features.topics[np.concatenate(reached)], kind="stable")
        self._tried = np.concatenate(reached)[order]
        self._tried_steps = np.repeat(np.arange(len(reached)), list(map(len, reached)))[order]
        self._climbed = self._grades[self._tried] >= np.array(self._steps)[self._tried_steps]
        columns = np.vstack([self._rows(rows, step).columns for step, rows in enumerate(reached)], dtype=np.float64)
        trials = Rows(columns[order], features.expected[self._tried], features.topics[self._tried])
        prior = features.prior(len(self._steps))
        # The likely pairs, which are judged first, show about half of the variance between topics that whole pools do.
        widening = 1 + len(self.open) / len(self._grades)
        self._posterior, self._left_out = fit(trials, self._climbed, features.topic_count, prior, widening)

    def draw(
        self, random: np.random.Generator, count: int, drift: Iterator[Reals] | None = None, *, keep_odds: bool = False
    ) -> Grades:
        """Grades by open pair and draw. `drift` is added to the scores of each step.

        Drift brings a pair's odds nearer to even. That is right where the regression extrapolates. Where a sample has
        tested the odds, `keep_odds` stretches the scores so that drift only makes the pairs err together.
        """
        weights = self._posterior.draw(random, count)
        drawn = np.zeros((len(self.open), count), np.int16)
        climbing = np.arange(drawn.size)
        for step, (lowest, beyond) in enumerate(zip(self._steps, [*self._steps[1:], np.inf], strict=True)):
            scores = weights.scores(self._rows(self.open, step))
            if drift:
                errors = next(drift)
                if keep_odds:
                    scores *= np.sqrt(1 + errors.var(axis=1) / (NOISE**2 + scores.var(axis=1)))[:, None]
                scores += errors
            climbing = climbing[scores.take(climbing) > NOISE * random.standard_normal(len(climbing), np.float32)]
            band = self._grades[(self._grades >= lowest) & (self._grades < beyond)]
            drawn.put(climbing, random.choice(band, len(climbing)) if len(band) else lowest)
        return drawn

    def drift(self, random: np.random.Generator, count: int, evidence: Evidence) -> Iterator[Reals]:
        """Step by step, errors that the regression might make on the open pairs, by pair and draw."""
        features, rows = self._features, self.open
        usual = np.quantile(features.obscurity[self._grades != UNJUDGED], 0.75, axis=0)
        beyond = np.maximum(features.obscurity[rows] - usual, 0)
        votes = features.discounts[rows]
        votes -= votes.mean(axis=1, keepdims=True)
        votes /= max(math.sqrt(np.vecdot(votes, votes).mean()), 1e-6)
        causes = np.column_stack([_BEYOND * beyond, _TILT * votes])
        spread = 1
        if features.dissent is not None:
            causes, spread = np.column_stack([causes, _DISSENT * features.dissent[rows]]), _WITH_MODEL
        deep = np.maximum(features.log_ranks[rows] - math.log(_FIRST_PAGE), 0)
        if evidence.is_sample:
            causes = np.column_stack([causes, spread * _DEEP * deep])
        shifts = [self._shift(step, evidence.chances) for step in range(len(self._steps))]
        caution = (_AFTER_GREEDY if evidence.greedy else 1) * (1 if evidence.is_sample else spread)
        narrowing = max(float(shifts[0][1]) / _SHIFT, _AFTER_SAMPLE)
        doubts = caution * np.where(deep > 1e-6, 1, narrowing).astype(np.float32)
        common = doubts[:, None] * causes @ random.standard_normal((causes.shape[1], count), np.float32)
        contrast = random.normal(0, _CONTRAST, count).astype(np.float32)
        for step, (mean, deviation) in enumerate(shifts):
            shift = random.normal(mean, deviation, count).astype(np.float32)
            yield common + shift + np.outer(doubts * self._topic_levels(step)[features.topics[rows]], contrast)

    def _topic_levels(self, step: int) -> Reals:
        """How much more readily than others each topic's pairs take this step."""
        topics = self._features.topics
        rows, posterior = self._rows(np.arange(len(topics)), step), self._posterior
        departures = np.vecdot(rows.columns[:, posterior.varying], posterior.departures[topics])
        return (np.bincount(topics, departures) / np.bincount(topics)).astype(np.float32)

    def _shift(self, step: int, chances: Reals | None) -> tuple[float, float]:
        """The mean and standard deviation of a step's shift, after what a random sample shows of it.

        A pair that was drawn with chance p stands for 1/p - 1 that were not, so the errors on the drawn pairs, weighted
        in that way, measure the error on the open ones.
        """
        if chances is None:
            return 0, _SHIFT
        weights = (1 / chances[self._features.pairs[self._tried]] - 1) * (self._tried_steps == step)
        predicted = ndtr(self._left_out)
        variances = predicted * (1 - predicted)  # These are also the chances' slopes, as the scores are like log-odds.
        error, response, noise = weights @ (self._climbed - predicted), weights @ variances, weights**2 @ variances
        gain = response / noise if noise else 0
        precision = _SHIFT**-2 + gain * response
        return gain * error / precision, precision**-0.5

    def _rows(self, rows: Ints, step: int) -> Rows:
        checkpoint()
        features = self._features
        return Rows(features.design(rows, step, len(self._steps)), features.expected[rows], features.topics[rows])


def _steps(grades: Grades, level: int) -> list[int]:
    """The positive grades in use; on a long scale only a few of them, the lowest relevant one included."""
    used = np.unique(grades[grades > 0])
    if not len(used):
        return [level]
    spread = used[np.linspace(0, len(used) - 1, _MOST_STEPS).astype(int)]
    return sorted({*spread.tolist(), *used[used >= level][:1].tolist()})
