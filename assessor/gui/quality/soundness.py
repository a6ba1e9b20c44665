"""The Soundness tab: four checks of the qrels, and acting on what they suggest."""

from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QComboBox, QSpinBox, QTabWidget, QWidget

from assessor.campaign.pool.pool import MAX_DEPTH
from assessor.campaign.quality.soundness import CHECK_TITLES, Check
from assessor.campaign.release.release import REPORT_MEASURES
from assessor.errors import AssessorError
from assessor.formats.io.output import write_text
from assessor.gui.dialogs import Form, choose_save_path, confirm
from assessor.gui.figure import Chart
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.table import Table
from assessor.gui.topic_names import name_of_topic
from assessor.gui.updating import Updating
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader, run_task
from assessor.model import counted, examples
from assessor.reports.pool_charts import draw_check
from assessor.reports.tables import format_of, frame_text
from assessor.scoring.measures import parse_measure

_TOPICS = "suggestions"
_SHOWN = {
    "leave_group_out": ["run", "group", "unique_relevant", "with_group", "without_group", "rank_change"],
    _TOPICS: ["topic", "title", "suggestion", "depth", "reason"],
}


class _Loaded(NamedTuple):
    assessors: list[str]
    has_runs: bool
    official_measures: tuple[str, ...]
    checks: dict[str, Check]
    pooled_runs: tuple[str, ...] = ()
    obstacle: str = ""


class _CheckView(QWidget):
    """A check in words, as a table and, but for the suggestions, as a chart."""

    def __init__(self, name: str, *tools: QWidget) -> None:
        super().__init__()
        self._name, title = name, CHECK_TITLES[name]
        self._summary, self.table = (
            label("Checking…", wrap=True),
            Table(title, stretch="reason", empty="This check has nothing to list. The line above says why."),
        )
        self.table.is_narrow = True
        self._chart = None if name == _TOPICS else Chart(f"{title} chart")
        body: QWidget = self.table
        if self._chart:
            body = splitter = side_by_side(self.table, self._chart)
            splitter.setSizes([760, 380] if name in _SHOWN else [460, 680])
        above = row(self._summary, *tools)
        above.setStretch(0, 1)
        layout = column(above, body)
        layout.setContentsMargins(0, 10, 0, 0)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._shown: Check | None = None

    def show_check(self, check: Check) -> None:
        if check is self._shown:
            return
        self._shown, table = check, check.table
        self._summary.setText(check.summary)
        self.table.set_frame(table if table.empty else table[_SHOWN.get(self._name, table.columns)])
        if self._chart:
            self._chart.setVisible(not table.empty)
            if not table.empty:
                self._chart.show_chart(lambda figure, palette: draw_check(figure, self._name, table, palette))


class SoundnessTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._loaded = page, _Loaded([], False, (), {})
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._measure = named(QComboBox(editable=True, minimumContentsLength=10), "Measure")
        self._measure.addItems(REPORT_MEASURES)
        self._measure.setCompleter(None)  # type: ignore[arg-type]  # It would turn P@1 into P@10.
        self._grades = named(QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents), "Grades")
        self._grades.addItem("The campaign's qrels", None)
        self._depth = named(QSpinBox(maximum=MAX_DEPTH), "Pool depth")
        self._depth.setSpecialValueText("As pooled")
        for changed in (self._measure.currentIndexChanged, self._grades.currentIndexChanged, self._depth.valueChanged):
            changed.connect(self._choose)
        self._actions = [button("Deepen…", self._deepen), button("Drop…", self._drop)]
        pickers = [
            button(f"Select those to {each}", partial(self._select, each), "quiet") for each in ("deepen", "drop")
        ]
        self._views = {
            name: _CheckView(name, *(pickers + self._actions if name == _TOPICS else ())) for name in CHECK_TITLES
        }
        self._topics = self._views[_TOPICS].table
        self._topics.selection_changed.connect(self._enable_actions)
        self._tabs = named(QTabWidget(), "Checks")
        for name, view in self._views.items():
            self._tabs.addTab(view, CHECK_TITLES[name])
        self._tabs.currentChanged.connect(self._show_current)
        self._body, self._save = OrEmpty(self._tabs), button("Save table…", self._save_table)
        choices = label("Measure"), self._measure, label("Grades"), self._grades, label("Pool depth"), self._depth
        self.setLayout(column(panel(row(*choices, None, Updating(self), self._save)), self._body))
        self._enable_actions()

    def _choose(self) -> None:
        self._page.notice.hide()
        self.refresh()

    def refresh(self) -> None:
        # Not one that is still being typed. The first on the list is the campaign's own, which may have changed.
        index = self._measure.currentIndex()
        measure = self._measure.itemText(index) if index > 0 else None
        choices = measure, self._depth.value() or None, self._grades.currentData()
        self._loader.load(partial(self._load, *choices), self._show)

    def _load(self, measure: str | None, depth: int | None, assessor: str | None) -> _Loaded:
        campaign, measure = self._page.campaign, measure and parse_measure(measure).name
        official = campaign.settings.official_measures
        names, has_runs = [each.name for each in campaign.assessors()], bool(campaign.runs.records())
        try:
            soundness = campaign.soundness(measure, depth=depth, assessor=assessor)
        except AssessorError as error:
            return _Loaded(names, has_runs, official, {}, obstacle=str(error))
        return _Loaded(names, has_runs, official, soundness.checks(), soundness.pooled_runs)

    def _show(self, loaded: _Loaded) -> None:
        if loaded.official_measures != self._loaded.official_measures:
            self._offer_measures(loaded.official_measures)
        self._loaded = loaded
        for name in loaded.assessors:
            if self._grades.findData(name) < 0:
                self._grades.addItem(f"{name} only", name)
        if loaded.checks:
            self._body.show_content()
        else:
            step = "Judge" if loaded.has_runs else "Runs"
            go = partial(self._page.step_wanted.emit, step)
            self._body.show_empty("Nothing to check yet", loaded.obstacle, f"Go to {step}", go)
        self._show_current()

    def _offer_measures(self, official: tuple[str, ...]) -> None:
        chosen = self._measure.currentIndex() > 0
        self._measure.blockSignals(True)
        self._measure.clear()
        self._measure.addItems(list(dict.fromkeys((*official, *REPORT_MEASURES))))
        self._measure.blockSignals(False)
        if chosen:
            self.refresh()

    @property
    def _current(self) -> str:
        return list(CHECK_TITLES)[self._tabs.currentIndex()]

    def _show_current(self) -> None:
        check = self._loaded.checks.get(self._current)
        self._save.setEnabled(check is not None and not check.table.empty)
        if check:
            self._views[self._current].show_check(check)

    def _save_table(self) -> None:
        table, name = self._loaded.checks[self._current].table, self._current.replace("_", "-")
        kinds = "CSV (*.csv);;JSON (*.json);;Markdown (*.md);;LaTeX (*.tex)"
        if path := choose_save_path(self, "Save table", f"{name}.csv", kinds):
            with self._page.acting():
                write_text(path, [frame_text(table, format_of(path))])
                self._page.notice.tell(f"Saved {path}.")

    def _enable_actions(self) -> None:
        for action in self._actions:
            action.setEnabled(bool(self._topics.selected()))

    def _select(self, suggestion: str) -> None:
        selection = self._topics.selectionModel()
        selection.clearSelection()
        for number, topic in enumerate(self._topics.records()):
            if topic["suggestion"] == suggestion:
                flags = selection.SelectionFlag.Select | selection.SelectionFlag.Rows
                selection.select(self._topics.content.index(number, 0), flags)

    def _deepen(self) -> None:
        chosen = self._topics.selected()
        topics, now = [each["topic"] for each in chosen], max(each["depth"] or 0 for each in chosen)
        depth = QSpinBox(minimum=1, maximum=MAX_DEPTH, value=2 * now or 10)
        pool, runs, cost = self._page.campaign.pool, self._loaded.pooled_runs, label(role="strong", wrap=True)

        def add() -> None:
            deepen = partial(pool.add_depth, depth.value(), runs=runs, topics=topics)
            self._page.notice.tell(run_task(form, "Pooling", lambda progress: deepen(progress=progress)))

        with self._page.acting():
            plan = run_task(self, "Working out the cost", lambda _: pool.plan(runs=runs, topics=topics))
            form = Form(self, f"Deepen {counted(len(topics), 'topic')}", "Add to pool", add)
            form.add_field("New depth", depth)
            form.body.addWidget(cost)
            depth.valueChanged.connect(lambda value: cost.setText(plan.describe(value)))
            cost.setText(plan.describe(depth.value()))
            form.ask()

    def _drop(self) -> None:
        topics = [each["topic"] for each in self._topics.selected()]
        what = f"{counted(len(topics), 'topic')} ({examples(name_of_topic(self, each) for each in topics)})"
        if confirm(
            self, f"Set aside {what}? The judgments stay, and the Collection page can restore a topic.", "Set aside"
        ):
            with self._page.acting():
                self._page.campaign.topics.set_aside(*topics)
                self._page.notice.tell(f"Set aside {what}.")
