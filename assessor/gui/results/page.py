"""The Results page."""

from PySide6.QtWidgets import QComboBox, QTabWidget

from assessor.campaign.assessors import MODEL
from assessor.campaign.campaign import Campaign
from assessor.campaign.coverage import grades_label
from assessor.campaign.evaluation import Options
from assessor.campaign.score_tables import MAIN_MEASURE
from assessor.campaign.standings import Scored, Standings, load_standings
from assessor.gui.page import OrEmpty, Page
from assessor.gui.results.tab import Tab
from assessor.gui.results.tables import LeaderboardTab, TopicsTab
from assessor.gui.widgets import column, label, named, panel
from assessor.scoring.measures import DEFAULT_MEASURES


class ResultsPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._options = Options()
        self._measures = [measure.name for measure in DEFAULT_MEASURES]
        self._scored: Scored | None = None
        self._grades = named(QComboBox(), "Grades")
        self._grades.currentIndexChanged.connect(self._choose_grades)
        self._whose = label(role="warning", wrap=True)
        self._coverage = label(role="muted", wrap=True)
        self._tabs = named(QTabWidget(), "Results")
        self._tabs.addTab(LeaderboardTab(self), "Leaderboard")
        self._tabs.addTab(TopicsTab(self), "By topic")
        self._tabs.currentChanged.connect(self._update_tab)
        self._body = OrEmpty(panel(column(self._whose, self._coverage, self._tabs)))
        self.lay_out("Results", self._body, label("Grades"), self._grades)

    def refresh(self) -> None:
        campaign, measures, options = self.campaign, self._measures, self._options.copy()
        self.loader.load(lambda: load_standings(campaign, measures, MAIN_MEASURE, options), self._show)

    def _show(self, standings: Standings) -> None:
        self._grades.blockSignals(True)
        self._grades.clear()
        self._grades.addItem("The campaign's qrels")
        for assessor in standings.assessors:
            self._grades.addItem(grades_label(assessor), assessor.name)
        self._grades.setCurrentIndex(max(self._grades.findData(standings.assessor), 0))
        self._grades.blockSignals(False)
        self._scored = scored = standings.scored
        if scored is None:
            self._body.show_empty("No scores yet", standings.obstacle)
            return
        whose = scored.evaluation.assessor
        self._whose.setText("These scores use a model's grades, not a person's.")
        self._whose.setVisible(whose is not None and whose.kind == MODEL)
        self._coverage.setText(scored.coverage)
        self._body.show_content()
        self._update_tab()

    def _choose_grades(self) -> None:
        self._options["assessor"] = self._grades.currentData()
        self.refresh()

    def _update_tab(self) -> None:
        tab = self._tabs.currentWidget()
        if self._scored and isinstance(tab, Tab):
            tab.follow(self._scored)
