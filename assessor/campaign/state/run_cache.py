"""A campaign's runs in memory, loaded once and kept while they and the topics stay the same."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import RLock

import numpy as np

from assessor.errors import AssessorError
from assessor.model import Pair, Qrels
from assessor.ranking import UNJUDGED, Grades, Mask, PairNumbers, Run, RunSet
from assessor.stopping import holding, stoppable
from assessor.store.database import Database
from assessor.store.queries import runs as stored
from assessor.store.queries.run_checksums import load_parquet, load_parquet_of
from assessor.store.queries.run_lines import decode
from assessor.store.recovery.integrity import check_database


class _Changed(Exception):
    """A run was replaced or removed while the others were being read."""


class RunCache:
    _needs_scores = False
    """Whether `_prepared` does. The lines are stored in ranking order."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = RLock()
        self._key: object = None
        self._runs = RunSet.build([], [])
        self._numbers: dict[str, dict[str, int]] = {}
        self._grades: dict[str, tuple[Mapping[str, int], PairNumbers, Grades]] = {}

    def load(self, name: str) -> Run:
        """One whole run, with its scores and the lines of every topic."""
        check_database(self._database)
        with self._database.read() as transaction:
            record = require_run(stored.load_records(transaction, name), name)
            parquet = load_parquet(transaction, name)
        return decode(record, parquet)

    def run_set(self, topics: Sequence[str]) -> RunSet:
        """All runs over these topics."""
        check_database(self._database)
        with holding(self._lock):
            while True:
                with self._database.read() as transaction:
                    records = stored.load_records(transaction).values()
                key = (tuple(topics), [(record.name, record.digest) for record in records])
                if key == self._key:
                    return self._runs
                with suppress(_Changed):
                    self._runs = self._build(records, topics)
                    self._key, self._numbers, self._grades = key, {}, {}
                    return self._runs

    def graded(self, topics: Sequence[str], qrels: Qrels) -> tuple[RunSet, Grades]:
        """As `RunSet.graded`, but quick when called again. A topic's grades must not be changed in place."""
        runs, grades, _ = self.graded_with_pool(topics, qrels, {})
        return runs, grades

    def graded_with_pool(
        self, topics: Sequence[str], qrels: Qrels, pool: Mapping[str, Collection[str]]
    ) -> tuple[RunSet, Grades, Mask]:
        """`graded`, and which pairs are in this pool, which has the documents of each topic."""
        with holding(self._lock):
            self.run_set(topics)
            stale = {t: qrels[t] for t in topics if t in qrels and self._grades.get(t, (None,))[0] is not qrels[t]}
            for topic, numbers in self._number(stale).items():
                self._grades[topic] = qrels[topic], numbers, np.fromiter(qrels[topic].values(), np.int16)
            pooled_numbers = self._number(pool)
            grades, pooled = np.full(self._runs.pair_count, UNJUDGED, np.int16), np.zeros(self._runs.pair_count, bool)
            for topic in qrels.keys() & self._grades.keys():
                _, numbers, values = self._grades[topic]
                grades[numbers] = values
            for numbers in pooled_numbers.values():
                pooled[numbers] = True
            return self._runs, grades, pooled

    def graded_with_numbers(
        self, topics: Sequence[str], qrels: Qrels, pairs: Sequence[Pair]
    ) -> tuple[RunSet, Grades, PairNumbers]:
        """`graded`, and the numbers of these pairs, whether or not they have a grade."""
        documents: dict[str, list[str]] = {}
        for topic, document in pairs:
            documents.setdefault(topic, []).append(document)
        with holding(self._lock):
            runs, grades, _ = self.graded_with_pool(topics, qrels, documents)
            return runs, grades, np.array([self._numbers[topic][document] for topic, document in pairs], np.int32)

    def _build(self, records: Collection[stored.RunRecord], topics: Sequence[str]) -> RunSet:
        threads = ThreadPoolExecutor()
        try:
            decoded = partial(decode, with_scores=self._needs_scores)
            runs = threads.map(decoded, records, map(self._parquet, stoppable(records)))
            return RunSet.build(map(self._prepared, runs), topics)
        finally:
            threads.shutdown(cancel_futures=True)

    def _parquet(self, record: stored.RunRecord) -> bytes:
        """A read for each run, because nobody can commit to a file while it is being read."""
        with self._database.read() as transaction:
            parquet = load_parquet_of(transaction, record)
        if parquet is None:
            raise _Changed
        return parquet

    def _prepared(self, run: Run) -> Run:
        return run

    def _number(self, documents: Mapping[str, Collection[str]]) -> dict[str, PairNumbers]:
        """The numbers of these pairs. Each is searched for among the runs' pairs only once."""
        topics = self._runs.topics
        known = {index: self._numbers.setdefault(topic, {}) for index, topic in enumerate(topics) if topic in documents}
        unknown = {
            index: [each for each in documents[topics[index]] if each not in known[index]] for index in stoppable(known)
        }
        self._runs, found = self._runs.with_pairs_of({index: ids for index, ids in unknown.items() if ids})
        for index, numbers in found.items():
            known[index].update(zip(unknown[index], numbers.tolist(), strict=True))
        return {
            topics[index]: np.fromiter(map(of_topic.__getitem__, documents[topics[index]]), np.int32)
            for index, of_topic in stoppable(known.items())
        }


def require_run(records: Mapping[str, stored.RunRecord], name: str) -> stored.RunRecord:
    if name not in records:
        raise AssessorError(f'There is no run named "{name}". Names are case-sensitive.')
    return records[name]
