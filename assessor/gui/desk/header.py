"""The line above the desk: where the assessor is, and how far. The topic's title is left to the topic's panel."""

from PySide6.QtWidgets import QProgressBar, QWidget

from assessor.campaign.judging.pace import time_left
from assessor.campaign.judging.session import DeskState
from assessor.campaign.judging.training import TrainingState
from assessor.gui.desk.controls import Line
from assessor.gui.widgets import label, named, row
from assessor.model import is_made_up

_LONGEST_ID = 24


class Header(QWidget):
    def __init__(self, name: str, *buttons: QWidget) -> None:
        super().__init__()
        self._name = name
        self._place, self._count = label(role="heading"), Line("progress", "muted")
        self._bar = named(QProgressBar(textVisible=False), "Progress in this topic")
        self._bar.setFixedWidth(120)
        where = row(self._place, self._bar, self._count, spacing=12)
        where.setContentsMargins(12, 0, 0, 0)
        where.setStretch(2, 1)
        layout = row(where, *buttons, spacing=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def show_place(self, place: str, *facts: str, done: int = 0, total: int | None = None) -> None:
        self._place.setText(place)
        self._bar.setVisible(total is not None)
        if total is not None:
            # A progress bar repaints at once when set, which would paint the window before the next document is in it.
            self._bar.setUpdatesEnabled(False)
            self._bar.setMaximum(max(total, 1))
            self._bar.setValue(done)
            self._bar.setUpdatesEnabled(True)
            facts = f"{done:,} of {total:,}", *facts
        self._count.setText("  ·  ".join(filter(None, [*facts, f"judging as {self._name}"])))

    def show_training(self, training: TrainingState) -> None:
        total = len(training.exercises)
        self.show_place("Training", done=total - training.left, total=total)

    def show_state(self, state: DeskState) -> None:
        if state.topic is None or (progress := state.progress) is None:
            self.show_place("Judge")
            return
        number = "" if is_made_up(state.topic.id) else state.topic.id
        self.show_place(
            f"Topic {number[:_LONGEST_ID]}{'…' * (len(number) > _LONGEST_ID)}".strip(),
            time_left(progress.left, state.pace),
            f"{progress.later:,} for later" if progress.later else "",
            f"{progress.waiting:,} waiting for text" if progress.waiting else "",
            done=progress.answered,
            total=progress.total,
        )
