"""Scoring the same runs under many sets of grades, each of which covers a few topics."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from assessor.arrays import offsets_of, ranges
from assessor.ranking import UNJUDGED, Floats, Grades, Ints, Mask, PairNumbers, RunSet
from assessor.scoring.evaluate import ScoreOptions, ranking_values, scored_part
from assessor.scoring.join import ANY_GRADE, Hits, Join, TopicGrades
from assessor.scoring.measures import Measure
from assessor.stopping import checkpoint

_BATCH_SIZE = 1 << 19
"""Lines, rankings and pairs that are worked on at once. It bounds the memory, and the time between checkpoints."""


class _Case(NamedTuple):
    """One topic under one set of grades."""

    topic: int
    pairs: PairNumbers
    grades: Grades


def seen_by(measure: Measure, grades: Grades) -> Mask:
    """The grades that the measure can tell from none."""
    return grades >= (ANY_GRADE if measure.family.sees_nonrelevant or measure.judged_only else 1)


class Rescorer:
    """Reads the runs once. After that, a set of grades costs only the lines of its topics that can have a grade."""

    def __init__(self, runs: RunSet, highest: Grades, measure: Measure, level: int) -> None:
        """`highest` has the highest grade that each pair has in any of the sets, or `UNJUDGED`."""
        runs, gradable = scored_part(runs, measure), seen_by(measure, highest)
        self._runs, self._measure, self._options = runs, measure, ScoreOptions(level)
        self._shape = len(runs.names), len(runs.topics)
        self._lengths = np.diff(runs.offsets).reshape(self._shape)
        checkpoint()
        lines = np.flatnonzero(gradable[runs.lines])
        checkpoint()
        starts = np.searchsorted(lines, runs.offsets)
        self._starts, self._counts = starts[:-1].reshape(self._shape), np.diff(starts).reshape(self._shape)
        self._depths = (lines - np.repeat(runs.offsets[:-1], self._counts.ravel())).astype(np.int32)
        # Within its topic, each gradable pair gets a slot from 1 up. All others share slot 0, which no line reads.
        pairs = np.flatnonzero(gradable)
        pairs = pairs[np.argsort(runs.pair_topics[pairs], kind="stable")]
        sizes = np.bincount(runs.pair_topics[pairs], minlength=len(runs.topics))
        self._slots = np.zeros(runs.pair_count, np.int32)
        self._slots[pairs] = ranges(np.ones_like(sizes), sizes)
        self._line_slots, self._slot_counts = self._slots[runs.lines[lines]], sizes + 1
        self._costs = (self._counts.sum(axis=0) + sizes + len(runs.names)).tolist()

    def values(self, sets: Iterable[tuple[PairNumbers, Grades]]) -> Iterator[tuple[Ints, Floats]]:
        """For each set of distinct pairs with their grades: its topics' indexes, and the values by run and topic."""
        topics_of_sets: list[Ints] = []
        cases: list[_Case] = []
        scored, cost = [np.empty((len(self._runs.names), 0))], 0
        for pairs, grades in sets:
            order = np.argsort(self._runs.pair_topics[pairs], kind="stable")
            of_pairs = self._runs.pair_topics[pairs[order]]
            starts = np.flatnonzero(np.diff(of_pairs, prepend=-1))
            topics_of_sets.append(of_pairs[starts].astype(np.int64))
            for topic, chosen in zip(of_pairs[starts].tolist(), np.split(order, starts)[1:], strict=True):
                if cost > _BATCH_SIZE:
                    scored.append(self._score(cases))
                    cases, cost = [], 0
                cases.append(_Case(topic, pairs[chosen], grades[chosen]))
                cost += self._costs[topic]
            if len(scored) > 1:
                yield from _by_set(topics_of_sets, [*scored, self._score(cases)])
                topics_of_sets, cases, scored, cost = [], [], scored[:1], 0
        yield from _by_set(topics_of_sets, [*scored, self._score(cases)] if cases else scored)

    def _score(self, cases: list[_Case]) -> Floats:
        """By run and case. To the measure, each case is a topic of its own."""
        checkpoint()
        topics = np.array([each.topic for each in cases])
        pairs, grades = np.concatenate([each.pairs for each in cases]), np.concatenate([each.grades for each in cases])
        case_of_pair = np.repeat(np.arange(len(cases), dtype=np.int32), [len(each.pairs) for each in cases])
        first_slots = offsets_of(self._slot_counts[topics])
        in_slots = np.full(first_slots[-1], UNJUDGED, np.int16)
        in_slots[first_slots[case_of_pair] + self._slots[pairs]] = grades

        counts, offsets = self._counts[:, topics].ravel(), offsets_of(self._lengths[:, topics].ravel())
        read = ranges(self._starts[:, topics].ravel(), counts)
        slots = np.repeat(np.tile(first_slots[:-1], len(self._runs.names)), counts) + self._line_slots[read]
        lines = np.repeat(offsets[:-1], counts) + self._depths[read]
        runs = replace(self._runs, topics=("",) * len(cases), lines=self._runs.lines[:0], offsets=offsets)
        qrels = TopicGrades(in_slots, case_of_pair, grades, len(cases))
        join = _SparseJoin(runs, qrels, lines=lines, grades=in_slots[slots])
        return ranking_values(join, self._measure, self._options).reshape(len(runs.names), len(cases))


def _by_set(topics_of_sets: list[Ints], scored: list[Floats]) -> Iterator[tuple[Ints, Floats]]:
    values, start = np.concatenate(scored, axis=1), 0
    for topics in topics_of_sets:
        yield topics, values[:, start : start + len(topics)]
        start += len(topics)


@dataclass(frozen=True, eq=False, kw_only=True)
class _SparseJoin(Join):
    """Its `runs` have offsets but no lines. The measures need only those that have a grade, which are listed here."""

    lines: Ints
    grades: Grades

    def hits(self, lowest: int) -> Hits:
        if lowest not in self._hits:
            kept, offsets = np.flatnonzero(self.grades >= lowest), self.runs.offsets
            lines = self.lines[kept]
            self._hits[lowest] = Hits(lines, self.grades[kept], np.searchsorted(lines, offsets), offsets[:-1])
        return self._hits[lowest]

    def top(self, depth: int | None) -> Join:
        if depth is None or depth >= self.retrieved.max(initial=0):
            return self
        graded, offsets = self.hits(ANY_GRADE), offsets_of(np.minimum(self.retrieved, depth))
        kept = graded.ranks <= depth
        return self._with((graded.spread(offsets[:-1] - 1) + graded.ranks)[kept], graded.grades[kept], offsets)

    @cached_property
    def judged_only(self) -> Join:
        judged = self.hits(0)
        return self._with(np.arange(len(judged.lines)), judged.grades, judged.starts)

    def _with(self, lines: Ints, grades: Grades, offsets: Ints) -> Join:
        return _SparseJoin(replace(self.runs, offsets=offsets), self.qrels, lines=lines, grades=grades)


def split_by(keys: Ints | PairNumbers, pairs: PairNumbers, count: int) -> list[PairNumbers]:
    """The pairs that have each key from 0 to `count` - 1, in their order."""
    order = np.argsort(keys, kind="stable")
    return np.split(pairs[order], np.searchsorted(keys[order], np.arange(count + 1)))[1:-1]
