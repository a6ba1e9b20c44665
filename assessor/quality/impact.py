"""Which disagreements matter to the runs' scores."""

from bisect import insort
from functools import cache, lru_cache, partial

import numpy as np

from assessor.ranking import Floats, Grades, Ints, Mask, PairNumbers, RunSet
from assessor.scoring.rescoring import split_by
from assessor.stopping import stoppable


def impact(runs: RunSet, grades: Grades, pairs: PairNumbers, lowest: Ints, highest: Ints, *, level: int) -> Floats:
    """For each disputed pair, how far a run's score on its topic moves between its lowest and its highest grade.

    The score is the mean of the changes in nDCG, which feels every step of the scale, and in AP, which feels only
    the level; it is averaged over the runs. All other pairs keep their `grades`. The disputed pairs are distinct.
    """
    moves = np.zeros(len(pairs))
    if not runs.names:
        return moves
    # One more entry, with no gain, stands for the places past the end of a ranking.
    gains = np.append(np.maximum(grades, 0), 0)
    low, high = np.maximum(lowest, 0), np.maximum(highest, 0)
    crosses, columns = (low < level) & (high >= level), np.full(len(gains), -1, np.int32)
    positive = np.flatnonzero(gains).astype(np.int32)
    positive_by_topic = split_by(runs.pair_topics[positive], positive, len(runs.topics))
    by_topic = split_by(runs.pair_topics[pairs], np.arange(len(pairs), dtype=np.int32), len(runs.topics))
    for topic, chosen in stoppable(enumerate(by_topic)):
        if not len(disputed := pairs[chosen]):
            continue
        board = _board(runs, topic)
        columns[disputed] = np.arange(len(disputed))
        places = _places(columns.take(board), len(disputed))
        ranked, of_topic = gains.take(board), np.sort(gains[positive_by_topic[topic]])
        by_run = _ndcg_moves(ranked, places, tuple(of_topic.tolist()), gains[disputed], low[chosen], high[chosen])
        if crosses[chosen].any():
            ap = _ap_moves(ranked >= level, places, int((of_topic >= level).sum()), gains[disputed] >= level)
            by_run += ap * crosses[chosen]
        moves[chosen] = by_run.mean(axis=0) / 2
    return moves


def _board(runs: RunSet, topic: int) -> Ints:
    """A topic's rankings as rows, padded with -1, which also fills the last column."""
    starts = runs.offsets[topic : -1 : len(runs.topics)]
    lengths = runs.offsets[topic + 1 :: len(runs.topics)] - starts
    depths = np.arange(lengths.max() + 1)
    board = np.full((len(runs.names), len(depths)), -1)
    if len(runs.lines):
        np.copyto(board, runs.lines.take(starts[:, None] + depths, mode="clip"), where=depths < lengths[:, None])
    return board


def _places(columns: PairNumbers, count: int) -> Ints:
    """Per run and disputed pair, its place on the board, or -1 if the run lacks it."""
    places = np.full((len(columns), count), -1)
    run, place = np.divmod(np.flatnonzero(columns >= 0), columns.shape[1])
    places[run, columns[run, place]] = place
    return places


def _ndcg_moves(ranked: Ints, places: Ints, rising_gains: tuple[int, ...], now: Ints, low: Ints, high: Ints) -> Floats:
    discounts, ideal = _discounts(ranked.shape[1]), cache(partial(_ideal, rising_gains))
    dcg, worth = (ranked @ discounts)[:, None], np.where(places >= 0, discounts[places], 0)
    lower, higher = ((dcg + (new - now) * worth) / list(map(ideal, now.tolist(), new.tolist())) for new in (low, high))
    moves: Floats = np.abs(higher - lower)
    return moves


def _ideal(rising_gains: tuple[int, ...], old: int, new: int) -> float:
    """The best DCG with one pair's gain changed; infinite in place of 0, as a divisor."""
    gains = list(rising_gains)
    if old in gains:
        gains.remove(old)
    insort(gains, new)
    return float(np.array(gains[::-1]) @ _discounts(len(gains))) or np.inf


@lru_cache
def _discounts(length: int) -> Floats:
    return 1 / np.log2(np.arange(length) + 2)


def _ap_moves(hits: Mask, places: Ints, relevant: int, now: Mask) -> Floats:
    ranks = np.arange(1, hits.shape[1] + 1)
    found, shares = hits.cumsum(axis=1), hits / ranks
    # A relevant pair adds its own precision, and raises that of each relevant pair below it.
    at = np.arange(len(hits))[:, None], places
    adds = (found[at] - hits[at] + 1) / ranks[places] + shares.sum(axis=1, keepdims=True) - shares.cumsum(axis=1)[at]
    worth = np.where(places >= 0, adds, 0)
    without, others = (found * shares).sum(axis=1, keepdims=True) - now * worth, relevant - now
    moves: Floats = np.abs((without + worth) / (others + 1) - without / np.maximum(others, 1))
    return moves
