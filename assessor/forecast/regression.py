"""Bayesian logistic regression in which each topic's weights scatter around shared ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from assessor.ranking import Floats, Ints, Mask

_ITERATIONS = 15
_LONGEST_STEP = 2.0  # In log-odds. A full Newton step overshoots when the outcomes are nearly separable.
_PRIOR_STRENGTH = 2.0  # The starting variances count as this many observed weights, which steadies small samples.


@dataclass(frozen=True, eq=False)
class Prior:
    """Per feature, starting variances of its shared weight and of a topic's departure from it.

    Features of one family have their variances scaled together to fit the data.
    """

    families: Ints
    shared: Floats
    by_topic: Floats


@dataclass(frozen=True, eq=False)
class Posterior:
    """A normal approximation: shared weights, and each topic's weights given those."""

    shared: Floats
    shared_covariance: Floats
    by_topic: Floats
    topic_covariances: Floats
    couplings: Floats
    """Per topic, how its weights follow a change in the shared ones."""

    def draw(self, random: np.random.Generator, count: int) -> Floats:
        """Plausible weights, indexed by topic, feature and draw."""
        shift = np.linalg.cholesky(self.shared_covariance) @ random.standard_normal((len(self.shared), count))
        scatter = np.linalg.cholesky(self.topic_covariances) @ random.standard_normal((*self.by_topic.shape, count))
        weights: Floats = self.by_topic[..., None] + self.couplings @ shift + scatter
        return weights


def fit(features: Sequence[Floats], outcomes: Sequence[Mask], prior: Prior) -> Posterior:
    """Fit to each topic's rows of features and their outcomes. A topic may have none."""
    weights = np.zeros((len(features), len(prior.families)))
    current, spreads = prior, np.zeros((*weights.shape, weights.shape[1]))
    for iteration in range(_ITERATIONS):
        posterior = _newton_step(features, outcomes, weights, spreads, current)
        steps = posterior.by_topic - weights
        longest = np.array([np.abs(rows @ step).max(initial=0) for rows, step in zip(features, steps, strict=True)])
        weights += steps * (_LONGEST_STEP / np.maximum(longest, _LONGEST_STEP))[:, None]
        spreads = (
            posterior.topic_covariances + posterior.couplings @ posterior.shared_covariance @ posterior.couplings.mT
        )
        if 2 <= iteration < _ITERATIONS - 2:
            current = _rescaled(prior, current, posterior)
    return posterior


def _newton_step(
    features: Sequence[Floats], outcomes: Sequence[Mask], weights: Floats, spreads: Floats, prior: Prior
) -> Posterior:
    """Topics meet only in the shared weights, so each is solved alone and then eliminated."""
    curvatures, targets = np.empty((*weights.shape, weights.shape[1])), np.empty_like(weights)
    for topic, (rows, outcome) in enumerate(zip(features, outcomes, strict=True)):
        # Chances are averaged over the weights' uncertainty. Fitted at the mode alone, the slopes come out too flat.
        damping = 1 / np.sqrt(1 + np.pi / 8 * np.vecdot(rows @ spreads[topic], rows))
        chances = expit(damping * (rows @ weights[topic]))
        curvatures[topic] = (rows.T * (damping * chances * (1 - chances))) @ rows
        targets[topic] = curvatures[topic] @ weights[topic] + (outcome - chances) @ rows
    covariances = np.linalg.inv(curvatures + np.diag(1 / prior.by_topic))
    couplings = covariances / prior.by_topic
    shared_covariance = np.linalg.inv(np.diag(1 / prior.shared) + (curvatures @ couplings).sum(axis=0))
    shared = shared_covariance @ np.vecmat(targets, couplings).sum(axis=0)
    by_topic = np.matvec(covariances, targets) + couplings @ shared
    return Posterior(shared, shared_covariance, by_topic, covariances, couplings)


def _rescaled(start: Prior, current: Prior, posterior: Posterior) -> Prior:
    """MacKay's evidence update: a variance is the squared weights over how many of them the data determine."""

    def variances(first: Floats, now: Floats, means: Floats, uncertainty: Floats) -> Floats:
        squares = np.bincount(start.families, (means**2).sum(axis=0) / first)
        determined = np.bincount(start.families, (1 - uncertainty / now).sum(axis=0))
        scaled: Floats = first * ((squares + _PRIOR_STRENGTH) / (determined + _PRIOR_STRENGTH))[start.families]
        return scaled

    lag = posterior.couplings - np.eye(len(start.families))
    unsure = posterior.topic_covariances.diagonal(axis1=1, axis2=2) + np.vecdot(lag @ posterior.shared_covariance, lag)
    return Prior(
        start.families,
        variances(start.shared, current.shared, posterior.shared[None], posterior.shared_covariance.diagonal()[None]),
        variances(start.by_topic, current.by_topic, posterior.by_topic - posterior.shared, unsure),
    )
