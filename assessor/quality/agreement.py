"""How far assessors agree. A statistic that is undefined for the grades at hand is NaN."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, SupportsFloat

import numpy as np

from assessor.arrays import ranges
from assessor.model import Pair, id_order
from assessor.ranking import Floats, Ints, Mask
from assessor.scoring.formulas import share
from assessor.stopping import stoppable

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


class InCommon(NamedTuple):
    """The pairs that two assessors both graded, as places in `GradeTable.pairs`, with the grades of each."""

    first: str
    second: str
    pairs: Ints
    first_grades: Ints
    second_grades: Ints


class GradeTable:
    """Everybody's grades, sorted by pair. Two assessors who have no pair in common cost nothing."""

    def __init__(self, grades: GradesByAssessor) -> None:
        self._names = list(grades)
        self.pairs = list(dict.fromkeys(chain.from_iterable(grades.values())))
        place_of = {pair: place for place, pair in enumerate(self.pairs)}
        places = np.fromiter(map(place_of.__getitem__, chain.from_iterable(grades.values())), np.int64)
        given = np.fromiter(chain.from_iterable(each.values() for each in grades.values()), np.int64)
        counts = np.array([len(each) for each in grades.values()], np.int64)
        order = np.argsort(places, kind="stable")
        self.places, self.grades = places[order], given[order]
        self._assessors = np.repeat(np.arange(len(counts)), counts)[order]
        self._rows_by_assessor = np.split(np.argsort(order), counts.cumsum())

    def in_common(self) -> Iterator[InCommon]:
        """Of every two who share more than one pair, in the order of the names."""
        ends = np.bincount(self.places).cumsum()
        for first, rows in stoppable(zip(self._names[:-1], self._rows_by_assessor, strict=False)):
            # Below a row, down to the end of its pair, are the grades of those who are named later.
            later = ends[self.places[rows]] - rows - 1
            own, others = np.repeat(rows, later), ranges(rows + 1, later)
            order = np.argsort(self._assessors[others], kind="stable")
            for chosen in np.split(order, np.flatnonzero(np.diff(self._assessors[others[order]])) + 1):
                if len(chosen) > 1:
                    one, other = own[chosen], others[chosen]
                    second = self._names[self._assessors[other[0]]]
                    yield InCommon(first, second, self.places[one], self.grades[one], self.grades[other])


def agreement(grades: GradesByAssessor, values: Sequence[int], level: int, *, between: bool = True) -> Agreement:
    """Compare assessors on a scale with these grades. Of any two, the one who comes first in `grades` is the truth.

    Weighted kappas count the steps between two grades. Without `between`, there are only the figures for all.
    """
    table = GradeTable(grades)
    scale = np.array(sorted({*values, *table.grades.tolist()}))
    names, confusions = [], []
    for both in table.in_common() if between else ():
        steps = np.searchsorted(scale, both.first_grades), np.searchsorted(scale, both.second_grades)
        names.append((both.first, both.second))
        confusions.append(_counts(*steps, len(scale), len(scale)))
    twos = _compare(names, np.array(confusions), scale >= level) if names else ()
    votes = _counts(table.places, np.searchsorted(scale, table.grades), len(table.pairs), len(scale))
    votes = votes[votes.sum(axis=1) > 1]
    return Agreement(tuple(scale.tolist()), tuple(twos), len(votes), _ordinal_alpha(votes), _fleiss(votes))


def agreement_by_topic(
    grades: GradesByAssessor, values: Sequence[int], level: int, *, between: bool = True
) -> dict[str, Agreement]:
    """The agreement within each topic in which some pair was graded twice."""
    split: dict[str, dict[str, dict[Pair, int]]] = defaultdict(lambda: defaultdict(dict))
    for name, given in stoppable(grades.items()):
        for pair, grade in given.items():
            split[pair[0]][name][pair] = grade
    topics = stoppable(sorted(split, key=id_order))
    found = {topic: agreement(split[topic], values, level, between=between) for topic in topics}
    return {topic: of_topic for topic, of_topic in found.items() if of_topic.pairs}


def cohen_kappa(counts: Mapping[tuple[int, int], int]) -> float:
    """From how many pairs got each two grades, the first's and the second's. It needs more than one pair."""
    scale = sorted({*chain.from_iterable(counts)})
    confusion = np.array([[counts.get((first, second), 0) for second in scale] for first in scale])
    if confusion.sum() < 2:
        return math.nan
    return next(_compare([("", "")], confusion[None], np.ones(len(scale), bool))).cohen_kappa


def _counts(rows: Ints, columns: Ints, height: int, width: int) -> Ints:
    return np.bincount(rows * width + columns, minlength=height * width).reshape(height, width)


def _compare(names: Sequence[tuple[str, str]], confusions: Ints, relevant: Mask) -> Iterator[TwoAssessors]:
    """All twos at once, since a large team has thousands."""
    firsts, seconds = confusions.sum(axis=2), confusions.sum(axis=1)
    pairs, by_first, by_second = firsts.sum(axis=1), firsts @ relevant, seconds @ relevant
    both, apart = confusions @ relevant @ relevant, np.abs(np.subtract(*np.indices(confusions.shape[1:])))

    def kappa(penalties: Ints) -> Floats:
        by_chance = np.vecdot(firsts @ penalties.astype(float), seconds) / pairs
        return 1 - share(np.tensordot(confusions, penalties), by_chance, undefined=math.nan)

    columns = {
        "raw_agreement": confusions.trace(axis1=1, axis2=2) / pairs,
        "precision": share(both, by_second, undefined=math.nan),
        "recall": share(both, by_first, undefined=math.nan),
        "f1": share(2 * both, by_first + by_second, undefined=math.nan),
        "cohen_kappa": kappa(np.sign(apart)),
        "linear_kappa": kappa(apart),
        "quadratic_kappa": kappa(apart**2),
        "overlap": share(both, by_first + by_second - both, undefined=math.nan),
    }
    rows = np.column_stack(list(columns.values())).tolist()
    for two, count, confusion, figures in zip(names, pairs.tolist(), confusions, rows, strict=True):
        yield TwoAssessors(*two, count, confusion, **dict(zip(columns, figures, strict=True)))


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


def _beyond_chance(observed: Floats, chance: Floats, penalties: Floats) -> float:
    return 1 - _ratio(np.vdot(observed, penalties), np.vdot(chance, penalties))


def _ratio(part: SupportsFloat, whole: SupportsFloat) -> float:
    return float(part) / float(whole) if whole else math.nan


def _near_chance(statistic: float, pairs: int) -> bool:
    return pairs >= FEWEST_TO_WARN and statistic < NEAR_CHANCE
