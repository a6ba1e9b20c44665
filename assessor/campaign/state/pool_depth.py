"""How deep the pool is, by its rounds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high, median_low

from assessor.store.queries.pool import Round


@dataclass(frozen=True)
class PoolDepth:
    runs: frozenset[str]
    """The runs that depth rounds took."""
    by_topic: Mapping[str, int]
    """The depth that most of those runs were pooled to; 0 for a topic that no depth round covered."""

    @property
    def usual(self) -> int | None:
        """What is meant by the pool's depth: that of most topics, so that deepening a few does not change it."""
        covered = [depth for depth in self.by_topic.values() if depth]
        return median_low(covered) if covered else None

    @classmethod
    def of(cls, rounds: Iterable[Round], topics: Sequence[str]) -> "PoolDepth":
        reached: dict[str, dict[str, int]] = {topic: {} for topic in topics}
        for each in sorted((each for each in rounds if each.whole_depth), key=lambda each: each.whole_depth):
            for topic in reached.keys() & each.topics:
                reached[topic].update(dict.fromkeys(each.runs, each.whole_depth))
        runs = frozenset(run for by_run in reached.values() for run in by_run)
        return cls(runs, {topic: median_high(by_run.values() or [0]) for topic, by_run in reached.items()})
