"""Scoring runs one at a time against fixed qrels, so that no run has to be kept."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, compress, pairwise, repeat, starmap

import numpy as np
import pyarrow as pa

from assessor.arrays import HashFilter, PairTable, hash_pairs, offsets_of, to_arrow, to_strings
from assessor.model import MAX_GRADE, Qrels, id_order
from assessor.ranking import UNJUDGED, Grades, Ints, Run, RunSet
from assessor.scoring.evaluate import ScoreOptions, Scores, evaluate_join
from assessor.scoring.join import Join, TopicGrades
from assessor.scoring.measures import MAX_CUTOFF, Measure

# Measures ask only for a line's grade, so here all pairs with one grade share a number: its place in this array.
_GRADE_OF_NUMBER = np.array([UNJUDGED, *range(-MAX_GRADE, MAX_GRADE + 1)], np.int16)
_NO_GRADE = -MAX_GRADE - 1
_NO_LINES = np.empty(0, np.int16)


class Scorer:
    def __init__(self, qrels: Qrels, measures: Sequence[Measure], options: ScoreOptions) -> None:
        self.topics = tuple(sorted((topic for topic in qrels if qrels[topic] and options.covers(topic)), key=id_order))
        self._measures, self._options = tuple(measures), options
        self._qrels = [qrels[topic] for topic in self.topics]
        topics = np.repeat(np.arange(len(self.topics), dtype=np.int32), [len(grades) for grades in self._qrels])
        grades = np.fromiter(chain.from_iterable(grades.values() for grades in self._qrels), np.int16)
        self._grades = TopicGrades(_GRADE_OF_NUMBER, topics, grades, len(self.topics))

        # Most grades are 0, and below this depth no measure tells those from unjudged, so they are not looked up.
        self._full_depth = max((_depth_of_all_grades(measure, options) for measure in measures), default=0)
        positive = grades > 0
        documents = to_strings(compress(chain.from_iterable(self._qrels), positive.tolist()))
        self._positive_pairs, self._positive_grades = PairTable(topics[positive], documents), grades[positive]
        self._positive_filter = HashFilter(hash_pairs(self.topics, offsets_of(self._grades.count(1)), documents))
        self._indexes = {topic: index for index, topic in enumerate(self.topics)}

    def grades_of(self, run: Run) -> dict[str, Grades]:
        """All that `score` needs of each of the run's rankings. Several threads may call this at once."""
        starts, lengths = run.spans(self.topics)
        grades = np.full(len(run.documents), _NO_GRADE, np.int16)
        if self._full_depth < lengths.max(initial=0):
            self._look_up_positive(run, grades)
        if self._full_depth:
            self._look_up_all(run, grades, starts, np.minimum(lengths, self._full_depth))
        spans = zip(run.topics, pairwise(run.offsets.tolist()), strict=True)
        return {topic: grades[start:end] for topic, (start, end) in spans}

    def score(self, runs: Iterable[tuple[str, Mapping[str, Grades]]]) -> Scores:
        """Runs by their names and `grades_of`."""
        nothing = self._evaluate((), _NO_LINES, np.empty(0, np.int64))
        parts = [nothing, *starmap(self._score_run, runs)]
        names = tuple(name for part in parts for name in part.runs)
        values = np.concatenate([part.values for part in parts], axis=1)
        overall = np.concatenate([part.overall for part in parts], axis=1)
        return Scores(names, self.topics, self._measures, values, overall)

    def _score_run(self, name: str, grades: Mapping[str, Grades]) -> Scores:
        rankings = [grades.get(topic, _NO_LINES) for topic in self.topics]
        lengths = np.fromiter(map(len, rankings), np.int64)
        return self._evaluate((name,), np.concatenate([_NO_LINES, *rankings]), lengths)

    def _evaluate(self, names: tuple[str, ...], grades: Grades, lengths: Ints) -> Scores:
        numbers, no_pairs = np.subtract(grades, _NO_GRADE, dtype=np.int32), np.empty(0, np.int32)
        runs = RunSet(names, self.topics, numbers, offsets_of(lengths), no_pairs, pa.nulls(0, pa.string()))
        return evaluate_join(Join(runs, self._grades), self._measures, self._options)

    def _look_up_all(self, run: Run, grades: Grades, starts: Ints, lengths: Ints) -> None:
        for graded, start, length in compress(
            zip(self._qrels, starts.tolist(), lengths.tolist(), strict=True), lengths
        ):
            documents = run.documents.slice(start, length).to_pylist()
            grades[start : start + length] = list(map(graded.get, documents, repeat(_NO_GRADE)))

    def _look_up_positive(self, run: Run, grades: Grades) -> None:
        topics = np.array([self._indexes.get(topic, -1) for topic in run.topics], np.int32)
        lines = self._positive_filter.candidates(run.pair_hashes)
        of_lines = np.repeat(topics, np.diff(np.searchsorted(lines, run.offsets)))
        found, places = self._positive_pairs.find(of_lines, run.documents.take(to_arrow(lines)))
        grades[lines[found]] = self._positive_grades[places]


def _depth_of_all_grades(measure: Measure, options: ScoreOptions) -> int:
    """How far down a measure can tell a grade of 0 or less from none."""
    if options.judged_only or measure.judged_only:
        return MAX_CUTOFF
    return (measure.cutoff or MAX_CUTOFF) if measure.family.sees_nonrelevant else 0
