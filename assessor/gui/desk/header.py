"""The line above the desk: the topic, and how far it is."""

from PySide6.QtWidgets import QProgressBar, QWidget

from assessor.campaign.judging.pace import time_left
from assessor.campaign.judging.session import DeskState
from assessor.campaign.judging.training import TrainingState
from assessor.gui.desk.controls import Line
from assessor.gui.widgets import column, named, row
from assessor.model import is_made_up


class Header(QWidget):
    def __init__(self, name: str, *buttons: QWidget) -> None:
        super().__init__()
        self._name = name
        self._topic, self._count = Line("topic", "heading"), Line("progress", "muted")
        self._bar = named(QProgressBar(textVisible=False), "Progress in this topic")
        self._bar.setFixedWidth(160)
        layout = row(column(self._topic, row(self._bar, self._count, spacing=10), spacing=0), *buttons, spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_training(self, training: TrainingState) -> None:
        total = len(training.exercises)
        self._bar.show()
        self._bar.setMaximum(max(total, 1))
        self._bar.setValue(total - training.left)
        self._topic.setText("Training")
        self._count.setText(f"{total - training.left:,} of {total:,}  ·  as {self._name}")

    def show_state(self, state: DeskState) -> None:
        progress = state.progress
        self._bar.setVisible(progress is not None)
        facts = []
        if progress:
            # A progress bar repaints at once when set, which would paint the window before the next document is in it.
            self._bar.setUpdatesEnabled(False)
            self._bar.setMaximum(max(progress.total, 1))
            self._bar.setValue(progress.answered)
            self._bar.setUpdatesEnabled(True)
            facts = [
                f"{progress.answered:,} of {progress.total:,}",
                time_left(progress.left, state.pace),
                f"{progress.later:,} for later" if progress.later else "",
                f"{progress.waiting:,} waiting for text" if progress.waiting else "",
            ]
        number = f"Topic {state.topic.id}   " if state.topic and not is_made_up(state.topic.id) else ""
        self._topic.setText(number + state.topic.title[:300] if state.topic else "Judge")
        self._count.setText("  ·  ".join(filter(None, [*facts, f"judging as {self._name}"])))
