"""What a set of scores rests on. A shallow pool or half-judged topics can move a score more than any run does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from assessor.campaign.state.assessors import BASE, MODEL, Assessor, filling_words
from assessor.model import counted, examples
from assessor.ranking import Ints, Mask, RunSet
from assessor.scoring.evaluate import ScoreOptions
from assessor.store.queries.pool import SEARCH, Round

_ROUND_NAMES = {
    "all": "every document",
    "list": "listed pairs",
    "depth": "depth-order rounds",
    SEARCH: "pairs found by searching",
}


@dataclass(frozen=True)
class PoolReach:
    """How deep the runs as they are now are pooled, which differs from the rounds' depth for late runs."""

    shallowest: int | None
    deepest: int | None
    """The range over runs and topics; None where no run is pooled to a depth."""
    unpooled_runs: tuple[str, ...]
    """Those that reach no round's depth on some topic, such as late or replaced runs."""
    unpooled_topics: int
    """How many topics no depth round covers."""
    other_strategies: tuple[str, ...]

    def __str__(self) -> str:
        others = ", ".join(_ROUND_NAMES.get(name, f"{name} rounds") for name in self.other_strategies)
        if self.deepest is None:
            return f"pool of {others}, with no depth" if others else "no run pooled"
        text = f"pool depth {self.deepest:,}"
        if self.shallowest != self.deepest:
            text = f"pool depth {self.shallowest:,} to {self.deepest:,}, varying by run or topic"
        gaps = [counted(self.unpooled_topics, "topic")] if self.unpooled_topics else []
        if self.unpooled_runs:
            gaps.append(f"{counted(len(self.unpooled_runs), 'run')} ({examples(self.unpooled_runs)})")
        return text + (f", but not for {' or '.join(gaps)}" if gaps else "") + (f", plus {others}" if others else "")


@dataclass(frozen=True)
class Coverage:
    """As text, it is the line that goes with every table of scores."""

    topics: int
    """Those scored: they have a grade, and the options did not leave them out."""
    topics_in_use: int
    unfinished_topics: int
    """Of those scored, the ones with a pooled pair that has no grade."""
    pooled: int
    pooled_graded: int
    """With `pooled`: pairs of the scored topics."""
    depth: PoolReach
    options: ScoreOptions
    assessor: Assessor | None
    """Whose grades these are; None for the campaign's qrels."""
    from_duplicates: int
    """Grades in the scored topics that nobody gave: each is that of a document that reads the same."""
    grades: int
    """In the scored topics."""
    filled: int
    """How many of those are the model `fill_from`'s."""
    fill_from: Assessor | None
    unranked_topics: int
    """Of those scored, the ones for which no run has a line, such as a topic that came after the runs."""
    by_parent: bool = False
    passage_grades: int = 0
    """Those that scoring by parent leaves out."""
    passage_runs: int = 0
    """How many runs rank passages of graded documents, and are not scored by parent."""

    @property
    def level(self) -> int:
        return self.options.level

    def __str__(self) -> str:
        topics = counted(self.topics_in_use, "topic")
        topics = topics if self.topics == self.topics_in_use else f"{self.topics:,} of {topics}"
        unfinished = f"{self.unfinished_topics:,} unfinished"
        if self.unfinished_topics:
            unfinished += f" ({self.pooled_graded:,} of {self.pooled:,} pooled pairs graded)"
        if self.unranked_topics:
            unfinished += f", {self.unranked_topics:,} in no run (scored 0)"
        whose = f"; {grades_label(self.assessor)}" if self.assessor else ""
        if self.fill_from:
            whose += f"; {filling_words(self.filled, self.grades, self.fill_from)}"
        copied = f"; {counted(self.from_duplicates, 'grade')} taken from duplicates" if self.from_duplicates else ""
        folded = "; each document at its best passage's rank" if self.by_parent else ""
        if self.passage_runs:
            folded = f"; {counted(self.passage_runs, 'run')} of passages, for which documents' grades do not count"
        if self.passage_grades:
            folded += f", without the {counted(self.passage_grades, 'grade')} of passages"
        return f"{topics}, {unfinished}; {self.depth}; {self.options}{whose}{copied}{folded}."


def grades_label(assessor: Assessor) -> str:
    kind = {MODEL: "a model's grades", BASE: "base qrels"}.get(assessor.kind, "one assessor's grades")
    return f"{kind} ({assessor.name})"


def count_unranked(runs: RunSet, topics: Collection[str]) -> int:
    lengths = np.diff(runs.offsets).reshape(len(runs.names), len(runs.topics))
    return int(np.isin(runs.topics, list(topics))[~lengths.any(axis=0)].sum()) if runs.names else 0


def pool_reach(runs: RunSet, pooled: Mask, rounds: Sequence[Round], topics: Collection[str]) -> PoolReach:
    """A run has a round's depth on a topic if its ranking is pooled that far, whichever runs the round names.

    The rounds' lists of runs would mislead: a run can be replaced, and pooling one that adds no pair makes no round.
    """
    wanted = set(topics)
    rounds = [each for each in rounds if not wanted.isdisjoint(each.topics)]
    by_depth = [(each.whole_depth, each.topics) for each in rounds if each.whole_depth]
    reach = _pooled_ranks(runs, pooled, max((depth for depth, _ in by_depth), default=0))
    depths, in_a_round = np.zeros_like(reach), np.zeros(len(runs.topics), bool)
    for depth, of_round in by_depth:
        covered = np.isin(runs.topics, list(wanted.intersection(of_round)))
        depths = np.maximum(depths, depth * (covered & (reach >= depth)))
        in_a_round |= covered
    reached = depths[depths > 0]
    return PoolReach(
        int(reached.min()) if reached.size else None,
        int(reached.max()) if reached.size else None,
        tuple(name for name, row in zip(runs.names, depths, strict=True) if not row[in_a_round].all()),
        len(wanted) - int(in_a_round.sum()),
        tuple(dict.fromkeys(each.strategy for each in rounds if not each.whole_depth)),
    )


def _pooled_ranks(runs: RunSet, pooled: Mask, limit: int) -> Ints:
    """By run and topic, how many ranks come before the first that is not pooled; `limit` if the top has none."""
    top = runs.top(limit)
    starts, ends = top.offsets[:-1], top.offsets[1:]
    gaps = np.append(np.flatnonzero(~pooled[top.lines]), len(top.lines))
    first_gaps = gaps[np.searchsorted(gaps, starts)]
    return np.where(first_gaps < ends, first_gaps - starts, limit).reshape(len(runs.names), len(runs.topics))
