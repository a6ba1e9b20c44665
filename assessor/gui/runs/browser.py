"""One run's lines, topic by topic."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QDialog

from assessor.gui.page import Page
from assessor.gui.quality.pair_panel import open_pair
from assessor.gui.table import Table
from assessor.gui.topic_names import in_list_order
from assessor.gui.widgets import button, column, label, named, row
from assessor.gui.work import Loader
from assessor.model import topic_name

if TYPE_CHECKING:
    from pandas import DataFrame


class RunBrowser(QDialog):
    def __init__(self, page: Page, name: str) -> None:
        super().__init__(page)
        self.setWindowTitle(name)
        self.resize(640, 560)
        self._page, self._runs, self._name = page, page.campaign.runs, name
        self._shown_topic = ""
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._topic = named(QComboBox(), "Topic")
        self._topic.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._lines = Table(
            "Lines", stretch="document", formats={"score": ""}, empty="This run has no documents for the topic."
        )
        self._lines.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._lines.activated.connect(self._open_judgments)
        self._judgments = button("Judgments…", self._open_judgments)
        self._judgments.setEnabled(False)
        self._lines.selection_changed.connect(lambda: self._judgments.setEnabled(bool(self._lines.selected())))
        self._topic.currentIndexChanged.connect(self._load)
        for topic in in_list_order(page.campaign.topics.in_use()):
            self._topic.addItem(topic_name(topic), topic.id)
        about = label(f"In ranking order. The file's run tag is {self._runs.records()[name].tag or 'empty'}.", "muted")
        footer = row(about, None, self._judgments, button("Close", self.accept))
        self.setLayout(column(self._topic, self._lines.filter_box(), self._lines, footer, margin=14))

    def _load(self) -> None:
        campaign, name, topic = self._page.campaign, self._name, self._topic.currentData()

        def load() -> "DataFrame":
            lines, grades = campaign.runs.lines(name, topic), campaign.qrels.grades().get(topic, {})
            return lines.assign(grade=lines["document"].map(grades).astype("Int64"))

        self._loader.load(load, partial(self._show, topic))

    def _show(self, topic: str, lines: "DataFrame") -> None:
        self._shown_topic = topic
        self._lines.set_frame(lines)

    def _open_judgments(self) -> None:
        for each in self._lines.selected():
            open_pair(self._page, (self._shown_topic, each["document"]), parent=self)
            self._load()
