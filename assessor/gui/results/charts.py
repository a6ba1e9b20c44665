"""The Charts tab. A chart is computed in a worker, and then drawn in the GUI thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.backend_bases import Event, MouseButton, MouseEvent
from matplotlib.figure import Figure
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QListWidget, QListWidgetItem, QScrollArea

from assessor.gui.figure import Chart
from assessor.gui.page import Page
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.loading import Scored
from assessor.gui.results.tab import ResultsTab
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.model import quoted_topic
from assessor.reports import charts
from assessor.reports.charts import MOST_HIGHLIGHTED, ChartMap, Palette, Spot, size_for
from assessor.scoring import curves

_INTERVALS, _HEAT_MAP, _DIFFERENCES = "Scores with 95% intervals", "Heat map of runs by topics", "Differences by topic"
_CURVES = {
    "Recall and precision": curves.recall_precision,
    "P@k against k": curves.precision_at_k,
    "Recall@k against k": curves.recall_at_k,
}
_CHARTS = (_INTERVALS, *_CURVES, _HEAT_MAP, _DIFFERENCES)
_AGAINST_TIME = "Score against response time"

_RUNS_THAT_FIT = 25


@dataclass(frozen=True)
class _Drawing:
    draw: Callable[[Figure, Palette], ChartMap | None]
    size: tuple[float, float]
    """In inches, with room for every name."""
    hint: str = "Point at the chart to read a score. Click to see the ranking behind it."
    named_runs: int = 0
    """How many runs are listed on the vertical axis."""
    other: str | None = None
    """In a chart of differences, the run whose scores are subtracted."""


def _prepare_drawing(scored: Scored, kind: str, runs: Sequence[str]) -> _Drawing:
    """`runs` are those to mark, or the two whose differences are drawn."""
    scores, measure = scored.scores, scored.measure
    height, width = len(scores.runs), len(scores.topics)
    if kind == _INTERVALS:
        return _Drawing(
            lambda figure, palette: charts.draw_leaderboard(figure, scores, measure, palette, runs),
            size_for(height),
            named_runs=height,
        )
    if kind == _HEAT_MAP:
        return _Drawing(
            lambda figure, palette: charts.draw_heat_map(figure, scores, measure, palette, runs),
            size_for(height, width),
            named_runs=height,
        )
    if kind == _DIFFERENCES:
        run, other = runs
        return _Drawing(
            lambda figure, palette: charts.draw_differences(figure, scores, measure, run, other, palette),
            size_for(topics=width),
            other=other,
        )
    if kind == _AGAINST_TIME:
        times = {run: speed.mean_ms for run, speed in scored.evaluation.speeds.items()}
        return _Drawing(
            lambda figure, palette: charts.draw_against_time(figure, scores, measure, times, palette, runs),
            size_for(),
            f"Higher and further left is better. Up to {MOST_HIGHLIGHTED} runs are named: those you mark, or the best.",
        )
    lines = _CURVES[kind](*scored.evaluation.graded, scored.evaluation.options)
    hint = f"Means over the topics. Up to {charts.MOST_HIGHLIGHTED} runs are named: those you mark, or the highest."
    return _Drawing(lambda figure, palette: charts.draw_curves(figure, lines, palette, runs), size_for(), hint)


def _scores_at(scored: Scored, drawn: _Drawing, spot: Spot | None) -> str:
    """The scores at a spot, in words."""
    if spot is None:
        return drawn.hint
    scores, index = scored.scores, scored.scores.measure_index(scored.measure)
    values = scores.overall[index] if spot.topic is None else scores.values[index, :, scores.topics.index(spot.topic)]
    figures = ", ".join(f"{run} {values[scores.run_index(run)]:.4f}" for run in filter(None, (spot.run, drawn.other)))
    where = "" if spot.topic is None else f" on topic {quoted_topic(spot.topic, scores.topic_names)}"
    return f"{scored.measure}{where}: {figures}"


class _MarkedRuns(QListWidget):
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
        for place, run in enumerate(self._runs):
            self.item(place).setCheckState(Qt.CheckState.Checked if run in self._marked else Qt.CheckState.Unchecked)
        self.blockSignals(False)


class ChartsTab(ResultsTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._drawn: tuple[Scored, _Drawing] | None = None
        self._map: ChartMap | None = None
        self._kind, self._run, self._other = Chooser("Chart", 24), Chooser("Run", 18), Chooser("Other run", 18)
        self._kind.offer(_CHARTS)
        self._pair = panel(row(self._run, label("minus"), self._other))
        self._name_all = named(QCheckBox("Name every run"), "Name every run")
        self._name_all.setChecked(True)
        self._name_all.toggled.connect(self._fit)
        self._marked = _MarkedRuns()
        self._marks = panel(column(label("Runs to mark", "muted"), self._marked, spacing=4))
        self._marks.setFixedWidth(190)
        self._chart = Chart("Chart of the scores")
        self._scroller = named(QScrollArea(widgetResizable=True), "Chart area")
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setWidget(self._chart)
        self._caption = label(role="muted")
        for chooser in (self._kind, self._run, self._other):
            chooser.currentIndexChanged.connect(self._load)
        self._marked.marks_changed.connect(self._load)
        for name in ("motion_notify_event", "button_release_event", "scroll_event"):
            self._chart.canvas.mpl_connect(name, self._on_mouse)
        tools = row(self._kind, self._pair, self._name_all, None, button("Save chart…", self._save))
        self.lay_out(panel(row(self._scroller, self._marks)), self._caption, above=tools)

    def preselect(self, run: str, other: str) -> None:
        """Show these runs' differences when the tab next comes into view."""
        self._kind.offer(_CHARTS, _DIFFERENCES)
        self._run.offer([run])
        self._other.offer([other])
        self.scored = None

    def refresh(self, scored: Scored) -> None:
        runs, best = scored.runs, scored.best_first[:2]
        self._run.offer(runs, self._run.value or best[0])
        self._other.offer(runs, self._other.value or best[-1])
        self._marked.offer(runs)
        self._kind.offer((*_CHARTS, _AGAINST_TIME) if scored.evaluation.speeds else _CHARTS)
        self._load()

    def _load(self) -> None:
        kind = self._kind.value
        self._pair.setVisible(kind == _DIFFERENCES)
        self._marks.setVisible(kind != _DIFFERENCES)
        runs = [self._run.value, self._other.value] if kind == _DIFFERENCES else self._marked.marked()
        if scored := self.scored:
            self.loader.load(partial(_prepare_drawing, scored, kind, runs), partial(self._show, scored))

    def _show(self, scored: Scored, drawn: _Drawing) -> None:
        def draw(figure: Figure, palette: Palette) -> None:
            chart_map = drawn.draw(figure, palette)
            if figure is self._chart.figure:
                self._map = chart_map

        self._drawn = scored, drawn
        self._name_all.setVisible(drawn.named_runs > _RUNS_THAT_FIT)
        self._fit()
        self._chart.show_chart(draw)
        self._describe(None)

    def _fit(self) -> None:
        tall = self._drawn and self._name_all.isChecked() and self._drawn[1].named_runs > _RUNS_THAT_FIT
        dots_per_inch = self._chart.figure.dpi / self.devicePixelRatioF()
        self._chart.setMinimumHeight(round(self._drawn[1].size[1] * dots_per_inch) if self._drawn and tall else 0)

    def _on_mouse(self, event: Event) -> None:
        if not isinstance(event, MouseEvent):
            return
        if event.name == "scroll_event":
            bar = self._scroller.verticalScrollBar()
            bar.setValue(bar.value() - round(event.step * 3 * bar.singleStep()))
            return
        spot = self._map.at(event) if self._map else None
        self._describe(spot)
        if spot and event.name == "button_release_event" and event.button == MouseButton.LEFT:
            self.ranking_wanted.emit(spot.run, spot.topic or "", "")

    def _describe(self, spot: Spot | None) -> None:
        self._chart.canvas.setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
        if self._drawn:
            scored, drawn = self._drawn
            self._caption.setText(_scores_at(scored, drawn, spot))

    def _save(self) -> None:
        with self.page.acting():
            if self._drawn and (path := self._chart.save(self._drawn[1].size)):
                self.page.notice.tell(f"Saved {path}.")
