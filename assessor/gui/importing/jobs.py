"""For each kind of file: the further controls that its import needs, and the call that does it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.collection.importing import ImportSummary
from assessor.campaign.state.assessors import BASE, MODEL, PERSON
from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.io.datasets import is_dataset
from assessor.formats.options import Kind, ReadOptions, Source
from assessor.formats.preview import Preview, preview, preview_ratings
from assessor.formats.readers.documents import source_size
from assessor.formats.readers.qrels import grader_name
from assessor.gui.dialogs import choose_file
from assessor.gui.importing.passages import PassageChoice
from assessor.gui.preferences import stated_start
from assessor.gui.widgets import button, column, label, named, panel, row, without_mnemonics
from assessor.model import Progress, Topic, examples

LARGE_CORPUS_BYTES = 100_000_000

Job = Callable[[ReadOptions, bool, Progress], ImportSummary]
"""Imports with these options, replacing or not. It runs in a worker, so it holds values and no widgets."""


def source_name(source: Source) -> str:
    return str(source) if is_dataset(source) else Path(source).name


def _ticking_row(name: str, parent: QWidget) -> QListWidget:
    choices = named(QListWidget(), name)
    choices.setFlow(QListWidget.Flow.LeftToRight)
    choices.setWrapping(True)
    choices.setResizeMode(QListWidget.ResizeMode.Adjust)
    choices.setSpacing(3)
    choices.setFixedHeight(4 * parent.fontMetrics().height())
    return choices


def _tickable(name: str, ticked: bool) -> QListWidgetItem:
    item = QListWidgetItem(name)
    item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
    return item


class JobPanel(QWidget):
    changed = Signal()

    def __init__(self, campaign: Campaign, sources: Sequence[Source], run_name: str) -> None:
        super().__init__()
        self.campaign = campaign
        self.sources = sources
        self.run_name = run_name
        self.meaning_changed = False
        """Of the topics or documents that a job replaces."""
        self.build()

    def build(self) -> None:
        self.hide()

    def look(self, kind: Kind, options: ReadOptions, topics: Sequence[Topic]) -> Callable[[], Preview]:
        """What makes the preview. Like a job, it runs in a worker."""
        return partial(preview, self.sources[0], kind, options, topics)

    def offer(self, found: Preview) -> None:
        """Show the choices that apply to what the preview found."""

    def job(self) -> Job:
        raise NotImplementedError


class _Topics(JobPanel):
    def build(self) -> None:
        self._before = self.campaign.settings.shown_topic_fields
        self._ticked = dict.fromkeys(self._before, True)
        self._fields = _ticking_row("Fields that assessors see", self)
        self._fields.itemChanged.connect(self._note_tick)
        advice = "Fields that assessors see, beside the title, description and narrative. Tick none that holds a grade."
        self.setLayout(column(label(advice, "muted", wrap=True), self._fields, spacing=2))
        self.hide()

    def offer(self, found: Preview) -> None:
        self._fields.clear()
        for name in found.header:
            if name not in ("id", "title", "description", "narrative"):
                self._fields.addItem(_tickable(name, bool(self._ticked.get(name))))
        self.setVisible(self._fields.count() > 0)

    def _note_tick(self, item: QListWidgetItem) -> None:
        self._ticked[item.text()] = item.checkState() == Qt.CheckState.Checked

    def job(self) -> Job:
        add, sources = partial(self.campaign.topics.add, meaning_changed=self.meaning_changed), self.sources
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
            is_large = source_size(self.sources, of_text=True) > LARGE_CORPUS_BYTES
            self._pooled_only.setChecked(is_dataset(self.sources[0]) or is_large)
        self._passages = PassageChoice()
        self.setLayout(column(self._pooled_only, self._passages))

    def offer(self, found: Preview) -> None:
        self._passages.offer_fields(found.header)

    def job(self) -> Job:
        add = partial(self.campaign.documents.add, meaning_changed=self.meaning_changed)
        sources, pooled_only, passages = self.sources, self._pooled_only.isChecked(), self._passages.options()
        return lambda options, replace, progress: add(
            *sources, pooled_only=pooled_only, replace=replace, options=passages(options), progress=progress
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
        self._kind = named(QComboBox(), "Kind of grades")
        self._kind.addItem("A person's: they count like any assessor's", PERSON)
        self._kind.addItem("Base qrels: these pairs are not judged again", BASE)
        self._kind.addItem("A model's: they count only when asked for", MODEL)
        if Path(self.sources[0]).is_dir():
            self._kind.addItem("One model for each file, named after it", None)
        # These are ticked in advance, and count once the preview has shown that they apply.
        self._by_rater = named(QCheckBox(), "Each rater is an assessor")
        self._add_topics = named(QCheckBox(), "Add its queries as topics")
        self._columns = _ticking_row("Raters’ columns", self)
        self._columns_row = panel(row(label("Raters’ columns"), self._columns))
        self._rater_columns: tuple[str, ...] = ()
        whose = row(label("Whose grades"), self._assessor, self._kind)
        self.setLayout(column(whose, self._by_rater, self._columns_row, self._add_topics))
        self._columns_row.hide()
        for switch in (self._by_rater, self._add_topics):
            switch.setChecked(True)
            switch.hide()
            switch.toggled.connect(self.changed)
        self._assessor.textChanged.connect(lambda: self._by_rater.setChecked(False))
        self._assessor.textChanged.connect(self.changed)
        self._kind.currentIndexChanged.connect(self._follow_kind)
        self._columns.itemChanged.connect(self._note_columns)
        is_extending = stated_start(self.campaign.location) == "qrels"
        if is_extending and not any(each.kind == BASE for each in self.campaign.assessors()):
            self._kind.setCurrentIndex(self._kind.findData(BASE))

    def _follow_kind(self) -> None:
        self._assessor.setEnabled(bool(self._kind.currentData()))
        self._by_rater.setEnabled(self._kind.currentData() == PERSON)
        self._by_rater.setChecked(self._kind.currentData() == PERSON)

    def _note_columns(self) -> None:
        items = [self._columns.item(place) for place in range(self._columns.count())]
        self._rater_columns = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
        self._by_rater.setChecked(self._by_rater.isEnabled())
        self.changed.emit()

    def look(self, kind: Kind, options: ReadOptions, topics: Sequence[Topic]) -> Callable[[], Preview]:
        by_rater, add_topics = self._by_rater.isChecked(), self._add_topics.isChecked()
        options = replace(options, assessor=self._assessor.text(), rater_columns=self._rater_columns * by_rater)
        known, scale = self.campaign.topics.all(), self.campaign.settings.scale
        return partial(
            preview_ratings, self.sources[0], options, known, scale, by_rater=by_rater, add_topics=add_topics
        )

    def offer(self, found: Preview) -> None:
        if "assessor" in found.columns and self._by_rater.isHidden():
            self._by_rater.setChecked(False)  # Our own export, which may hold models' grades too.
        self._by_rater.setText(without_mnemonics(f"Instead, each rater is an assessor: {examples(found.raters)}"))
        self._by_rater.setVisible(bool(found.raters))
        self._add_topics.setText(f"Add its queries as topics: {found.new_topics:,} new")
        self._add_topics.setVisible(bool(found.new_topics))
        lacks_grades = Option("grade_column") in Message(found.problem).options and not found.header
        self._columns_row.setVisible(bool(found.columns and (found.rater_columns or lacks_grades)))
        ticked = self._rater_columns or found.rater_columns
        if [self._columns.item(place).text() for place in range(self._columns.count())] != list(found.columns):
            self._columns.clear()
            for name in found.columns:
                self._columns.addItem(_tickable(name, name in ticked))

    def job(self) -> Job:
        add, source = self.campaign.qrels.add, self.sources[0]
        name, kind = self._assessor.text(), self._kind.currentData()
        by_rater, add_topics = (box.isChecked() and not box.isHidden() for box in (self._by_rater, self._add_topics))
        if kind and not (name.strip() or by_rater):
            raise AssessorError("Say whose grades these are.")
        columns = self._rater_columns * by_rater
        return lambda options, replacing, progress: add(
            source,
            assessor=name if kind and not by_rater else None,
            model=kind in (MODEL, None),
            base=kind == BASE,
            add_topics=add_topics,
            replace=replacing,
            options=replace(options, rater_columns=columns),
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
