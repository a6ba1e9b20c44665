"""The list in which runs are ticked, to stand out in a chart."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from assessor.reports.charts import MOST_HIGHLIGHTED


class MarkedRuns(QListWidget):
    """Ticking more runs than a chart can tell apart unticks the earliest."""

    marks_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Runs to mark")
        self._runs: Sequence[str] = ()
        self._marked: list[str] = []
        self.itemChanged.connect(self._toggle)

    def marked(self) -> list[str]:
        return list(self._marked)

    def offer(self, runs: Sequence[str]) -> None:
        if runs != self._runs:
            self._runs, self._marked = runs, [run for run in self._marked if run in runs]
            self.clear()
            self.addItems(runs)
            self._show_ticks()

    def _toggle(self, item: QListWidgetItem) -> None:
        ticked = [item.text()] if item.checkState() == Qt.CheckState.Checked else []
        self._marked = ([run for run in self._marked if run != item.text()] + ticked)[-MOST_HIGHLIGHTED:]
        self._show_ticks()
        self.marks_changed.emit()

    def _show_ticks(self) -> None:
        self.blockSignals(True)
        for row, run in enumerate(self._runs):
            self.item(row).setCheckState(Qt.CheckState.Checked if run in self._marked else Qt.CheckState.Unchecked)
        self.blockSignals(False)
