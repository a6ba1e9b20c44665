"""What a round costs: which of its pairs will really be judged, and how long that takes."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from assessor.campaign.judging.pace import LONGEST_SECONDS, seconds_per_grade
from assessor.campaign.state.assessors import PERSON
from assessor.campaign.state.short_reads import in_short_reads
from assessor.campaign.state.topic_state import Setup, TopicState
from assessor.model import counted
from assessor.store.database import Database, Transaction
from assessor.store.queries.log import latest_time
from assessor.store.queries.pool import PooledPair

ASSUMED_SECONDS = 10.0
FEWEST_TIMED = 50
"""With fewer timed grades, the team's own pace is not known."""

_RECENT = 1000


@dataclass(frozen=True)
class Rate:
    own_pace: float | None
    """The seconds that the team takes for a judgment, if that is known."""
    overlap: float
    pace: float = 0.0
    """The seconds that the organizer allows, or 0."""

    @property
    def seconds(self) -> float:
        return self.pace or self.own_pace or ASSUMED_SECONDS

    @property
    def measured(self) -> bool:
        return self.own_pace is not None and not self.pace

    def hours(self, pairs: float) -> float:
        return pairs * (1 + self.overlap) * self.seconds / 3600

    def pairs_within(self, hours: float) -> int:
        return int(round(min(hours / self.hours(1), sys.maxsize), 6))

    def describe(self, pairs: int, noun: str = "pair") -> str:
        """`2,495 pairs to judge, about 6.9 hours`."""
        if not pairs:
            return "nothing to judge"
        hours = self.hours(pairs)
        minutes = counted(max(round(hours * 60), 1), "minute")
        time = minutes if hours < 1.5 else f"{hours:,.{int(hours < 100)}f} hours"
        return f"{counted(pairs, noun)} to judge, about {time}"

    def __str__(self) -> str:
        source = "the team's own pace" if self.measured else "until the team's own pace is known"
        if self.pace:
            source = f"as set; the team takes {self.own_pace:.3g} s" if self.own_pace else "as set"
        twice = f", with {self.overlap * 100:.3g}% judged twice" if self.overlap else ""
        return f"Hours assume {self.seconds:.3g} s a document ({source}){twice}."


def load_rate(database: Database, setup: Setup) -> Rate:
    def read(transaction: Transaction, people: Sequence[str]) -> list[tuple[float, int]]:
        return [latest_time(transaction, who, _RECENT, LONGEST_SECONDS) for who in people]

    times = [each for part in in_short_reads(database, sorted(setup.counting(PERSON)), read) for each in part]
    return Rate(seconds_per_grade(times, FEWEST_TIMED), setup.settings.overlap, setup.settings.pace)


def still_to_judge(state: TopicState) -> frozenset[str]:
    """The pooled documents that take an assessor's time, and that nobody has answered."""
    return state.to_judge - state.answered


def new_to_judge(
    state: TopicState, entering: Mapping[str, int], fingerprints: Mapping[str, str | None]
) -> frozenset[str]:
    """Which of these unpooled documents would be judged. Of duplicates, that is the one with the lowest number."""
    return still_to_judge(with_pooled(state, entering, fingerprints)).intersection(entering)


def with_pooled(state: TopicState, entering: Mapping[str, int], fingerprints: Mapping[str, str | None]) -> TopicState:
    """The topic as it would be with these documents in the pool, in the order of their numbers."""
    last = max((pair.round for pair in state.pooled.values()), default=0)
    added = {each: PooledPair(state.id, each, last + turn, True, None) for each, turn in entering.items()}
    prints = {each: found for each in entering if (found := fingerprints.get(each))}
    known = state.fingerprints | prints if state.setup.settings.judge_duplicates_once else {}
    return replace(state, pooled=state.pooled | added, fingerprints=known)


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
    models_only: bool = False
    """Then `pool_size` counts the pairs for models too."""
    without_text: int = 0
    """Of `to_judge`."""
    without_picture: int = 0
    """Documents of `to_judge` whose picture has not been fetched."""
    before_documents: bool = False
    """The campaign has none yet. That is the usual order, so the lack of text is then nothing to warn of."""

    @property
    def new_pairs(self) -> int:
        return sum(self.new_by_topic.values())

    @property
    def hours(self) -> float:
        return self.rate.hours(self.to_judge)

    @property
    def has_warnings(self) -> bool:
        return bool(self.notes or (self.without_text and not self.before_documents) or self.without_picture)

    def __str__(self) -> str:
        size = counted(self.pool_size, "pair")
        if not self.new_pairs:
            return f"There is nothing new to add. The pool has {size}."
        added = f"{counted(self.new_pairs, 'new pair')}: {self.rate.describe(self.to_judge)}"
        if self.to_judge == self.new_pairs:
            added = self.rate.describe(self.to_judge, "new pair")
        if self.models_only:
            added = f"{counted(self.new_pairs, 'new pair')} for models only, which nobody has to judge"
        lacking = f" No text yet for {self.without_text:,} of the pairs to judge." if self.without_text else ""
        if self.without_text and self.before_documents:
            lacking = " Next, import the documents."
        if self.without_picture:
            lacking += f" Fetch the pictures of {counted(self.without_picture, 'document')} before judging."
        did, has = ("This would add", "would have") if self.number is None else (f"Round {self.number} added", "has")
        total = f" The pool {has} {size}." if self.pool_size != self.new_pairs else ""
        return f"{did} {added}.{total}{lacking}"
