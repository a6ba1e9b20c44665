"""What a round added to the pool, or would add."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from assessor.campaign.cost import Rate
from assessor.model import counted
from assessor.pooling.strategies import STRATEGIES
from assessor.store.pool import Round


@dataclass(frozen=True)
class RoundSummary:
    number: int | None
    """None for a dry run, and when there was nothing new to add."""
    new_by_topic: Mapping[str, int]
    pool_size: int
    to_judge: int
    """The new pairs that take an assessor's time: not those with a grade already, and no duplicates."""
    rate: Rate
    notes: Sequence[str] = ()

    @property
    def new_pairs(self) -> int:
        return sum(self.new_by_topic.values())

    @property
    def hours(self) -> float:
        return self.rate.hours(self.to_judge)

    def __str__(self) -> str:
        size = counted(self.pool_size, "pair")
        if not self.new_pairs:
            return f"There is nothing new to add. The pool has {size}."
        added = f"{counted(self.new_pairs, 'new pair')}: {self.rate.describe(self.to_judge)}"
        if self.number is None:
            return f"This would add {added}. The pool would have {size}."
        return f"Round {self.number} added {added}. The pool has {size}."


def describe_round(stored: Round) -> str:
    """`Depth 10`, `MaxMean, 5 per topic`."""
    if stored.budget is not None:
        top = f", from the top {stored.depth:,}" if stored.depth else ""
        return f"{STRATEGIES[stored.strategy].title}, {stored.budget:,} per topic{top}"
    return {"all": "Every document", "list": "Listed pairs"}.get(stored.strategy) or f"Depth {stored.depth:,}"
