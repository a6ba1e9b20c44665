"""The Release tab: what a release would hold, and writing it or the report."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QLineEdit

from assessor.campaign.campaign import Settings
from assessor.campaign.release.preview import Change, Draft
from assessor.campaign.release.release import REPORT_MEASURES
from assessor.gui.dialogs import choose_folder, choose_save_path
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.gui.work import Loader, run_task

_CONTENTS = (
    "A release is a folder with the report, the qrels, the topics, each run's scores, the trec_eval command that "
    "reproduces them, and checksums. It holds no assessor's name and no document text."
)


class ReleaseTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._release = page, page.campaign.release
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._number, self._report = 1, Path()
        self._heading, self._changed = label("Loading the qrels…", "heading"), label(role="strong", wrap=True)
        self._warnings = label(role="warning", wrap=True)
        self._measures = named(QLineEdit(), "Measures")
        self._offered = ""
        self._participants = named(QCheckBox("Add a folder for each participating group"), "Participants")
        self._participants.setToolTip("Its runs' scores against each topic's best, median and worst")
        self._changes = Table(
            "Changed grades",
            stretch="document",
            key_columns=2,
            grade_columns=("before", "after"),
            empty="No grade has changed since the last release.",
            by_ids=("topic", "document"),
        )
        self._listed = panel(column(self._changes.filter_box(), self._changes))
        self._open = button("Open the report", self._open_report)
        self._publish = button("Write release…", self._write, "primary")
        actions = self._open, button("Save report…", self._save_report), self._publish
        choices = row(label("Measures"), self._measures, label("The first ranks the runs.", "muted"), None, *actions)
        choices.setStretch(1, 1)
        card = column(
            self._heading, label(_CONTENTS, "muted", wrap=True), self._participants, self._warnings, margin=12
        )
        layout = column(panel(card, "card"), self._changed, self._listed, None, spacing=10)
        layout.setStretchFactor(self._listed, 100)
        self._body = OrEmpty(panel(layout))
        self.setLayout(column(choices, self._body, spacing=10))
        for later in (self._open, self._listed, self._warnings, self._participants):
            later.hide()

    def refresh(self) -> None:
        campaign = self._page.campaign

        def load() -> tuple[Draft, Settings, bool]:
            has_groups = any(run.group_name != run.name for run in campaign.runs.records().values())
            return campaign.release.draft(), campaign.settings, has_groups

        self._loader.load(load, lambda loaded: self._show(*loaded))

    def _show(self, draft: Draft, settings: Settings, has_groups: bool) -> None:
        self._participants.setVisible(has_groups)
        offered = ", ".join(settings.official_measures or REPORT_MEASURES)
        if offered != self._offered:
            self._offered = offered
            self._measures.setText(offered)
        self._number = draft.number
        self._heading.setText(f"Release {draft.number} would hold {draft.contents}")
        self._warnings.setText("\n".join(f"Warning: {warning}" for warning in draft.warnings))
        self._warnings.setVisible(bool(draft.warnings))
        self._changed.setText(draft.changes_summary)
        self._changed.setVisible(draft.number > 1)
        self._changes.set_rows(Change._fields, draft.changes)
        self._listed.setVisible(bool(draft.changes))
        self._publish.setEnabled(bool(draft.qrels))
        if draft.qrels:
            self._body.show_content()
        else:
            advice = "A release needs grades. Judge some pairs, or import qrels. A model's grades are never released."
            go = partial(self._page.step_wanted.emit, "Judge")
            self._body.show_empty("Nothing to release yet", advice, "Go to Judge", go)

    def _asked_measures(self) -> list[str] | None:
        return [text] if (text := self._measures.text().strip()) else None

    def _save_report(self) -> None:
        if path := choose_save_path(self, "Save report", "report.html", "Web page (*.html)"):
            write = partial(self._release.write_report, path, self._asked_measures())
            with self._page.acting():
                run_task(self, "Writing the report", lambda progress: write(progress=progress))
                self._written(path, f"Saved {path}.")

    def _write(self) -> None:
        if chosen := choose_folder(self, "Where to put the release"):
            folder = chosen / f"release-{self._number}" if any(chosen.glob("*")) else chosen
            participants = self._participants.isChecked() and not self._participants.isHidden()
            write = partial(self._release.write, folder, self._asked_measures(), participants=participants)
            with self._page.acting():
                draft = run_task(self, "Writing the release", lambda progress: write(progress=progress))
                self._written(folder / "report.html", f"Wrote release {draft.number} to {folder}.")

    def _written(self, report: Path, message: str) -> None:
        self._report = report
        self._open.show()
        self._page.notice.tell(message)

    def _open_report(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(self._report)):
            self._page.notice.warn(f"No browser could be started. Open {self._report} yourself.")
