"""The tabs that are one table of scores."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QWidget

from assessor.campaign.results import tables
from assessor.campaign.results.tables import Rows
from assessor.gui.page import Page
from assessor.gui.results.loading import Scored
from assessor.gui.results.score_table import ScoreTable, save_table, widen_to_fit
from assessor.gui.results.tab import ResultsTab
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.reports.headings import SPEED_FORMATS

_CLICK = "Click a score, or press Enter, to see the ranking behind it."


class TableTab(ResultsTab):
    def __init__(self, page: Page, table: ScoreTable, *tools: QWidget) -> None:
        super().__init__(page)
        self.table = table
        table.opened.connect(self.open_row)
        self.note = label(role="muted", wrap=True)
        save = button("Save table…", lambda: save_table(page, table))
        self.content = panel(column(row(table.filter_box(), *tools, None, save), table, self.note))

    def show_rows(self, rows: Rows, note: str) -> None:
        self.table.content.as_written = self.scored.choices.measures if self.scored else ()
        self.table.set_rows(*rows)
        widen_to_fit(self.table, "run", "other", "topic")
        self.note.setText(note)

    def open_row(self, record: dict[str, Any], column: str) -> None:
        self.ranking_wanted.emit(record["run"], record.get("topic", ""), record.get("measure", column))


class LeaderboardTab(TableTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page, ScoreTable("Leaderboard"))
        self.lay_out(self.content)

    def refresh(self, scored: Scored) -> None:
        self.loader.load(lambda: tables.leaderboard(scored.evaluation, scored.scores, scored.measure), self._show)

    def _show(self, rows: Rows) -> None:
        _, _, measure, _, _, unjudged, *_ = rows.header
        self.table.content.formats = SPEED_FORMATS | {unjudged: ".1%"}
        self.show_rows(rows, f"The interval is that of {measure} over the topics. {_CLICK}")


class TopicsTab(TableTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page, ScoreTable("Scores by topic", key_columns=2))
        self.lay_out(self.content)

    def refresh(self, scored: Scored) -> None:
        self.loader.load(lambda: tables.by_topic(scored.scores), lambda rows: self.show_rows(rows, _CLICK))


class BeforeAndAfterTab(TableTab):
    def __init__(self, page: Page) -> None:
        per_topic = named(QCheckBox("By topic"), "By topic")
        super().__init__(page, ScoreTable("Before and after", key_columns=3), per_topic)
        self._per_topic = per_topic
        per_topic.toggled.connect(self.refresh_again)
        self.table.content.formats = {"change": "+.4f"}
        self.lay_out(self.content)

    def refresh(self, scored: Scored) -> None:
        evaluation, per_topic = scored.evaluation, self._per_topic.isChecked()
        self.loader.load(
            lambda: tables.before_and_after(evaluation, [scored.measure], per_topic=per_topic),
            lambda rows: self.show_rows(rows, f"{tables.base_note(evaluation)} {_CLICK}"),
        )
