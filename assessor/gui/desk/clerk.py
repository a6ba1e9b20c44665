"""Writes in a worker, so that a locked file or a lost server never freezes the window."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from assessor.campaign.judging.session import SavedUnread
from assessor.errors import AssessorError, ConnectionLost
from assessor.gui.work import Loader

Result = TypeVar("Result")

PATIENCE_SECONDS = 0.8
"""A write that ends this soon, as nearly all do, is shown before the next event."""
RETRY_MILLISECONDS = 2000


class Clerk(Loader):
    """One write at a time. It repeats a write whose connection was lost, which the desk makes safe."""

    delayed = Signal(str)
    """The write goes on in the background, for this reason."""
    succeeded = Signal()
    resumed = Signal()
    """A delayed write has ended, and its result came up at a moment that nobody chose."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._is_late = False
        self._retry = QTimer(self, singleShot=True)
        self._retry.timeout.connect(self._attempt)

    @property
    def occupied(self) -> bool:
        return self._task is not None

    def write(self, job: Callable[[], Result], show: Callable[[Result], object]) -> None:
        """Does nothing while another write is under way: its document is still on the screen."""
        if self.occupied:
            return
        self._task, self._is_late = (job, show), False
        self._attempt()
        if self._running and wait([self._running[0]], PATIENCE_SECONDS).done:
            self._poll()
        else:
            self._delay("Saving takes longer than usual. The document stays until your answer is safe.")

    def stop(self) -> None:
        self._retry.stop()
        super().stop()
        self._task = None

    def _attempt(self) -> None:
        if self._task:
            job = self._task[0]
            self.load(lambda: _outcome(job), self._conclude)

    def _delay(self, reason: str) -> None:
        self._is_late = True
        self.delayed.emit(reason)

    def _conclude(self, outcome: object) -> None:
        if isinstance(outcome, ConnectionLost):
            self._retry.start(RETRY_MILLISECONDS)
            self._delay(f"{outcome}\nYour answer will be saved when the server is back. Leave this window open.")
            return
        if isinstance(outcome, SavedUnread):
            self._retry.start(RETRY_MILLISECONDS)
            self._delay(f"That was saved, and the desk will move on as soon as it can read again. {outcome}")
            return
        task, self._task = self._task, None
        if isinstance(outcome, AssessorError):
            self.failed.emit(f"That was not saved. {outcome}")
        elif isinstance(outcome, Exception):
            raise outcome
        elif task:
            self.succeeded.emit()
            task[1](outcome)
            if self._is_late:
                self.resumed.emit()


def _outcome(job: Callable[[], object]) -> object:
    try:
        return job()
    except Exception as error:
        return error
