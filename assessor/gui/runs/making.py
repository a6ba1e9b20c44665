"""Making runs in the window."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from assessor.campaign.collection.importing import ImportSummary
from assessor.errors import AssessorError, Cancelled, ReplaceNeeded, ServiceError, worded
from assessor.gui.dialogs import Form, confirm
from assessor.gui.logging_in import run_logging_in
from assessor.gui.page import Page
from assessor.gui.runs.engine_source import EngineSource, control_name
from assessor.gui.runs.ranker_source import RankerSource
from assessor.gui.runs.source import Job, RunSource
from assessor.gui.work import run_task

SOURCES: Sequence[type[RunSource]] = (RankerSource, EngineSource)


def make_run(page: Page) -> None:
    with page.acting():
        _MakeForm(page).ask()


def make_varied(page: Page) -> None:
    with page.acting():
        _tell(page, _carry_out(page, page.campaign.runs.make_varied))


def run_again(page: Page, run: str) -> None:
    again = page.campaign.engines.run_again
    with page.acting():
        try:
            summary = run_logging_in(page, "Searching", lambda login, progress: again(run, **login, progress=progress))
        except ServiceError as error:
            raise AssessorError(error.message.worded(control_name)) from None
        _tell(page, summary)


def _carry_out(parent: QWidget, job: Job) -> ImportSummary:
    try:
        return run_task(parent, "Making runs", lambda progress: job(replace=False, progress=progress))
    except ReplaceNeeded as needed:
        if not confirm(parent, needed.consequence, "Replace"):
            raise Cancelled from None
    return run_task(parent, "Making runs", lambda progress: job(replace=True, progress=progress))


def _tell(page: Page, summary: ImportSummary) -> None:
    page.notice.tell(summary, *(worded(note, control_name) for note in summary.notes))


class _MakeForm(Form):
    def __init__(self, page: Page) -> None:
        super().__init__(page, "Make a run", "Make the run", self._make)
        self._page, self._sources = page, [source(page) for source in SOURCES]
        self._choice, self._name = QComboBox(), QLineEdit()
        self._depth = QSpinBox(minimum=1, maximum=100_000, suffix=" documents per topic")
        self.add_field("From", self._choice)
        for source in self._sources:
            self._choice.addItem(source.title)
            self.fields.addRow(source)
            source.changed.connect(self._suggest_name)
        self.add_field("Depth", self._depth)
        self.add_field("Name", self._name)
        _align_labels([self.fields, *(source.fields for source in self._sources)])
        self._choice.setCurrentIndex(next((at for at, each in enumerate(self._sources) if each.is_likely), 0))
        self._choice.currentIndexChanged.connect(self._show_source)
        self._show_source()

    @property
    def _source(self) -> RunSource:
        return self._sources[self._choice.currentIndex()]

    def _show_source(self) -> None:
        centre = self.geometry().center()
        for source in self._sources:
            self.fields.setRowVisible(source, False)
        self.fields.setRowVisible(self._source, True)
        self.show_problem("")
        self._depth.setValue(self._source.usual_depth)
        self._suggest_name()
        # Not `adjustSize`, which stops at two thirds of the screen.
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.setMinimumWidth(max(600, self.minimumSizeHint().width()))
        self.resize(self.minimumWidth(), self.sizeHint().height())
        if self.isVisible():
            self.move(self.pos() + centre - self.geometry().center())

    def _suggest_name(self) -> None:
        self._name.setPlaceholderText(self._source.suggested_name())

    def _make(self) -> None:
        try:
            job = self._source.job(self._name.text().strip() or self._name.placeholderText(), self._depth.value())
            _tell(self._page, _carry_out(self, job))
        except Cancelled:
            raise
        except AssessorError as error:
            raise AssessorError(error.message.worded(self._source.control_name)) from None


def _align_labels(layouts: Sequence[QFormLayout]) -> None:
    items = (each.itemAt(row, QFormLayout.ItemRole.LabelRole) for each in layouts for row in range(each.rowCount()))
    labels = [widget for item in items if item and (widget := item.widget())]
    width = max(each.sizeHint().width() for each in labels)
    for each in labels:
        each.setMinimumWidth(width)
