"""Scores of many runs at once, equal to those of `trec_eval -c`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from assessor.errors import AssessorError
from assessor.model import MAX_GRADE
from assessor.ranking import Floats, Grades, RunSet
from assessor.scoring import formulas
from assessor.scoring.join import ANY_GRADE, Join, TopicGrades
from assessor.scoring.measures import Measure, parse_measure
from assessor.stopping import checkpoint

if TYPE_CHECKING:
    import pandas as pd

ALL_TOPICS = "all"
COLUMNS = ("run", "topic", "measure", "value")


@dataclass(frozen=True)
class ScoreOptions:
    level: int = 1
    judged_only: bool = False
    max_depth: int | None = None
    topics: frozenset[str] | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.level <= MAX_GRADE:
            raise AssessorError(f"The relevance level must be from 1 to {MAX_GRADE:,}, not {self.level}.")
        if self.max_depth is not None and self.max_depth < 1:
            raise AssessorError(f"The maximum depth must be 1 or more, not {self.max_depth}.")

    def __str__(self) -> str:
        parts = [f"relevance level {self.level}"]
        if self.max_depth:
            parts.append(f"rankings cut at {self.max_depth:,}")
        if self.judged_only:
            parts.append("judged documents only")
        return "; ".join(parts)

    def covers(self, topic: str) -> bool:
        return self.topics is None or topic in self.topics


DEFAULT_OPTIONS = ScoreOptions()


@dataclass(frozen=True, eq=False)
class Scores:
    runs: tuple[str, ...]
    topics: tuple[str, ...]
    measures: tuple[Measure, ...]
    values: Floats
    """By measure, run and topic; NaN where a measure is undefined."""
    overall: Floats
    """By measure and run: the mean, but the sum for counts and the geometric mean for GMAP. NaN over no topics."""
    topic_names: Mapping[str, str] = field(default_factory=dict)
    """What people read in place of an id, where the topics' titles are known."""

    def topic_name(self, topic: str) -> str:
        return self.topic_names.get(topic, topic)

    def of_runs(self, runs: Sequence[str]) -> "Scores":
        chosen = list(map(self.run_index, runs))
        return replace(self, runs=tuple(runs), values=self.values[:, chosen], overall=self.overall[:, chosen])

    def of_measure(self, measure: Measure) -> "Scores":
        """A copy."""
        chosen = [self.measure_index(measure)]
        return replace(self, measures=(measure,), values=self.values[chosen], overall=self.overall[chosen])

    def measure_index(self, measure: Measure | str) -> int:
        """Where a measure is, under this name or another of its names."""
        names = [scored.name for scored in self.measures]
        name = measure if isinstance(measure, str) else measure.name
        if name not in names:
            wanted = parse_measure(name).trec_name
            name = next((scored.name for scored in self.measures if scored.trec_name == wanted), name)
        return _index(names, name, "measure")

    def run_index(self, run: str) -> int:
        return _index(self.runs, run, "run")

    def best_first(self, measure: Measure | str) -> list[int]:
        """The indexes of the runs, from the highest overall value down."""
        order: list[int] = np.argsort(-self.overall[self.measure_index(measure)], kind="stable").tolist()
        return order

    def of_run(self, run: int, per_topic: bool) -> Iterator[tuple[str, list[float]]]:
        """Each topic with its value of each measure, and last `all` with the overall ones. Counts are whole numbers."""
        topics = zip(self.topics, self.values[:, run].T.tolist(), strict=True) if per_topic else ()
        counts = [measure.is_count for measure in self.measures]
        for topic, values in (*topics, (ALL_TOPICS, self.overall[:, run].tolist())):
            yield topic, [int(value) if count else value for value, count in zip(values, counts, strict=True)]

    def rows(self, per_topic: bool = False) -> Iterator[tuple[str, str, str, float]]:
        """Run, topic, measure and value, with the topic `all` for the overall value."""
        for index, run in enumerate(self.runs):
            for topic, values in self.of_run(index, per_topic):
                for measure, value in zip(self.measures, values, strict=True):
                    yield run, topic, measure.name, value

    def frame(self, per_topic: bool = False) -> "pd.DataFrame":
        import pandas as pd

        types = dict.fromkeys(COLUMNS, "str") | {"value": "float64"}
        return pd.DataFrame(self.rows(per_topic), columns=list(COLUMNS)).astype(types)


def _index(names: Sequence[str], name: str, noun: str) -> int:
    if name not in names:
        known = ", ".join(names[:10]) + (", ..." if len(names) > 10 else "")
        raise AssessorError(f'The {noun} "{name}" was not scored. Use one of: {known}')
    return names.index(name)


def evaluate(
    runs: RunSet, grades: Grades, measures: Sequence[Measure], options: ScoreOptions = DEFAULT_OPTIONS
) -> Scores:
    """Score the topics of `runs` that have a graded pair."""
    qrels = TopicGrades.of(runs, grades)
    parts = [evaluate_join(Join(part, qrels), measures, options) for part in runs.parts()]
    values = np.concatenate([part.values for part in parts], axis=1)
    return replace(parts[0], runs=runs.names, values=values, overall=np.hstack([part.overall for part in parts]))


def evaluate_join(join: Join, measures: Sequence[Measure], options: ScoreOptions) -> Scores:
    """`evaluate`, for a caller who scores many sets of runs against the same `TopicGrades`."""
    runs, join = join.runs, join.top(options.max_depth)
    scored = scored_topics(join, options)
    values = np.empty((len(measures), len(runs.names), len(scored)))
    overall = np.empty(values.shape[:2])
    for index, measure in enumerate(measures):
        values[index] = ranking_values(join, measure, options).reshape(len(runs.names), len(runs.topics))[:, scored]
        overall[index] = overall_values(measure, values[index])
    return Scores(runs.names, tuple(runs.topics[index] for index in scored), tuple(measures), values, overall)


def scored_part(runs: RunSet, measure: Measure) -> RunSet:
    """The runs without the ranks that this measure never reads, for a caller who scores them many times."""
    return runs.top(measure.cutoff) if measure.cutoff and not measure.judged_only else runs


def scored_topics(join: Join, options: ScoreOptions) -> list[int]:
    graded: list[int] = np.flatnonzero(join.qrels.count(ANY_GRADE)).tolist()
    return graded if options.topics is None else [each for each in graded if options.covers(join.runs.topics[each])]


def ranking_values(join: Join, measure: Measure, options: ScoreOptions) -> Floats:
    checkpoint()
    family = measure.family
    # Judged would always read 1 on judged documents only, and hide how much was left out.
    if (options.judged_only or measure.judged_only) and family.formula is not formulas.judged_share:
        join = join.judged_only
    default = family.parameter.default if family.parameter else None
    parameter = (default or 0.0) if measure.parameter is None else measure.parameter
    setting = formulas.Setting(measure.level or options.level, measure.level is not None, measure.cutoff, parameter)
    return np.asarray(family.formula(join.top(measure.cutoff), setting), np.float64)


def additive(measure: Measure, values: Floats) -> Floats:
    """Values on the scale on which they are averaged: logarithms for GMAP."""
    return np.log(np.maximum(values, formulas.GMAP_FLOOR)) if measure.is_geometric else values


def overall_values(measure: Measure, values: Floats) -> Floats:
    """Each run's, from its values by topic."""
    values = additive(measure, values)
    # One topic after another, as in trec_eval: NumPy's pairwise sum can round a mean such as 0.31875 the other way.
    totals: Floats = np.nancumsum(values, axis=1)[:, -1] if values.shape[1] else np.zeros(len(values))
    if measure.is_count:
        return totals
    means = formulas.share(totals, np.count_nonzero(~np.isnan(values), axis=1), undefined=np.nan)
    return np.exp(means) if measure.is_geometric else means
