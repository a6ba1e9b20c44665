"""The Side by side tab: the topics that a run won and lost against another, and both rankings for one of them."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from assessor.campaign.collection.pictures import Card
from assessor.campaign.results.evaluation import Evaluation
from assessor.campaign.results.side_by_side import changes_note, moves, topic_changes
from assessor.campaign.results.tables import Rows
from assessor.gui.collection.reader import DocumentReader
from assessor.gui.page import Page
from assessor.gui.quality.pair_panel import open_pair
from assessor.gui.results.cards import CardPainter
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.loading import Scored
from assessor.gui.results.ranking import OneRowTable, document_reading
from assessor.gui.results.score_table import save_table
from assessor.gui.results.tab import ResultsTab
from assessor.gui.widgets import button, column, label, panel, row
from assessor.gui.work import Loader, run_task

_UNJUDGED, _WAITING = "unjudged", "at the desk"


class SideBySideTab(ResultsTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._topic = self._document = ""
        self._has_chosen = False
        self._baseline, self._run = Chooser("Run before", 16), Chooser("Run after", 16)
        self._topics = OneRowTable("Topics won and lost", "title", empty="There are no two runs to compare.")
        self._topics.content.formats = {"before": ".3f", "after": ".3f", "change": "+z.3f", "rbo": ".2f"}
        self._topics.selection_changed.connect(self._load_rankings)
        self._rankings = [
            OneRowTable(f"Ranking {side}", "text", empty="This run has no documents for the topic.")
            for side in ("before", "after")
        ]
        self._cards = [CardPainter(table) for table in self._rankings]
        for table in (self._topics, *self._rankings):
            table.is_narrow = True
        self._runs_loader, self._ranking_loader, self._text_loader = Loader(self), Loader(self), Loader(self)
        self._summary = label(role="muted", wrap=True)
        self._reader = DocumentReader()
        self._send = button("Send to the desk", self._send_to_desk)
        self._judgments = button("Judgments…", self._open_judgments)
        self._send.setEnabled(False)
        for loader in (self._runs_loader, self._ranking_loader, self._text_loader):
            loader.failed.connect(page.notice.warn)
        sides = QSplitter(childrenCollapsible=False, handleWidth=10)
        for name, chooser, table in zip(("Before", "After"), (self._baseline, self._run), self._rankings, strict=True):
            chooser.currentIndexChanged.connect(self._use_chosen_runs)
            table.selection_changed.connect(partial(self._follow_document, table))
            table.activated.connect(self._open_judgments)
            sides.addWidget(panel(column(row(label(name), chooser, None), table)))
        right = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        right.addWidget(sides)
        right.addWidget(self._reader)
        right.setSizes([400, 130])
        save = button("Save table…", lambda: save_table(page, self._topics))
        whole = QSplitter(childrenCollapsible=False, handleWidth=10)
        whole.addWidget(panel(column(row(self._topics.filter_box(), None, save), self._topics)))
        whole.addWidget(right)
        whole.setSizes([400, 740])
        below = row(self._summary, self._judgments, self._send)
        below.setStretch(0, 1)
        self.lay_out(whole, below)

    def refresh(self, scored: Scored) -> None:
        self._runs_loader.load(self.page.campaign.engines.saved, partial(self._offer_runs, scored.runs))

    def _offer_runs(self, runs: Sequence[str], newest_first: Iterable[str]) -> None:
        """Only runs from an engine are known to be older or newer. By name, "after" would come before "before"."""
        latest = [run for run in newest_first if run in runs][:2]
        after, before = latest if len(latest) == 2 else (runs[-1], runs[0])
        self._baseline.offer(runs, None if self._has_chosen else before)
        self._run.offer(runs, None if self._has_chosen else after)
        self._load_topics()

    def _use_chosen_runs(self) -> None:
        self._has_chosen = True
        self._load_topics()

    def _load_topics(self) -> None:
        scored, runs = self.scored, (self._run.value, self._baseline.value)

        def show(changes: Rows) -> None:
            # The title stands where the eye begins, beside the id that the table may hide.
            self._topics.set_rows(*changes.with_columns("topic", "title", "before", "after", "change", "rbo"))
            self._topics.ensure_selection()
            self._summary.setText(changes_note(changes, *runs, scored.measure) if scored else "")

        if scored:
            self.loader.load(lambda: topic_changes(scored.evaluation, *runs, scored.measure), show)

    def _load_rankings(self) -> None:
        topic, runs = self._topics.value("topic"), (self._baseline.value, self._run.value)
        if self.scored and topic:
            evaluation, pictures = self.scored.evaluation, self.page.campaign.pictures

            def load() -> tuple[list[Rows], dict[str, Card]]:
                rankings = _both_rankings(evaluation, *runs, topic)
                return rankings, pictures.cards({each[0] for rows in rankings for each in rows.rows})

            self._ranking_loader.load(load, lambda loaded: self._show_rankings(topic, *loaded))

    def _show_rankings(self, topic: str, rankings: list[Rows], cards: dict[str, Card]) -> None:
        document = self._document if topic == self._topic else ""
        self._topic = topic
        for table, painter, rows in zip(self._rankings, self._cards, rankings, strict=True):
            table.clearSelection()
            table.set_rows(*rows)
            table.hideColumn(0)
            painter.show_cards(cards)
            if not document:
                table.scrollToTop()
        self._show_document(document or next((rows.rows[0][0] for rows in rankings[::-1] if rows.rows), ""))

    def _follow_document(self, table: OneRowTable) -> None:
        if (document := table.value("document")) and document != self._document:
            self._show_document(document)

    def _show_document(self, document: str) -> None:
        """Select it on both sides, so that the eye finds where it went."""
        self._document, grades = document, set()
        for table in self._rankings:
            found = [(place, each) for place, each in enumerate(table.records()) if each["document"] == document]
            table.selectRow(found[0][0]) if found else table.clearSelection()
            grades |= {each["grade"] for _, each in found}
        self._judgments.setEnabled(bool(document))
        self._send.setEnabled(_UNJUDGED in grades)
        load = partial(document_reading, self.page.campaign, self._topic, document)
        self._text_loader.load(load, self._reader.show_reading)

    def _open_judgments(self) -> None:
        if self._document:
            open_pair(self.page, (self._topic, self._document))

    def _send_to_desk(self) -> None:
        send = partial(self.page.campaign.pool.send_to_desk, [(self._topic, self._document)])
        with self.page.acting():
            self.page.notice.tell(run_task(self, "Pooling", lambda _: send()))


def _both_rankings(evaluation: Evaluation, baseline: str, run: str, topic: str) -> list[Rows]:
    before, after = (evaluation.ranking(name, topic) for name in (baseline, run))
    tables = []
    for ranking, other in ((before, after), (after, before)):
        rows = []
        for each, move in zip(ranking, moves(ranking, other, is_baseline=ranking is before), strict=True):
            waiting = _WAITING if each.for_people else _UNJUDGED
            grade = waiting if each.grade is None else str(each.grade)
            rows.append((each.document, each.rank, grade, move, each.opening or each.document))
        tables.append(Rows(("document", "rank", "grade", "moved", "text"), rows))
    return tables
