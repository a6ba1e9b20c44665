"""The Results page."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.results.evaluation import Options
from assessor.campaign.state.assessors import BASE, MODEL, Assessor
from assessor.gui.page import OrEmpty, Page
from assessor.gui.results.analyses import CompareTab, ForecastTab
from assessor.gui.results.charts import ChartsTab
from assessor.gui.results.choices import MeasurePicker, OptionsForm
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.loading import Choices, LoadedResults, Scored, load_results
from assessor.gui.results.ranking import RankingTab
from assessor.gui.results.side_by_side import SideBySideTab
from assessor.gui.results.tab import ResultsTab
from assessor.gui.results.tables import BeforeAndAfterTab, LeaderboardTab, TopicsTab
from assessor.gui.updating import Updating
from assessor.gui.widgets import button, column, label, named, panel, row, tooltip
from assessor.scoring.measures import parse_measure

_STEP_THAT_GIVES = {"runs": "Runs", "topics": "Collection", "pool": "Pool", "grades": "Judge"}
_FILLED = "\n"
"""In the list of grades, it comes before the name of a model that fills the qrels. No assessor's name holds it."""


class ResultsPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._picked: tuple[str, ...] = ()
        self._main = ""
        """Both are empty until the user chooses, so that the page follows the official measures."""
        self._official: tuple[str, ...] = ()
        self._options = Options()
        self._whose = Options()
        self._scored: Scored | None = None
        self._by_parent: Options | None = None
        self._grades, self._measure = Chooser("Grades", 22), Chooser("Measure", 10)
        self._grades.currentIndexChanged.connect(self._use_chosen_grades)
        self._measure.currentIndexChanged.connect(self._use_chosen_measure)
        self._caution = label(role="warning", wrap=True)
        self._coverage = label(role="muted", wrap=True)
        self._tabs = named(QTabWidget(), "Views of the results")
        self._ranking, self._charts = RankingTab(self), ChartsTab(self)
        self._before_and_after = BeforeAndAfterTab(self)
        self._side_by_side, self._forecast = SideBySideTab(self), ForecastTab(self)
        self._without_grades = button("Runs side by side", self._compare_without_grades)
        self._without_grades.hide()
        self._came_from: QWidget | None = None
        self._add_tabs()
        self._body = OrEmpty(panel(column(self._caution, self._coverage, self._tabs, spacing=4)))
        self._body.show_empty("Scoring…", "The runs are being read. With many of them, that takes some seconds.")
        choosers = panel(row(label("Grades"), self._grades, label(" Measure"), self._measure))
        buttons = button("Measures…", self._pick_measures), button("Options…", self._set_options)
        self.lay_out("Results", self._body, Updating(self, self._tabs), self._without_grades, choosers, *buttons)

    def refresh(self) -> None:
        choices = Choices(self._picked, self._main, self._options | self._whose)
        self.loader.load(partial(load_results, self.campaign, choices), self._show)

    def _add_tabs(self) -> None:
        compare = CompareTab(self)
        compare.differences_wanted.connect(self._open_differences)
        for name, tab in {
            "Leaderboard": LeaderboardTab(self),
            "By topic": TopicsTab(self),
            "Ranking": self._ranking,
            "Side by side": self._side_by_side,
            "Charts": self._charts,
            "Compare": compare,
            "Forecast": self._forecast,
            "Before and after": self._before_and_after,
        }.items():
            tab.ranking_wanted.connect(self._open_ranking)
            self._tabs.addTab(tab, name)
        self._tabs.currentChanged.connect(self._update_tab)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Cancel), self._tabs, self._go_back)

    def _show(self, loaded: LoadedResults) -> None:
        self._show_measures(loaded)
        names = {each.name: _listed(each) for each in loaded.assessors}
        models = [each.name for each in loaded.assessors if each.kind == MODEL and not each.set_aside]
        filled = {_FILLED + name: f"Qrels, filled from {name}" for name in models}
        filler = self._whose.get("fill_from")
        chosen = _FILLED + filler if filler else loaded.assessor or ""
        self._grades.offer({"": "The campaign's qrels"} | filled | names, chosen)
        self._by_parent = loaded.by_parent
        comparing = self._tabs.currentWidget() is self._side_by_side
        self._scored = scored = loaded.scored or (loaded.ungraded if comparing else None)
        self._without_grades.setVisible(scored is None and loaded.ungraded is not None)
        if scored is None:
            self._show_obstacle(loaded)
            return
        self._caution.setText(loaded.caution)
        self._caution.setVisible(bool(loaded.caution))
        self._coverage.setText(scored.coverage)
        self._tabs.setTabVisible(self._tabs.indexOf(self._before_and_after), scored.evaluation.has_base)
        self._tabs.setTabVisible(self._tabs.indexOf(self._side_by_side), len(scored.runs) > 1)
        waiting = bool(scored.evaluation.ungraded_pairs or scored.evaluation.unasked_pairs)
        self._tabs.setTabVisible(self._tabs.indexOf(self._forecast), waiting or self._forecast.isVisible())
        self._tabs.tabBar().setVisible(loaded.scored is not None)
        self._body.show_content()
        self._update_tab()

    def _show_measures(self, loaded: LoadedResults) -> None:
        self._measure.offer(loaded.choices.measures, loaded.choices.measure)
        self._measure.setToolTip(tooltip(parse_measure(loaded.choices.measure).definition))
        earlier, self._official = self._official, loaded.official_measures
        if earlier != self._official and (self._picked or self._main):
            self._picked, self._main = (), ""
            self.refresh()

    def _show_obstacle(self, loaded: LoadedResults) -> None:
        advice = f"{loaded.obstacle} {loaded.caution}".strip()
        if step := _STEP_THAT_GIVES.get(loaded.lacks):
            self._body.show_empty("No scores yet", advice, f"Go to {step}", partial(self.step_wanted.emit, step))
        else:
            self._body.show_empty("No scores with these options", advice, "Reset the options", self._reset_options)

    def _update_tab(self) -> None:
        tab = self._tabs.currentWidget()
        if self._scored and isinstance(tab, ResultsTab):
            tab.follow(self._scored)

    def _compare_without_grades(self) -> None:
        self._tabs.setCurrentWidget(self._side_by_side)
        self.refresh()

    def _open_ranking(self, run: str, topic: str, measure: str) -> None:
        self._ranking.preselect(run, topic, measure)
        self._go_to(self._ranking)
        self._ranking.take_focus()

    def _open_differences(self, run: str, other: str) -> None:
        self._charts.preselect(run, other)
        self._go_to(self._charts)

    def _go_to(self, tab: ResultsTab) -> None:
        self._came_from = self._tabs.currentWidget()
        self._tabs.setCurrentWidget(tab)

    def _go_back(self) -> None:
        if self._came_from:
            self._tabs.setCurrentWidget(self._came_from)
            self._came_from = None

    def _use_chosen_grades(self) -> None:
        assessor, _, filler = self._grades.value.partition(_FILLED)
        self._whose = Options(assessor=assessor or None, fill_from=filler or None)
        self.refresh()

    def _use_chosen_measure(self) -> None:
        self._main = self._measure.value
        self.refresh()

    def _pick_measures(self) -> None:
        with self.acting():
            picker = MeasurePicker(self, self.campaign, self._picked)
            if picker.ask():
                self._picked = picker.measures
                self.refresh()

    def _set_options(self) -> None:
        with self.acting():
            form = OptionsForm(self, self.campaign, self._options, self._by_parent)
            if form.ask():
                self._options = form.options
                self.refresh()

    def _reset_options(self) -> None:
        self._options, self._whose = Options(), Options()
        self.refresh()


def _listed(assessor: Assessor) -> str:
    kind = {MODEL: " (a model)", BASE: " (base qrels)"}.get(assessor.kind, "")
    return f"{assessor.name}{kind}{', set aside' if assessor.set_aside else ''}"
