"""A model's job, which goes on while the organizer works in the window."""

from threading import Event
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from assessor.errors import AssessorError, Cancelled
from assessor.gui.widgets import button, label, named, row
from assessor.gui.work import Loader, run_task
from assessor.model import Progress

if TYPE_CHECKING:
    from assessor.campaign.models.job import ModelJob

_POLL_MILLISECONDS = 100
_STEPS = 1000


class _Running(Loader):
    """A job ignores checkpoints, so as to keep the answers that are on their way. It is told to stop by `report`."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.stop_wanted, self.has_answered = Event(), Event()
        self.reported: tuple[str, float] = ("", 0)

    def abandon(self) -> None:
        self.stop_wanted.set()
        super().abandon()

    def report(self, step: str, share: float | None) -> None:
        self.reported = step, share or 0
        if share:
            self.has_answered.set()
        if self.stop_wanted.is_set():
            raise Cancelled


class ModelProgress(QFrame):
    """How the job ended stays here until it is dismissed, since the organizer may be on another page by then."""

    running_changed = Signal()
    ended = Signal(str, bool)
    """The outcome, and whether it is a warning."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._running = _Running(self)
        self._running.busy_changed.connect(self._show_controls)
        self._text = label(wrap=True)
        self._bar = named(QProgressBar(textVisible=False, maximum=_STEPS), "The model's progress")
        self._stop, self._dismiss = button("Stop", self._running.stop_wanted.set), button("Dismiss", self.hide, "quiet")
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._show_progress)
        layout = row(self._text, self._bar, self._stop, self._dismiss, spacing=12, margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    @property
    def is_running(self) -> bool:
        return self._running.busy

    def start(self, job: "ModelJob", form: QWidget) -> None:
        """Returns with the first answer. An error before that is raised, so that the form keeps what was typed."""
        running, ended, errors = self._running, Event(), list[AssessorError]()
        running.stop_wanted.clear()
        running.has_answered.clear()
        running.reported = f"{job.assessor} is judging", 0

        def run() -> tuple[str, bool]:
            try:
                summary = job.run(progress=running.report)
                return str(summary), summary.has_warnings
            except AssessorError as error:
                errors.append(error)
                return f"{job.assessor} has stopped. {error}", True
            finally:
                ended.set()

        def wait(progress: Progress) -> None:
            try:
                while not (running.has_answered.is_set() or ended.wait(_POLL_MILLISECONDS / 1000)):
                    progress(f"Waiting for the first answer of {job.assessor}", None)
            except Cancelled:
                running.stop_wanted.set()
                ended.wait()

        running.load(run, lambda outcome: self._show_end(*outcome))
        run_task(form, f"{job.assessor} is judging", wait)
        if errors and not running.has_answered.is_set():
            running.finish()
            self.hide()
            raise errors[0]

    def _show_controls(self) -> None:
        for control in (self._bar, self._stop):
            control.setVisible(self.is_running)
        self._dismiss.setVisible(not self.is_running)
        if self.is_running:
            self._show_progress()
            self._timer.start()
            self.show()
        self.running_changed.emit()

    def _show_progress(self) -> None:
        step, share = self._running.reported
        is_stopping = self._running.stop_wanted.is_set()
        self._say("Stopping…" if is_stopping else f"{step}. You can work meanwhile.")
        self._bar.setValue(round(share * _STEPS))
        self._stop.setEnabled(not is_stopping)

    def _show_end(self, outcome: str, is_warning: bool) -> None:
        self._timer.stop()
        self._say("Warning: " * is_warning + outcome, "warning" * is_warning)
        self.ended.emit(outcome, is_warning)

    def _say(self, text: str, role: str = "") -> None:
        self._text.setText(text)
        self._text.setProperty("role", role)
        self._text.style().polish(self._text)
