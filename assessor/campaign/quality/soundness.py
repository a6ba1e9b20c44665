"""Whether a campaign's qrels are fair, deep enough and rest on enough topics."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from assessor.campaign.pool.pool import check_depth
from assessor.campaign.pool.pooled_runs import contributions, pool_mask
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.pool_depth import PoolDepth
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError, Cancelled
from assessor.model import Progress, counted, no_progress
from assessor.pooling.depth import depth_pool
from assessor.quality.reusability import DepthYield, LeftOut, depth_yield, leave_group_out
from assessor.quality.stability import RESAMPLES, Stability, stability
from assessor.quality.suggestions import Suggestion, suggestions
from assessor.ranking import RunSet
from assessor.scoring.correlation import kendall_tau
from assessor.scoring.measures import parse_measure
from assessor.stopping import stoppable
from assessor.store.queries.pool import load_rounds
from assessor.store.queries.runs import load_records

if TYPE_CHECKING:
    from pandas import DataFrame

LEFT_OUT_COLUMNS = ("run", "group", "unique_relevant", "measure", "with_group", "without_group")
CHECK_TITLES = {
    "leave_group_out": "Leave one group out",
    "new_relevant": "New relevant documents",
    "stability": "Stability",
    "suggestions": "Suggestions by topic",
}


@dataclass(frozen=True, eq=False)
class Check:
    table: "DataFrame"
    summary: str
    """The outcome in words."""


class Soundness:
    """Four checks of the campaign as it was at one moment."""

    def __init__(
        self,
        context: Context,
        snapshot: Snapshot,
        measure: str | None,
        depth: int | None = None,
        assessor: str | None = None,
    ) -> None:
        if depth is not None:
            check_depth(depth)
        self._measure = parse_measure(measure or snapshot.setup.settings.main_measure)
        self._snapshot, self._given_depth = snapshot, depth
        self._level, qrels = snapshot.setup.settings.scale.level, snapshot.qrels(assessor)
        self._runs, self._grades = context.run_cache.graded(snapshot.setup.topics_in_use, qrels)
        with context.database.read() as transaction:
            self._rounds, records = load_rounds(transaction), load_records(transaction)
        if not self._runs.names:
            raise AssessorError("Soundness is checked on runs, and there are none. Import some first.")
        if not qrels:
            raise AssessorError("There are no grades to check yet. A model's grades count only if chosen by name.")
        self._groups = [records[name].group_name if name in records else name for name in self._runs.names]
        self._depths = PoolDepth.of(self._rounds, self._runs.topics)

    @property
    def pooled_runs(self) -> tuple[str, ...]:
        """The runs to deepen a topic with: those that depth rounds took, or all if there are none."""
        taken = tuple(name for name in self._runs.names if name in self._depths.runs)
        return taken if taken and self._given_depth is None else self._runs.names

    def checks(self, *, progress: Progress = no_progress) -> dict[str, Check]:
        """All four, by the names of their methods. One that cannot be made has an empty table, and says why."""
        checks: dict[str, Callable[[], Check]] = {name: getattr(self, name) for name in CHECK_TITLES}
        checks["leave_group_out"] = partial(self.leave_group_out, progress=progress)
        return {name: _or_why_not(check) for name, check in stoppable(checks.items())}

    def leave_group_out(self, *, progress: Progress = no_progress) -> Check:
        """Each run's score and rank with and without the grades that only its group brought in; largest loss first."""
        runs, depth = self._runs, self._given_depth
        pooled = runs.top(depth) if depth else contributions(runs, self._rounds, self._snapshot)
        if not len(pooled.lines):
            raise AssessorError("None of the runs was pooled. Pool them, or give the depth to check.")
        left_out = leave_group_out(
            runs, self._grades, self._groups, self._measure, pooled=pooled, level=self._level, progress=progress
        )
        left_out.sort(key=lambda row: np.nan_to_num(row.without_group - row.with_group))
        rows = [(*astuple(row), row.rank_with - row.rank_without) for row in left_out]
        table = frame((*LEFT_OUT_COLUMNS, "rank_with", "rank_without", "rank_change"), rows)
        return Check(table, _describe_left_out(left_out))

    def new_relevant(self) -> Check:
        """The pairs that each further rank brought into the pool, and how many of them are graded and relevant."""
        depth = self._given_depth or self._depths.usual
        if depth is None or not len(self._pooled.lines):
            raise AssessorError("No round pooled the runs to a depth. Add one, or give the depth to check.")
        found = depth_yield(self._pooled, self._grades, depth=depth, level=self._level)
        counts = np.column_stack([found.new_pairs, found.new_judged, found.new_relevant]).tolist()
        rows = [(rank, *row) for rank, row in enumerate(counts, 1)]
        return Check(frame(("depth", "new_pairs", "graded", "relevant"), rows), _describe_yield(found))

    def stability(self) -> Check:
        """Each run's rank, and the range that holds it in 95% of the resamples of the topics."""
        seed = self._snapshot.setup.identity.seed
        found = stability(self._runs, self._grades, self._measure, level=self._level, seed=seed)
        ranks = found.ranks.tolist(), found.best_ranks.tolist(), found.worst_ranks.tolist()
        rows = sorted(zip(self._runs.names, *ranks, strict=True), key=lambda row: row[1])
        table = frame(("run", "rank", "best_rank", "worst_rank"), rows)
        return Check(table, _describe_stability(found, self._measure.name))

    def suggestions(self) -> Check:
        """Per topic: keep, deepen, drop or wait, and why. What calls for action comes first."""
        runs, depth = self._pooled, self._given_depth
        pool = depth_pool(runs, depth) if depth else pool_mask(runs, self._snapshot)
        depths = depth or np.array(list(self._depths.by_topic.values()))
        found, rows = suggestions(runs, self._grades, pool, depth=depths, level=self._level), []
        for each in sorted(found, key=lambda each: each.action):
            figures, topic = each.figures, self._snapshot.setup.topics[each.figures.topic]
            counts = figures.depth or None, figures.judged, figures.relevant
            rows.append((topic.id, topic.title, each.action, *counts, each.reason))
        table = frame(("topic", "title", "suggestion", "depth", "graded", "relevant", "reason"), rows)
        return Check(table, _describe_suggestions(found))

    @cached_property
    def _pooled(self) -> RunSet:
        return self._runs if self.pooled_runs == self._runs.names else self._runs.select(self.pooled_runs)


def _or_why_not(check: Callable[[], Check]) -> Check:
    try:
        return check()
    except Cancelled:
        raise
    except AssessorError as error:
        return Check(frame((), ()), str(error))


def _describe_left_out(rows: Sequence[LeftOut]) -> str:
    if not (rows := [row for row in rows if not math.isnan(row.without_group)]):
        return "No run has a score without the grades that only its group brought in."
    change = fmean(row.without_group - row.with_group for row in rows)
    sentences = [
        f"Without the grades that only its group brought in, a run's {rows[0].measure} changes by {change:+.4f} "
        "on average."
    ]
    worst = max(rows, key=lambda row: row.with_group - row.without_group)
    if (loss := worst.with_group - worst.without_group) > 0:
        sentences.append(f"The largest loss is {loss:.4f}, for {worst.run}.")
    fall = max(row.rank_without - row.rank_with for row in rows)
    sentences.append(f"The furthest fall is {counted(fall, 'place')}." if fall > 0 else "No run falls in rank.")
    if not math.isnan(tau := kendall_tau(*np.array([(row.with_group, row.without_group) for row in rows]).T)):
        sentences.append(f"Kendall's tau between the two sets of scores is {tau:.3f}.")
    return " ".join(sentences)


def _describe_yield(found: DepthYield) -> str:
    depth = len(found.new_pairs)
    first = depth * 4 // 5 + 1
    relevant, graded = int(found.new_relevant[first - 1 :].sum()), int(found.new_judged[first - 1 :].sum())
    ranks = f"Rank {depth:,}" if first == depth else f"Ranks {first:,} to {depth:,}"
    share = f" ({relevant / graded:.0%})" if graded else ""
    return (
        f"Down to depth {depth:,}, the pool has {counted(int(found.new_relevant.sum()), 'relevant pair')}. "
        f"{ranks} brought in {counted(graded, 'graded pair')}, {relevant:,} of them relevant{share}."
    )


def _describe_stability(found: Stability, measure: str) -> str:
    if math.isnan(found.mean_tau):
        return f"All runs have the same {measure}, so there is no ranking to be stable."
    return (
        f"Over {RESAMPLES:,} resamples of the {found.topics:,} topics, Kendall's tau with the ranking by {measure} "
        f"is {found.mean_tau:.3f} on average, and at least {found.low_tau:.3f} in 95% of them."
    )


def _describe_suggestions(found: Sequence[Suggestion]) -> str:
    count = Counter(each.action for each in found)
    keep, deepen, drop = count["keep"], count["deepen"], count["drop"]
    topics, early = counted(len(found), "topic"), f" For {count['wait']:,} it is too early to say."
    if found and count["wait"] == len(found):
        return f"It is too early to say for {'all ' * (len(found) > 1)}{topics}."
    return f"Of {topics}, keep {keep:,}, deepen {deepen:,} and drop {drop:,}." + early * bool(count["wait"])
