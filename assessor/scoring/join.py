"""Rankings joined to their grades. Measures do their arithmetic on these, and only at the ranks that matter."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from assessor.arrays import offsets_of, to_arrow, to_numpy
from assessor.model import MAX_GRADE
from assessor.ranking import UNJUDGED, Floats, Grades, Ints, PairNumbers, RunSet
from assessor.stopping import checkpoint

ANY_GRADE = -MAX_GRADE


@dataclass(frozen=True, eq=False)
class Hits:
    """The lines that reach some grade, ranking by ranking and best first. Ranking `i` has `starts[i]:starts[i + 1]`."""

    lines: Ints
    grades: Grades
    starts: Ints
    first_lines: Ints
    """The line at which each ranking begins, whether it is a hit or not."""

    @cached_property
    def counts(self) -> Ints:
        return np.diff(self.starts)

    @cached_property
    def ranks(self) -> Ints:
        return self.lines - self.spread(self.first_lines - 1)

    @cached_property
    def found(self) -> Ints:
        """How many hits the ranking has down to and including each one."""
        return np.arange(len(self.lines)) - self.spread(self.starts[:-1] - 1)

    @cached_property
    def precisions(self) -> Floats:
        return self.found / self.ranks

    def spread(self, per_ranking: Ints) -> Ints:
        """Each ranking's value at every one of its hits."""
        checkpoint()
        return np.repeat(per_ranking, self.counts)

    def total(self, per_hit: Floats) -> Floats:
        """The sum for each ranking, added up in rank order as trec_eval does it."""
        return np.bincount(self._rankings, per_hit, len(self.counts)).astype(np.float64, copy=False)

    def above(self, other: "Hits") -> Ints:
        """For each hit of `other`, how many of these hits the same ranking has above it."""
        return np.searchsorted(self.lines, other.lines) - other.spread(self.starts[:-1])

    @cached_property
    def _rankings(self) -> Ints:
        return self.spread(np.arange(len(self.counts)))


@dataclass(frozen=True, eq=False)
class TopicGrades:
    """What the qrels say of each topic, whatever was retrieved."""

    of_pairs: Grades
    topics: PairNumbers
    grades: Grades
    """With `topics`: the graded pairs alone."""
    topic_count: int
    _counts: dict[int, Ints] = field(default_factory=dict)

    @classmethod
    def of(cls, runs: RunSet, grades: Grades) -> "TopicGrades":
        graded = np.flatnonzero(grades != UNJUDGED)
        return cls(grades, runs.pair_topics[graded], grades[graded], len(runs.topics))

    def count(self, lowest: int) -> Ints:
        """How many pairs of each topic have this grade or a higher one."""
        if lowest not in self._counts:
            self._counts[lowest] = np.bincount(self.topics[self.grades >= lowest], minlength=self.topic_count)
        return self._counts[lowest]

    @cached_property
    def ideal(self) -> Hits:
        """For each topic, the best possible ranking of its documents with a positive grade."""
        positive = np.flatnonzero(self.grades > 0)
        grades = self.grades[positive]
        starts = offsets_of(self.count(1))
        return Hits(np.arange(len(grades)), grades[np.lexsort((-grades, self.topics[positive]))], starts, starts[:-1])


@dataclass(frozen=True, eq=False)
class Join:
    """Every ranking of a `RunSet` with its grades. Arrays "per ranking" go run by run, then topic by topic."""

    runs: RunSet
    qrels: TopicGrades
    _hits: dict[int, Hits] = field(default_factory=dict)
    _tops: dict[int, "Join"] = field(default_factory=dict)

    @cached_property
    def retrieved(self) -> Ints:
        return np.diff(self.runs.offsets)

    def in_qrels(self, lowest: int) -> Ints:
        """Per ranking, how many pairs of its topic have this grade or a higher one."""
        return np.tile(self.qrels.count(lowest), len(self.runs.names))

    def hits(self, lowest: int) -> Hits:
        """The retrieved documents that have this grade or a higher one."""
        if lowest not in self._hits:
            checkpoint()
            pairs, offsets = self.runs.lines, self.runs.offsets
            wanted = to_arrow((self.qrels.of_pairs >= lowest).view(np.uint8))
            # Arrow uses 32-bit indexes as they are; NumPy would first copy them all into 64 bits.
            lines = np.flatnonzero(to_numpy(wanted.take(to_arrow(pairs)), np.uint8).view(bool))
            grades = self.qrels.of_pairs.take(pairs.take(lines))
            self._hits[lowest] = Hits(lines, grades, np.searchsorted(lines, offsets), offsets[:-1])
        return self._hits[lowest]

    def top(self, depth: int | None) -> "Join":
        """Each ranking cut off below this rank."""
        if depth is None or depth >= self.retrieved.max(initial=0):
            return self
        if depth not in self._tops:
            self._tops[depth] = Join(self.runs.top(depth), self.qrels)
        return self._tops[depth]

    @cached_property
    def judged_only(self) -> "Join":
        """Each ranking closed up over the documents with no grade or a negative one."""
        judged = self.hits(0)
        return Join(self.runs.with_rankings(self.runs.lines[judged.lines], judged.starts), self.qrels)
