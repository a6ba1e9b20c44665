"""How long judging takes."""

import time
from collections.abc import Callable, Sequence

from assessor.model import counted
from assessor.store.database import Transaction
from assessor.store.queries.log import latest_time

IDLE_SECONDS = 120.0
"""Longer than it takes to read a screen. Whoever touches nothing for longer was away."""
LONGEST_SECONDS = 300.0
"""The most that one answer adds to a total of time. Anything longer had a break in it."""
FEWEST_TIMED = 5
_RECENT = 200


class Stopwatch:
    """The time spent on one document, without the time away from it."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._seconds = 0.0
        self._last_sign: float | None = None

    def reset(self) -> None:
        self._seconds = 0.0
        self._last_sign = None if self._last_sign is None else self._clock()

    def run(self, running: bool) -> None:
        self.touch()
        self._last_sign = self._clock() if running else None

    def touch(self) -> float:
        """Note a sign of life. Returns the seconds so far."""
        if self._last_sign is not None:
            gap = self._clock() - self._last_sign
            self._seconds += gap if gap <= IDLE_SECONDS else 0.0
            self._last_sign += gap
        return self._seconds


def seconds_per_grade(times: Sequence[tuple[float, int]], fewest: int) -> float | None:
    """All the time counts, that of *later* too, and only grades are divided into it. None with too few of those."""
    grades = sum(count for _, count in times)
    # The mean, because the time left is a sum: the median would leave out the slow documents.
    return sum(seconds for seconds, _ in times) / grades if grades >= fewest else None


def recent_pace(transaction: Transaction, assessor_id: str) -> float | None:
    return seconds_per_grade([latest_time(transaction, assessor_id, _RECENT, LONGEST_SECONDS)], FEWEST_TIMED)


def time_left(documents: int, pace: float | None) -> str:
    """`about 40 min left`; empty if nothing is left or the pace is not known."""
    if not documents or pace is None:
        return ""
    minutes = round(documents * pace / 60)
    if minutes < 1:
        return "under a minute left"
    return f"about {minutes} min left" if minutes < 100 else f"about {counted(round(minutes / 60), 'hour')} left"
