"""Which disagreements matter to the runs' scores."""

from typing import NamedTuple

import numpy as np

from assessor.ranking import Floats, Grades, Ints, Mask, PairNumbers, RunSet
from assessor.scoring.formulas import log_discount
from assessor.scoring.join import Join, TopicGrades


class _Places(NamedTuple):
    """The lines that hold a disputed pair."""

    lines: Ints
    rankings: Ints
    ranks: Ints
    cells: tuple[Ints, PairNumbers]
    """Each one's run and dispute."""
    topics: PairNumbers
    """Of every dispute, retrieved or not."""
    runs: int

    @classmethod
    def of(cls, runs: RunSet, dispute_of_pair: PairNumbers, topics: PairNumbers) -> "_Places":
        lines = np.flatnonzero((dispute_of_pair >= 0)[runs.lines])
        rankings = np.searchsorted(runs.offsets, lines, side="right") - 1
        cells = rankings // len(runs.topics), dispute_of_pair[runs.lines[lines]]
        return cls(lines, rankings, lines - runs.offsets[rankings] + 1, cells, topics, len(runs.names))

    def of_lines(self, values: Floats) -> Floats:
        """By run and dispute; 0 where the run lacks the pair."""
        table = np.zeros((self.runs, len(self.topics)))
        table[self.cells] = values
        return table

    def of_rankings(self, values: Floats) -> Floats:
        """By run and dispute."""
        return values.reshape(self.runs, -1)[:, self.topics]


def impact(runs: RunSet, grades: Grades, pairs: PairNumbers, lowest: Ints, highest: Ints, *, level: int) -> Floats:
    """For each disputed pair, how far a run's score on its topic moves between its lowest and its highest grade.

    The score is the mean of the changes in nDCG, which feels every step of the scale, and in AP, which feels only
    the level; it is averaged over the runs. All other pairs keep their `grades`. The disputed pairs are distinct.
    """
    moves = np.zeros(len(pairs))
    if not runs.names:
        return moves
    qrels, topics = TopicGrades.of(runs, grades), runs.pair_topics[pairs]
    now, low, high = (np.maximum(each, 0).astype(np.int64) for each in (grades[pairs], lowest, highest))
    ideals = [_ideal(qrels, topics, now, new) for new in (low, high)]
    dispute_of_pair = np.full(runs.pair_count, -1, np.int32)
    dispute_of_pair[pairs] = np.arange(len(pairs))
    for part in runs.parts():
        join, places = Join(part, qrels), _Places.of(part, dispute_of_pair, topics)
        gaining = join.hits(1)
        dcg = places.of_rankings(gaining.total(gaining.grades / log_discount(gaining.ranks)))
        worth = places.of_lines(1 / log_discount(places.ranks))
        lower, higher = ((dcg + (new - now) * worth) / ideal for new, ideal in zip((low, high), ideals, strict=True))
        ap = _ap_moves(join, places, level, now >= level) * ((low < level) & (high >= level))
        moves += (np.abs(higher - lower) + ap).sum(axis=0)
    return moves / (2 * len(runs.names))


def _ideal(qrels: TopicGrades, topics: PairNumbers, old: Ints, new: Ints) -> Floats:
    """For each dispute, its topic's best DCG with that one gain changed; infinite in place of 0, as a divisor."""
    ranks = np.arange(1, qrels.count(1).max(initial=0) + 2)
    of_top, ideal = np.append(0, np.cumsum(1 / log_discount(ranks))), np.zeros(len(topics))
    gains = np.union1d(qrels.grades[qrels.grades > 0], new[new > 0])
    # Each step up the scale is gained by the pairs that reach it, and those fill the top ranks.
    for gain, step in zip(gains.tolist(), np.diff(gains, prepend=0).tolist(), strict=True):
        ideal += step * of_top[qrels.count(gain)[topics] - (old >= gain) + (new >= gain)]
    return np.where(ideal > 0, ideal, np.inf)


def _ap_moves(join: Join, places: _Places, level: int, is_relevant: Mask) -> Floats:
    hits = join.hits(level)
    above, below = (np.searchsorted(hits.lines, places.lines + past) for past in (0, 1))
    shares = np.append(0, np.cumsum(1 / hits.ranks))
    # A relevant pair adds its own precision, and raises that of each relevant pair below it.
    own = (above - hits.starts[places.rankings] + 1) / places.ranks
    worth = places.of_lines(own + (shares[hits.starts[places.rankings + 1]] - shares[below]))
    without = places.of_rankings(hits.total(hits.precisions)) - is_relevant * worth
    others = join.qrels.count(level)[places.topics] - is_relevant
    moves: Floats = np.abs((without + worth) / (others + 1) - without / np.maximum(others, 1))
    return moves
