"""The strategy `check`: a sample for people to judge, which favours the pairs that would tell most about the runs."""

from dataclasses import dataclass

import numpy as np

from assessor.forecast.features import Features
from assessor.forecast.relevance import Relevance
from assessor.pooling.order import keyed_hash
from assessor.ranking import UNJUDGED, Floats, Grades, Ints, Mask

_DRAWS = 40
_SHARPNESS = 3  # Chances go with this power of a pair's worth.
_ORDER = 3  # How much more the order of the runs counts than their scores.
_EVEN_SHARE = 0.1  # This much of a round is spread evenly, so that every candidate has a chance.
_LEAST_VARIANCE = 0.02  # No grade is as certain as a few draws can make it look.


@dataclass(frozen=True, eq=False)
class Sample:
    pairs: Ints
    chances: Floats
    """With which each was drawn, given the rounds before. The most telling pairs have 1."""


def check_round(features: Features, grades: Grades, available: Mask, size: int, *, level: int, seed: int) -> Sample:
    """Draw `size` of the available pairs, across all topics. The features are those of the whole pool."""
    offered = (available & (grades == UNJUDGED))[features.pairs]
    pairs = features.pairs[offered]
    if size >= len(pairs):
        return Sample(pairs, np.ones(len(pairs)))
    random = np.random.default_rng(keyed_hash(seed, "check", str(len(pairs))))
    relevance = Relevance(features, grades, level)
    gains = np.repeat(np.maximum(grades[features.pairs], 0)[:, None], _DRAWS, axis=1)
    gains[relevance.open] = relevance.draw(random, _DRAWS)
    weights = _shares(_worth(features, gains.astype(np.float32), relevance.open)[offered] ** _SHARPNESS)
    chances = _chances((1 - _EVEN_SHARE) * weights + _EVEN_SHARE / len(pairs), size)
    # Systematic sampling along the topics gives the round its exact size, and each topic its share to within one pair.
    unsure = np.flatnonzero(chances < 1)
    unsure = unsure[np.lexsort((random.random(len(unsure)), features.topics[offered][unsure]))]
    marks = random.random() + np.arange(size - (len(pairs) - len(unsure)))
    drawn = unsure[np.searchsorted(chances[unsure].cumsum()[:-1], marks, side="right")]
    chosen = np.union1d(np.flatnonzero(chances == 1), drawn)
    return Sample(pairs[chosen], chances[chosen])


def _worth(features: Features, gains: Floats, open_rows: Ints) -> Floats:
    """How much of the doubt about the runs' nDCG each pair's grade would remove. `gains` is by pair and draw.

    The doubt is about the scores, and about the order of runs that are close.
    """
    variances = np.zeros(len(gains))
    variances[open_rows] = gains[open_rows].var(axis=1) + _LEAST_VARIANCE
    scores, effects = _effects(features, gains)
    covariance = (effects.T * variances) @ effects
    doubts = np.maximum(covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance, 0)
    # Two runs count by how likely they are to change places, and a pair by its share of the doubt between them.
    apart = doubts > 1e-6 * covariance.diagonal().max()
    closeness = np.zeros_like(doubts)
    closeness[apart] = np.exp(-((scores[:, None] - scores)[apart] ** 2) / (4 * doubts[apart])) / doubts[apart]
    order = np.vecdot(effects @ (np.diag(closeness.sum(axis=1)) - closeness), effects)
    return _shares(variances * np.vecdot(effects, effects)) + _ORDER * _shares(variances * np.maximum(order, 0))


def _effects(features: Features, gains: Floats) -> tuple[Floats, Floats]:
    """Each run's nDCG summed over the topics, and by pair and run, how that moves with the pair's gain."""
    scores, effects = np.zeros(features.discounts.shape[1]), np.empty(features.discounts.shape)
    ends = np.searchsorted(features.topics, np.arange(features.topic_count + 1))
    for rows in map(slice, ends[:-1], ends[1:]):
        drawn, discounts = gains[rows], features.discounts[rows]
        # A gain also enters the ideal ranking. Pairs with equal gains share the discounts of their places there.
        of_place = 1 / np.log2(np.arange(len(drawn)) + 2) * (np.arange(len(drawn)) < features.depth)
        down_to = np.append(0, of_place.cumsum())
        parts = np.zeros_like(drawn)
        for gain in np.unique(drawn[drawn > 0]):
            above, equal = (drawn > gain).sum(axis=0), (drawn == gain).sum(axis=0)
            parts += (drawn == gain) * (gain * (down_to[above + equal] - down_to[above]) / np.maximum(equal, 1))
        ideal = max(parts.sum(axis=0).mean(), 1)
        means = drawn.mean(axis=1)
        on_ideal = (parts * (drawn - means[:, None])).mean(axis=1) / (drawn.var(axis=1) + _LEAST_VARIANCE)
        ndcg = means @ discounts / ideal
        effects[rows] = (discounts - np.outer(on_ideal, ndcg)) / ideal
        scores += ndcg
    return scores, effects


def _chances(weights: Floats, size: int) -> Floats:
    """In proportion to the weights and adding up to `size`, except that none exceeds 1."""
    certain = np.zeros(len(weights), np.bool_)
    while True:
        chances = np.where(certain, 1, weights * (size - certain.sum()) / weights[~certain].sum())
        if not (chances > 1).any():
            return chances
        certain |= chances > 1


def _shares(values: Floats) -> Floats:
    total = values.sum()
    return values / total if total > 0 else np.full(len(values), 1 / len(values))
