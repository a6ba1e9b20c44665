"""Which runs and topics the next round takes."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSpinBox, QWidget

from assessor.errors import AssessorError
from assessor.gui.dialogs import Form
from assessor.gui.widgets import button, named, row
from assessor.model import counted
from assessor.text.ordering import natural_order


class Scope(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._runs, self._topics = _Choice("run", self), _Choice("topic", self)
        self.cap = named(QSpinBox(minimum=0, maximum=999), "Runs per group")
        """The planner places it, among its rarer options."""
        self.cap.setSpecialValueText("All")
        self.cap.setToolTip("Each group's first runs by priority, which the Runs page sets.")
        self.cap.valueChanged.connect(self.changed)
        self.setLayout(row(self._runs.button, self._topics.button))

    def offer(self, runs: Mapping[str, str], topics: Mapping[str, str]) -> None:
        """The campaign's runs and topics, each with what to show beside it."""
        self._runs.offer(runs)
        self._topics.offer(topics)

    def options(self) -> dict[str, Any]:
        """The choices, as keyword arguments for the pool's methods."""
        return {"runs": self._runs.chosen, "topics": self._topics.chosen, "runs_per_group": self.cap.value() or None}


class _Choice:
    def __init__(self, noun: str, scope: Scope) -> None:
        self.chosen: list[str] | None = None
        """None means all, including those that are imported later."""
        self._noun, self._scope = noun, scope
        self._offered: Mapping[str, str] = {}
        self.button = button(f"Choose {noun}s…", self._ask)

    def offer(self, offered: Mapping[str, str]) -> None:
        self._offered = offered
        self._choose([name for name in self.chosen or () if name in offered])

    def _choose(self, names: list[str]) -> None:
        self.chosen = names if 0 < len(names) < len(self._offered) else None
        share = f"{len(names):,} of" if self.chosen else "All"
        self.button.setText(f"{share} {counted(len(self._offered), self._noun)}…")

    def _ask(self) -> None:
        names = sorted(self._offered, key=natural_order)
        listed = named(QListWidget(), f"{self._noun.capitalize()}s to pool")
        items = [QListWidgetItem(f"{name}  —  {self._offered[name]}", listed) for name in names]

        def tick(wanted: list[str]) -> None:
            ticked = set(wanted)
            for name, item in zip(names, items, strict=True):
                item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)

        def save() -> None:
            states = zip(names, items, strict=True)
            if not (ticked := [name for name, item in states if item.checkState() == Qt.CheckState.Checked]):
                raise AssessorError(f"Tick at least one {self._noun}.")
            self._choose(ticked)

        tick(self.chosen or names)
        form = Form(self._scope, f"{self._noun.capitalize()}s to pool", "Choose", save)
        form.body.addLayout(row(button("Tick all", lambda: tick(names)), button("Tick none", lambda: tick([])), None))
        form.body.addWidget(listed, 1)
        form.resize(520, 520)
        if form.ask():
            self._scope.changed.emit()
