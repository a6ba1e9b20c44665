"""A campaign's pool, round by round."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from assessor.arrays import to_strings
from assessor.campaign.collection.importing import DEFAULT_OPTIONS, ImportSummary, check_topic_ids
from assessor.campaign.pool.adding import add_round, withdraw_last_round
from assessor.campaign.pool.checking import draw_sample
from assessor.campaign.pool.cost import Rate, RoundSummary, load_rate, new_to_judge
from assessor.campaign.pool.planning import Plan, late_pairs, make_plan
from assessor.campaign.pool.pooled_runs import choose_runs, graded_runs, on_topics, only, pairs_of, pool_mask
from assessor.campaign.pool.search_rounds import open_pairs, with_open_round
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.pool_depth import PoolDepth
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError, Message, Option
from assessor.formats.options import Input, ReadOptions, label_of
from assessor.model import Pair, Progress, counted, no_progress
from assessor.pooling.depth import depth_pool
from assessor.pooling.strategies import CHECK, STRATEGIES, next_round, strategy_named
from assessor.store.queries import pool as stored
from assessor.store.queries.documents import (
    document_ids,
    load_fingerprints,
    load_revision,
    ranked_ids,
    shared_fingerprints,
)
from assessor.store.queries.pool import SEARCH, Round

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_PAIRS_OF_ALL = 2_000_000
MAX_DEPTH = 1_000_000


class Pool:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._duplicates: tuple[str, Mapping[str, str]] = ("", {})
        self._with_text: tuple[str, pa.Array] | None = None

    @property
    def depth(self) -> int | None:
        """The depth to which most topics are pooled, if a round had one."""
        with self._context.database.read() as transaction:
            rounds = stored.load_rounds(transaction)
        return PoolDepth.of(rounds, self._context.setup().topics_in_use).usual

    @property
    def rate(self) -> Rate:
        """How pairs are turned into hours."""
        return load_rate(self._context.database, self._context.setup())

    def plan(
        self,
        *,
        runs: Sequence[str] | None = None,
        runs_per_group: int | None = None,
        topics: Collection[str] | None = None,
    ) -> Plan:
        """What `add_depth` would cost at every depth. It changes nothing."""
        records, snapshot = choose_runs(self._context, runs, runs_per_group), self._context.snapshots.current()
        chosen = only(self._context.run_cache.run_set(snapshot.setup.topics_in_use), records)
        if topics is not None:
            chosen = on_topics(chosen, _covered(snapshot, topics))
        duplicates = self._shared_fingerprints(snapshot)
        return make_plan(snapshot, chosen, records, duplicates, self._ids_with_text(), self.rate)

    def add_depth(
        self,
        depth: int,
        *,
        runs: Sequence[str] | None = None,
        runs_per_group: int | None = None,
        topics: Collection[str] | None = None,
        models_only: bool = False,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> RoundSummary:
        """Pool the top `depth` of the chosen runs, or of all. Only pairs that are new make up the round.

        With `models_only`, people are not asked for them, until a later round for people takes them.
        """
        check_depth(depth)
        progress("Loading runs", None)
        records, snapshot = choose_runs(self._context, runs, runs_per_group), self._context.snapshots.current()
        chosen = only(self._context.run_cache.run_set(snapshot.setup.topics_in_use), records)
        pairs = pairs_of(chosen, np.flatnonzero(depth_pool(chosen, depth)))
        progress("Saving the pool", None)
        covered = _covered(snapshot, topics)
        return self._add(Round(0, "depth", depth, None, chosen.names, covered, models_only=models_only), pairs, dry_run)

    def add_by_strategy(
        self,
        strategy: str,
        budget: int,
        *,
        depth: int | None = None,
        runs: Sequence[str] | None = None,
        runs_per_group: int | None = None,
        topics: Collection[str] | None = None,
        with_model: str | None = None,
        dry_run: bool = False,
        progress: Progress = no_progress,
    ) -> RoundSummary:
        """Add `budget` ungraded pairs per topic, chosen from the runs' top `depth` by the grades so far.

        The strategy `check` adds so many on average, of the pairs for models only if there are any. It alone can be
        guided by the grades of the model `with_model`.
        """
        named = strategy_named(strategy)
        if with_model is not None and strategy != CHECK:
            raise AssessorError(Message(Option("with_model"), " goes only with ", Option("strategy", CHECK), "."))
        if not 1 <= budget <= MAX_DEPTH:
            raise AssessorError(f"The budget per topic must be from 1 to {MAX_DEPTH:,} pairs.")
        if depth is not None:
            check_depth(depth)
        progress("Loading runs", None)
        records, snapshot = choose_runs(self._context, runs, runs_per_group), self._context.snapshots.current()
        covered, names = _covered(snapshot, topics), tuple(record.name for record in records)
        progress("Choosing pairs", None)
        if strategy == CHECK:
            chances = draw_sample(self._context, snapshot, names, covered, budget, depth, with_model)
            pairs = list(chances)
        else:
            every_run, grades = graded_runs(self._context, snapshot)
            chosen = only(every_run, records)
            numbers = next_round(
                strategy,
                chosen if depth is None else chosen.top(depth),
                grades,
                pool_mask(chosen, snapshot),
                np.array([budget * (topic in covered) for topic in chosen.topics]),
                level=snapshot.setup.settings.scale.level,
                seed=self._context.identity.seed,
            )
            pairs, chances = pairs_of(chosen, numbers), {}
        notes = []
        if named.adaptive and (ungraded := sum(len(snapshot.states[topic].ungraded) for topic in covered)):
            notes.append(f"With {counted(ungraded, 'pooled pair')} not graded yet, the strategy has less to go on.")
        if strategy == CHECK and (unreadable := self._lacking_text(pairs)):
            notes.append(f"Import the missing text of {counted(unreadable, 'pair')}, or the sample may be unfair.")
        if named.greedy and self.depth is None:
            notes.append("No depth round lies beneath it, so some runs may hardly be judged.")
        progress("Saving the pool", None)
        new_round = Round(0, strategy, depth, budget, names, covered)
        summary = self._add(new_round, pairs, dry_run, chances)
        return replace(summary, notes=notes) if summary.new_pairs else summary

    def add_all(self, *, dry_run: bool = False) -> RoundSummary:
        """Pool every document for every topic, as suits a small collection."""
        topics = self._context.setup().topics_in_use
        with self._context.database.read() as transaction:
            documents = ranked_ids(transaction)
        if not topics or not documents:
            raise AssessorError("Pooling everything needs topics and documents. Import them first.")
        if len(topics) * len(documents) > MAX_PAIRS_OF_ALL:
            raise AssessorError(
                f"Every document for every topic makes {len(topics) * len(documents):,} pairs, and the limit is "
                f"{MAX_PAIRS_OF_ALL:,}. Pool from runs, or import a list of pairs."
            )
        pairs = ((topic, document) for topic in topics for document in documents)
        return self._add(Round(0, "all", topics=topics), pairs, dry_run)

    def add_pairs(self, source: Input, *, options: ReadOptions = DEFAULT_OPTIONS) -> ImportSummary:
        """Pool the pairs that a file or a data frame lists."""
        from assessor.formats.readers.pool import read_pool

        setup, notes = self._context.setup(), list[str]()
        if not setup.topics_in_use:
            raise AssessorError("A pool needs topics. Import them first.")
        pairs = set(read_pool(source, options, notes, list(setup.topics.values())))
        listed = {topic for topic, _ in pairs}
        check_topic_ids(label_of(source, "pool"), listed, setup.topics)
        if left_out := sorted(listed.difference(setup.topics_in_use)):
            notes.append(f"Left out: {counted(len(left_out), 'topic')} not in use here ({setup.listed(left_out)}).")
        covered = tuple(topic for topic in setup.topics_in_use if topic in listed)
        added = self._add(Round(0, "list", topics=covered), pairs, dry_run=False).new_pairs
        return ImportSummary("pair", added, 0, sum(topic not in left_out for topic, _ in pairs) - added, notes)

    def send_to_desk(self, pairs: Collection[Pair]) -> str:
        """Pool pairs that were picked from a ranking, and say what becomes of them."""
        topics = tuple(dict.fromkeys(topic for topic, _ in pairs))
        summary = self._add(Round(0, "list", topics=topics), pairs, dry_run=False)
        states = self._context.snapshots.current().states
        waiting = sum(document in states[topic].without_text for topic, document in pairs if topic in states)
        lacking = f" Judging waits for the text of {counted(waiting, 'document')}." if waiting else ""
        return f"{replace(summary, without_text=0)}{lacking}"

    def withdraw_last_round(self) -> None:
        """Take its pairs out of the pool. Their judgments stay, and go on counting.

        A round of pairs found by searching is passed over, because it is their judgments that pool them.
        """
        withdraw_last_round(self._context)

    def pairs(self) -> list[Pair]:
        """People's pool, of the topics in use."""
        states = self._context.snapshots.current().states
        return [(topic, document) for topic, state in states.items() for document in sorted(state.pooled)]

    def rounds(self) -> "DataFrame":
        self._context.snapshots.current()
        with self._context.database.read() as transaction:
            rounds, sizes = stored.load_rounds(transaction, with_models_only=True), stored.round_sizes(transaction)
            snapshot = self._context.snapshots.within(transaction)
        if found := open_pairs(snapshot):
            rounds = with_open_round(rounds, snapshot)
            sizes[rounds[-1].number] = sizes.get(rounds[-1].number, 0) + sum(map(len, found.values()))
        rows = [
            (
                r.number,
                r.strategy,
                r.depth,
                r.budget,
                _describe(r) + ", for models only" * r.models_only,
                len(r.runs),
                len(r.topics),
                sizes.get(r.number, 0),
                r.created_at,
            )
            for r in rounds
        ]
        return frame(("round", "strategy", "depth", "budget", "description", "runs", "topics", "pairs", "added"), rows)

    def table(self) -> "DataFrame":
        """Per topic: the pairs pooled for people, how many have a grade or lack their text, and those for models."""
        snapshot = self._context.snapshots.current()
        rows = [
            (
                topic,
                snapshot.setup.topics[topic].title,
                len(state.pooled),
                len(state.pooled) - len(state.ungraded),
                len(state.without_text),
                len(state.models_only),
            )
            for topic, state in snapshot.states.items()
        ]
        return frame(("topic", "title", "pooled", "graded", "no_text", "models_only"), rows)

    def chances(self) -> "DataFrame":
        """The pairs that the strategy `check` drew, each with the chance that it had in its round."""
        with self._context.database.read() as transaction:
            return frame(("topic", "document", "round", "chance"), stored.load_drawn(transaction))

    def late_runs(self) -> "DataFrame":
        """The runs that the pool does not hold to its depth, and what pooling each one alone would cost."""
        snapshot, depth, rows = self._context.snapshots.current(), self.depth, []
        runs = self._context.run_cache.run_set(snapshot.setup.topics_in_use)
        if depth and (late := late_pairs(snapshot, runs, depth)):
            duplicates, rate = self._shared_fingerprints(snapshot), self.rate
            for record in choose_runs(self._context, list(late), None):
                new = late[record.name]
                judged = len(_to_judge(snapshot, new, duplicates))
                rows.append((record.name, record.group_name, sum(map(len, new.values())), judged, rate.hours(judged)))
        return frame(("run", "group", "new_pairs", "to_judge", "hours"), rows)

    def _lacking_text(self, pairs: Collection[Pair]) -> int:
        with self._context.database.read() as transaction:
            stored_ids = load_fingerprints(transaction, {document for _, document in pairs})
        return sum(document not in stored_ids for _, document in pairs)

    def _ids_with_text(self) -> pa.Array:
        with self._context.database.read() as transaction:
            revision = load_revision(transaction)
            if self._with_text is None or self._with_text[0] != revision:
                self._with_text = revision, to_strings(document_ids(transaction))
        return self._with_text[1]

    def _shared_fingerprints(self, snapshot: Snapshot) -> Mapping[str, str]:
        if self._duplicates[0] != snapshot.version.revision:
            with self._context.database.read() as transaction:
                self._duplicates = snapshot.version.revision, shared_fingerprints(transaction)
        return self._duplicates[1]

    def _add(
        self, new_round: Round, pairs: Iterable[Pair], dry_run: bool, chances: Mapping[Pair, float] | None = None
    ) -> RoundSummary:
        return add_round(self._context, new_round, pairs, dry_run, chances or {})


def check_depth(depth: int) -> None:
    if not 1 <= depth <= MAX_DEPTH:
        raise AssessorError(f"The depth must be 1 or more, and at most {MAX_DEPTH:,}.")


def _covered(snapshot: Snapshot, topics: Collection[str] | None) -> tuple[str, ...]:
    wanted = [topics] if isinstance(topics, str) else snapshot.states if topics is None else topics
    return tuple(dict.fromkeys(snapshot.state(topic).id for topic in wanted))


def _to_judge(
    snapshot: Snapshot, new: Mapping[str, Iterable[str]], fingerprints: Mapping[str, str | None]
) -> list[str]:
    """The document of each new pair that takes an assessor's time."""
    found = (new_to_judge(snapshot.states[topic], dict.fromkeys(new[topic], 1), fingerprints) for topic in new)
    return [document for documents in found for document in documents]


def _describe(of_round: Round) -> str:
    """`Depth 10`, `MaxMean, 5 per topic`."""
    if of_round.budget is not None:
        top = f", from the top {of_round.depth:,}" if of_round.depth else ""
        return f"{STRATEGIES[of_round.strategy].title}, {of_round.budget:,} per topic{top}"
    names = {"all": "Every document", "list": "Listed pairs", SEARCH: "Found by searching, not judged blind"}
    return names.get(of_round.strategy) or f"Depth {of_round.depth:,}"
