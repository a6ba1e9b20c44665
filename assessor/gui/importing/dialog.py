"""The import dialog: the first records as they were understood, and the options that change that."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QVBoxLayout

from assessor.campaign.collection.importing import ImportSummary
from assessor.errors import AssessorError, Cancelled, ReplaceNeeded
from assessor.formats.options import Kind, ReadOptions, Source
from assessor.formats.preview import Preview, guess_kinds
from assessor.formats.readers.document_files import SKIP_FILES
from assessor.gui.dialogs import Form, choose_files, choose_folder, confirm
from assessor.gui.importing.jobs import MANY_AT_ONCE, PANELS, source_name
from assessor.gui.importing.options import OptionsPanel
from assessor.gui.importing.wording import naming_controls
from assessor.gui.page import Page
from assessor.gui.rewording import ask_meaning
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, panel, row, tab_in_reading_order
from assessor.gui.work import Loader, run_task
from assessor.model import examples


def import_files(page: Page, kind: Kind) -> None:
    import_sources(page, {kind: choose_files(page, f"Import {kind}")})


def import_folder(page: Page, kind: Kind) -> None:
    if folder := choose_folder(page, f"Import a folder of {kind}"):
        import_sources(page, {kind: [folder]})


def import_data_set(page: Page) -> None:
    name, kind = QLineEdit(placeholderText="cranfield, beir/scifact/test, …"), QComboBox()
    kind.addItems(["topics", "documents", "qrels"])
    form = Form(page, "Import from ir_datasets", "Continue", lambda: None)
    form.add_field("Data set", name)
    form.add_field("Its", kind)
    if form.ask():
        chosen = next(each for each in PANELS if each == kind.currentText())
        import_sources(page, {chosen: [f"irds:{name.text().strip().removeprefix('irds:')}"]})


def import_dropped(page: Page, paths: Sequence[Path]) -> None:
    """Files of any kinds. The dialog for each kind lets the user correct the guess."""
    by_kind: dict[Kind, list[Source]] = {kind: [] for kind in PANELS}
    with page.acting():
        kinds = run_task(page, "Looking at the files", lambda _: [guess_kinds(path, ReadOptions()) for path in paths])
        main = [each[-1] if each else "documents" for each in kinds]
        has = {"topics": page.campaign.topics.all, "documents": page.campaign.documents.count}
        for path, kind, held in zip(paths, main, kinds, strict=True):
            lacking = [other for other in held[:-1] if other not in main and not has[other]()]
            for each in (*lacking, kind):
                by_kind[each].append(path)
    import_sources(page, by_kind)


def import_sources(page: Page, by_kind: Mapping[Kind, Sequence[Source]], run_name: str = "") -> None:
    results: list[ImportSummary] = []
    notes: list[str] = []
    for kind, sources in by_kind.items():
        for together in [sources] if kind in MANY_AT_ONCE and sources else [[each] for each in sources]:
            with page.acting():
                form = ImportForm(page, kind, together, run_name)
                if form.ask() and form.summary:
                    results.append(form.summary)
                    notes += [naming_controls(note, kind) for note in form.summary.notes]
                    page.notice.tell("\n".join(map(str, results)), *notes)


class ImportForm(Form):
    def __init__(self, page: Page, kind: Kind, sources: Sequence[Source], run_name: str) -> None:
        super().__init__(page, "Import", "Import", self._import)
        self.resize(920, 620)
        self.summary: ImportSummary | None = None
        self._campaign, self._sources, self._run_name = page.campaign, sources, run_name
        self._topics = page.campaign.topics.in_use()
        self._loader = Loader(self)
        self._loader.failed.connect(self.show_problem)
        self._kind = named(QComboBox(), "Import as")
        for each in PANELS:
            if len(sources) == 1 or each in MANY_AT_ONCE:
                self._kind.addItem(each.capitalize(), each)
        self._kind.setCurrentIndex(self._kind.findData(kind))
        self._kind.currentIndexChanged.connect(self._show_kind)
        self._caption = label(role="muted")
        self._notes = label(wrap=True)
        self._notes.hide()
        self._preview = Table("Preview", empty="No record could be read with these options.")
        self._preview.horizontalHeader().setStretchLastSection(True)
        self._controls = panel(QVBoxLayout())
        names = label(examples(map(source_name, sources)), "heading", wrap=True)
        heading = row(names, label("as"), self._kind)
        heading.setStretch(0, 1)
        self.body.addLayout(heading)
        self.body.addWidget(self._controls)
        self.body.addWidget(self._caption)
        self.body.addWidget(self._preview, 1)
        self.body.addWidget(self._notes)
        self._skip = button("Import without the broken files", self._import_the_rest)
        self._skip.hide()
        self.body.addLayout(row(self._skip, None))
        self._show_kind()

    def show_problem(self, text: str) -> None:
        self._options.offer_remedies(text)
        self._skip.setVisible(self._kind.currentData() == "documents" and text.endswith(SKIP_FILES))
        super().show_problem(naming_controls(text, self._kind.currentData()))

    def _show_kind(self) -> None:
        kind = self._kind.currentData()
        self._options = OptionsPanel(kind)
        self._options.changed.connect(self._load_preview)
        self._job_panel = PANELS[kind](self._campaign, self._sources, self._run_name)
        self._job_panel.changed.connect(self._load_preview)
        controls = panel(column(self._options, self._job_panel))
        self.body.replaceWidget(self._controls, controls)
        self._controls.hide()
        self._controls.deleteLater()
        self._controls = controls
        tab_in_reading_order(self)
        self._load_preview()

    def _load_preview(self) -> None:
        try:
            look = self._job_panel.look(self._kind.currentData(), self._options.options(), self._topics)
        except AssessorError as error:
            self.show_problem(str(error))
            return
        self._caption.setText("Reading…")
        self._loader.load(look, self._show_preview)

    def _show_preview(self, found: Preview) -> None:
        read_as = f", read as {found.format}" if found.format else ""
        self._caption.setText(f"The first records of {source_name(self._sources[0])}{read_as}")
        self._notes.setText("\n".join(naming_controls(note, self._kind.currentData()) for note in found.notes[:3]))
        self._notes.setVisible(bool(found.notes))
        self._options.offer_columns(found.columns, found.uses)
        self._job_panel.offer(found)
        self._preview.set_rows(found.header, found.rows)
        self.show_problem(found.problem)

    def _import_the_rest(self) -> None:
        self._options.skip_broken()
        self.accept()

    def _import(self) -> None:
        while self._loader.busy:  # What the preview finds decides which choices apply.
            self._loader.finish()
        job, options = self._job_panel.job(), self._options.options()
        title = f"Importing {self._kind.currentData()}"
        self._loader.stop()
        try:
            self.summary = run_task(self, title, lambda progress: job(options, False, progress))
        except ReplaceNeeded as needed:
            if needed.asks_meaning:
                self._job_panel.meaning_changed = ask_meaning(self, needed.consequence)
                job = self._job_panel.job()
            elif not confirm(self, needed.consequence, "Replace"):
                raise Cancelled from None
            self.summary = run_task(self, title, lambda progress: job(options, True, progress))
