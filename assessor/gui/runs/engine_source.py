"""The choices for a run from an engine, and trying them on one topic."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from assessor.campaign.collection.engines import Trial
from assessor.errors import AssessorError, Cancelled, LoginNeeded, Message, Option
from assessor.gui.dialogs import choose_file
from assessor.gui.logging_in import secret_field
from assessor.gui.page import Page
from assessor.gui.preferences import stated_start
from assessor.gui.runs.source import Job, RunSource
from assessor.gui.table import Table
from assessor.gui.topic_names import in_list_order
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.gui.work import run_task
from assessor.services.engine import DEFAULT_DEPTH, Engine
from assessor.services.templates import example_template

_TRIED_DEPTH = 10
_CONTROLS = {"engine": "Address", "text_columns": "Text column", "ca_file": "Certificate", "parallel": "At a time"}


def control_name(option: Option) -> str:
    return f"“{_CONTROLS.get(option.name) or option.name.replace('_', ' ').capitalize()}”"


class EngineSource(RunSource):
    title = "A search engine"
    usual_depth = DEFAULT_DEPTH

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._saved = self.campaign.engines.saved()
        # A ranker has nothing to rank before there are documents.
        has_engine = bool(self._saved) or stated_start(self.campaign.location) == "engine"
        self.is_likely = has_engine or self.campaign.documents.table(limit=1).empty
        if self._saved:
            self.usual_depth = next(iter(self._saved.values())).depth or DEFAULT_DEPTH
        self._address = QLineEdit(placeholderText="http://localhost:9200/products/_search")
        self._template = named(QPlainTextEdit(tabChangesFocus=True), "Template")
        self._template.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._title, self._text = _editable("The usual one"), _editable("The usual one; or several, with commas")
        self._hits_path = QLineEdit(placeholderText="Only for another JSON service: data.results")
        self._id_path = QLineEdit(placeholderText="The engine’s own id; or a field: product.sku")
        self._user, self._secret = QLineEdit(placeholderText="None for a key"), secret_field()
        self._key_as = _editable("ApiKey for a _search address, else Bearer")
        self._key_as.addItems(["", "ApiKey", "Bearer", "X-API-Key"])
        self._ca_file = named(QLineEdit(placeholderText="Only of a private authority"), "Certificate")
        self._timeout = QSpinBox(minimum=1, maximum=3600, value=round(Engine.timeout), suffix=" seconds")
        self._parallel = QSpinBox(minimum=1, maximum=64, value=Engine.parallel, suffix=" searches")
        self._topic = named(QComboBox(minimumContentsLength=20), "Topic")
        self._topic.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._outcome = label("Trying stores nothing.", "muted", wrap=True)
        self._outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._hits = Table(
            "Hits", stretch="title_and_text", formats={"score": ".2f"}, empty="No hits to show. Try a topic."
        )
        self._lay_out()
        self._show_example()
        self._address.textChanged.connect(self._show_example)
        if self._saved:
            self._start_from(next(iter(self._saved)))

    def _lay_out(self) -> None:
        if len(self._saved) > 1:
            earlier = QComboBox()
            earlier.addItems(list(self._saved))
            earlier.currentTextChanged.connect(self._start_from)
            self.add_field("Start from", earlier)
        self.add_field("Address", self._address)
        hint = label("{{query}} stands for a topic’s title.", "muted")
        documents = _form(
            ("Title column", self._title),
            ("Text column", self._text),
            ("Id path", self._id_path),
            ("Hits path", self._hits_path),
        )
        self._login = _form(
            ("User", self._user),
            ("Password or key", self._secret),
            ("Key as", self._key_as),
            ("Certificate", row(self._ca_file, button("Choose…", self._choose_certificate))),
        )
        self._tabs = named(QTabWidget(), "Engine")
        self._tabs.addTab(panel(column(self._template, hint, spacing=4, margin=6)), "Template")
        self._tabs.addTab(documents, "Documents")
        self._tabs.addTab(self._login, "Login")
        self._tabs.addTab(_form(("Timeout", self._timeout), ("At a time", self._parallel)), "Limits")
        self._tabs.setMinimumSize(460, 340)
        for topic in in_list_order(self.campaign.topics.in_use()):
            self._topic.addItem(topic.title or topic.id, topic.id)
        trying = row(label("Try on"), self._topic, button("Try", self._try))
        trying.setStretch(1, 1)
        self._hits.setMinimumWidth(600)
        self._hits.set_rows((), [])
        self.fields.addRow(row(self._tabs, panel(column(trying, self._hits, self._outcome)), spacing=16))

    def suggested_name(self) -> str:
        return self.campaign.engines.next_name("engine")

    def job(self, name: str, depth: int) -> Job:
        return partial(self.campaign.engines.run, replace(self._engine(), depth=depth), name)

    def control_name(self, option: Option) -> str:
        return control_name(option)

    def _engine(self) -> Engine:
        return Engine(
            self._address.text(),
            self._template.toPlainText(),
            hits_path=self._hits_path.text().strip(),
            id_path=self._id_path.text().strip(),
            title_column=self._title.currentText().strip() or None,
            text_columns=[name for each in self._text.currentText().split(",") if (name := each.strip())],
            user=self._user.text().strip(),
            secret=self._secret.text(),
            key_as=self._key_as.currentText().strip(),
            ca_file=self._ca_file.text().strip(),
            timeout=self._timeout.value(),
            parallel=self._parallel.value(),
        )

    def _start_from(self, run: str) -> None:
        engine = self._saved[run]
        self._secret.clear()
        self._address.setText(engine.address)
        self._template.setPlainText(engine.template)
        self._template.document().setModified(True)
        self._hits_path.setText(engine.hits_path)
        self._id_path.setText(engine.id_path)
        self._title.setCurrentText(engine.title_column or "")
        self._text.setCurrentText(", ".join(engine.text_columns))
        self._user.setText(engine.user)
        self._key_as.setCurrentText(engine.key_as)
        self._ca_file.setText(engine.ca_file)
        self._timeout.setValue(round(engine.timeout))
        self._parallel.setValue(engine.parallel)

    def _show_example(self) -> None:
        if not self._template.document().isModified():
            self._template.setPlainText(example_template(self._address.text()))

    def _choose_certificate(self) -> None:
        if path := choose_file(self, "The authority’s certificate", "Certificates (*.pem *.crt);;All files (*)"):
            self._ca_file.setText(str(path))

    def _try(self) -> None:
        try:
            engine, topic = replace(self._engine(), depth=_TRIED_DEPTH), self._topic.currentData()
            trying = partial(self.campaign.engines.try_out, engine, topic)
            self._show(run_task(self, "Searching", lambda progress: trying(progress=progress)))
        except Cancelled:
            pass
        except AssessorError as error:
            self._hits.set_rows((), [])
            self._tell(error.message, role="warning")
            if isinstance(error, LoginNeeded):
                self._tabs.setCurrentWidget(self._login)

    def _show(self, trial: Trial) -> None:
        hits = trial.hits.astype(object).where(trial.hits.notna(), None).itertuples(index=False)
        rows = [(*facts, " — ".join(filter(None, (title, text[:300])))) for *facts, title, text in hits]
        self._hits.set_rows(("rank", "document", "score", "title_and_text"), rows)
        self._tell(str(trial), *trial.notes, role="muted")
        for choice in (self._title, self._text):
            chosen = choice.currentText()
            choice.clear()
            choice.addItems(["", *trial.fields])
            choice.setCurrentText(chosen)

    def _tell(self, *lines: str, role: str) -> None:
        self._outcome.setText(" ".join(Message(line).worded(self.control_name) for line in lines))
        self._outcome.setProperty("role", role)
        self._outcome.style().polish(self._outcome)


def _editable(hint: str) -> QComboBox:
    choice = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    if field := choice.lineEdit():
        field.setPlaceholderText(hint)
    return choice


def _form(*fields: tuple[str, QWidget | QLayout]) -> QWidget:
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(label(name), named(field, name) if isinstance(field, QWidget) else field)
    return panel(layout)
