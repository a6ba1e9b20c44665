"""Slow work off the GUI thread. Workers never touch Qt: the GUI thread polls them."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from assessor.errors import AssessorError, Cancelled
from assessor.gui.widgets import button, column, label, named, row
from assessor.model import Progress
from assessor.stopping import ignore_checkpoints, run_until

Result = TypeVar("Result")

POLL_MILLISECONDS = 15
QUICK_SECONDS = 0.15
"""Work that ends this soon shows no dialog."""

_workers = ThreadPoolExecutor(thread_name_prefix="assessor")


def run_task(parent: QWidget | None, title: str, task: Callable[[Progress], Result]) -> Result:
    """Wait for a task behind a progress dialog with Cancel. Returns or raises what the task does."""
    dialog = _TaskDialog(parent, title)
    try:
        future = _workers.submit(run_until, dialog.cancelled, partial(task, dialog.report))
        if not wait([future], QUICK_SECONDS).done:
            dialog.follow(future)
        return future.result()
    finally:
        dialog.deleteLater()


class _TaskDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(440)
        self._reported: tuple[str, float | None] = (title, None)
        self.cancelled = Event()
        self._step = label(title, wrap=True)
        self._bar = named(QProgressBar(textVisible=False, maximum=0), "Progress")
        self._cancel = button("Cancel", self.reject)
        self.setLayout(column(self._step, self._bar, row(None, self._cancel), spacing=12, margin=18))

    def report(self, step: str, share: float | None) -> None:
        if self.cancelled.is_set():
            ignore_checkpoints()  # The task may still have something to save.
            raise Cancelled
        self._reported = step, share

    def follow(self, future: Future[Any]) -> None:
        timer = QTimer(self, interval=POLL_MILLISECONDS)
        timer.timeout.connect(partial(self._poll, future))
        timer.start()
        self.exec()
        timer.stop()

    def reject(self) -> None:
        # The dialog stays until the task has really stopped, and so rolled back.
        self.cancelled.set()
        self._cancel.setEnabled(False)

    def _poll(self, future: Future[Any]) -> None:
        step, share = self._reported
        self._step.setText("Stopping…" if self.cancelled.is_set() else step)
        self._bar.setMaximum(0 if share is None else 1000)
        self._bar.setValue(round((share or 0) * 1000))
        if future.done():
            self.accept()


class Loader(QObject):
    """Works in the background, one job at a time. Of the jobs asked for meanwhile, only the last runs."""

    failed = Signal(str)
    busy_changed = Signal()

    def __init__(self, parent: QObject, *, writes: bool = False) -> None:
        """A job that `writes` is never abandoned."""
        super().__init__(parent)
        self._writes = writes
        self._abandoned = Event()
        self._running: tuple[Future[Any], Callable[[Any], object]] | None = None
        self._waiting: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        self._timer = QTimer(self, interval=POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def load(self, job: Callable[[], Result], show: Callable[[Result], object]) -> None:
        """`job` runs in a worker and must not touch widgets; `show` gets its result in the GUI thread."""
        self._waiting = job, show
        if not self._running:
            self._start_waiting()
            self.busy_changed.emit()

    def finish(self, seconds: float | None = None) -> bool:
        """Wait for the running job, and show its result now. False if it is still running after `seconds`."""
        if self._running and not wait([self._running[0]], seconds).done:
            return False
        self._poll()
        return True

    def abandon(self) -> None:
        """Have the running job end at its next checkpoint. Follow this with `stop`."""
        if not self._writes:
            self._timer.stop()
            self._abandoned.set()

    def stop(self) -> None:
        """Show nothing more, and return once the running job has ended."""
        self.abandon()
        self._timer.stop()
        if self._running:
            wait([self._running[0]])
        self._running = self._waiting = None

    def _start_waiting(self) -> None:
        waiting, self._waiting = self._waiting, None
        self._abandoned = Event()
        self._running = (_workers.submit(run_until, self._abandoned, waiting[0]), waiting[1]) if waiting else None
        self._timer.start() if waiting else self._timer.stop()

    def _poll(self) -> None:
        if self._running is None or not self._running[0].done():
            return
        future, show = self._running
        self._start_waiting()
        try:
            # Shown even if a newer job is waiting, or nothing would be shown while judgments keep arriving.
            show(future.result())
        except AssessorError as error:
            self.failed.emit(str(error))
        finally:
            self.busy_changed.emit()
