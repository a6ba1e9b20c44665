"""One run's lines, topic by topic."""

from PySide6.QtWidgets import QComboBox, QDialog

from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, row
from assessor.gui.work import Loader
from assessor.model import topic_name


class RunBrowser(QDialog):
    def __init__(self, page: Page, name: str) -> None:
        super().__init__(page)
        self.setWindowTitle(name)
        self.resize(640, 560)
        self._runs, self._name = page.campaign.runs, name
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._topic = named(QComboBox(), "Topic")
        self._topic.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._lines = Table("Lines", stretch="document", formats={"score": ""})
        self._topic.currentIndexChanged.connect(self._load)
        for topic in page.campaign.topics.in_use():
            self._topic.addItem(topic_name(topic), topic.id)
        about = label(f"In ranking order. The file's run tag is {self._runs.records()[name].tag or 'empty'}.", "muted")
        footer = row(about, None, button("Close", self.accept))
        self.setLayout(column(self._topic, self._lines.filter_box(), self._lines, footer, margin=14))

    def _load(self) -> None:
        runs, name, topic = self._runs, self._name, self._topic.currentData()
        self._loader.load(lambda: runs.lines(name, topic), self._lines.set_frame)
