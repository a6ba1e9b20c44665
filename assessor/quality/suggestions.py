"""Per topic, whether to keep it as it is, deepen its pool or drop it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from assessor.model import counted
from assessor.pooling.depth import NOT_RETRIEVED, best_ranks, count_by_topic
from assessor.ranking import UNJUDGED, Grades, Ints, Mask, RunSet

Action = Literal["keep", "deepen", "drop", "wait"]

FEWEST_RELEVANT = 3
"""With fewer, a single document decides a run's score on the topic."""


@dataclass(frozen=True)
class TopicFigures:
    topic: str
    depth: int
    judged: int
    relevant: int
    unjudged: int
    """Pooled pairs that have no grade yet."""
    last_judged: int
    """Graded pairs that entered the pool in the last fifth of its ranks."""
    last_relevant: int
    deeper: int
    """Ungraded pairs that a deeper pool could add."""


@dataclass(frozen=True)
class Suggestion:
    action: Action
    reason: str
    figures: TopicFigures


def suggestions(runs: RunSet, grades: Grades, pool: Mask, *, depth: int | Ints, level: int) -> list[Suggestion]:
    """One for each topic of `runs`. `depth` is the pool's, for all topics or for each; 0 if it has none."""
    depths = np.broadcast_to(depth, len(runs.topics))
    best, limit = best_ranks(runs), depths[runs.pair_topics]
    judged, relevant = grades != UNJUDGED, grades >= level
    last = (best <= limit) & (best > limit * 4 // 5)
    deeper = (best > limit) & (best != NOT_RETRIEVED) & ~judged & ~pool
    kinds = judged, relevant, pool & ~judged, last & judged, last & relevant, deeper
    table = np.column_stack([depths, *(count_by_topic(runs, kind) for kind in kinds)]).tolist()
    figures = [TopicFigures(topic, *row) for topic, row in zip(runs.topics, table, strict=True)]
    return [Suggestion(*_advice(of_topic), of_topic) for of_topic in figures]


def _advice(figures: TopicFigures) -> tuple[Action, str]:
    found = f"{figures.relevant:,} relevant in {counted(figures.judged, 'judged pair')}"
    last = f"{figures.last_relevant:,} of {figures.last_judged:,} relevant at the last ranks pooled"
    if not figures.judged:
        return "wait", "Nothing is judged yet."
    # A few pairs that nobody could judge must not hold advice back for ever.
    if figures.unjudged * 10 > figures.judged:
        return "wait", f"Too early to say: {counted(figures.unjudged, 'pair')} still to judge."
    if figures.last_relevant * 3 > figures.last_judged:
        if figures.deeper:
            return "deepen", f"{last}: over a third, so more lie below."
        if figures.relevant >= FEWEST_RELEVANT:
            return "keep", f"{last}, but the runs have no more to add."
    if figures.relevant < FEWEST_RELEVANT:
        return "drop", f"Only {found}: too few to tell runs apart."
    return "keep", f"{found}, and {last}." if figures.last_judged else f"{found}."
