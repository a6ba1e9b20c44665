"""The tabs that are one table of scores."""

from typing import Any

from assessor.campaign import score_tables
from assessor.campaign.score_tables import Rows
from assessor.campaign.standings import Scored
from assessor.gui.page import Page
from assessor.gui.results.score_table import ScoreTable
from assessor.gui.results.tab import Tab
from assessor.gui.widgets import button, column, label, row


class TableTab(Tab):
    def __init__(self, page: Page, name: str, hint: str, key_columns: int = 1) -> None:
        super().__init__(page)
        self.table = ScoreTable(name, key_columns=key_columns)
        self.table.opened.connect(self.open_row)
        self.note = label(role="muted", wrap=True)
        self.tools = row(self.table.filter_box(hint), None, button("Save table…", self._save))
        self.body = column(self.tools, self.table, self.note)
        self.body.setContentsMargins(0, 8, 0, 0)
        self.setLayout(self.body)

    def show_rows(self, rows: Rows, note: str) -> None:
        self.table.content.formats = {name: ".1%" for name in rows.header if name.startswith("Unjudged@")}
        self.table.set_rows(*rows)
        self.note.setText(note)

    def open_row(self, record: dict[str, Any], column: str) -> None:
        self.ranking_wanted.emit(record["run"], record.get("topic", ""), record.get("measure", column))

    def _save(self) -> None:
        with self.page.acting():
            self.table.save()


class LeaderboardTab(TableTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page, "Leaderboard", "Filter runs")

    def refresh(self, scored: Scored) -> None:
        note = f"The interval is that of {scored.measure}. Click a score, or press Enter, to see the ranking behind it."
        self.loader.load(
            lambda: score_tables.leaderboard(scored.evaluation, scored.scores, scored.measure),
            lambda rows: self.show_rows(rows, note),
        )


class TopicsTab(TableTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page, "Scores by topic", "Filter runs or topics", key_columns=2)

    def refresh(self, scored: Scored) -> None:
        note = "Click a score, or press Enter, to see the ranking behind it."
        self.loader.load(lambda: score_tables.by_topic(scored.scores), lambda rows: self.show_rows(rows, note))
