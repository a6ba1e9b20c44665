"""The controls that split documents into passages, or tell passages' parents."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox, QWidget

from assessor.formats.options import ReadOptions
from assessor.gui.dialogs import Form
from assessor.gui.importing.wording import naming_controls
from assessor.gui.page import Page
from assessor.gui.widgets import label, named, panel, row
from assessor.gui.work import run_task

_USUAL_WORDS = 200
_WAYS = {
    "": "Keep each document whole",
    "split": "Split long documents into passages",
    "parent_pattern": "Passages whose ids name a parent",
    "parent_field": "Passages with a parent field",
}


class PassageChoice(QWidget):
    def __init__(self, ways: Sequence[str] = tuple(_WAYS)) -> None:
        super().__init__()
        self._way = named(QComboBox(), "Passages")
        for way in ways:
            self._way.addItem(_WAYS[way], way)
        self._words = named(QSpinBox(minimum=2, maximum=100_000, value=_USUAL_WORDS, singleStep=50), "Most words")
        self._pattern = named(QLineEdit("#", placeholderText="# for doc#3, .p for doc.p3"), "Parent pattern")
        self._parent, self._position = named(QComboBox(), "Parent field"), named(QComboBox(), "Position field")
        self._details = {
            "split": panel(row(label("of up to"), self._words, label("words"), None)),
            "parent_pattern": panel(
                row(label("Parent pattern"), self._pattern, label("follows the parent's id", "muted"))
            ),
            "parent_field": panel(row(self._parent, label("Position field"), self._position, None)),
        }
        for box in (self._parent, self._position):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.setMinimumContentsLength(14)
        self.setLayout(row(self._way, *self._details.values(), None))
        self._way.currentIndexChanged.connect(self._show_details)
        self._show_details()

    def offer_fields(self, names: Sequence[str]) -> None:
        for box, first in ((self._parent, []), (self._position, ["None"])):
            chosen = box.currentData()
            box.clear()
            box.addItems(first)
            for name in names:
                if name not in ("id", "text"):
                    box.addItem(name, name)
            box.setCurrentIndex(max(box.findData(chosen), 0))

    def options(self) -> Callable[[ReadOptions], ReadOptions]:
        """What adds the choice to other options. It holds no widget, so a worker can call it."""
        match self._way.currentData():
            case "split":
                return partial(replace, split=self._words.value())
            case "parent_pattern":
                return partial(replace, parent_pattern=self._pattern.text().strip())
            case "parent_field":
                parent, position = self._parent.currentData() or "", self._position.currentData()
                return partial(replace, parent_field=parent, position_field=position)
        return replace

    def _show_details(self) -> None:
        for way, details in self._details.items():
            details.setVisible(way == self._way.currentData())


def find_parents(page: Page) -> None:
    with page.acting():
        ParentsForm(page).ask()


class ParentsForm(Form):
    """For passages that are in the campaign already."""

    def __init__(self, page: Page) -> None:
        super().__init__(page, "Parents of passages", "Find the parents", self._find)
        self._page, self._choice = page, PassageChoice(("parent_pattern", "parent_field"))
        self._choice.offer_fields(page.campaign.documents.field_names())
        advice = "If the documents here are passages, the desk can show each within its neighbours."
        self.body.addWidget(label(advice, "muted", wrap=True))
        self.body.addWidget(self._choice)

    def show_problem(self, text: str) -> None:
        super().show_problem(naming_controls(text))

    def _find(self) -> None:
        chosen = self._choice.options()(ReadOptions())
        find = partial(
            self._page.campaign.documents.find_parents,
            parent_field=chosen.parent_field,
            parent_pattern=chosen.parent_pattern,
            position_field=chosen.position_field,
        )
        self._page.notice.tell(*map(naming_controls, run_task(self, "Finding the parents", lambda _: find())))
