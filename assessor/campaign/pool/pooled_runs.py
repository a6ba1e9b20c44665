"""Runs and the pool together: which runs to pool, and which pairs they put there."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from assessor.arrays import offsets_of, ranges, to_arrow
from assessor.campaign.state.context import Context
from assessor.campaign.state.run_cache import require_run
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError
from assessor.model import Pair
from assessor.pooling.depth import NOT_RETRIEVED
from assessor.ranking import Grades, Ints, Mask, RunSet
from assessor.stopping import checkpoint, stoppable
from assessor.store.queries.pool import Round
from assessor.store.queries.runs import RunRecord, load_records


def choose_runs(context: Context, names: Sequence[str] | None, per_group: int | None) -> list[RunRecord]:
    """The named runs, or all; with `per_group`, only so many of each group, by priority."""
    if per_group is not None and per_group < 1:
        raise AssessorError("The number of runs per group must be 1 or more.")
    with context.database.read() as transaction:
        records = load_records(transaction)
    wanted = [names] if isinstance(names, str) else records if names is None else names
    chosen = [require_run(records, name) for name in dict.fromkeys(wanted)]
    if not chosen or not context.setup().topics_in_use:
        raise AssessorError("A pool from runs needs topics and at least one run. Import or choose them first.")
    taken, kept = Counter[str](), set[str]()
    for record in sorted(chosen, key=lambda record: record.priority):
        taken[record.group_name] += 1
        if per_group is None or taken[record.group_name] <= per_group:
            kept.add(record.name)
    return [record for record in chosen if record.name in kept]


def only(runs: RunSet, records: Iterable[RunRecord]) -> RunSet:
    names = tuple(record.name for record in records)
    return runs if names == runs.names else runs.select(names)


def on_topics(runs: RunSet, topics: Collection[str]) -> RunSet:
    """With the rankings of all other topics emptied."""
    wanted = np.tile([topic in topics for topic in runs.topics], len(runs.names))
    return _cut(runs, wanted * NOT_RETRIEVED)


def contributions(runs: RunSet, rounds: Sequence[Round], snapshot: Snapshot) -> RunSet:
    """Each ranking with only the pairs that it put in the pool.

    A pair that a strategy chose counts for every run that offered it, since any of them could have supplied it.
    """
    by_depth, by_strategy = np.zeros((2, len(runs.names), len(runs.topics)), np.int64)
    for each in rounds:
        reach = by_depth if each.budget is None else by_strategy
        covered = np.ix_(np.isin(runs.names, each.runs), np.isin(runs.topics, each.topics))
        reach[covered] = np.maximum(reach[covered], each.depth or NOT_RETRIEVED)
    from_runs = _pairs_of_rounds(runs, snapshot, {each.number for each in rounds if each.runs})
    chosen = _pairs_of_rounds(runs, snapshot, {each.number for each in rounds if each.budget})
    tops = _cut(runs, np.maximum(by_depth, by_strategy).ravel())
    within_depth = np.arange(len(tops.lines)) < np.repeat(tops.offsets[:-1] + by_depth.ravel(), np.diff(tops.offsets))
    checkpoint()
    kept = np.flatnonzero(from_runs[tops.lines] & (within_depth | chosen[tops.lines]))
    return runs.with_rankings(tops.lines[kept], np.searchsorted(kept, tops.offsets))


def _pairs_of_rounds(runs: RunSet, snapshot: Snapshot, numbers: Collection[int]) -> Mask:
    pooled = {topic: state.pooled.values() for topic, state in snapshot.states.items()}
    return mask_of(
        runs, {topic: [p.document for p in pooled[topic] if p.round in numbers] for topic in stoppable(pooled)}
    )


def _cut(runs: RunSet, depths: Ints) -> RunSet:
    lengths = np.minimum(np.diff(runs.offsets), depths)
    return runs.with_rankings(runs.lines.take(ranges(runs.offsets[:-1], lengths)), offsets_of(lengths))


def pairs_of(runs: RunSet, numbers: NDArray[np.integer]) -> list[Pair]:
    topics = [runs.topics[index] for index in runs.pair_topics[numbers].tolist()]
    return list(zip(topics, runs.pair_documents.take(to_arrow(numbers)).to_pylist(), strict=True))


def mask_of(runs: RunSet, documents: Mapping[str, Iterable[str]]) -> Mask:
    """Marks these documents by topic, as far as they have pair numbers."""
    mask = np.zeros(runs.pair_count, np.bool_)
    listed = {index: ids for index, topic in enumerate(runs.topics) if (ids := list(documents.get(topic, ())))}
    if listed:
        numbers = np.concatenate(list(runs.with_pairs_of(listed)[1].values()))
        mask[numbers[numbers < runs.pair_count]] = True
    return mask


def pool_mask(runs: RunSet, snapshot: Snapshot) -> Mask:
    return mask_of(runs, {topic: state.pooled for topic, state in snapshot.states.items()})


def whole_pool_mask(runs: RunSet, snapshot: Snapshot) -> Mask:
    """With the pairs that are pooled for models only."""
    return mask_of(runs, {topic: state.whole_pool for topic, state in snapshot.states.items()})


def graded_runs(context: Context, snapshot: Snapshot) -> tuple[RunSet, Grades]:
    """All runs with the campaign's qrels, which hold no model's grades."""
    return context.run_cache.graded(snapshot.setup.topics_in_use, snapshot.qrels())
