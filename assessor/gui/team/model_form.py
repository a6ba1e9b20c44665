"""The form in which a model is set up, tried and set to judge."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QPlainTextEdit, QSpinBox, QWidget

from assessor.campaign.models.job import TRIAL_PAIRS, ModelJob
from assessor.campaign.models.models import KEY_PREFIX, MAX_CHARACTERS, PARALLEL, TIMEOUT_SECONDS, JobOptions
from assessor.errors import AssessorError, Cancelled, Message
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.dialogs import Form, confirm
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.team.model_progress import ModelProgress
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import run_task

if TYPE_CHECKING:
    from pandas import DataFrame

_CONTROLS = {"assessor": "Name", "timeout": "Wait for a reply", "ca_file": "Certificate file"}
_MOST = 10**8


class ModelForm(Form):
    """With the name of a model that has judged before, it goes on with that one."""

    def __init__(self, page: Page, progress: ModelProgress, name: str = "") -> None:
        super().__init__(page, "Go on judging" if name else "Add a model", "Judge…", self._judge)
        self._progress, self._models = progress, page.campaign.models
        self._known = {name: each for name, each in self._models.promptings().items() if each.endpoint}
        self._tried: DataFrame | None = None
        self._name = QComboBox(editable=True)
        if name_field := self._name.lineEdit():
            name_field.setPlaceholderText("In this campaign; by default, as the model")
        self._name.addItems(list(self._known))
        self._name.setCurrentText(name)
        self._name.currentTextChanged.connect(self._show_known)
        self._endpoint = QLineEdit(placeholderText="OpenAI-compatible, such as http://localhost:11434/v1")
        self._model = QLineEdit(placeholderText="Its name at the endpoint, such as llama3.2")
        self._key = QLineEdit(placeholderText=f"If needed, and not in {KEY_PREFIX}_KEY. It is never stored.")
        self._key.setEchoMode(QLineEdit.EchoMode.Password)
        self._ca_file = QLineEdit(placeholderText="Only for a private authority")
        self._limit = QSpinBox(maximum=_MOST, suffix=" at random")
        self._limit.setSpecialValueText("All")
        self._longest = QSpinBox(minimum=1, maximum=_MOST, value=MAX_CHARACTERS, suffix=" characters")
        self._parallel = QSpinBox(minimum=1, maximum=256, value=PARALLEL)
        self._timeout = QSpinBox(minimum=1, maximum=86_400, value=TIMEOUT_SECONDS, suffix=" seconds")
        self._retry = QCheckBox("Ask again where no reply had a valid grade")
        self._prompt = named(QPlainTextEdit(self._models.default_prompt(), tabChangesFocus=True), "Prompt")
        self._answers = Table(
            "Trial answers",
            key_columns=2,
            empty="Try the model on a few pairs to see its answers here.",
        )
        self._answers.is_narrow = True
        FlexibleColumns(self._answers, "reason", "topic", fill=True)
        self._answers.set_rows((), [])
        self._answers.selection_changed.connect(self._show_answer)
        self._answer = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Trial answer")
        self._answer.setPlaceholderText("See how the model answers before it judges the pool. A trial keeps nothing.")
        self._lay_out()
        self._show_known()

    def show_problem(self, text: str) -> None:
        super().show_problem(Message(text).worded(lambda each: f"“{_CONTROLS.get(each.name, each.name.capitalize())}”"))

    def _lay_out(self) -> None:
        who = {"Name": self._name, "Endpoint": self._endpoint, "Model": self._model, "Key": self._key}
        how = {
            "Pairs": self._limit,
            "Cut documents at": self._longest,
            "Requests at a time": self._parallel,
            "Wait for a reply": self._timeout,
        }
        fields = row(_fields(who | {"Certificate file": self._ca_file}), _fields(how | {"": self._retry}), spacing=24)
        fields.setStretch(0, 1)
        reset = button("Default prompt", lambda: self._prompt.setPlainText(self._models.default_prompt()))
        prompt = column(row(label("Prompt", "strong"), None, reset), self._prompt)
        trial_button = button(f"Try on {TRIAL_PAIRS} pairs", self._try)
        trial = column(row(label("Trial", "strong"), None, trial_button), self._answers, self._answer)
        parts = side_by_side(panel(prompt), panel(trial))
        parts.setSizes([500, 500])
        self.body.addLayout(fields)
        self.body.addWidget(parts, 1)
        self.resize(1040, 660)

    def _show_known(self) -> None:
        known = self._known.get(self._name.currentText())
        self._retry.setVisible(known is not None)
        if known:
            if known.endpoint != self._endpoint.text().strip():
                self._key.clear()  # It was typed for another host.
            self._endpoint.setText(known.endpoint)
            self._model.setText(known.model)
            self._prompt.setPlainText(known.prompt)
            self._longest.setValue(known.max_characters)

    def _plan(self) -> tuple[ModelJob, str]:
        options: JobOptions = {
            "endpoint": self._endpoint.text().strip(),
            "model": self._model.text(),
            "key": self._key.text(),
            # Not `toPlainText`, which would turn a no-break space into a plain one, and so change a kept prompt.
            "prompt": self._prompt.document().toRawText(),
            "max_characters": self._longest.value(),
            "limit": self._limit.value() or None,
            "retry": self._retry.isChecked(),
            "parallel": self._parallel.value(),
            "timeout": self._timeout.value(),
            "ca_file": self._ca_file.text().strip() or None,
        }
        name = self._name.currentText().strip() or self._model.text().strip() or "model"

        def plan(progress: object) -> tuple[ModelJob, str]:
            job = self._models.plan(name, **options)
            return job, str(job)

        job, estimate = run_task(self, "Counting pairs and tokens", plan)
        if not job.pairs:
            raise AssessorError(estimate)
        return job, estimate

    def _try(self) -> None:
        self.show_problem("")
        try:
            job, _ = self._plan()
            self._tried = run_task(self, "Trying the prompt", lambda progress: job.trial(progress=progress))
        except Cancelled:
            return
        except AssessorError as error:
            self.show_problem(error.message)
            return
        self._answers.set_frame(self._tried[["topic", "document", "grade", "reason"]])
        self._answers.ensure_selection()

    def _show_answer(self) -> None:
        if self._tried is not None and (selected := self._answers.selected()):
            chosen = selected[0]
            sent = self._tried.set_index(["topic", "document"]).loc[(chosen["topic"], chosen["document"])]
            self._answer.setPlainText(f"Reason: {chosen['reason']}\n\nTopic: {sent['title']}\n\n{sent['text']}")

    def _judge(self) -> None:
        job, estimate = self._plan()
        question = f"{estimate}\n\nEach grade is saved as it arrives, so you can stop, and go on later."
        if not confirm(self, question, "Start", by_default=True):
            raise Cancelled
        self._progress.start(job, self)


def _fields(fields: Mapping[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        layout.addRow(label(name), named(field, name))
    return layout
