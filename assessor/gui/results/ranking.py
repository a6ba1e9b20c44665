"""The Ranking tab: a run's topics, its documents for one topic with their grades, and a document's text."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QSplitter

from assessor.campaign.campaign import Campaign
from assessor.campaign.results.evaluation import Evaluation, RankedDocument
from assessor.campaign.results.tables import Rows, defined
from assessor.gui.collection.reader import DocumentReader, Reading, shown_first
from assessor.gui.page import Page
from assessor.gui.quality.pair_panel import open_pair
from assessor.gui.results.chooser import Chooser
from assessor.gui.results.loading import Scored
from assessor.gui.results.score_table import save_table, widen_to_fit
from assessor.gui.results.tab import ResultsTab
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, panel, row
from assessor.gui.work import Loader
from assessor.model import counted, is_made_up, quoted_topic


class OneRowTable(Table):
    """At most one row is selected."""

    def __init__(self, name: str, stretch: str, *, empty: str, by_ids: Sequence[str] = ()) -> None:
        super().__init__(name, stretch=stretch, empty=empty, by_ids=by_ids)
        self.setSelectionMode(Table.SelectionMode.SingleSelection)

    def value(self, name: str) -> str:
        return next((str(record[name]) for record in self.selected()), "")

    def select(self, name: str, value: str) -> None:
        if value != self.value(name) or not value:
            self.selectRow(next((row for row, each in enumerate(self.records()) if each[name] == value), 0))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second half of a double click on a score lands here, and must not choose another topic."""


class RankingTab(ResultsTab):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._wanted: tuple[str, str] | None = None
        self._measure = ""
        self._shown = ("", "")
        self._text_loader = Loader(self)
        self._text_loader.failed.connect(page.notice.warn)
        self._run = Chooser("Run", 24)
        self._run.currentIndexChanged.connect(self._list_topics)
        self._topics = OneRowTable("Topics of the run", "title", empty="No topic is scored.", by_ids=("topic",))
        self._topics.selection_changed.connect(self._load_ranking)
        self._ranking = OneRowTable("Ranking", "text", empty="This run has no documents for the topic.")
        self._topics.is_narrow = self._ranking.is_narrow = True
        self._ranking.selection_changed.connect(self._load_text)
        self._ranking.activated.connect(self._open_judgments)
        self._judgments = button("Judgments…", self._open_judgments)
        self._summary = label(role="muted", wrap=True)
        self._reader = DocumentReader()
        save = button("Save table…", lambda: save_table(page, self._ranking))
        splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=10)
        splitter.addWidget(panel(column(row(label("Run"), self._run, None), self._topics)))
        splitter.addWidget(panel(column(row(self._ranking.filter_box(), None, self._judgments, save), self._ranking)))
        splitter.addWidget(self._reader)
        splitter.setSizes([330, 510, 280])
        self.lay_out(splitter, self._summary)

    def preselect(self, run: str, topic: str, measure: str) -> None:
        """What to show when the tab next comes into view. With no topic, the one in view stays."""
        self._wanted, self._measure, self.scored = (run, topic), measure, None

    def take_focus(self) -> None:
        self._topics.setFocus()

    def refresh(self, scored: Scored) -> None:
        (run, topic), self._wanted = self._wanted or (self._run.value or scored.best_first[0], ""), None
        self._run.offer(scored.runs, run)
        self._list_topics(topic=topic)

    def _list_topics(self, *_: object, topic: str = "") -> None:
        if self.scored:
            topic = topic or self._topics.value("topic")
            self._topics.content.as_written = self.scored.choices.measures
            self._topics.set_rows(*_topic_rows(self.scored, self._run.value, self._measure))
            self._topics.select("topic", topic)

    def _load_ranking(self) -> None:
        scored, run, topic = self.scored, self._run.value, self._topics.value("topic")
        if scored and topic:
            self.loader.load(
                lambda: _ranking_rows(scored.evaluation, run, topic),
                lambda loaded: self._show_ranking((run, topic), *loaded),
            )

    def _show_ranking(self, of: tuple[str, str], rows: Rows, summary: str) -> None:
        same, self._shown = of == self._shown, of
        self._ranking.set_rows(*rows)
        widen_to_fit(self._ranking, "document", "grade")
        self._ranking.select("document", self._ranking.value("document") if same else "")
        self._summary.setText(summary)

    def _open_judgments(self) -> None:
        if document := self._ranking.value("document"):
            open_pair(self.page, (self._shown[1], document))

    def _load_text(self) -> None:
        self._judgments.setEnabled(bool(self._ranking.selected()))
        campaign, topic, document = self.page.campaign, self._shown[1], self._ranking.value("document")
        if topic:
            self._text_loader.load(lambda: document_reading(campaign, topic, document), self._reader.show_reading)


def _topic_rows(scored: Scored, run: str, measure: str) -> Rows:
    """Each topic with the run's score: by `measure` if that was scored, else by the main measure."""
    scores = scored.scores
    measure = measure if measure in scored.choices.measures else scored.measure
    index = scores.measure_index(measure)
    *topics, _ = scores.of_run(scores.run_index(run), per_topic=True)
    rows = [(topic, defined(values[index]), scored.evaluation.title(topic)) for topic, values in topics]
    return Rows(("topic", measure, "title"), rows)


def _ranking_rows(evaluation: Evaluation, run: str, topic: str) -> tuple[Rows, str]:
    """The ranking as it is scored, and a summary of it."""
    ranked = evaluation.ranking(run, topic)
    rows = [(each.rank, each.document, _grade(evaluation, each), each.opening) for each in ranked]
    level = evaluation.options.level
    found = sum(each.grade is not None and each.grade >= level for each in ranked)
    summary = (
        f"{run}, topic {quoted_topic(topic, evaluation.topic_names)}: "
        f"{counted(len(ranked), 'document')}, {sum(each.grade is None for each in ranked):,} "
        f"unjudged, and {found:,} of the {evaluation.relevant_count(topic):,} with grade {level} or more."
    )
    if evaluation.options.judged_only:
        summary += " Those with no rank are left out of the scores."
    return Rows(("rank", "document", "grade", "text"), rows), summary


def document_reading(campaign: Campaign, topic_id: str, document_id: str) -> Reading:
    """Headings and texts: the document's, then the topic's."""
    topic, document = campaign.topics.get(topic_id), campaign.documents.get_whole(document_id)
    sections = [(f"Document {document_id}", "Its text has not been imported.")] if document_id else []
    settings = campaign.settings
    if document:
        text = "\n\n".join(filter(None, (document.title, document.text))) or "It has no text."
        sections = [(f"Document {document_id}", text), *shown_first(document, settings)]
    statement = "\n\n".join(filter(None, (topic.title, topic.description, topic.narrative)))
    sections.append(("Topic" if is_made_up(topic_id) else f"Topic {topic_id}", statement))
    return Reading.of(document, settings, sections)


def _grade(evaluation: Evaluation, ranked: RankedDocument) -> str:
    if ranked.grade is None:
        return "unjudged" if ranked.pooled else "unjudged, not pooled"
    return f"{ranked.grade} {evaluation.scale.label(ranked.grade)}"
