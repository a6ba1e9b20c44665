"""Stopping work that nobody waits for any more, however deep in a computation it is.

A `Progress` tells the user of a few steps. A checkpoint costs next to nothing and needs no argument, so every loop over
topics, runs or assessors can have one.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Lock, RLock
from typing import TypeVar

from assessor.errors import Cancelled

Item = TypeVar("Item")

_LOCK_POLL_SECONDS = 0.05

_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


class _Stopped(BaseException):
    """Not an `AssessorError` yet, or code that puts up with one would go on, and might keep a partial result."""


def run_until(stop: Event, work: Callable[[], Item]) -> Item:
    """Raises `Cancelled` at the work's first checkpoint after `stop` is set. Threads that it starts have none."""
    token = _stop.set(stop)
    try:
        return work()
    except _Stopped:
        raise Cancelled from None
    finally:
        _stop.reset(token)


def checkpoint() -> None:
    if (stop := _stop.get()) and stop.is_set():
        ignore_checkpoints()  # So that cleaning up is not stopped too.
        raise _Stopped


def stoppable(items: Iterable[Item]) -> Iterator[Item]:
    """With a checkpoint before each."""
    for item in items:
        checkpoint()
        yield item


def ignore_checkpoints() -> None:
    """For the rest of the work. Once it has changed something, `Cancelled` would wrongly say that it has not."""
    _stop.set(None)


@contextmanager
def holding(lock: "Lock | RLock") -> Iterator[None]:
    """As `with lock`, but the wait for it can be stopped."""
    while not lock.acquire(timeout=_LOCK_POLL_SECONDS):
        checkpoint()
    try:
        yield
    finally:
        lock.release()
