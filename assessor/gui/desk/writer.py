"""Runs an assessor's session off the GUI thread, so that a locked file or a lost server never freezes the window."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from assessor.campaign.judging.session import Delay, DeskState, Session, Step
from assessor.gui.work import Loader

WAIT_SECONDS = 0.8
"""How long the GUI thread waits for a write. Nearly all end sooner, and so are shown before the next key press."""
RETRY_MILLISECONDS = 2000


class Writer(QObject):
    """Every screen of the desk writes through this, and shows its `state`."""

    state_changed = Signal()
    saved = Signal()
    saved_late = Signal()
    """A delayed write has ended, so the next document came up when the assessor did not expect it."""
    interrupted = Signal()
    """A change made elsewhere took the document off the screen."""
    warned = Signal(str)
    """A write is delayed or has failed, or reading has failed."""

    def __init__(self, session: Session, state: DeskState) -> None:
        super().__init__()
        self.session = session
        self.state = state
        self._is_late = False
        self._refresh_is_due = False
        self._writes, self._reads = Loader(self, writes=True), Loader(self)
        self._retry_write, self._retry_read = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self._retry_write.timeout.connect(lambda: self._writes.load(session.retry, self._take_outcome))
        self._retry_read.timeout.connect(self.refresh)
        self._writes.failed.connect(self.warned)
        self._writes.failed.connect(self._refresh_if_due)
        self._reads.failed.connect(self.warned)
        self._reads.failed.connect(lambda: self._retry_read.start(RETRY_MILLISECONDS))

    @property
    def is_writing(self) -> bool:
        return self._writes.busy or self._retry_write.isActive()

    def write(self, step: Step, last: str | None = None) -> None:
        self._start(lambda: self.session.write(step, last))

    def undo(self) -> None:
        self._start(self.session.undo)

    def redo(self) -> None:
        self._start(self.session.redo)

    def open_topic(self, topic_id: str) -> None:
        self.write(lambda desk: desk.open_topic(topic_id))

    def refresh(self) -> None:
        """Take in what others have changed: now, or else after the write that is under way."""
        self._refresh_is_due = self.is_writing
        if not self.is_writing:
            self._reads.load(self.session.refresh, self._take_refreshed)

    def finish(self) -> None:
        """Wait for the attempt that is running. If it must be repeated, `is_writing` stays true."""
        self._writes.finish()

    def stop(self) -> None:
        for each in (self._retry_write, self._retry_read, self._writes, self._reads):
            each.stop()

    def _start(self, write: Callable[[], DeskState | Delay]) -> None:
        # During a write its document is still on the screen, so a further key would answer it twice.
        if self.is_writing:
            return
        self._is_late = False
        self._writes.load(write, self._take_outcome)
        if not self._writes.finish(WAIT_SECONDS):
            self._is_late = True
            self.warned.emit("Saving takes longer than usual. The document stays until your answer is safe.")

    def _take_outcome(self, outcome: DeskState | Delay) -> None:
        if isinstance(outcome, Delay):
            self._is_late = True
            self._retry_write.start(RETRY_MILLISECONDS)
            self.warned.emit(outcome.reason)
            return
        self.saved.emit()
        self._show(outcome)
        if self._is_late:
            self.saved_late.emit()

    def _take_refreshed(self, state: DeskState | None) -> None:
        if state is None or self.is_writing:
            self.refresh()
        elif state.number > self.state.number:
            taken_away = self.state.pair not in (None, state.pair)
            self._show(state)
            if taken_away:
                self.interrupted.emit()

    def _show(self, state: DeskState) -> None:
        self.state = state
        self.state_changed.emit()
        self._refresh_if_due()

    def _refresh_if_due(self) -> None:
        if self._refresh_is_due:
            self.refresh()
