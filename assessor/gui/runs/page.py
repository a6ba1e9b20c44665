"""The Runs page."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFrame, QLineEdit, QScrollArea, QSpinBox

from assessor.campaign.campaign import Campaign
from assessor.campaign.collection.run_checks import Intake
from assessor.campaign.collection.runs import RunRecord
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.dialogs import Form, choose_file, confirm
from assessor.gui.exporting import export_dialog
from assessor.gui.importing.dialog import import_files, import_folder, import_sources
from assessor.gui.menu_button import MenuButton
from assessor.gui.page import OrEmpty, Page
from assessor.gui.runs.browser import RunBrowser
from assessor.gui.runs.making import make_run, make_varied, run_again
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.model import examples
from assessor.reports.headings import SPEED_FORMATS

_USUAL_TYPES = ("automatic", "baseline", "manual")
_LONGEST_DESCRIPTION = 600


class RunsPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._table = Table("Runs", by_ids=["run"], formats=SPEED_FORMATS, empty="No runs yet.")
        self._table.is_narrow = True
        FlexibleColumns(self._table, "run", "group", "same_as")
        self._table.selection_changed.connect(self._enable_actions)
        self._table.activated.connect(self._browse)
        self._findings, self._about = label(wrap=True), label(role="muted", wrap=True)
        self._records: dict[str, RunRecord] = {}
        more = MenuButton("More")
        more.add("Import a folder…", lambda: import_folder(self, "runs"))
        more.add("Import groups…", lambda: import_files(self, "groups"))
        more.add("Import response times…", lambda: import_files(self, "times"))
        self._varied = more.add("Make a varied set", lambda: make_varied(self))
        self._varied.setToolTip("Several runs by the built-in rankers that find different documents, for pooling")
        self._varied.setVisible(False)
        self._from_engines: Collection[str] = ()
        self._again = button("Run again", lambda: run_again(self, self._selected()[0]))
        self._again.setToolTip("Ask the engine again, for a new run under today’s date")
        self._browse_button, self._actions = button("Browse…", self._browse), MenuButton("Selected runs")
        self._actions.add("Describe…", self._describe)
        self._actions.add("Regroup…", self._regroup)
        self._for_one = [self._actions.add("Replace…", self._replace), self._actions.add("Export…", self._export)]
        self._actions.add("Remove", self._remove)
        self._actions.offer_on_right_click(self._table)
        self._about.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        texts = column(label("Intake report", "strong"), self._findings, self._about, None, spacing=12, margin=12)
        report = named(QScrollArea(widgetResizable=True), "Intake report")
        report.setFrameShape(QFrame.Shape.NoFrame)
        report.setWidget(panel(texts, "card"))
        halves = side_by_side(self._table, report)
        halves.setSizes([820, 300])
        tools = row(self._table.filter_box(), None, self._again, self._browse_button, self._actions)
        content = column(tools, halves)
        content.setStretchFactor(halves, 1)
        self._body = OrEmpty(panel(content))
        self.lay_out(
            "Runs",
            self._body,
            more,
            button("Make a run…", lambda: make_run(self)),
            button("Import runs…", self._import, "primary"),
        )
        self._enable_actions()

    def refresh(self) -> None:
        campaign, runs = self.campaign, self.campaign.runs

        def load() -> tuple[Intake, dict[str, RunRecord], Collection[str], bool]:
            has_corpus = bool(campaign.documents.starting_with("", 1)) and not runs.corpus_caution()
            return runs.intake(), runs.records(), campaign.engines.saved(), has_corpus

        self.loader.load(load, lambda loaded: self._show(*loaded))

    def _show(
        self, intake: Intake, records: dict[str, RunRecord], from_engines: Collection[str], has_corpus: bool
    ) -> None:
        self._records, self._from_engines = records, from_engines
        self._varied.setVisible(has_corpus)
        table = intake.table[sorted(intake.table, key=_is_diagnosis)].copy()
        if any(types := [records[name].type if name in records else "" for name in table["run"]]):
            table.insert(2, "type", types)
        self._table.set_frame(table)
        for place, name in enumerate(table):
            self._table.setColumnHidden(place, _is_diagnosis(name) and name != "type" and not table[name].any())
        # Groups that only repeat the runs' names would take the room that those need.
        self._table.setColumnHidden(list(table).index("group"), bool((table["group"] == table["run"]).all()))
        self._enable_actions()
        self._findings.setText("\n\n".join(intake.findings) or "Nothing odd: every run covers every topic.")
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
        record = self._records.get(self._selected()[0]) if count == 1 else None
        self._about.setText((record and _about(record)) or "Select a run to see its description or method.")
        self._about.setVisible(any(map(_about, self._records.values())))
        self._browse_button.setEnabled(count == 1)
        self._actions.setEnabled(count > 0)
        for action in self._table.actions():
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

    def _describe(self) -> None:
        chosen = [self._records[name] for name in self._selected() if name in self._records]
        names, types = [each.name for each in chosen], {each.type for each in chosen}
        run_type = QComboBox(editable=True)
        run_type.addItems(sorted({"", *_USUAL_TYPES, *(each.type for each in self._records.values())}))
        run_type.setCurrentText(types.pop() if len(types) == 1 else "")
        description = QLineEdit(chosen[0].description) if len(chosen) == 1 else None

        def save() -> None:
            text = description.text() if description else None
            self.campaign.runs.describe(*names, type=run_type.currentText(), description=text)

        form = Form(self, f"Describe {examples(names)}", "Save", save)
        form.add_field("Type", run_type)
        if description:
            form.add_field("Description", description)
        with self.acting():
            form.ask()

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


def _about(record: RunRecord) -> str:
    method = record.method and f"Method: {record.method.removesuffix('.')}."
    return "\n".join(filter(None, (" ".join(record.description.split())[:_LONGEST_DESCRIPTION], method)))


def _is_diagnosis(column: object) -> bool:
    """Those columns go last, and only if they have something to tell: the intake report says the same in words."""
    return column not in ("run", "group", "priority", "topics", *SPEED_FORMATS)
