"""The forms that change a campaign's settings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QLineEdit, QPlainTextEdit, QWidget

from assessor.campaign.campaign import Campaign, Settings
from assessor.gui.dialogs import Form
from assessor.gui.field_choice import ColumnChooser, FieldList
from assessor.gui.permissions import Permissions
from assessor.gui.rewording import ask_meaning
from assessor.gui.scale_editor import ScaleEditor
from assessor.gui.widgets import button, column, edited_text, label, named, row
from assessor.gui.work import run_task
from assessor.text.analysis import LANGUAGES

_MATCHINGS = {"exact": "Exact forms", "stems": "Stems: runs, running", "lemmas": "Lemmas: runs, running, ran"}


def edit_settings(parent: QWidget, campaign: Campaign) -> list[str]:
    """Returns what there is to tell."""
    notes: list[str] = []

    def save() -> None:
        values = form.values() | {"judge_duplicates_once": once.isChecked()} | permissions.values()
        values["official_measures"] = measures.text()
        guidelines = str(values["guidelines"])
        concern = run_task(form, "Counting the answers", lambda _: campaign.guidelines_concern(guidelines))
        values["meaning_changed"] = concern.asks_meaning and ask_meaning(form, concern.consequence)
        notes.extend(run_task(form, "Saving the settings", lambda _: campaign.configure(**values)))

    settings = campaign.settings
    form = _SettingsForm(parent, save, settings)
    once = QCheckBox("Judge documents that read the same only once per topic")
    once.setChecked(settings.judge_duplicates_once)
    measures = QLineEdit(", ".join(settings.official_measures), placeholderText="None, or such as: nDCG@10, MAP")
    form.add_field("Official measures", measures)
    form.add_field("Duplicates", once)
    form.add_field("Assessors may", permissions := Permissions(settings))
    form.ask()
    return notes


def choose_shown_fields(parent: QWidget, campaign: Campaign) -> None:
    uses = run_task(parent, "Looking at the fields", lambda _: campaign.documents.field_uses())
    settings = campaign.settings
    fields, picture = FieldList(settings.shown_fields, uses), ColumnChooser("None")
    picture.offer([name for name in uses if name not in ("title", "text")], uses)
    picture.setCurrentIndex(max(picture.findText(settings.picture_field), 0))
    picture.setMinimumWidth(280)
    marking = row(label("Picture"), named(picture, "Picture"), label("A field with its address or path", "muted"), None)

    def saving(names: list[str]) -> Callable[[], object]:
        return partial(campaign.configure, shown_fields=names, picture_field=picture.chosen() or "")

    advice = "Assessors see the ticked fields, in this order."
    _choose_fields(parent, fields, advice, saving, marking if picture.count() > 1 else None)


def choose_topic_fields(parent: QWidget, campaign: Campaign) -> None:
    fields = FieldList(campaign.settings.shown_topic_fields, campaign.topics.field_uses())
    advice = "Below a topic's title, description and narrative, assessors see the ticked fields, in this order."
    _choose_fields(parent, fields, advice, lambda names: partial(campaign.topics.show_fields, names))


def _choose_fields(
    parent: QWidget,
    fields: FieldList,
    advice: str,
    saving: Callable[[list[str]], Callable[[], object]],
    more: QLayout | None = None,
) -> None:
    """`saving` reads the widgets, and gives the work to do in the background."""

    def save() -> None:
        store = saving(fields.ticked())
        run_task(form, "Saving the fields", lambda _: store())

    form = Form(parent, "Fields that assessors see", "Save", save)
    moves = column(button("Move up", lambda: fields.shift(-1)), button("Move down", lambda: fields.shift(1)), None)
    form.body.addWidget(label(f"{advice} Leave out any that gives away a rank or a grade.", wrap=True))
    form.body.addLayout(row(column(fields.filter, fields), moves), 1)
    if more:
        form.body.addLayout(more)
    form.resize(860, 560 if fields.count() > 12 else 380)
    form.ask()


class _SettingsForm(Form):
    def __init__(self, parent: QWidget, submit: Callable[[], None], settings: Settings) -> None:
        super().__init__(parent, "Campaign settings", "Save", submit)
        self.setMinimumWidth(780)
        self._name = QLineEdit(settings.name)
        self._scale = ScaleEditor(settings.scale)
        self._old_guidelines = settings.guidelines
        self._guidelines = QPlainTextEdit(settings.guidelines, tabChangesFocus=True)
        self._guidelines.setPlaceholderText(
            "What every assessor should know and have at hand, as plain text or Markdown."
        )
        self._guidelines.setMaximumHeight(120)
        self._language = named(_choices(dict(LANGUAGES), settings.language), "Language")
        self._matching = named(_choices(_MATCHINGS, settings.matching), "Matching")
        self.add_field("Name", self._name)
        self.add_field("Scale", self._scale)
        self.add_field("Guidelines", self._guidelines)
        self.add_field("Mark terms in", row(self._language, label("by"), self._matching, None))

    def values(self) -> dict[str, Any]:
        return {
            "name": self._name.text().strip(),
            "scale": self._scale.scale(),
            "guidelines": edited_text(self._guidelines, self._old_guidelines),
            "language": self._language.currentData(),
            "matching": self._matching.currentData(),
        }


def _choices(labels: dict[str, str], current: str) -> QComboBox:
    box = QComboBox()
    for value, text in labels.items():
        box.addItem(text, value)
    box.setCurrentIndex(box.findData(current))
    return box
