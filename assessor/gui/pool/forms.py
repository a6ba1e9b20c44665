"""The other ways to add to a pool, and the blind sample of base qrels."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QSpinBox

from assessor.campaign.pool.cost import RoundSummary
from assessor.campaign.pool.pool import MAX_DEPTH
from assessor.errors import AssessorError, Cancelled
from assessor.gui.dialogs import Form, confirm
from assessor.gui.page import Page
from assessor.gui.widgets import label
from assessor.gui.work import Loader, run_task
from assessor.pooling.strategies import CHECK, STRATEGIES

_CAVEAT = (
    "Greedy selection can be unfair to some runs. Add it on top of an equal-depth pool, and afterwards check "
    "Soundness on the Quality page."
)
_IN_ROUNDS = (
    "Two or three small rounds, each judged before the next is drawn, tell more than a large one. Assessors never see "
    "the model's grades. The outcome is under Forecast on the Results page."
)


class StrategyForm(Form):
    """Says what the round would cost as the choices change."""

    def __init__(self, page: Page, scope: Mapping[str, Any], models: Sequence[str], first: str | None = None) -> None:
        super().__init__(page, "Add by strategy", "Add round", self._add)
        self._page, self._scope = page, scope
        self._strategy = QComboBox()
        for name, strategy in STRATEGIES.items():
            self._strategy.addItem(strategy.title, name)
        self._strategy.setCurrentIndex(max(self._strategy.findData(first), 0))
        self._model = QComboBox()
        for name in models:
            self._model.addItem(name, name)
        self._model.addItem("None")
        self._caveat = label(role="muted", wrap=True)
        self._budget = QSpinBox(minimum=1, maximum=MAX_DEPTH, value=3 if first == CHECK else 10)
        self._depth = QSpinBox(minimum=0, maximum=MAX_DEPTH)
        self._depth.setSpecialValueText("The whole ranking")
        self._description, self._cost = label(role="muted", wrap=True), label(role="strong", wrap=True)
        self.add_field("Strategy", self._strategy)
        self.add_field("Pairs per topic", self._budget)
        self.add_field("Choose from the top", self._depth)
        self.add_field("Guided by the model", self._model)
        for text in (self._description, self._caveat, self._cost):
            self.body.addWidget(text)
        self.body.addStretch(1)
        self.resize(560, 380)
        self._loader = Loader(self)
        self._loader.failed.connect(self.show_problem)
        self.finished.connect(self._loader.stop)
        for choice in (self._strategy, self._model):
            choice.currentIndexChanged.connect(self._preview)
        for number in (self._budget, self._depth):
            number.valueChanged.connect(self._preview)
        self._preview()

    @property
    def _is_check(self) -> bool:
        return bool(self._strategy.currentData() == CHECK)

    def _round(self) -> partial[RoundSummary]:
        add, depth = self._page.campaign.pool.add_by_strategy, self._depth.value() or None
        model = self._model.currentData() if self._is_check else None
        return partial(
            add, self._strategy.currentData(), self._budget.value(), depth=depth, with_model=model, **self._scope
        )

    def _preview(self) -> None:
        self._description.setText(STRATEGIES[self._strategy.currentData()].description)
        self._caveat.setText(_IN_ROUNDS if self._is_check else _CAVEAT)
        self._caveat.setVisible(self._strategy.currentData() != "depth")
        self.fields.setRowVisible(self._model, self._is_check and self._model.count() > 1)
        self._loader.load(partial(_cost, self._round()), self._cost.setText)

    def _add(self) -> None:
        add = self._round()
        try:
            summary = run_task(self, "Pooling", lambda progress: add(progress=progress))
        except Cancelled:
            raise
        except AssessorError as error:
            raise AssessorError(_worded(error)) from None
        self._page.notice.tell(summary, *summary.notes)


def _cost(add: partial[RoundSummary]) -> str:
    try:
        summary = add(dry_run=True)
    except AssessorError as error:
        return _worded(error)
    return " ".join([str(summary), *summary.notes])


def _worded(error: AssessorError) -> str:
    """The depth is the only option that the form can leave wanting."""
    return error.message.worded(lambda _: "“Choose from the top”")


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
