"""What a pool would cost at every depth, worked out once so that each question after that is instant."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from assessor.arrays import positions_in, to_strings
from assessor.campaign.pool.cost import Rate, RoundSummary, new_to_judge, still_to_judge
from assessor.campaign.pool.pooled_runs import mask_of, pairs_of, pool_mask, whole_pool_mask
from assessor.campaign.state.frames import frame
from assessor.campaign.state.settings import check_rate
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError
from assessor.pooling.depth import NOT_RETRIEVED, DepthCurve, best_ranks, depth_curve, ranked_pairs, unique_groups
from assessor.ranking import Mask, RunSet
from assessor.store.queries.runs import RunRecord

if TYPE_CHECKING:
    from pandas import DataFrame

_ROUND_DEPTHS = (1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000)


@dataclass(frozen=True, eq=False)
class Plan:
    """For some runs and the pool as it was when the plan was made."""

    new: DepthCurve
    """The pairs that are not pooled yet."""
    to_judge: DepthCurve
    """Those of them that would be judged: not graded already, and no duplicate."""
    without_text: DepthCurve
    """Those to judge whose document has not been imported."""
    pooled: int
    waiting: int
    """Pooled pairs that are still to be judged."""
    waiting_without_text: int
    rate: Rate
    _runs: RunSet
    _groups: tuple[str, ...]
    _new_to_models: DepthCurve
    _models_only: int

    @property
    def runs(self) -> tuple[str, ...]:
        return self._runs.names

    def at(self, *, pace: float | None = None, overlap: float | None = None) -> "Plan":
        """With other seconds for a judgment, or another share judged twice. `Campaign.configure` keeps them."""
        given = self.rate.overlap if overlap is None else overlap, self.rate.pace if pace is None else pace
        check_rate(*given)
        return replace(self, rate=Rate(self.rate.own_pace, *given))

    def deepest(self, *, hours: float | None = None, pairs: int | None = None) -> int:
        """The deepest pool within a budget, which also has to cover what is pooled and still to be judged."""
        if (hours is None) == (pairs is None) or not all(isfinite(x) and x >= 0 for x in (hours or 0, pairs or 0)):
            raise AssessorError("Give one budget that is 0 or more: in hours, or in pairs.")
        budget = (pairs or 0) if hours is None else self.rate.pairs_within(hours)
        if depth := self.to_judge.deepest_within(budget - self.waiting):
            return depth
        least = self.rate.describe(self.waiting + self.to_judge.pairs_at(1))
        raise AssessorError(f"No depth fits this budget: even at depth 1 the pool has {least}.")

    def table(self, *depths: int) -> "DataFrame":
        """The cost at round depths, and at these."""
        longest = self.new.max_depth
        shown = sorted({*depths, *(min(depth, longest) for depth in _ROUND_DEPTHS)} - {0})
        costs = ((depth, self.new.pairs_at(depth), self.to_judge.pairs_at(depth)) for depth in shown)
        rows = [
            (depth, self.pooled + new, new, judged, self.rate.hours(judged), self.without_text.pairs_at(depth))
            for depth, new, judged in costs
        ]
        return frame(("depth", "pool_size", "new_pairs", "to_judge", "hours", "no_text"), rows)

    def describe(self, depth: int, *, models_only: bool = False) -> str:
        """What `add_depth` would do, in a sentence or two."""
        curve = self._new_to_models if models_only else self.new
        new = dict(zip(self._runs.topics, curve.per_topic(depth).tolist(), strict=True))
        size, to_judge = self.pooled + sum(new.values()), self.to_judge.pairs_at(depth)
        if models_only:
            return str(RoundSummary(None, new, size + self._models_only, 0, self.rate, models_only=True))
        text = str(RoundSummary(None, new, size, to_judge, self.rate, without_text=self.without_text.pairs_at(depth)))
        if not any(new.values()):
            text = "There is nothing new to add."
        lacking = f"; no text yet for {self.waiting_without_text:,}" if self.waiting_without_text else ""
        return f"{text} Earlier rounds leave {self.rate.describe(self.waiting)}{lacking}." if self.waiting else text

    def topics(self, depth: int) -> "DataFrame":
        """Per topic, the pairs that this depth would add."""
        return frame(("topic", "new_pairs"), zip(self._runs.topics, self.new.per_topic(depth).tolist(), strict=True))

    def groups(self, depth: int) -> "DataFrame":
        """Per group, the pairs that no other has in its top `depth`."""
        owners, names = unique_groups(self._runs, self._groups, depth), sorted(set(self._groups))
        unique = np.bincount(owners[owners >= 0], minlength=len(names)).tolist()
        rows = [(name, self._groups.count(name), count) for name, count in zip(names, unique, strict=True)]
        return frame(("group", "runs", "unique_pairs"), sorted(rows, key=lambda row: -row[2]))


def make_plan(
    snapshot: Snapshot,
    runs: RunSet,
    records: Sequence[RunRecord],
    duplicates: Mapping[str, str],
    with_text: pa.Array,
    rate: Rate,
) -> Plan:
    new = ~pool_mask(runs, snapshot)
    states = snapshot.states.values()
    curve, models_only = depth_curve(runs, new), sum(len(state.models_only) for state in states)
    to_judge, waiting = _to_judge(snapshot, runs, new, duplicates), {each: still_to_judge(each) for each in states}
    lacking = to_judge.copy()
    lacking[positions_in(runs.pair_documents, with_text)[0]] = False
    return Plan(
        curve,
        depth_curve(runs, to_judge),
        depth_curve(runs, lacking),
        sum(len(state.pooled) for state in states),
        sum(map(len, waiting.values())),
        sum(len(documents & state.without_text) for state, documents in waiting.items()),
        rate,
        runs,
        tuple(record.group_name for record in records),
        depth_curve(runs, ~whole_pool_mask(runs, snapshot)) if models_only else curve,
        models_only,
    )


def late_pairs(snapshot: Snapshot, runs: RunSet, depth: int) -> dict[str, dict[str, list[str]]]:
    """By run and topic, the documents in a run's top `depth` that the pool lacks. Runs with none are left out."""
    pooled, late = pool_mask(runs, snapshot), dict[str, dict[str, list[str]]]()
    for index, name in enumerate(runs.names):
        top = ranked_pairs(runs, index, depth)[0]
        for topic, document in pairs_of(runs, top[~pooled[top]]):
            late.setdefault(name, {}).setdefault(topic, []).append(document)
    return late


def _to_judge(snapshot: Snapshot, runs: RunSet, new: Mask, duplicates: Mapping[str, str]) -> Mask:
    """A new pair costs a judgment unless it has an answer or a duplicate, so only those few are looked at singly."""
    best = best_ranks(runs)
    answered = {topic: set().union(*state.by_assessor.values()) for topic, state in snapshot.states.items()}
    doubtful = mask_of(runs, answered)
    doubtful[positions_in(runs.pair_documents, to_strings(duplicates))[0]] = True
    numbers = np.flatnonzero(doubtful & new & (best != NOT_RETRIEVED))
    entering: dict[str, dict[str, int]] = {}
    for (topic, document), rank in zip(pairs_of(runs, numbers), best[numbers].tolist(), strict=True):
        entering.setdefault(topic, {})[document] = rank
    judged = {topic: new_to_judge(snapshot.states[topic], ranks, duplicates) for topic, ranks in entering.items()}
    return (new & ~doubtful) | mask_of(runs, judged)
