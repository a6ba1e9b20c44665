"""The Charts tab."""

from functools import partial

from matplotlib.backend_bases import Event, MouseButton, MouseEvent
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea

from assessor.gui.figure import Chart
from assessor.gui.page import Page
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.marked_runs import MarkedRuns
from assessor.gui.results.score_charts import CHARTS, DIFFERENCES, Drawing, drawing, reading_at
from assessor.gui.results.standings import Scored
from assessor.gui.results.tab import ResultsTab
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.reports.charts import ChartMap, Palette, Spot

_RUNS_THAT_FIT = 25


class ChartsTab(ResultsTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._drawn: tuple[Scored, Drawing] | None = None
        self._map: ChartMap | None = None
        self._kind, self._run, self._other = Chooser("Chart", 24), Chooser("Run", 18), Chooser("Other run", 18)
        self._kind.offer(CHARTS)
        self._pair = panel(row(self._run, label("minus"), self._other))
        self._name_all = named(QCheckBox("Name every run"), "Name every run")
        self._name_all.toggled.connect(self._fit)
        self._marked = MarkedRuns()
        self._marks = panel(column(label("Runs to mark", "muted"), self._marked, spacing=4))
        self._marks.setFixedWidth(190)
        self._chart = Chart("Chart of the scores")
        self._scroller = named(QScrollArea(widgetResizable=True), "Chart area")
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setWidget(self._chart)
        self._reading = label(role="muted")
        for chooser in (self._kind, self._run, self._other):
            chooser.currentIndexChanged.connect(self._load)
        self._marked.marks_changed.connect(self._load)
        for name in ("motion_notify_event", "button_release_event", "scroll_event"):
            self._chart.canvas.mpl_connect(name, self._on_mouse)
        tools = row(self._kind, self._pair, self._name_all, None, button("Save chart…", self._save))
        self.lay_out(panel(row(self._scroller, self._marks)), self._reading, above=tools)

    def aim(self, run: str, other: str) -> None:
        """Show these runs' differences when the tab next comes into view."""
        self._kind.offer(CHARTS, DIFFERENCES)
        self._run.offer([run])
        self._other.offer([other])
        self.scored = None

    def refresh(self, scored: Scored) -> None:
        runs, best = scored.runs, scored.best_first[:2]
        self._run.offer(runs, self._run.value or best[0])
        self._other.offer(runs, self._other.value or best[-1])
        self._marked.offer(runs)
        self._load()

    def _load(self) -> None:
        kind = self._kind.value
        self._pair.setVisible(kind == DIFFERENCES)
        self._marks.setVisible(kind != DIFFERENCES)
        runs = [self._run.value, self._other.value] if kind == DIFFERENCES else self._marked.marked()
        if scored := self.scored:
            self.loader.load(partial(drawing, scored, kind, runs), partial(self._show, scored))

    def _show(self, scored: Scored, drawn: Drawing) -> None:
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
            self._reading.setText(reading_at(scored, drawn, spot))

    def _save(self) -> None:
        with self.page.acting():
            if self._drawn and (path := self._chart.save(self._drawn[1].size)):
                self.page.notice.tell(f"Saved {path}.")
