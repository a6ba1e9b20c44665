"""Scoring runs one at a time against fixed qrels, so that no run has to be kept."""

from collections.abc import Iterable, Sequence
from itertools import chain, count, repeat

import numpy as np

from assessor.arrays import offsets_of, positions_in, ranges, to_arrow, to_numpy, to_strings
from assessor.model import Qrels, id_order
from assessor.ranking import UNJUDGED, Ints, PairNumbers, Run, RunSet
from assessor.scoring.evaluate import ScoreOptions, Scores, evaluate_join
from assessor.scoring.join import Join, TopicGrades
from assessor.scoring.measures import MAX_CUTOFF, Measure


class Scorer:
    """Numbers only the graded pairs; one more number stands for all the rest."""

    def __init__(self, qrels: Qrels, measures: Sequence[Measure], options: ScoreOptions) -> None:
        self._measures, self._options = tuple(measures), options
        topics = sorted((topic for topic in qrels if qrels[topic] and options.covers(topic)), key=id_order)
        sizes = [len(qrels[topic]) for topic in topics]
        pair_topics = np.append(np.repeat(np.arange(len(topics)), sizes), 0).astype(np.int32)
        documents = to_strings(chain(*(qrels[topic] for topic in topics), [""]))
        grades = np.fromiter(chain(*(qrels[topic].values() for topic in topics), [UNJUDGED]), np.int16)
        self._no_runs = RunSet((), tuple(topics), np.empty(0, np.int32), np.zeros(1, np.int64), pair_topics, documents)
        self._grades = TopicGrades.of(self._no_runs, grades)

        numbers = count()
        self._by_id = [dict(zip(qrels[topic], numbers, strict=False)) for topic in topics]
        self._unjudged = len(grades) - 1

        # Most grades are 0, and below this depth no measure tells those from unjudged, so they are not looked up.
        self._full_depth = max((_depth_of_all_grades(measure, options) for measure in measures), default=0)
        wanted = np.flatnonzero(grades > 0)
        encoded = documents.take(to_arrow(wanted)).dictionary_encode()
        self._documents = encoded.dictionary
        keys = pair_topics[wanted].astype(np.int64) * len(self._documents) + to_numpy(encoded.indices, np.int64)
        order = np.argsort(keys)
        self._keys, self._numbers = keys[order], wanted[order]

    @property
    def topics(self) -> tuple[str, ...]:
        return self._no_runs.topics

    def score(self, runs: Iterable[Run]) -> Scores:
        parts = [self._evaluate(self._no_runs), *(self._evaluate(self._numbered(run)) for run in runs)]
        names = tuple(name for part in parts for name in part.runs)
        values = np.concatenate([part.values for part in parts], axis=1)
        overall = np.concatenate([part.overall for part in parts], axis=1)
        return Scores(names, self.topics, self._measures, values, overall)

    def _evaluate(self, runs: RunSet) -> Scores:
        return evaluate_join(Join(runs, self._grades), self._measures, self._options)

    def _numbered(self, run: Run) -> RunSet:
        starts, lengths = run.spans(self.topics)
        numbers = np.full(len(run.documents), self._unjudged, np.int32)
        if self._full_depth < lengths.max(initial=0):
            self._number_positive(run, numbers)
        if self._full_depth:
            self._number_all(run, numbers, starts, np.minimum(lengths, self._full_depth))
        lines, pairs = numbers.take(ranges(starts, lengths)), self._no_runs
        return RunSet((run.name,), self.topics, lines, offsets_of(lengths), pairs.pair_topics, pairs.pair_documents)

    def _number_all(self, run: Run, numbers: PairNumbers, starts: Ints, lengths: Ints) -> None:
        for by_id, start, length in zip(self._by_id, starts.tolist(), lengths.tolist(), strict=True):
            documents = run.documents.slice(start, length).to_pylist()
            numbers[start : start + length] = list(map(by_id.get, documents, repeat(self._unjudged)))

    def _number_positive(self, run: Run, numbers: PairNumbers) -> None:
        indexes = {topic: index for index, topic in enumerate(self.topics)}
        topic_of = np.array([indexes.get(topic, -1) for topic in run.topics], np.int64)
        lines, documents = positions_in(run.documents, self._documents)
        keys = np.repeat(topic_of, np.diff(np.searchsorted(lines, run.offsets))) * len(self._documents) + documents
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        graded = self._keys[places] == keys
        numbers[lines[graded]] = self._numbers[places[graded]]


def _depth_of_all_grades(measure: Measure, options: ScoreOptions) -> int:
    """How far down a measure can tell a grade of 0 or less from none."""
    if options.judged_only or measure.judged_only:
        return MAX_CUTOFF
    return (measure.cutoff or MAX_CUTOFF) if measure.family.sees_nonrelevant else 0
