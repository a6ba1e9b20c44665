"""Bayesian probit regression in which some of each topic's weights scatter around shared ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import erfcx

from assessor.ranking import Ints, Mask
from assessor.stopping import checkpoint, stoppable

Reals = NDArray[np.floating]
"""Of single precision where the arrays are large."""

NOISE = 1.7
"""An outcome is true if its row's score plus normal noise of this size is positive. Scores are then like log-odds."""

_ROWS_AT_ONCE = 4096
_ITERATIONS = 9
_LAST_RESCALING = 5
_DAMPING = 0.8  # All rows are updated at once, and would overshoot together.
_PRIOR_STRENGTH = 2.0  # The starting variances count as this many observed weights, which steadies small samples.


class Family(NamedTuple):
    """Neighbouring columns whose variances are fitted together, and the values from which those start."""

    columns: int
    shared: float
    by_topic: float
    """0 if all topics have the same weights."""


@dataclass(frozen=True, eq=False)
class Prior:
    families: Ints
    shared: Reals
    """Per column, the variance of its shared weight."""
    varying: Ints
    """The columns whose weights vary by topic."""
    by_topic: Reals
    """For each of those, the variance of a topic's departure."""

    @classmethod
    def of(cls, families: Sequence[Family]) -> "Prior":
        sizes, shared, by_topic = zip(*families, strict=True)
        of_column = np.repeat(np.arange(len(families)), sizes)
        departures = np.array(by_topic, float)[of_column]
        varying = np.flatnonzero(departures)
        return cls(of_column, np.array(shared, float)[of_column], varying, departures[varying])


@dataclass(frozen=True, eq=False)
class Rows:
    """Observations, sorted by topic."""

    columns: Reals
    offsets: Reals
    """Scores to which the weighted columns are added."""
    topics: Ints

    def times(self, per_topic: Reals, varying: Ints) -> Reals:
        """The varying columns of each row, multiplied by its topic's matrix."""
        parts = self.split(self.columns[:, varying], len(per_topic))
        return np.concatenate(list(map(np.matmul, parts, per_topic)))

    def parts(self, topic_count: int) -> Iterator[tuple[slice, slice, "Rows"]]:
        """A few topics at a time, which stay in the processor's cache: their rows' places, their own, and those rows.

        Within a part, topics are numbered from 0.
        """
        size = max(_ROWS_AT_ONCE * topic_count // max(len(self.topics), 1), 1)
        for first in stoppable(range(0, topic_count, size)):
            span = slice(*np.searchsorted(self.topics, [first, first + size]).tolist())
            part = Rows(self.columns[span], self.offsets[span], self.topics[span] - first)
            yield span, slice(first, min(first + size, topic_count)), part

    def split(self, per_row: Reals, topic_count: int) -> list[Reals]:
        ends = np.searchsorted(self.topics, np.arange(topic_count + 1)).tolist()
        return [per_row[ends[topic] : ends[topic + 1]] for topic in range(topic_count)]


@dataclass(frozen=True, eq=False)
class Weights:
    """Plausible weights. The last axis is that of the draws."""

    shared: Reals
    departures: Reals
    varying: Ints

    def scores(self, rows: Rows) -> Reals:
        return np.concatenate(
            [
                part.offsets[:, None] + part.columns @ self.shared + part.times(self.departures[topics], self.varying)
                for _, topics, part in rows.parts(len(self.departures))
            ]
        )


@dataclass(frozen=True, eq=False)
class Posterior:
    """A normal approximation: the shared weights, and each topic's departures given those."""

    shared: Reals
    shared_covariance: Reals
    varying: Ints
    departures: Reals
    topic_covariances: Reals
    couplings: Reals
    """Per topic, how far its departures fall when the shared weights rise."""

    def draw(self, random: np.random.Generator, count: int) -> Weights:
        shift = np.linalg.cholesky(self.shared_covariance) @ random.standard_normal((len(self.shared), count))
        scatter = np.linalg.cholesky(self.topic_covariances) @ random.standard_normal((*self.departures.shape, count))
        departures = self.departures[..., None] - self.couplings @ shift + scatter
        return Weights((self.shared[:, None] + shift).astype(np.float32), departures.astype(np.float32), self.varying)

    def scores(self, rows: Rows) -> tuple[Reals, Reals]:
        """Each row's mean and variance."""
        means, variances = np.empty((2, len(rows.topics)))
        width = len(self.shared)
        for span, topics, part in rows.parts(len(self.departures)):
            varied, departures = part.columns[:, self.varying], self.departures[topics][part.topics]
            matrices = np.concatenate([self.couplings[topics], self.topic_covariances[topics]], axis=2)
            products = part.times(matrices, self.varying)
            exposure = part.columns - products[:, :width]
            of_shared = np.vecdot(exposure @ self.shared_covariance, exposure)
            variances[span] = of_shared + np.vecdot(products[:, width:], varied)
            means[span] = part.offsets + part.columns @ self.shared + np.vecdot(varied, departures)
        return means, variances


def fit(rows: Rows, outcomes: Mask, topic_count: int, prior: Prior, widening: float = 1) -> tuple[Posterior, Reals]:
    """The weights, and the score that each row would have been given without its own outcome. A topic may have no rows.

    This is expectation propagation: each outcome is replaced by a normal observation with the same effect on its row.
    The fitted variances of the topics' departures are multiplied by `widening`.
    """
    signs = np.where(outcomes, 1, -1)
    precisions, current = np.full(len(signs), 0.4 / NOISE**2), prior
    pulls = precisions * signs * 2 * NOISE
    for iteration in stoppable(range(_ITERATIONS)):
        posterior = _solve(rows, precisions, pulls - precisions * rows.offsets, topic_count, current)
        means, variances = posterior.scores(rows)
        others = 1 - precisions * variances
        means, variances = (means - pulls * variances) / others, variances / others
        spreads = np.sqrt(NOISE**2 + variances)
        margins = signs * means / spreads
        hazards = np.sqrt(2 / np.pi) / erfcx(-margins / np.sqrt(2))
        slopes, curvatures = signs * hazards / spreads, hazards * (hazards + margins) / spreads**2
        kept = 1 - curvatures * variances
        precisions += _DAMPING * (curvatures / kept - precisions)
        pulls += _DAMPING * ((slopes + curvatures * means) / kept - pulls)
        if 1 <= iteration <= _LAST_RESCALING:
            current = _rescaled(prior, current, posterior)
        if iteration == _LAST_RESCALING:
            current = replace(current, by_topic=widening * current.by_topic)
    return posterior, means / spreads


def _solve(rows: Rows, curvatures: Reals, targets: Reals, topic_count: int, prior: Prior) -> Posterior:
    """Topics meet only in the shared weights, so each is solved alone and then eliminated.

    The targets ride along as a last column.
    """
    width = rows.columns.shape[1]
    crossed, of_all = np.empty((topic_count, len(prior.varying), width + 1)), np.zeros((width, width + 1))
    for span, topics, part in rows.parts(topic_count):
        weighted, count = np.column_stack([part.columns * curvatures[span, None], targets[span]]), len(crossed[topics])
        by_topic = zip(part.split(part.columns[:, prior.varying], count), part.split(weighted, count), strict=True)
        crossed[topics] = [varied.T @ of_topic for varied, of_topic in by_topic]
        of_all += part.columns.T @ weighted
    covariances = np.linalg.inv(crossed[:, :, prior.varying] + np.diag(1 / prior.by_topic))
    solved = covariances @ crossed
    checkpoint()
    remaining = of_all - np.tensordot(crossed[..., :-1], solved, axes=((0, 1), (0, 1)))
    shared_covariance = np.linalg.inv(remaining[:, :-1] + np.diag(1 / prior.shared))
    shared, couplings = shared_covariance @ remaining[:, -1], solved[..., :-1]
    departures = solved[..., -1] - couplings @ shared
    return Posterior(shared, shared_covariance, prior.varying, departures, covariances, couplings)


def _rescaled(start: Prior, current: Prior, posterior: Posterior) -> Prior:
    """MacKay's evidence update: a variance is the squared weights over how many of them the data determine."""

    def variances(families: Ints, first: Reals, now: Reals, means: Reals, uncertainty: Reals) -> Reals:
        squares = np.bincount(families, (means**2).sum(axis=0) / first)
        determined = np.bincount(families, (1 - uncertainty / now).sum(axis=0))
        scaled: Reals = first * ((squares + _PRIOR_STRENGTH) / (determined + _PRIOR_STRENGTH))[families]
        return scaled

    covariance, couplings = posterior.shared_covariance, posterior.couplings
    unsure = posterior.topic_covariances.diagonal(axis1=1, axis2=2) + np.vecdot(couplings @ covariance, couplings)
    return Prior(
        start.families,
        variances(start.families, start.shared, current.shared, posterior.shared[None], covariance.diagonal()[None]),
        start.varying,
        variances(start.families[start.varying], start.by_topic, current.by_topic, posterior.departures, unsure),
    )
