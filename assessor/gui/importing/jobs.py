"""For each kind of file: the further controls that its import needs, and the call that does it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.collection.importing import ImportSummary
from assessor.campaign.state.assessors import BASE, MODEL, PERSON
from assessor.errors import AssessorError, InputError
from assessor.formats.io.datasets import is_dataset
from assessor.formats.options import Kind, ReadOptions, Source
from assessor.formats.readers.documents import source_size
from assessor.formats.readers.qrels import grader_name
from assessor.gui.dialogs import choose_file
from assessor.gui.widgets import button, column, label, named, row
from assessor.model import Progress

LARGE_CORPUS_BYTES = 100_000_000

Job = Callable[[ReadOptions, bool, Progress], ImportSummary]
"""Imports with these options, replacing or not. It runs in a worker, so it holds values and no widgets."""


def source_name(source: Source) -> str:
    return str(source) if is_dataset(source) else Path(source).name


class JobPanel(QWidget):
    changed = Signal()

    def __init__(self, campaign: Campaign, sources: Sequence[Source], run_name: str) -> None:
        super().__init__()
        self.campaign = campaign
        self.sources = sources
        self.run_name = run_name
        self.build()

    def build(self) -> None:
        self.hide()

    def assessor(self) -> str | None:
        """Whose rows the preview shows."""
        return None

    def offer_fields(self, names: Sequence[str]) -> None:
        """Told the columns of the preview."""

    def job(self) -> Job:
        raise NotImplementedError


class _Topics(JobPanel):
    def build(self) -> None:
        self._before = self.campaign.settings.shown_topic_fields
        self._ticked = dict.fromkeys(self._before, True)
        self._fields = named(QListWidget(), "Fields that assessors see")
        self._fields.setFlow(QListWidget.Flow.LeftToRight)
        self._fields.setWrapping(True)
        self._fields.setResizeMode(QListWidget.ResizeMode.Adjust)
        self._fields.setSpacing(3)
        self._fields.setFixedHeight(4 * self.fontMetrics().height())
        self._fields.itemChanged.connect(self._note_tick)
        advice = "Fields that assessors see, beside the title, description and narrative. Tick none that holds a grade."
        self.setLayout(column(label(advice, "muted", wrap=True), self._fields, spacing=2))
        self.hide()

    def offer_fields(self, names: Sequence[str]) -> None:
        self._fields.clear()
        for name in names:
            if name not in ("id", "title", "description", "narrative"):
                item = QListWidgetItem(name)
                item.setCheckState(Qt.CheckState.Checked if self._ticked.get(name) else Qt.CheckState.Unchecked)
                self._fields.addItem(item)
        self.setVisible(self._fields.count() > 0)

    def _note_tick(self, item: QListWidgetItem) -> None:
        self._ticked[item.text()] = item.checkState() == Qt.CheckState.Checked

    def job(self) -> Job:
        add, sources = self.campaign.topics.add, self.sources
        possible = {*self._before, *(self._fields.item(place).text() for place in range(self._fields.count()))}
        ticked = tuple(name for name, is_ticked in self._ticked.items() if is_ticked and name in possible)
        shown = None if ticked == self._before else ticked
        return lambda options, replace, progress: add(
            *sources, replace=replace, show_fields=shown, options=options, progress=progress
        )


class _Documents(JobPanel):
    def build(self) -> None:
        self._pooled_only = QCheckBox("Keep only the pooled documents, and fetch more from here when the pool grows")
        self._pooled_only.setAccessibleName("Pooled only")
        with suppress(InputError):  # The preview says what is wrong with a folder.
            self._pooled_only.setChecked(is_dataset(self.sources[0]) or source_size(self.sources) > LARGE_CORPUS_BYTES)
        self.setLayout(column(self._pooled_only))

    def job(self) -> Job:
        add, sources, pooled_only = self.campaign.documents.add, self.sources, self._pooled_only.isChecked()
        return lambda options, replace, progress: add(
            *sources, pooled_only=pooled_only, replace=replace, options=options, progress=progress
        )


class _Runs(JobPanel):
    def build(self) -> None:
        self._groups = named(QLineEdit(placeholderText="Optional: a table of runs and their groups"), "Groups file")
        self._name = named(QLineEdit(self.run_name, placeholderText="As the file"), "Run name")
        controls = row(label("Groups"), self._groups, button("Choose…", self._choose_groups))
        if len(self.sources) == 1 and Path(self.sources[0]).is_file():
            controls.addWidget(label("Name"))
            controls.addWidget(self._name)
        self.setLayout(controls)

    def job(self) -> Job:
        add, sources = self.campaign.runs.add, self.sources
        groups, name = self._groups.text().strip() or None, self._name.text().strip() or None
        return lambda options, replace, progress: add(
            *sources, groups=groups, name=name, replace=replace, options=options, progress=progress
        )

    def _choose_groups(self) -> None:
        if path := choose_file(self, "Choose the table of runs and groups"):
            self._groups.setText(str(path))


class _Qrels(JobPanel):
    def build(self) -> None:
        name = source_name(self.sources[0]).removeprefix("irds:")
        self._assessor = named(QLineEdit(grader_name(name)), "Assessor")
        self._assessor.textChanged.connect(self.changed)
        self._kind = named(QComboBox(), "Kind of grades")
        self._kind.addItem("A person's: they count like any assessor's", PERSON)
        self._kind.addItem("Base qrels: these pairs are not judged again", BASE)
        self._kind.addItem("A model's: they count only when asked for", MODEL)
        if Path(self.sources[0]).is_dir():
            self._kind.addItem("One model for each file, named after it", None)
        self._kind.currentIndexChanged.connect(lambda: self._assessor.setEnabled(bool(self._kind.currentData())))
        self.setLayout(row(label("Whose grades"), self._assessor, self._kind))

    def assessor(self) -> str | None:
        return self._assessor.text()

    def job(self) -> Job:
        add, source = self.campaign.qrels.add, self.sources[0]
        name, kind = self._assessor.text(), self._kind.currentData()
        if kind and not name.strip():
            raise AssessorError("Say whose grades these are.")
        return lambda options, replace, progress: add(
            source,
            assessor=name if kind else None,
            model=kind in (MODEL, None),
            base=kind == BASE,
            replace=replace,
            options=options,
            progress=progress,
        )


class _Pool(JobPanel):
    def job(self) -> Job:
        add, source = self.campaign.pool.add_pairs, self.sources[0]
        return lambda options, replace, progress: add(source, options=options)


class _Groups(JobPanel):
    def job(self) -> Job:
        add, source = self.campaign.runs.add_groups, self.sources[0]
        return lambda options, replace, progress: add(source, options=options)


class _Times(JobPanel):
    def build(self) -> None:
        self._run = named(QComboBox(), "Run")
        self._run.addItem("As the file's column says", None)
        for name in self.campaign.runs.records():
            self._run.addItem(name, name)
        self.setLayout(row(label("Run"), self._run, None))

    def job(self) -> Job:
        add, source, run = self.campaign.runs.add_times, self.sources[0], self._run.currentData()
        return lambda options, replace, progress: add(source, run=run, replace=replace, options=options)


PANELS: dict[Kind, type[JobPanel]] = {
    "topics": _Topics,
    "runs": _Runs,
    "groups": _Groups,
    "times": _Times,
    "pool": _Pool,
    "documents": _Documents,
    "qrels": _Qrels,
}
"""In the order in which files that are dropped together go in: each may need the ones before it."""

MANY_AT_ONCE: frozenset[Kind] = frozenset({"topics", "runs", "documents"})
