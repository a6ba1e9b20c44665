"""A campaign's pool, round by round."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from assessor.campaign.assigning import assign_to_owners
from assessor.campaign.context import Context
from assessor.campaign.frames import frame
from assessor.campaign.importing import DEFAULT_OPTIONS, ImportSummary, check_topic_ids
from assessor.campaign.run_cache import require_run
from assessor.errors import AssessorError
from assessor.formats.options import ReadOptions, Source
from assessor.model import Pair, Progress, counted, examples, no_progress
from assessor.pooling.depth import depth_pool
from assessor.ranking import RunSet
from assessor.store import pool as stored
from assessor.store.documents import document_ids
from assessor.store.pool import Round
from assessor.store.runs import load_records

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_PAIRS_OF_ALL = 2_000_000


@dataclass(frozen=True)
class RoundSummary:
    number: int | None
    """None for a dry run, and when there was nothing new to add."""
    new_by_topic: Mapping[str, int]
    pool_size: int

    @property
    def new_pairs(self) -> int:
        return sum(self.new_by_topic.values())


class Pool:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add_depth(
        self,
        depth: int,
        *,
        runs: Sequence[str] | None = None,
        topics: Collection[str] | None = None,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> RoundSummary:
        """Pool the top `depth` of the chosen runs, or of all. Only pairs that are new make up the round."""
        if depth < 1:
            raise AssessorError("The depth must be 1 or more.")
        progress("Loading runs", None)
        snapshot = self._context.ledger.snapshot()
        covered = [snapshot.state(topic).id for topic in topics] if topics is not None else list(snapshot.states)
        chosen = self._chosen_runs(snapshot.setup.topics_in_use, runs)
        pairs = _pairs(chosen, np.flatnonzero(depth_pool(chosen, depth)))
        progress("Saving the pool", None)
        return self._add(Round(0, "depth", depth, runs=chosen.names, topics=tuple(covered)), pairs, dry_run)

    def add_all(self, *, dry_run: bool = False) -> RoundSummary:
        """Pool every document for every topic, as suits a small collection."""
        topics = self._context.setup().topics_in_use
        with self._context.database.read() as transaction:
            documents = document_ids(transaction)
        if not topics or not documents:
            raise AssessorError("Pooling everything needs topics and documents. Import them first.")
        if len(topics) * len(documents) > MAX_PAIRS_OF_ALL:
            raise AssessorError(
                f"Every document for every topic makes {len(topics) * len(documents):,} pairs, and the limit is "
                f"{MAX_PAIRS_OF_ALL:,}. Pool from runs, or import a list of pairs."
            )
        pairs = ((topic, document) for topic in topics for document in documents)
        return self._add(Round(0, "all", topics=topics), pairs, dry_run)

    def add_pairs(self, source: Source, *, options: ReadOptions = DEFAULT_OPTIONS) -> ImportSummary:
        """Pool the pairs that a file lists."""
        from assessor.formats.pool import read_pool

        setup, notes = self._context.setup(), list[str]()
        if not setup.topics_in_use:
            raise AssessorError("A pool needs topics. Import them first.")
        pairs = set(read_pool(source, options, notes, list(setup.topics.values())))
        listed = {topic for topic, _ in pairs}
        check_topic_ids(source, listed, setup.topics)
        if left_out := sorted(listed.difference(setup.topics_in_use)):
            notes.append(f"Left out: {counted(len(left_out), 'topic')} not in use here ({examples(left_out)}).")
        covered = tuple(topic for topic in setup.topics_in_use if topic in listed)
        added = self._add(Round(0, "list", topics=covered), pairs, dry_run=False).new_pairs
        return ImportSummary("pair", added, 0, sum(topic not in left_out for topic, _ in pairs) - added, notes)

    def withdraw_last_round(self) -> None:
        """Take its pairs out of the pool. Their judgments stay, and go on counting."""
        with self._context.change() as transaction:
            rounds = stored.load_rounds(transaction)
            if not rounds:
                raise AssessorError("There is no round to withdraw.")
            stored.delete_round(transaction, rounds[-1].number)

    def pairs(self) -> list[Pair]:
        """The pool of the topics in use."""
        states = self._context.ledger.snapshot().states
        return [(topic, document) for topic, state in states.items() for document in sorted(state.pooled)]

    def rounds(self) -> "DataFrame":
        with self._context.database.read() as transaction:
            rounds, sizes = stored.load_rounds(transaction), stored.round_sizes(transaction)
        rows = [
            (r.number, r.strategy, r.depth, r.budget, len(r.runs), len(r.topics), sizes.get(r.number, 0), r.created_at)
            for r in rounds
        ]
        return frame(("round", "strategy", "depth", "budget", "runs", "topics", "pairs", "added"), rows)

    def table(self) -> "DataFrame":
        """Per topic: the pairs pooled, how many of those have a grade, and how many lack their text."""
        snapshot = self._context.ledger.snapshot()
        rows = [
            (
                topic,
                snapshot.setup.topics[topic].title,
                len(state.pooled),
                len(state.pooled) - len(state.ungraded),
                len(state.without_text),
            )
            for topic, state in snapshot.states.items()
        ]
        return frame(("topic", "title", "pooled", "graded", "no_text"), rows)

    def _chosen_runs(self, topics: Sequence[str], names: Sequence[str] | None) -> RunSet:
        with self._context.database.read() as transaction:
            records = load_records(transaction)
        chosen = [require_run(records, name).name for name in dict.fromkeys(records if names is None else names)]
        if not topics or not chosen:
            raise AssessorError("A depth pool needs topics and at least one run. Import or choose them first.")
        runs = self._context.run_cache.run_set(topics)
        return runs if names is None else runs.select(chosen)

    def _add(self, new_round: Round, pairs: Iterable[Pair], dry_run: bool) -> RoundSummary:
        with self._context.database.read() if dry_run else self._context.change() as transaction:
            snapshot = self._context.ledger.snapshot_in(transaction)
            new: dict[str, list[str]] = {topic: [] for topic in new_round.topics if topic in snapshot.states}
            for topic, document in pairs:
                if topic in new and document not in snapshot.states[topic].pooled:
                    new[topic].append(document)
            counts = {topic: len(documents) for topic, documents in new.items()}
            size = sum(counts.values()) + sum(len(state.pooled) for state in snapshot.states.values())
            if dry_run or not any(counts.values()):
                return RoundSummary(None, counts, size)
            number = max((each.number for each in stored.load_rounds(transaction)), default=0) + 1
            added = ((topic, document) for topic, documents in new.items() for document in documents)
            stored.insert_round(transaction, replace(new_round, number=number), added)
            for topic, documents in new.items():
                assign_to_owners(transaction, snapshot.states[topic], documents)
        return RoundSummary(number, counts, size)


def _pairs(runs: RunSet, numbers: NDArray[np.integer]) -> list[Pair]:
    topics = [runs.topics[index] for index in runs.pair_topics[numbers].tolist()]
    return list(zip(topics, runs.pair_documents.take(numbers).to_pylist(), strict=True))
