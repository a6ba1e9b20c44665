"""Background work that may turn out to be slow, and then shows its progress without taking the keyboard."""

from collections.abc import Callable
from threading import Event

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from assessor.errors import Cancelled
from assessor.gui.widgets import button, label, named, row
from assessor.gui.work import QUICK_SECONDS, Loader, Result
from assessor.model import Progress


class WatchedLoader(Loader):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.reported: tuple[str, float | None] | None = None
        self._cancelled = Event()

    def watch(self, job: Callable[[Progress], Result], show: Callable[[Result], object]) -> None:
        """As `load`, for a job that reports its progress."""
        if self._cancelled.is_set():
            self._cancelled = Event()
        cancelled = self._cancelled

        def report(step: str, share: float | None) -> None:
            if cancelled.is_set():
                raise Cancelled
            self.reported = step, share

        def watched() -> Result:
            try:
                return job(report)
            finally:
                self.reported = None

        self.load(watched, show)

    def cancel(self) -> None:
        """Stop the jobs that have been asked for so far."""
        self._cancelled.set()

    def abandon(self) -> None:
        self.cancel()
        super().abandon()


class ProgressLine(QWidget):
    """In view only while the loader's job reports."""

    def __init__(self, loader: WatchedLoader) -> None:
        super().__init__()
        self._loader, self._step = loader, label(role="muted")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self.setLayout(row(self._step, self._bar, button("Cancel", loader.cancel)))
        self._timer = QTimer(self, interval=round(1000 * QUICK_SECONDS))
        self._timer.timeout.connect(self._update)
        loader.busy_changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        if self._loader.busy:
            self._timer.start()
        else:
            self._timer.stop()
            self.hide()

    def _update(self) -> None:
        if reported := self._loader.reported:
            step, share = reported
            self._step.setText(step)
            self._bar.setMaximum(0 if share is None else 1000)
            self._bar.setValue(round((share or 0) * 1000))
        self.setVisible(bool(reported))
