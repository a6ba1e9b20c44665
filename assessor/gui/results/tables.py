"""The tabs that are one table of scores."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from assessor.campaign.results import paper, tables
from assessor.campaign.results.tables import Rows
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.page import Page
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.loading import Scored
from assessor.gui.results.score_table import ScoreTable, save_table, widen_to_fit
from assessor.gui.results.tab import ResultsTab
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.reports.headings import SPEED_FORMATS
from assessor.scoring.measures import parse_measures

_CLICK = "Click a score, or press Enter, to see the ranking behind it."
_BY_TOPIC, _DIFFICULTY = "Scores by topic", "Difficulty"
_MOST_ROWS = 50_000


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
        per_group = named(QCheckBox("Best run per group"), "Best run per group")
        super().__init__(page, ScoreTable("Leaderboard", empty="No run is scored."), per_group)
        self._per_group = per_group
        per_group.toggled.connect(self.refresh_again)
        per_group.hide()
        self.table.is_narrow = True
        self.table.horizontalHeader().setMinimumSectionSize(0)
        self.lay_out(self.content)

    def refresh(self, scored: Scored) -> None:
        self._per_group.setVisible(scored.has_groups)
        per_group = scored.has_groups and self._per_group.isChecked()
        board = partial(tables.leaderboard, scored.evaluation, scored.scores, scored.measure, best_per_group=per_group)
        self.loader.load(board, self._show)

    def _show(self, rows: Rows) -> None:
        _, _, measure, _, _, unjudged, *_ = rows.header
        self.table.content.formats = SPEED_FORMATS | {unjudged: ".1%"}
        self.table.caption, self.table.data_columns = tables.interval_note(measure), rows.header
        self.show_rows(tables.for_reading(rows), f"{self.table.caption} {_CLICK}")
        # Judged at the same cutoff says the same, so it stands only among measures that somebody chose.
        usual = tuple(each.name for each in parse_measures(()))
        said = unjudged.replace("Unj", "J") if self.scored and self.scored.choices.measures == usual else None
        for place, name in enumerate(self.table.content.header):
            self.table.setColumnHidden(place, name == said and name != measure)


class _ByTopicTab(TableTab):
    """With more rows than can be sorted and filtered without a wait, it has one run at a time."""

    def __init__(self, page: Page, table: ScoreTable, *tools: QWidget) -> None:
        run = Chooser("Run shown", 18)
        super().__init__(page, table, *tools, run)
        self._run = run
        run.currentIndexChanged.connect(self.refresh_again)
        run.hide()
        self.lay_out(self.content)

    def runs_to_show(self, scored: Scored, *, per_topic: bool = True) -> tuple[Sequence[str], str]:
        """And the note below them."""
        runs, topics = scored.scores.runs, scored.scores.topics
        is_long = per_topic and len(runs) > 1 and len(runs) * len(topics) > _MOST_ROWS
        self._run.setVisible(is_long)
        if not is_long:
            return runs, _CLICK
        self._run.offer(scored.runs, self._run.value or scored.best_first[0])
        return [self._run.value], f"One run at a time: all would make {len(runs) * len(topics):,} rows. {_CLICK}"


class TopicsTab(_ByTopicTab):
    """Each run's score on each topic, or each topic's difficulty over all runs."""

    def __init__(self, page: Page) -> None:
        view = Chooser("View", 14)
        super().__init__(page, ScoreTable(_BY_TOPIC, empty="No run is scored.", key_columns=2), view)
        self._view = view
        view.offer({_BY_TOPIC: "Each run's scores", _DIFFICULTY: _DIFFICULTY})
        view.currentIndexChanged.connect(self.refresh_again)
        FlexibleColumns(self.table, "title", "topic")

    def refresh(self, scored: Scored) -> None:
        self._view.setVisible(has_difficulty := len(scored.runs) > 2)
        is_difficulty = has_difficulty and self._view.value == _DIFFICULTY
        runs, note = self.runs_to_show(scored, per_topic=not is_difficulty)
        if is_difficulty:
            difficulty = partial(paper.difficulty, scored.evaluation, scored.scores, scored.measure)
            self.loader.load(difficulty, lambda loaded: self._show_difficulty(*loaded))
        else:
            self.loader.load(lambda: tables.by_topic(scored.scores.of_runs(runs)), partial(self._show_scores, note))

    def open_row(self, record: dict[str, Any], column: str) -> None:
        if self.table.accessibleName() == _BY_TOPIC:
            super().open_row(record, column)
        elif self.scored:
            self.ranking_wanted.emit(self.scored.best_first[0], record["topic"], "")

    def _show_scores(self, note: str, rows: Rows) -> None:
        self._become(_BY_TOPIC, "")
        self.show_rows(rows, note)

    def _show_difficulty(self, rows: Rows, note: str) -> None:
        self._become(_DIFFICULTY, note)
        self.show_rows(rows, f"{note} Click a figure to see the leading run's ranking.")

    def _become(self, name: str, caption: str) -> None:
        if name != self.table.accessibleName():
            self.table.setAccessibleName(name)
            self.table.is_narrow = name == _DIFFICULTY
            self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            self.table.showColumn(0)  # Difficulty hides made-up ids there.
        self.table.content.by_ids = ("run", "topic") if name == _BY_TOPIC else ()
        self.table.caption = caption


class BeforeAndAfterTab(_ByTopicTab):
    def __init__(self, page: Page) -> None:
        per_topic = named(QCheckBox("By topic"), "By topic")
        super().__init__(page, ScoreTable("Before and after", key_columns=3, empty="No run is scored."), per_topic)
        self._per_topic = per_topic
        per_topic.toggled.connect(self.refresh_again)
        self.table.content.formats = {"change": "+.4f"}

    def refresh(self, scored: Scored) -> None:
        evaluation, per_topic = scored.evaluation, self._per_topic.isChecked()
        runs, note = self.runs_to_show(scored, per_topic=per_topic)
        self.loader.load(
            lambda: tables.before_and_after(evaluation, [scored.measure], per_topic=per_topic, runs=runs),
            lambda rows: self.show_rows(rows, f"{tables.base_note(evaluation)} {note}"),
        )
