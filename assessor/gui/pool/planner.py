"""The card on which a depth is chosen and its cost is read."""

from bisect import bisect_right
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFrame, QSlider, QSpinBox

from assessor.campaign.pool.planning import Plan
from assessor.campaign.pool.pool import MAX_DEPTH
from assessor.campaign.state.settings import SLOWEST_PACE
from assessor.errors import AssessorError
from assessor.gui.pool.scope import Scope
from assessor.gui.widgets import button, column, label, named, panel, row

FIRST_DEPTH = 10

_NEXT_WITH_MODELS = "Models are set to judge on the Team page. People can then check a sample of these pairs."

# The slider's steps are finer at small depths, where one more rank changes the pool most.
_STOPS = (*range(1, 30), *range(30, 100, 5), *range(100, 300, 10), *range(300, 1000, 50), *range(1000, 10_000, 500))


class Planner(QFrame):
    depth_changed = Signal(int)
    plan_changed = Signal(Plan)

    def __init__(self, add: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.plan: Plan | None = None
        self.scope = Scope()
        self._stops = [FIRST_DEPTH]
        self._depth = named(QSpinBox(minimum=1, maximum=MAX_DEPTH, value=FIRST_DEPTH), "Depth")
        self._depth.valueChanged.connect(self._show_depth)
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Depth slider")
        self._slider.valueChanged.connect(lambda stop: self._depth.setValue(self._stops[stop]))
        self._cost, self._rate = label("Working out the cost…", "strong", wrap=True), label(role="muted", wrap=True)
        self._budget = named(QDoubleSpinBox(minimum=0, maximum=10**7, decimals=1, value=40), "Budget")
        self._unit = named(QComboBox(), "Budget in")
        self._unit.addItems(["hours", "pairs"])
        self._unit.currentTextChanged.connect(lambda unit: self._budget.setDecimals(int(unit == "hours")))
        self._fit = button("Find the deepest", self._fit_budget)
        self._fit.setEnabled(False)
        self._slider.setEnabled(False)
        self.models_only = QCheckBox("For models only")
        self.models_only.setToolTip("A model judges these pairs. They stay out of people's queues and hours.")
        self.models_only.toggled.connect(self._show_depth)
        self._pace = named(QDoubleSpinBox(maximum=SLOWEST_PACE, decimals=1, suffix=" s"), "Pace")
        self._pace.setSpecialValueText("Automatic")
        self._pace.setToolTip("The seconds to allow for one judgment.")
        self._overlap = named(QDoubleSpinBox(maximum=100, decimals=1, singleStep=5, suffix="%"), "Overlap")
        self._overlap.setToolTip("The share of pairs that a second assessor judges too. Assigning starts from it.")
        self.rate_changes: dict[str, float] = {}
        """The pace and the overlap, where they were changed here and the campaign does not have them yet."""
        self._pace.valueChanged.connect(lambda seconds: self._change_rate(pace=seconds))
        self._overlap.valueChanged.connect(lambda percent: self._change_rate(overlap=percent / 100))
        add_button = button("Add to pool", add, "primary")
        depth = row(label("Depth"), self._depth, self._slider, add_button, spacing=12)
        choices = row(self.scope, None, label("Budget"), self._budget, self._unit, self._fit)
        rate = label("Pace"), self._pace, label("Overlap"), self._overlap
        self._options = panel(row(label("Runs per group"), self.scope.cap, *rate, self.models_only, None, spacing=12))
        self._options.hide()
        self._more = button("More options", self._show_options, "quiet")
        cost = row(column(self._cost, self._rate, spacing=2), self._more)
        cost.setStretch(0, 1)
        self.setLayout(column(choices, depth, cost, self._options, spacing=10, margin=12))

    @property
    def chosen_depth(self) -> int:
        return self._depth.value()

    def start_at(self, depth: int | None) -> None:
        """Show the pool's own depth, unless the organizer has already chosen another."""
        if depth and self.plan is None and self.chosen_depth == FIRST_DEPTH:
            self._depth.setValue(depth)

    def show_plan(self, plan: Plan) -> None:
        self.plan, longest = plan.at(**self.rate_changes), max(plan.new.max_depth, 1)
        for box, value in ((self._pace, self.plan.rate.pace), (self._overlap, self.plan.rate.overlap * 100)):
            if value != box.value():
                with QSignalBlocker(box):
                    box.setValue(value)
        self._stops = [*(stop for stop in _STOPS if stop < longest), longest]
        with QSignalBlocker(self._slider):
            self._slider.setMaximum(len(self._stops) - 1)
        self._slider.setEnabled(True)
        self._fit.setEnabled(True)
        self.plan_changed.emit(self.plan)
        self._show_depth()

    def unfold(self) -> None:
        self._options.show()
        self._more.hide()

    def _show_options(self) -> None:
        self.unfold()
        self.scope.cap.setFocus()

    def _change_rate(self, **changes: float) -> None:
        self.rate_changes |= changes
        if self.plan:
            self.plan = self.plan.at(**changes)
            self.plan_changed.emit(self.plan)
            self._show_depth()

    def _show_depth(self) -> None:
        if self.plan:
            with QSignalBlocker(self._slider):
                self._slider.setValue(bisect_right(self._stops, self.chosen_depth) - 1)
            models_only = self.models_only.isChecked()
            self._cost.setText(self.plan.describe(self.chosen_depth, models_only=models_only))
            self._rate.setText(_NEXT_WITH_MODELS if models_only else str(self.plan.rate))
            self.depth_changed.emit(self.chosen_depth)

    def _fit_budget(self) -> None:
        if self.plan is None:
            return
        self.models_only.setChecked(False)  # A budget is of people's time.
        budget, in_hours = self._budget.value(), self._unit.currentText() == "hours"
        try:
            self._depth.setValue(self.plan.deepest(hours=budget) if in_hours else self.plan.deepest(pairs=int(budget)))
        except AssessorError as error:
            self._cost.setText(str(error))
        else:
            self._cost.setText(
                f"Depth {self.chosen_depth:,} is the deepest that fits. {self.plan.describe(self.chosen_depth)}"
            )
