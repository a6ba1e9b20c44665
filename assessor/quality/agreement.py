"""How far assessors agree. A statistic that is undefined for the grades at hand is NaN."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, SupportsFloat

import numpy as np

from assessor.model import Pair, id_order
from assessor.ranking import Floats, Ints, Mask

GradesByAssessor = Mapping[str, Mapping[Pair, int]]

# An alpha of 0.4 is normal for relevance, and a handful of pairs can give any value.
NEAR_CHANCE = 0.15
FEWEST_TO_WARN = 30

_MAIN_STATISTICS = ("cohen_kappa", "linear_kappa", "quadratic_kappa", "overlap")
_FURTHER_STATISTICS = ("raw_agreement", "precision", "recall", "f1")


class AgreementRow(NamedTuple):
    assessors: str
    pairs: int
    statistic: str
    value: float


@dataclass(frozen=True, eq=False)
class TwoAssessors:
    """Agreement on the pairs that both graded. Precision and recall are the second's, with the first as the truth."""

    first: str
    second: str
    pairs: int
    confusion: Ints
    """Rows are the first's grades and columns the second's, in the order of `Agreement.values`."""
    raw_agreement: float
    precision: float
    recall: float
    f1: float
    cohen_kappa: float
    linear_kappa: float
    quadratic_kappa: float
    overlap: float
    """The pairs that both find relevant, as a share of those that either does."""

    @property
    def near_chance(self) -> bool:
        return _near_chance(self.quadratic_kappa, self.pairs)


@dataclass(frozen=True, eq=False)
class Agreement:
    values: tuple[int, ...]
    """The scale's grades and any others that were given, lowest first."""
    between: tuple[TwoAssessors, ...]
    """Every two assessors who have more than one pair in common, in order of name."""
    pairs: int
    """Graded by two or more. Alpha and Fleiss' kappa rest on these."""
    ordinal_alpha: float
    fleiss_kappa: float

    @property
    def near_chance(self) -> bool:
        return _near_chance(self.ordinal_alpha, self.pairs)

    def rows(self) -> list[AgreementRow]:
        """Kappas and overlap, then the statistics for all, then the rest. Empty if no pair was graded twice."""
        if not self.pairs:
            return []
        return [
            *self._rows_between(_MAIN_STATISTICS),
            AgreementRow("all", self.pairs, "ordinal_alpha", self.ordinal_alpha),
            AgreementRow("all", self.pairs, "fleiss_kappa", self.fleiss_kappa),
            *self._rows_between(_FURTHER_STATISTICS),
        ]

    def _rows_between(self, statistics: Sequence[str]) -> list[AgreementRow]:
        return [
            AgreementRow(f"{two.first}+{two.second}", two.pairs, statistic, getattr(two, statistic))
            for two in self.between
            for statistic in statistics
        ]


def agreement(grades: GradesByAssessor, values: Sequence[int], level: int) -> Agreement:
    """Compare assessors on a scale with these grades. Of any two, the one who comes first in `grades` is the truth.

    Weighted kappas count the steps between two grades.
    """
    scale = sorted(set(values).union(*(given.values() for given in grades.values())))
    names = list(grades)
    columns = {pair: column for column, pair in enumerate({pair: 0 for name in names for pair in grades[name]})}
    steps = np.full((len(names), len(columns)), -1)
    for row, name in zip(steps, names, strict=True):
        row[[columns[pair] for pair in grades[name]]] = np.searchsorted(scale, list(grades[name].values()))
    between = []
    for (first, one), (second, other) in combinations(zip(names, steps, strict=True), 2):
        if (both := (one >= 0) & (other >= 0)).sum() > 1:
            confusion = np.zeros((len(scale), len(scale)), np.int64)
            np.add.at(confusion, (one[both], other[both]), 1)
            between.append(_compare(first, second, confusion, np.array(scale) >= level))
    votes = (steps[:, (steps >= 0).sum(axis=0) > 1, None] == np.arange(len(scale))).sum(axis=0)
    return Agreement(tuple(scale), tuple(between), len(votes), _ordinal_alpha(votes), _fleiss(votes))


def agreement_by_topic(grades: GradesByAssessor, values: Sequence[int], level: int) -> dict[str, Agreement]:
    """The agreement within each topic in which some pair was graded twice."""
    split: dict[str, dict[str, dict[Pair, int]]] = defaultdict(lambda: defaultdict(dict))
    for name, given in grades.items():
        for pair, grade in given.items():
            split[pair[0]][name][pair] = grade
    found = {topic: agreement(split[topic], values, level) for topic in sorted(split, key=id_order)}
    return {topic: of_topic for topic, of_topic in found.items() if of_topic.pairs}


def _compare(first: str, second: str, confusion: Ints, relevant: Mask) -> TwoAssessors:
    pairs = int(confusion.sum())
    both, by_first, by_second = (
        confusion[relevant][:, relevant].sum(),
        confusion[relevant].sum(),
        confusion[:, relevant].sum(),
    )
    chance = np.outer(confusion.sum(axis=1), confusion.sum(axis=0)) / pairs
    apart = np.abs(np.subtract(*np.indices(confusion.shape)))
    return TwoAssessors(
        first,
        second,
        pairs,
        confusion,
        raw_agreement=_ratio(confusion.trace(), pairs),
        precision=_ratio(both, by_second),
        recall=_ratio(both, by_first),
        f1=_ratio(2 * both, by_first + by_second),
        cohen_kappa=_beyond_chance(confusion, chance, np.sign(apart)),
        linear_kappa=_beyond_chance(confusion, chance, apart),
        quadratic_kappa=_beyond_chance(confusion, chance, apart**2),
        overlap=_ratio(both, by_first + by_second - both),
    )


def _ordinal_alpha(votes: Ints) -> float:
    """Krippendorff's alpha. `votes` has, per pair, how many gave each grade."""
    totals = votes.sum(axis=0)
    midpoints = totals.cumsum() - totals / 2
    chance = np.outer(totals, totals) / (totals.sum() - 1)
    return _beyond_chance(_coincidences(votes), chance, np.subtract.outer(midpoints, midpoints) ** 2)


def _fleiss(votes: Ints) -> float:
    """Fleiss' kappa. Where pairs have unequal numbers of grades, each grade has the same weight."""
    totals = votes.sum(axis=0)
    chance = np.outer(totals, totals) / max(totals.sum(), 1)
    return _beyond_chance(_coincidences(votes), chance, 1 - np.eye(len(totals)))


def _coincidences(votes: Ints) -> Floats:
    """How often two grades meet on one pair. The diagonal is too high, but agreeing carries no penalty."""
    meetings: Floats = (votes.T / (votes.sum(axis=1) - 1)) @ votes
    return meetings


def _beyond_chance(observed: Ints | Floats, chance: Floats, penalties: Ints | Floats) -> float:
    return 1 - _ratio(np.vdot(observed, penalties), np.vdot(chance, penalties))


def _ratio(part: SupportsFloat, whole: SupportsFloat) -> float:
    return float(part) / float(whole) if whole else math.nan


def _near_chance(statistic: float, pairs: int) -> bool:
    return pairs >= FEWEST_TO_WARN and statistic < NEAR_CHANCE
