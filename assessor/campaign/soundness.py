"""Whether a campaign's qrels are fair, deep enough and rest on enough topics."""

from collections.abc import Callable
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from assessor.campaign import soundness_words as words
from assessor.campaign.context import Context
from assessor.campaign.frames import frame
from assessor.campaign.ledger import Snapshot
from assessor.campaign.pool import check_depth
from assessor.campaign.pooled_runs import Depths, contributions, pool_mask
from assessor.errors import AssessorError, Cancelled
from assessor.model import Progress, no_progress
from assessor.pooling.depth import depth_pool
from assessor.quality.reusability import depth_yield, leave_group_out
from assessor.quality.stability import stability
from assessor.quality.suggestions import suggestions
from assessor.ranking import RunSet
from assessor.scoring.measures import parse_measure
from assessor.store.pool import load_rounds
from assessor.store.runs import load_records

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
        self, context: Context, snapshot: Snapshot, measure: str, depth: int | None = None, assessor: str | None = None
    ) -> None:
        if depth is not None:
            check_depth(depth)
        self._measure, self._snapshot, self._given_depth = parse_measure(measure), snapshot, depth
        self._level, qrels = snapshot.setup.settings.scale.level, snapshot.qrels(assessor)
        self._runs, self._grades = context.run_cache.graded(snapshot.setup.topics_in_use, qrels)
        with context.database.read() as transaction:
            self._rounds, records = load_rounds(transaction), load_records(transaction)
        if not self._runs.names:
            raise AssessorError("Soundness is checked on runs, and there are none. Import some first.")
        if not qrels:
            raise AssessorError("There are no grades to check yet. A model's grades count only if chosen by name.")
        self._groups = [records[name].group_name if name in records else name for name in self._runs.names]
        self._depths = Depths.of(self._rounds, self._runs.topics)

    @property
    def pooled_runs(self) -> tuple[str, ...]:
        """The runs to deepen a topic with: those that depth rounds took, or all if there are none."""
        taken = tuple(name for name in self._runs.names if name in self._depths.runs)
        return taken if taken and self._given_depth is None else self._runs.names

    def checks(self, *, progress: Progress = no_progress) -> dict[str, Check]:
        """All four, by the names of their methods. One that cannot be made has an empty table, and says why."""
        checks: dict[str, Callable[[], Check]] = {name: getattr(self, name) for name in CHECK_TITLES}
        checks["leave_group_out"] = partial(self.leave_group_out, progress=progress)
        return {name: _or_why_not(check) for name, check in checks.items()}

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
        return Check(table, words.of_left_out(left_out))

    def new_relevant(self) -> Check:
        """The pairs that each further rank brought into the pool, and how many of them are graded and relevant."""
        depth = self._given_depth or self._depths.usual
        if depth is None or not len(self._pooled.lines):
            raise AssessorError("No round pooled the runs to a depth. Add one, or give the depth to check.")
        found = depth_yield(self._pooled, self._grades, depth=depth, level=self._level)
        counts = np.column_stack([found.new_pairs, found.new_judged, found.new_relevant]).tolist()
        rows = [(rank, *row) for rank, row in enumerate(counts, 1)]
        return Check(frame(("depth", "new_pairs", "graded", "relevant"), rows), words.of_yield(found))

    def stability(self) -> Check:
        """Each run's rank, and the range that holds it in 95% of the resamples of the topics."""
        seed = self._snapshot.setup.identity.seed
        found = stability(self._runs, self._grades, self._measure, level=self._level, seed=seed)
        ranks = found.ranks.tolist(), found.best_ranks.tolist(), found.worst_ranks.tolist()
        rows = sorted(zip(self._runs.names, *ranks, strict=True), key=lambda row: row[1])
        table = frame(("run", "rank", "best_rank", "worst_rank"), rows)
        return Check(table, words.of_stability(found, self._measure.name))

    def suggestions(self) -> Check:
        """Per topic: keep, deepen or drop, and why. What calls for action comes first."""
        runs, depth = self._pooled, self._given_depth
        pool = depth_pool(runs, depth) if depth else pool_mask(runs, self._snapshot)
        depths = depth or np.array(list(self._depths.by_topic.values()))
        found, rows = suggestions(runs, self._grades, pool, depth=depths, level=self._level), []
        for each in sorted(found, key=lambda each: each.action):
            figures, topic = each.figures, self._snapshot.setup.topics[each.figures.topic]
            counts = figures.depth or None, figures.judged, figures.relevant
            rows.append((topic.id, topic.title, each.action, *counts, each.reason))
        table = frame(("topic", "title", "suggestion", "depth", "graded", "relevant", "reason"), rows)
        return Check(table, words.of_suggestions(found))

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
