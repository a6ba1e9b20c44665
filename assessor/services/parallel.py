"""Requests a few at a time, and quick to cancel."""

from collections.abc import Callable, Generator, Iterable
from itertools import islice
from queue import Empty, SimpleQueue
from threading import Event, Lock, Thread
from typing import TypeVar

from assessor.errors import Cancelled

Item = TypeVar("Item")
Result = TypeVar("Result")

_POLL_SECONDS = 0.05


class Users:
    """The last to leave closes the connections: their owner, or a request that was not waited for."""

    def __init__(self, close: Callable[[], None]) -> None:
        self.ended = Event()
        """Set once the owner has left."""
        self._close = close
        self._count = 1
        self._lock = Lock()

    def enter(self) -> None:
        with self._lock:
            if self.ended.is_set():
                raise Cancelled
            self._count += 1

    def leave(self) -> None:
        with self._lock:
            self._count -= 1
            if not self._count:
                self._close()

    def end(self) -> None:
        self.ended.set()
        self.leave()


def in_parallel(
    task: Callable[[Item], Result], items: Iterable[Item], parallel: int, waiting: Callable[[], object], ahead: int = 0
) -> Generator[tuple[Item, Result], None, None]:
    """Run `task` on a few items at a time. Yields in the order of finishing.

    `waiting` is called many times a second, in the caller's thread, and may raise `Cancelled`. After that, or a
    task's first failure, no further item is started, and the requests under way are not waited for. The threads may
    get `ahead` items ahead of the caller, whose results are then lost.
    """
    todo: SimpleQueue[tuple[Item] | None] = SimpleQueue()
    done: SimpleQueue[tuple[Item, Result] | Exception] = SimpleQueue()
    ended = Event()

    def work() -> None:
        while (job := todo.get()) and not ended.is_set():
            try:
                done.put((job[0], task(job[0])))
            except Exception as error:
                ended.set()
                done.put(error)

    rest = iter(items)
    under_way = 0
    try:
        waiting()
        for item in islice(rest, parallel + ahead):
            if under_way < parallel:
                # Not an executor's threads, which Python would wait for on leaving.
                Thread(target=work, name="assessor-request", daemon=True).start()
            todo.put((item,))
            under_way += 1
        while under_way:
            try:
                finished = done.get(timeout=_POLL_SECONDS)
            except Empty:
                waiting()
                continue
            if isinstance(finished, Exception):
                raise finished
            yield finished
            waiting()
            under_way -= 1
            for item in islice(rest, 1):
                todo.put((item,))
                under_way += 1
    finally:
        ended.set()
        for _ in range(parallel):
            todo.put(None)
