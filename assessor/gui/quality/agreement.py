"""The Agreement tab of the Quality page."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QSplitter

from assessor.campaign.quality.agreement import AgreementReport
from assessor.formats.io.output import write_text
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.dialogs import choose_save_path
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.quality.confusion import ConfusionMatrix
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader, run_task
from assessor.reports.tables import format_of, frame_text

if TYPE_CHECKING:
    from pandas import DataFrame

_HEADINGS = {
    "raw_agreement": "Same grade",
    "cohen_kappa": "Kappa",
    "linear_kappa": "Linear κ",
    "quadratic_kappa": "Quadratic κ",
    "kendall_tau": "Kendall's τ",
    "fleiss_kappa": "Fleiss' kappa",
}
_FORMATS = dict.fromkeys((*_HEADINGS.values(), "overlap", "precision", "recall", "f1", "ordinal_alpha"), "z.3f")


class AgreementTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._report: AgreementReport | None = None
        self._loader, self._topic_loader = Loader(self), Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._summary, self._warnings = label(role="strong", wrap=True), label(role="warning", wrap=True)
        self._between = Table(
            "Agreement between assessors",
            formats=_FORMATS,
            key_columns=2,
            empty="No two assessors have graded the same pair.",
        )
        self._topics, self._confusion = (
            Table(
                "Agreement by topic", formats=_FORMATS, by_ids=["topic"], empty="No topic has pairs that both graded."
            ),
            ConfusionMatrix(),
        )
        self._between.is_narrow = self._topics.is_narrow = True
        FlexibleColumns(self._topics, "topic", fill=True, least=30)
        FlexibleColumns(self._between, "second", "first")
        self._between.selection_changed.connect(self._show_details)
        self._confusion_title = label(role="strong", wrap=True)
        self._level = named(QComboBox(), "Relevant from")
        self._level.activated.connect(self.refresh)
        self._measure = named(QLineEdit(), "Rank runs by")
        self._measure.setMaximumWidth(110)
        self._measure.editingFinished.connect(self._measure_edited)
        self._whose_topics = named(QComboBox(), "By topic for")
        self._whose_topics.addItems(["All assessors", "The two selected"])
        self._whose_topics.activated.connect(self._show_details)
        tools = row(
            self._between.filter_box("Filter by name"),
            None,
            *(label("Relevant from"), self._level, label("Rank runs by"), self._measure),
            button("Save table…", self._save),
        )
        legend = label(
            "Precision, recall and F1 take the first as the truth. Overlap is the share of pairs found relevant by "
            "either that both find relevant. τ compares the runs' order under each one's grades.",
            "muted",
            wrap=True,
        )
        by_topic = column(row(label("By topic", "strong"), None, self._whose_topics), self._topics)
        self._confusion_title.setMinimumHeight(self._whose_topics.sizeHint().height())
        details = side_by_side(panel(by_topic), panel(column(self._confusion_title, self._confusion)))
        details.setSizes([660, 480])
        parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        parts.addWidget(panel(column(self._between, legend, spacing=4)))
        parts.addWidget(details)
        parts.setSizes([500, 500])
        content = column(self._summary, self._warnings, tools, parts)
        content.setStretchFactor(parts, 1)
        self._body = OrEmpty(panel(content))
        self._body.show_empty("Measuring agreement…", "")
        self.setLayout(column(self._body))

    def refresh(self) -> None:
        campaign, level, measure = self._page.campaign, self._level.currentData(), self._measure.text().strip()

        def measure_agreement() -> "tuple[AgreementReport, DataFrame]":
            report = campaign.agreement.report(level=level, measure=measure)
            return report, report.between()

        self._loader.load(measure_agreement, lambda loaded: self._show(*loaded))

    def _measure_edited(self) -> None:
        if self._measure.isModified():
            self._measure.setModified(False)
            self._page.notice.hide()
            self.refresh()

    def _show(self, report: AgreementReport, between: "DataFrame") -> None:
        self._report = report
        self._measure.setPlaceholderText(report.measure.name)
        self._summary.setText(report.summary)
        self._warnings.setText("\n".join(report.warnings))
        self._warnings.setVisible(bool(report.warnings))
        levels = {f"{each.value} {each.label}": each.value for each in report.scale.grades if each.value > 0}
        if list(levels) != [self._level.itemText(index) for index in range(self._level.count())]:
            self._level.clear()
            for text, value in levels.items():
                self._level.addItem(text, value)
            self._level.setCurrentIndex(self._level.findData(report.level))
        self._between.set_frame(between.rename(columns=_HEADINGS))
        if not self._between.selected():
            self._between.selectRow(0)
        if report.overall.pairs:
            self._body.show_content()
        else:
            go = partial(self._page.step_wanted.emit, "Team")
            self._body.show_empty("Nothing to compare yet", report.summary, "Go to Team", go)

    def _show_details(self) -> None:
        if (report := self._report) is None:
            return
        two = next(((each["first"], each["second"]) for each in self._between.selected()), None)
        if two:
            self._confusion_title.setText(f"Grades by {two[0]} (rows) and {two[1]} (columns)")
            self._confusion.show_counts(report.confusion(*two), report.scale)
        else:
            self._confusion_title.setText("Select two assessors above for their grades")
            self._confusion.set_rows((), [])
        whose = two if self._whose_topics.currentIndex() else None
        self._topic_loader.load(lambda: report.topics(whose).rename(columns=_HEADINGS), self._topics.set_frame)

    def _save(self) -> None:
        kinds = "CSV (*.csv);;Markdown (*.md);;LaTeX (*.tex);;JSON (*.json)"
        if (report := self._report) and (path := choose_save_path(self, "Save agreement", "agreement.csv", kinds)):
            with self._page.acting():
                run_task(self, "Saving", lambda _: write_text(path, [frame_text(report.table(), format_of(path))]))
                self._page.notice.tell(f"Saved {path}.")
