"""What pooling costs: which pairs will really be judged, and how long that takes."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from assessor.campaign.answers import CANNOT_JUDGE
from assessor.campaign.assessors import ADJUDICATION, PERSON
from assessor.campaign.topic_state import Setup, TopicState
from assessor.model import counted
from assessor.store.database import Transaction
from assessor.store.log import recent_seconds
from assessor.store.pool import PooledPair

ASSUMED_SECONDS = 10.0
FEWEST_TIMED = 50
"""With fewer timed judgments, the team's own pace is not known."""

_RECENT = 1000
LONGEST_SECONDS = 300.0  # Anything longer had a break in it.


@dataclass(frozen=True)
class Rate:
    seconds: float
    """For one judgment."""
    measured: bool
    overlap: float

    def hours(self, pairs: float) -> float:
        return pairs * (1 + self.overlap) * self.seconds / 3600

    def pairs_within(self, hours: float) -> int:
        return int(round(min(hours / self.hours(1), sys.maxsize), 6))

    def describe(self, pairs: int) -> str:
        """`2,495 pairs to judge, about 6.9 hours`."""
        if not pairs:
            return "nothing to judge"
        hours = self.hours(pairs)
        minutes = counted(max(round(hours * 60), 1), "minute")
        time = minutes if hours < 1.5 else f"{hours:,.{int(hours < 100)}f} hours"
        return f"{counted(pairs, 'pair')} to judge, about {time}"

    def __str__(self) -> str:
        source = "the team's own pace" if self.measured else "until the team's own pace is known"
        twice = f", with {self.overlap * 100:.3g}% judged twice" if self.overlap else ""
        return f"Hours assume {self.seconds:.3g} s a document ({source}){twice}."


def load_rate(transaction: Transaction, setup: Setup) -> Rate:
    timed = [seconds for who in setup.counting(PERSON) for seconds in recent_seconds(transaction, who, _RECENT)]
    measured = len(timed) >= FEWEST_TIMED
    # The mean, because hours are a sum: the median would leave out the slow documents.
    seconds = fmean(min(each, LONGEST_SECONDS) for each in timed) if measured else ASSUMED_SECONDS
    return Rate(seconds, measured, setup.settings.overlap)


def still_to_judge(state: TopicState) -> frozenset[str]:
    """The pooled documents that take an assessor's time, and that nobody has answered."""
    answers = (state.by_assessor.get(who, {}) for who in (*state.setup.counting(PERSON), ADJUDICATION.id))
    answered = {
        document: 0
        for of_assessor in answers
        for document, answer in of_assessor.items()
        if answer.grade is not None or answer.kind == CANNOT_JUDGE
    }
    return state.to_judge.difference(state.with_twins(answered))


def new_to_judge(state: TopicState, entering: Mapping[str, int], fingerprints: Mapping[str, str]) -> frozenset[str]:
    """Which of these unpooled documents would be judged. Of duplicates, that is the one with the lowest number."""
    last = max((pair.round for pair in state.pooled.values()), default=0)
    added = {each: PooledPair(state.id, each, last + turn, True, None) for each, turn in entering.items()}
    prints = {each: fingerprints[each] for each in entering if each in fingerprints}
    known = state.fingerprints | prints if state.setup.settings.judge_duplicates_once else {}
    return still_to_judge(replace(state, pooled=state.pooled | added, fingerprints=known)).intersection(entering)
