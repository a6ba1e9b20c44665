"""The Models tab of the Quality page."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSplitter, QTabWidget, QWidget

from assessor.campaign.quality.models import ModelReport
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.figure import Chart
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.quality.confusion import ConfusionMatrix
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Scale, counted, examples
from assessor.reports.model_charts import draw_against_people

if TYPE_CHECKING:
    from pandas import DataFrame

_HEADINGS = {"pairs": "By both", "cohen_kappa": "Kappa", "kendall_tau": "Kendall's τ"}
_FORMATS = {"Kappa": "z.3f", "relevance_kappa": "z.3f", "bias": "+z.2f", "Kendall's τ": "z.3f"}
_READING = "The model's reason: {}\n\nTopic: {}\n\n{}"


class _Details(NamedTuple):
    model: str
    measure: str
    scale: Scale
    confusion: "DataFrame"
    runs: "DataFrame"
    runs_note: str
    disagreements: "DataFrame"


class ModelsTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._report: ModelReport | None = None
        self._loader, self._detail_loader, self._text_loader = Loader(self), Loader(self), Loader(self)
        for loader in (self._loader, self._detail_loader, self._text_loader):
            loader.failed.connect(page.notice.warn)
        self._models = Table("Models against people", formats=_FORMATS, empty="No model has graded anything.")
        self._models.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._models.selection_changed.connect(self._load_details)
        FlexibleColumns(self._models, "model", fill=True)
        self._confusion = ConfusionMatrix()
        self._summary, self._runs_note = label(role="muted", wrap=True), label(role="muted", wrap=True)
        self._measure = named(QLineEdit(), "Rank runs by")
        self._measure.setMaximumWidth(110)
        self._measure.editingFinished.connect(self._measure_edited)
        self._chart = Chart("Run scores under people and under the model")
        self._runs = Table(
            "Runs that the model favours", stretch="run", formats={"Gain": "+d"}, empty="There are no runs to score."
        )
        self._disagreements = Table(
            "Sharpest disagreements",
            key_columns=2,
            grade_columns=("people", "model"),
            empty="The model agrees with people on every pair.",
        )
        self._models.is_narrow = self._runs.is_narrow = self._disagreements.is_narrow = True
        FlexibleColumns(self._disagreements, "reason", "topic", fill=True)
        self._disagreements.selection_changed.connect(self._load_text)
        self._text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Reason and document")
        self._body = OrEmpty(self._content())
        self._body.show_empty("Comparing…", "")
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        campaign, measure = self._page.campaign, self._measure.text().strip()

        def compare() -> "tuple[ModelReport, DataFrame, str, bool]":
            report = campaign.agreement.models(measure=measure)
            return report, report.table(), report.summary, campaign.status().pooled > 0

        self._loader.load(compare, lambda loaded: self._show(*loaded))

    def _content(self) -> QWidget:
        tools = row(self._runs_note, label("Rank runs by"), self._measure, button("Save chart…", self._save_chart))
        tools.setStretch(0, 1)
        by_run = side_by_side(self._chart, self._runs)
        by_run.setSizes([540, 560])
        runs = column(tools, by_run, margin=6)
        runs.setStretchFactor(by_run, 1)
        details = named(QTabWidget(), "The selected model")
        details.addTab(panel(runs), "Runs that it favours")
        details.addTab(panel(column(side_by_side(self._disagreements, self._text), margin=6)), "Sharpest disagreements")
        above = side_by_side(self._models, self._confusion)
        above.setSizes([720, 380])
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        parts.addWidget(above)
        parts.addWidget(details)
        parts.setSizes([160, 420])
        layout = column(self._summary, parts)
        layout.setStretchFactor(parts, 1)
        return panel(layout)

    def _measure_edited(self) -> None:
        if self._measure.isModified():
            self._measure.setModified(False)
            self._page.notice.hide()
            self.refresh()

    def _show(self, report: ModelReport, table: "DataFrame", summary: str, people_have_pairs: bool) -> None:
        self._report = report
        self._measure.setPlaceholderText(report.measure.name)
        self._summary.setText(summary)
        shown = table if table["cannot_judge"].any() else table.drop(columns="cannot_judge")
        self._models.set_frame(shown.rename(columns=_HEADINGS))
        self._models.ensure_selection()
        if table["pairs"].any():
            self._body.show_content()
        elif people_have_pairs and table["graded"].any():
            graded = examples(
                f"{counted(each['graded'], 'grade')} by {each['model']}" for each in table.to_dict("records")
            )
            advice = (
                f"So far: {graded}. Judge a few pairs, and this shows how far you agree and which runs a model favours."
            )
            go = partial(self._page.step_wanted.emit, "Judge")
            self._body.show_empty("No person has graded a model's pairs yet", advice, "Go to Judge", go)
        else:
            go = partial(self._page.step_wanted.emit, "Pool")
            self._body.show_empty("Nothing to compare yet", summary, "Go to Pool", go)

    def _load_details(self) -> None:
        if (report := self._report) and (selected := self._models.selected()):
            self._detail_loader.load(partial(_details, report, selected[0]["model"]), self._show_details)

    def _show_details(self, details: _Details) -> None:
        self._confusion.show_counts(details.confusion, details.scale, "People ↓  Model →")
        self._runs.set_frame(details.runs.rename(columns={"places_gained": "Gain"}))
        self._runs_note.setText(details.runs_note)
        self._chart.show_chart(
            lambda figure, palette: draw_against_people(figure, details.runs, details.model, details.measure, palette)
        )
        self._disagreements.set_frame(details.disagreements.drop(columns="title"))
        self._disagreements.ensure_selection()

    def _load_text(self) -> None:
        self._text.clear()
        if (report := self._report) and (selected := self._disagreements.selected()):
            pair, reason = (selected[0]["topic"], selected[0]["document"]), selected[0]["reason"] or "None was given."
            self._text_loader.load(
                partial(report.texts, pair), lambda texts: self._text.setPlainText(_READING.format(reason, *texts))
            )

    def _save_chart(self) -> None:
        with self._page.acting():
            if path := self._chart.save((6, 5)):
                self._page.notice.tell(f"Saved {path}.")


def _details(report: ModelReport, model: str) -> _Details:
    runs = report.runs(model), report.runs_note(model)
    return _Details(
        model, report.measure.name, report.scale, report.confusion(model), *runs, report.disagreements(model)
    )
