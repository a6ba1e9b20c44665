"""The pool by topic, group, round and late run."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.pool.planning import Plan
from assessor.campaign.pool.search_rounds import SEARCH
from assessor.gui.dialogs import confirm
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, panel, row
from assessor.gui.work import Loader, run_task
from assessor.model import counted

if TYPE_CHECKING:
    from pandas import DataFrame

_GROUPS, _ROUNDS, _LATE = 1, 2, 3
_LOAD_DELAY_MILLISECONDS = 120


class PoolTables(QTabWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self.setAccessibleName("Pool tables")
        self._page, self._pool = page, page.campaign.pool
        self._loader = Loader(self)
        self._load_timer = QTimer(self, singleShot=True, interval=_LOAD_DELAY_MILLISECONDS)
        self._load_timer.timeout.connect(self._load)
        self._topics = Table("Pool per topic", stretch="title", by_ids=["topic"], empty="No topic is in use.")
        self._groups = Table("Groups", stretch="group", empty="No run is chosen for the pool.")
        self._rounds = Table(
            "Rounds", stretch="description", empty="No round yet. Each addition to the pool is listed here."
        )
        self._late = Table("Late runs", stretch="run", formats={"hours": ".1f"}, empty="No run came after pooling.")
        for table in (self._topics, self._rounds):
            table.is_narrow = True
        self._totals, self._groups_note, self._late_note = (label(role="muted", wrap=True) for _ in range(3))
        self._withdraw = button("Withdraw the last round", self._withdraw_round)
        self._add_late = button("Pool the selected runs", self._pool_late_runs)
        self._late.selection_changed.connect(lambda: self._add_late.setEnabled(bool(self._late.selected())))
        self._add_tab("Topics", self._topics, self._totals, self._topics.filter_box())
        self._add_tab("Groups", self._groups, self._groups_note)
        self._add_tab("Rounds", self._rounds, label("Withdrawing keeps the judgments.", "muted"), self._withdraw)
        self._add_tab("Late runs", self._late, self._late_note, self._add_late)

    def show_pool(self, topics: "DataFrame", rounds: "DataFrame", late: "DataFrame", depth: int | None) -> None:
        models_only = int(topics["models_only"].sum())
        pooled, graded, no_text = (int(topics[name].sum()) for name in ("pooled", "graded", "no_text"))
        unused = [name for name, count in (("models_only", models_only), ("no_text", no_text)) if not count]
        self._by_topic, self._depth = topics.drop(columns=unused), depth
        more = f" {models_only:,} more for models only." if models_only else ""
        self._totals.setText(f"{counted(pooled, 'pair')} pooled, {graded:,} graded.{more}")
        shown = rounds.drop(columns=["strategy", "depth", "budget"])
        self._rounds.set_frame(shown.assign(added=[added[:10] for added in rounds["added"]]))
        self._withdrawable = rounds[rounds["strategy"] != SEARCH]
        self._withdraw.setEnabled(not self._withdrawable.empty)
        self._late.set_frame(late)
        self.setTabText(_LATE, f"Late runs ({len(late):,})")
        self.setTabVisible(_ROUNDS, not rounds.empty)
        self.setTabVisible(_LATE, depth is not None and not late.empty)
        self._late_note.setText(f"What the top {depth or 0:,} of each of these runs alone would add.")

    def show_plan(self, plan: Plan | None, depth: int) -> None:
        self._plan, self._planned_depth = plan, depth
        self.setTabVisible(_GROUPS, plan is not None)
        self._load()

    def follow(self, depth: int) -> None:
        """Reload once the slider has stopped moving, so that dragging it never waits for the tables."""
        self._planned_depth = depth
        self._load_timer.start()

    def _load(self) -> None:
        self._load_timer.stop()
        plan, depth, by_topic = self._plan, self._planned_depth, self._by_topic
        if plan is None:
            self._topics.set_frame(by_topic)
        else:
            self._loader.load(
                lambda: (by_topic.merge(plan.topics(depth), how="left"), plan.groups(depth)), partial(self._show, depth)
            )

    def _show(self, depth: int, frames: "tuple[DataFrame, DataFrame]") -> None:
        self._topics.set_frame(frames[0])
        self._groups.set_frame(frames[1])
        self._groups_note.setText(f"The pairs that only one group has in its top {depth:,}.")

    def _add_tab(self, name: str, table: Table, note: QWidget, *tools: QWidget) -> None:
        above = row(note, *tools)
        above.setStretch(0, 1)
        layout = column(above, table)
        layout.setContentsMargins(0, 8, 0, 0)
        self.addTab(panel(layout), name)

    def _withdraw_round(self) -> None:
        last = self._withdrawable.iloc[-1]
        question = f"Take the {counted(last['pairs'], 'pair')} of round {last['round']} out of the pool?"
        if confirm(self, f"{question} Their judgments stay, and go on counting.", "Withdraw"):
            with self._page.acting():
                run_task(self, "Withdrawing", lambda _: self._pool.withdraw_last_round())
                self._page.notice.tell("Withdrew the last round. Its judgments stay.")

    def _pool_late_runs(self) -> None:
        runs = [each["run"] for each in self._late.selected()]
        if depth := self._depth:
            with self._page.acting():
                add = partial(self._pool.add_depth, depth, runs=runs)
                self._page.notice.tell(run_task(self, "Pooling", lambda progress: add(progress=progress)))
