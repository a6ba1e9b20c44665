"""A campaign's runs in memory, loaded once and kept while they and the topics stay the same."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import RLock

import numpy as np

from assessor.errors import AssessorError
from assessor.model import Qrels
from assessor.ranking import UNJUDGED, Grades, PairNumbers, Run, RunSet
from assessor.store import runs as stored
from assessor.store.database import Database
from assessor.store.run_lines import decode


class RunCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._lock = RLock()
        self._key: object = None
        self._runs = RunSet.build([], [])
        self._numbered: dict[str, tuple[Mapping[str, int], PairNumbers, Grades]] = {}

    def load(self, name: str) -> Run:
        """One whole run, with its scores and the lines of every topic."""
        with self._database.read() as transaction:
            record = require_run(stored.load_records(transaction), name)
            parquet = stored.load_parquet(transaction, name)
        return decode(record, parquet)

    def run_set(self, topics: Sequence[str]) -> RunSet:
        """All runs over these topics."""
        with self._lock:
            with self._database.read() as transaction:
                records = stored.load_records(transaction)
                key = (tuple(topics), [(record.name, record.digest) for record in records.values()])
                if key == self._key:
                    return self._runs
                parquets = [stored.load_parquet(transaction, name) for name in records]
            with ThreadPoolExecutor() as threads:
                self._runs = RunSet.build(threads.map(decode, records.values(), parquets), topics)
            self._key, self._numbered = key, {}
            return self._runs

    def graded(self, topics: Sequence[str], qrels: Qrels) -> tuple[RunSet, Grades]:
        """As `RunSet.graded`, but looking up only the topics whose grades differ from the last call's."""
        with self._lock:
            runs = self.run_set(topics)
            stale = {t: qrels[t] for t in topics if t in qrels and not self._is_numbered(t, qrels[t])}
            if stale:
                runs, fresh = runs.graded(stale)
                self._runs = runs
                self._remember(stale, fresh)
            grades = np.full(runs.pair_count, UNJUDGED, np.int16)
            for topic in qrels.keys() & self._numbered.keys():
                _, numbers, values = self._numbered[topic]
                grades[numbers] = values
            return runs, grades

    def _is_numbered(self, topic: str, grades: Mapping[str, int]) -> bool:
        known = self._numbered.get(topic)
        return known is not None and (known[0] is grades or known[0] == grades)

    def _remember(self, qrels: Qrels, grades: Grades) -> None:
        numbers = np.flatnonzero(grades != UNJUDGED).astype(np.int32)
        topics = self._runs.pair_topics[numbers]
        sizes = np.bincount(topics, minlength=len(self._runs.topics))
        by_topic = np.split(numbers[np.argsort(topics, kind="stable")], sizes.cumsum())
        for topic, of_topic in zip(self._runs.topics, by_topic, strict=False):
            if topic in qrels:
                self._numbered[topic] = (qrels[topic], of_topic, grades[of_topic])


def require_run(records: Mapping[str, stored.RunRecord], name: str) -> stored.RunRecord:
    if name not in records:
        raise AssessorError(f'There is no run named "{name}". Names are case-sensitive.')
    return records[name]
