"""The Pool step."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from assessor.campaign.campaign import Campaign
from assessor.campaign.pool.planning import Plan
from assessor.campaign.state.assessors import BASE
from assessor.gui.importing.dialog import import_files
from assessor.gui.menu_button import MenuButton
from assessor.gui.page import OrEmpty, Page
from assessor.gui.pool.chart import PlanChart
from assessor.gui.pool.forms import StrategyForm, choose_blind_sample, pool_everything
from assessor.gui.pool.planner import Planner
from assessor.gui.pool.tables import PoolTables
from assessor.gui.updating import Updating
from assessor.gui.widgets import button, column, panel, side_by_side
from assessor.gui.work import run_task
from assessor.pooling.strategies import CHECK

if TYPE_CHECKING:
    from pandas import DataFrame


class _Loaded(NamedTuple):
    runs: dict[str, str]
    topics: "DataFrame"
    rounds: "DataFrame"
    late: "DataFrame"
    depth: int | None
    has_base: bool
    models: list[str]
    scope: Mapping[str, Any]
    plan: Plan | None


class PoolPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self.planner, self.chart, self._tables = Planner(self._add), PlanChart(), PoolTables(self)
        self.planner.scope.changed.connect(self.refresh)
        self.planner.plan_changed.connect(self.chart.show_plan)
        self.planner.depth_changed.connect(self.chart.mark)
        self.planner.depth_changed.connect(self._tables.follow)
        below = side_by_side(self.chart, self._tables)
        below.setSizes([420, 680])
        layout = column(self.planner, below, spacing=10)
        layout.setStretch(1, 1)
        self._body = OrEmpty(panel(layout))
        others = MenuButton("Other ways to pool")
        self._strategy = others.add("Add by strategy…", self._add_by_strategy)
        others.add("Import a list of pairs…", partial(import_files, self, "pool"))
        others.add("Pool everything…", self._pool_everything)
        self._sample = button("Blind sample…", partial(choose_blind_sample, self))
        self._check = button("Sample for people to check…", partial(self._add_by_strategy, CHECK))
        self._models: list[str] = []
        self.lay_out("Pool", self._body, Updating(self, self._tables), self._sample, self._check, others)
        self._sample.hide()
        self._check.hide()

    def refresh(self) -> None:
        self.loader.load(partial(self._load, self.planner.scope.options()), self._show)

    def _load(self, scope: Mapping[str, Any]) -> _Loaded:
        pool, topics = self.campaign.pool, self.campaign.pool.table()
        runs = {name: record.group_name for name, record in self.campaign.runs.records().items()}
        # A chosen run or topic may have been removed. Then `_show` drops it from the choice, which loads again.
        exists = set(scope["runs"] or ()) <= runs.keys() and set(scope["topics"] or ()) <= set(topics["topic"])
        plan = pool.plan(**scope) if runs and len(topics) and exists else None
        has_base = any(each.kind == BASE and not each.set_aside for each in self.campaign.assessors())
        models = self.campaign.results.evaluation().models
        return _Loaded(runs, topics, pool.rounds(), pool.late_runs(), pool.depth, has_base, models, scope, plan)

    def _show(self, loaded: _Loaded) -> None:
        self.planner.scope.offer(loaded.runs, dict(zip(loaded.topics["topic"], loaded.topics["title"], strict=True)))
        if self.planner.scope.options() != loaded.scope:
            self.refresh()
            return
        self._sample.setVisible(loaded.has_base)
        self._check.setVisible(loaded.plan is not None and bool(loaded.topics["models_only"].any()))
        self._models = loaded.models
        if loaded.models:
            self.planner.unfold()
        self._tables.show_pool(loaded.topics, loaded.rounds, loaded.late, loaded.depth)
        for needs_runs in (self.planner, self.chart, self._strategy):
            needs_runs.setVisible(loaded.plan is not None)
        if loaded.plan:
            self.planner.start_at(loaded.depth)
            self.planner.show_plan(loaded.plan)
        self._tables.show_plan(loaded.plan, self.planner.chosen_depth)
        if loaded.topics.empty:
            advice = "A pool is the pairs of a topic and a document that are to be judged. Import the topics first."
            self._body.show_empty(
                "No topics yet", advice, "Go to Collection", partial(self.step_wanted.emit, "Collection")
            )
        elif loaded.rounds.empty and not loaded.runs:
            advice = "Import runs to pool their top documents. With no runs, see Other ways to pool."
            self._body.show_empty("No runs to pool yet", advice, "Go to Runs", partial(self.step_wanted.emit, "Runs"))
        else:
            self._body.show_content()

    def _keep_rate(self) -> None:
        if self.planner.rate_changes:
            self.campaign.configure(**self.planner.rate_changes)
            self.planner.rate_changes.clear()

    def _pool_everything(self) -> None:
        with self.acting():
            self._keep_rate()
            pool_everything(self)

    def _add(self) -> None:
        options = {**self.planner.scope.options(), "models_only": self.planner.models_only.isChecked()}
        add = partial(self.campaign.pool.add_depth, self.planner.chosen_depth, **options)
        with self.acting():
            self._keep_rate()
            self.notice.tell(run_task(self, "Pooling", lambda progress: add(progress=progress)))

    def _add_by_strategy(self, first: str | None = None) -> None:
        with self.acting():
            self._keep_rate()
            StrategyForm(self, self.planner.scope.options(), self._models, first).ask()
