"""Scoring runs one at a time against fixed qrels, so that no run has to be kept."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from assessor.arrays import offsets_of, positions_in, ranges, to_arrow, to_numpy, to_strings
from assessor.model import Qrels, id_order
from assessor.ranking import UNJUDGED, PairNumbers, Run, RunSet
from assessor.scoring.evaluate import ScoreOptions, Scores, evaluate_join
from assessor.scoring.join import ANY_GRADE, Join, TopicGrades
from assessor.scoring.measures import Measure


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

        # Most grades are 0 and most measures treat those as unjudged, so they need not be looked up.
        needs_all = options.judged_only or any(one.judged_only or one.family.sees_nonrelevant for one in measures)
        wanted = np.flatnonzero(grades >= (ANY_GRADE if needs_all else 1))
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
        lines, pairs = self._pair_numbers(run).take(ranges(starts, lengths)), self._no_runs
        return RunSet((run.name,), self.topics, lines, offsets_of(lengths), pairs.pair_topics, pairs.pair_documents)

    def _pair_numbers(self, run: Run) -> PairNumbers:
        indexes = {topic: index for index, topic in enumerate(self.topics)}
        topic_of = np.array([indexes.get(topic, -1) for topic in run.topics], np.int64)
        lines, documents = positions_in(run.documents, self._documents)
        keys = np.repeat(topic_of, np.diff(np.searchsorted(lines, run.offsets))) * len(self._documents) + documents
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        graded = self._keys[places] == keys
        numbers = np.full(len(run.documents), self._no_runs.pair_count - 1, np.int32)
        numbers[lines[graded]] = self._numbers[places[graded]]
        return numbers
