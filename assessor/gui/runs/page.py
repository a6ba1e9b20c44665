"""The Runs page."""

from collections.abc import Collection

from PySide6.QtWidgets import QComboBox, QSpinBox

from assessor.campaign.campaign import Campaign
from assessor.campaign.collection.run_checks import Intake
from assessor.gui.dialogs import Form, choose_file, confirm
from assessor.gui.exporting import export_dialog
from assessor.gui.importing.dialog import import_files, import_folder, import_sources
from assessor.gui.page import OrEmpty, Page
from assessor.gui.runs.browser import RunBrowser
from assessor.gui.runs.making import make_run, make_varied, run_again
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, panel, row
from assessor.model import examples
from assessor.reports.headings import SPEED_FORMATS


class RunsPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._table = Table("Runs", formats=SPEED_FORMATS)
        self._table.horizontalHeader().setStretchLastSection(True)
        self._table.selection_changed.connect(self._enable_actions)
        self._table.activated.connect(self._browse)
        self._findings, self._method = label(wrap=True), label(role="muted", wrap=True)
        self._methods: dict[str, str] = {}
        self._varied = button("Make a varied set", lambda: make_varied(self))
        self._varied.setToolTip("Several runs by the built-in rankers that find different documents, for pooling")
        self._varied.hide()
        self._from_engines: Collection[str] = ()
        self._again = button("Run again", lambda: run_again(self, self._selected()[0]))
        self._again.setToolTip("Ask the engine again, for a new run under today’s date")
        self._for_one = [
            button("Browse…", self._browse),
            button("Replace…", self._replace),
            button("Export…", self._export),
        ]
        self._for_many = [button("Regroup…", self._regroup), button("Remove", self._remove)]
        report = panel(column(label("Intake report", "strong"), self._findings, spacing=4, margin=12), "card")
        tools = row(self._table.filter_box(), None, self._again, *self._for_one, *self._for_many)
        tools.insertWidget(1, button("Import response times…", lambda: import_files(self, "times"), "quiet"))
        self._body = OrEmpty(panel(column(tools, self._table, self._method, report)))
        self.lay_out(
            "Runs",
            self._body,
            self._varied,
            button("Make a run…", lambda: make_run(self)),
            button("Import groups…", lambda: import_files(self, "groups")),
            button("Import a folder…", lambda: import_folder(self, "runs")),
            button("Import runs…", self._import, "primary"),
        )
        self._enable_actions()

    def refresh(self) -> None:
        campaign, runs = self.campaign, self.campaign.runs

        def load() -> tuple[Intake, dict[str, str], Collection[str], bool]:
            methods = {name: record.method for name, record in runs.records().items()}
            has_corpus = bool(campaign.documents.starting_with("", 1)) and not runs.corpus_caution()
            return runs.intake(), methods, campaign.engines.saved(), has_corpus

        self.loader.load(load, lambda loaded: self._show(*loaded))

    def _show(self, intake: Intake, methods: dict[str, str], from_engines: Collection[str], has_corpus: bool) -> None:
        self._methods, self._from_engines = methods, from_engines
        self._varied.setVisible(has_corpus)
        self._table.set_frame(intake.table[sorted(intake.table, key=_is_diagnosis)])
        for name_or_group in (0, 1):  # Those of a new run may end in a date.
            self._table.resizeColumnToContents(name_or_group)
        self._enable_actions()
        self._findings.setText("\n".join(intake.findings) or "Nothing odd: every run covers every topic.")
        if intake.table.empty and has_corpus:
            advice = "The built-in rankers can make runs from your topics and documents. Or import other systems' runs."
            self._body.show_empty("No runs yet", advice, "Make a varied set of runs", lambda: make_varied(self))
        elif intake.table.empty:
            advice = "Import the systems' ranked lists: many at once, compressed or not. Or drop them on this window."
            self._body.show_empty("No runs yet", advice, "Choose run files…", self._import)
        else:
            self._body.show_content()

    def _selected(self) -> list[str]:
        return [run["run"] for run in self._table.selected()]

    def _enable_actions(self) -> None:
        count = len(self._selected())
        method = self._methods.get(self._selected()[0], "") if count == 1 else ""
        self._method.setText(
            f"Method: {method.removesuffix('.')}." if method else "Select a made run to see its method."
        )
        self._method.setVisible(any(self._methods.values()))
        for action in (*self._for_one, *self._for_many):
            action.setEnabled(count == 1 if action in self._for_one else count > 0)
        self._again.setVisible(bool(self._from_engines))
        self._again.setEnabled(count == 1 and self._selected()[0] in self._from_engines)

    def _import(self) -> None:
        import_files(self, "runs")

    def _browse(self) -> None:
        with self.acting():
            for name in self._selected()[:1]:
                browser = RunBrowser(self, name)
                browser.exec()
                browser.deleteLater()

    def _replace(self) -> None:
        name = self._selected()[0]
        if path := choose_file(self, f"Replace {name} with"):
            import_sources(self, {"runs": [path]}, run_name=name)

    def _export(self) -> None:
        export_dialog(self, "run", self._selected()[0])

    def _remove(self) -> None:
        names = self._selected()
        if confirm(self, f"Remove {examples(names)}? Pooled pairs and their judgments stay.", "Remove"):
            with self.acting():
                self.campaign.runs.remove(*names)

    def _regroup(self) -> None:
        runs, names = self._table.selected(), self._selected()
        group = QComboBox(editable=True)
        group.addItems(sorted({run["group"] for run in self._table.records()}))
        group.setCurrentText(runs[0]["group"])
        priority = QSpinBox(minimum=1, maximum=999, value=runs[0]["priority"])

        def save() -> None:
            self.campaign.runs.regroup(*names, group=group.currentText())
            if len(names) == 1 and priority.value() != runs[0]["priority"]:
                self.campaign.runs.prioritize(names[0], priority.value())

        form = Form(self, f"Regroup {examples(names)}", "Save", save)
        form.add_field("Group", group)
        if len(names) == 1:
            form.add_field("Priority", priority)
            form.add_field("", label("If the runs per group are capped, 1 is pooled first.", "muted"))
        with self.acting():
            form.ask()


def _is_diagnosis(column: object) -> bool:
    """Those columns go last, where they may be out of view: the intake report says the same in words."""
    return column not in ("run", "group", "priority", "topics", *SPEED_FORMATS)
