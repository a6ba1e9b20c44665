"""How far the campaign's assessors agree."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from assessor.campaign.quality.models import ModelReport
from assessor.campaign.state.assessors import ADJUDICATION, BASE, MODEL, PERSON, Assessor
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.topic_state import TopicState
from assessor.model import Pair, counted, examples
from assessor.quality.agreement import Agreement, AgreementRow, GradeTable, TwoAssessors, agreement, agreement_by_topic
from assessor.scoring.correlation import kendall_tau
from assessor.scoring.evaluate import overall_values
from assessor.scoring.measures import parse_measure
from assessor.scoring.rescoring import Rescorer
from assessor.stopping import stoppable

if TYPE_CHECKING:
    from pandas import DataFrame

NO_OVERLAP = "No pair has been graded by two assessors yet. Assign with an overlap, or import a second set of grades."

_BETWEEN = ("raw_agreement", "cohen_kappa", "linear_kappa", "quadratic_kappa", "overlap", "precision", "recall", "f1")


class CampaignAgreement:
    def __init__(self, context: Context) -> None:
        self._context = context

    def report(
        self, *, assessors: Collection[str] | None = None, level: int | None = None, measure: str | None = None
    ) -> "AgreementReport":
        """Of the named assessors, or of all who are not set aside. Runs are ranked by `measure`.

        Of any two, the truth is the one named first; with no names, base qrels before people before models.
        """
        return AgreementReport(self._context, assessors, level, measure)

    def table(
        self, *, assessors: Collection[str] | None = None, level: int | None = None, measure: str | None = None
    ) -> "DataFrame":
        """Columns assessors, pairs, statistic and value."""
        return self.report(assessors=assessors, level=level, measure=measure).table()

    def models(self, *, level: int | None = None, measure: str | None = None) -> ModelReport:
        """Each model against people."""
        snapshot = self._context.snapshots.current()
        scale = snapshot.setup.settings.scale
        level = replace(scale, level=scale.level if level is None else level).level
        return ModelReport(
            self._context, snapshot, parse_measure(measure or snapshot.setup.settings.main_measure), level
        )


@dataclass(frozen=True)
class _Grades:
    by_name: Mapping[str, Mapping[Pair, int]]
    values: tuple[int, ...]
    level: int

    def of(self, names: Collection[str]) -> "_Grades":
        return replace(self, by_name={name: given for name, given in self.by_name.items() if name in names})

    def agreement(self, *, between: bool = True) -> Agreement:
        return agreement(self.by_name, self.values, self.level, between=between)

    def by_topic(self, *, between: bool = True) -> dict[str, Agreement]:
        return agreement_by_topic(self.by_name, self.values, self.level, between=between)


class AgreementReport:
    """At one moment. Only grades that somebody gave count, not those that duplicates receive."""

    def __init__(self, context: Context, names: Collection[str] | None, level: int | None, measure: str | None) -> None:
        snapshot = context.snapshots.current()
        self._context, self._topics = context, snapshot.setup.topics_in_use
        self.scale = snapshot.setup.settings.scale
        self.measure = parse_measure(measure or snapshot.setup.settings.main_measure)
        self.level = replace(self.scale, level=self.scale.level if level is None else level).level
        if names is None:
            chosen = [each for each in snapshot.setup.assessors.values() if each != ADJUDICATION and not each.set_aside]
            chosen.sort(key=_precedence)
        else:
            chosen = [snapshot.assessor(name) for name in ([names] if isinstance(names, str) else names)]
            if isinstance(names, Set):
                chosen.sort(key=_precedence)
        states = snapshot.states.values()
        given = _graded_twice(states, chosen)
        self._grades = self._of_all = _Grades(given, self.scale.values, self.level)
        self.overall = self._grades.agreement()
        """Every two assessors, and the figures for all."""
        self._left_out: list[str] = []
        models = [each.name for each in chosen if each.kind == MODEL and any(s.own_grades(each.id) for s in states)]
        if names is None and models:
            people = self._grades.of(given.keys() - models)
            # The figure for all is quoted as the collection's, so a model joins it only when people share no pair.
            if (among_people := people.agreement(between=False)).pairs:
                self._of_all, self._left_out = people, models
                self.overall = replace(among_people, between=self.overall.between)

    @property
    def summary(self) -> str:
        if not self.overall.pairs:
            return NO_OVERLAP
        alpha, kappa = (_shown(each) for each in (self.overall.ordinal_alpha, self.overall.fleiss_kappa))
        apart = f", leaving out {examples(self._left_out)}" if self._left_out else ""
        return (
            f"Krippendorff's ordinal alpha is {alpha} and Fleiss' kappa {kappa}, on "
            f"{counted(self.overall.pairs, 'pair')} graded more than once{apart}. "
            "An alpha near 0.4 is normal for relevance."
        )

    @property
    def truth(self) -> str:
        """Whose grades precision and recall are measured against."""
        match self.overall.between:
            case []:
                return ""
            case [two]:
                return f"Precision and recall are those of {two.second}, with {two.first} as the truth."
        firsts = examples(dict.fromkeys(two.first for two in self.overall.between), 5)
        return f"Precision and recall take the first of each two as the truth: {firsts}."

    @property
    def warnings(self) -> list[str]:
        """Only of agreement near chance."""
        near = [f"{two.first} and {two.second}" for two in self.overall.between if two.near_chance]
        whole = ["Agreement among all is near chance. Check that the guidelines and the scale are understood alike."]
        between = [f"Agreement is near chance between {examples(near, 5)}."] if near else []
        return (whole if self.overall.near_chance else []) + between

    def table(self, *, per_topic: bool = False) -> "DataFrame":
        """Columns assessors, pairs, statistic and value; with `per_topic`, each topic's in place of the whole."""
        if per_topic:
            of_all = self._all_by_topic
            rows = [
                (topic, *row)
                for topic, each in self._grades.by_topic().items()
                for row in replace(of_all.get(topic, each), between=each.between).rows()
                if topic in of_all or row.assessors != "all"
            ]
            return frame(("topic", *AgreementRow._fields), rows)
        taus = [(f"{two.first}+{two.second}", two.pairs, "kendall_tau", tau) for two, tau in self._taus.items()]
        return frame(AgreementRow._fields, [*self.overall.rows(), *taus])

    def between(self) -> "DataFrame":
        """A row for every two assessors. Precision, recall and F1 are the second's, with the first as the truth."""
        rows = [
            (two.first, two.second, two.pairs, *_figures(two), self._taus.get(two, math.nan))
            for two in self.overall.between
        ]
        return frame(("first", "second", "pairs", *_BETWEEN, "kendall_tau"), rows)

    def topics(self, between: tuple[str, str] | None = None) -> "DataFrame":
        """A row for each topic: the figures for all, or those between two assessors."""
        if between is None:
            found = self._all_by_topic.items()
            rows = [(topic, each.pairs, each.ordinal_alpha, each.fleiss_kappa) for topic, each in found]
            return frame(("topic", "pairs", "ordinal_alpha", "fleiss_kappa"), rows)
        found = self._grades.of(between).by_topic().items()
        figures = [(topic, two.pairs, *_figures(two)) for topic, each in found for two in each.between]
        return frame(("topic", "pairs", *_BETWEEN), figures)

    def confusion(self, first: str, second: str) -> "DataFrame":
        """How many pairs got each grade from the first, by row, and each from the second, by column."""
        (two,) = (each for each in self.overall.between if {each.first, each.second} == {first, second})
        counts = (two.confusion if two.first == first else two.confusion.T).tolist()
        rows = [
            (f"{value} {self.scale.label(value)}", *row) for value, row in zip(self.scale.values, counts, strict=True)
        ]
        return frame((f"{first} \\ {second}", *map(str, self.scale.values)), rows)

    def confusion_counts(self) -> "DataFrame":
        """Every cell of every confusion matrix, as a row."""
        rows = [
            (two.first, two.second, first_grade, second_grade, count)
            for two in self.overall.between
            for first_grade, counts in zip(self.overall.values, two.confusion.tolist(), strict=True)
            for second_grade, count in zip(self.overall.values, counts, strict=True)
        ]
        return frame(("first", "second", "first_grade", "second_grade", "pairs"), rows)

    @cached_property
    def _all_by_topic(self) -> dict[str, Agreement]:
        return self._of_all.by_topic(between=False)

    @cached_property
    def _taus(self) -> dict[TwoAssessors, float]:
        """From only what both graded: otherwise tau would measure who judged more, not how they differ."""
        if not self.overall.between or len(self._context.run_cache.run_set(self._topics).names) < 2:
            return {}
        table = GradeTable(self._grades.by_name)
        runs, highest, numbers = self._context.run_cache.graded_with_numbers(self._topics, {}, table.pairs)
        np.maximum.at(highest, numbers[table.places], table.grades.astype(np.int16))
        sets = (
            (numbers[both.pairs], grades.astype(np.int16))
            for both in table.in_common()
            for grades in (both.first_grades, both.second_grades)
        )
        rescored = Rescorer(runs, highest, self.measure, self.level).values(sets)
        scores = (overall_values(self.measure, values) for _, values in rescored)
        return {two: kendall_tau(next(scores), next(scores)) for two in stoppable(self.overall.between)}


def _graded_twice(states: Iterable[TopicState], chosen: Sequence[Assessor]) -> dict[str, dict[Pair, int]]:
    """By name, each one's grades of the pairs that another of them graded too. No figure rests on any others."""
    given: dict[str, dict[Pair, int]] = {each.id: {} for each in chosen}
    for state in stoppable(states):
        if len(present := [who for who in state.by_assessor if who in given]) > 1:
            own = {who: state.own_grades(who) for who in present}
            counts = Counter(chain.from_iterable(own.values()))
            pairs = {document: (state.id, document) for document, count in counts.items() if count > 1}
            for who, grades in own.items():
                given[who].update({pairs[document]: grade for document, grade in grades.items() if document in pairs})
    return {each.name: given[each.id] for each in chosen}


def _precedence(assessor: Assessor) -> tuple[int, str]:
    return (BASE, PERSON, MODEL).index(assessor.kind), assessor.name


def _figures(two: TwoAssessors) -> list[float]:
    return [getattr(two, name) for name in _BETWEEN]


def _shown(value: float) -> str:
    return "undefined" if math.isnan(value) else f"{value:.3f}"
