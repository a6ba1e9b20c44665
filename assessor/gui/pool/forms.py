"""The other ways to add to a pool, and the blind sample of base qrels."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSpinBox

from assessor.campaign.pool.cost import RoundSummary
from assessor.campaign.pool.pool import MAX_DEPTH
from assessor.gui.dialogs import Form, confirm
from assessor.gui.page import Page
from assessor.gui.widgets import label
from assessor.gui.work import Loader, run_task
from assessor.pooling.strategies import STRATEGIES

_CAVEAT = (
    "Greedy selection can be unfair to some runs. Add it on top of an equal-depth pool, and afterwards check "
    "Soundness on the Quality page."
)


class StrategyForm(Form):
    """Says what the round would cost as the choices change."""

    def __init__(self, page: Page, scope: Mapping[str, Any]) -> None:
        super().__init__(page, "Add by strategy", "Add round", self._add)
        self._page, self._scope = page, scope
        self._strategy = QComboBox()
        for name, strategy in STRATEGIES.items():
            self._strategy.addItem(strategy.title, name)
        self._budget = QSpinBox(minimum=1, maximum=MAX_DEPTH, value=10)
        self._depth = QSpinBox(minimum=0, maximum=MAX_DEPTH)
        self._depth.setSpecialValueText("The whole ranking")
        self._description, self._cost = label(role="muted", wrap=True), label(role="strong", wrap=True)
        self.add_field("Strategy", self._strategy)
        self.add_field("Pairs per topic", self._budget)
        self.add_field("Choose from the top", self._depth)
        for text in (self._description, label(_CAVEAT, "muted", wrap=True), self._cost):
            self.body.addWidget(text)
        self.body.addStretch(1)
        self.resize(560, 380)
        self._loader = Loader(self)
        self._loader.failed.connect(self.show_problem)
        self.finished.connect(self._loader.stop)
        for changed in (self._strategy.currentIndexChanged, self._budget.valueChanged, self._depth.valueChanged):
            changed.connect(self._preview)
        self._preview()

    def _round(self) -> partial[RoundSummary]:
        add, depth = self._page.campaign.pool.add_by_strategy, self._depth.value() or None
        return partial(add, self._strategy.currentData(), self._budget.value(), depth=depth, **self._scope)

    def _preview(self) -> None:
        self._description.setText(STRATEGIES[self._strategy.currentData()].description)
        self._loader.load(partial(self._round(), dry_run=True), self._show_cost)

    def _show_cost(self, summary: RoundSummary) -> None:
        self._cost.setText(" ".join([str(summary), *summary.notes]))

    def _add(self) -> None:
        add = self._round()
        summary = run_task(self, "Pooling", lambda progress: add(progress=progress))
        self._page.notice.tell(summary, *summary.notes)


def pool_everything(page: Page) -> None:
    pool = page.campaign.pool
    with page.acting():
        cost = run_task(page, "Counting pairs", lambda _: pool.add_all(dry_run=True))
        if not cost.new_pairs:
            page.notice.tell(cost)
        elif confirm(page, f"Pool every document for every topic? {cost}", "Add to pool"):
            page.notice.tell(run_task(page, "Pooling", lambda _: pool.add_all()))


def choose_blind_sample(page: Page) -> None:
    share = QDoubleSpinBox(minimum=0, maximum=100, decimals=1, suffix="%")
    form = Form(page, "Blind sample", "Save", lambda: page.campaign.configure(base_sample=share.value() / 100))
    form.add_field("Share to judge again", share)
    advice = (
        "Pooled pairs that the base qrels have are not judged, but for this random share. Assessors are not told "
        "which they are. Their grades measure agreement with the base qrels, and do not replace them."
    )
    form.body.addWidget(label(advice, "muted", wrap=True))
    with page.acting():
        share.setValue(page.campaign.settings.base_sample * 100)
        form.ask()
