"""The choices for a run by a built-in ranker."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox

from assessor.campaign.collection.ranker_runs import QUERIES, suggested_name
from assessor.gui.page import Page
from assessor.gui.runs.source import Job, RunSource
from assessor.gui.widgets import Item, label, named, panel, row
from assessor.search.rankers import FEEDBACK, RANKERS, Parameter, Ranker

_MATCHINGS = {"exact": "Exact forms", "stems": "Stems", "lemmas": "Lemmas"}


class RankerSource(RunSource):
    title = "A built-in ranker"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self._usual_matching = self.campaign.settings.matching
        self._ranker, self._query, self._matching = QComboBox(), QComboBox(), QComboBox()
        self._keep_stop_words = named(QCheckBox("Keep stop words"), "Keep stop words")
        self._rm3 = named(QCheckBox("RM3"), "RM3 feedback")
        self._boxes: dict[str, QDoubleSpinBox] = {}
        for name, formula in RANKERS.items():
            self._ranker.addItem(formula.label, name)
        for part, words in QUERIES.items():
            self._query.addItem(f"The topics’ {words}", part)
        for matching, words in _MATCHINGS.items():
            self._matching.addItem(words, matching)
        self._matching.setCurrentIndex(self._matching.findData(self._usual_matching))
        self._parameters = {name: panel(row(*self._spin_boxes(each.parameters))) for name, each in RANKERS.items()}
        self._feedback = panel(row(*self._spin_boxes(FEEDBACK)))
        if caution := self.campaign.runs.corpus_caution():
            self.fields.addRow(label(caution, "warning", wrap=True))
        self.add_field("Ranker", row(named(self._ranker, "Ranker"), *self._parameters.values(), None))
        self.add_field("Search for", self._query)
        self.add_field("Words", row(named(self._matching, "Words"), self._keep_stop_words, None))
        self.add_field("Feedback", row(self._rm3, self._feedback, None))
        for choice in (self._ranker, self._query, self._matching):
            choice.currentIndexChanged.connect(self._update)
        for switch in (self._keep_stop_words, self._rm3):
            switch.toggled.connect(self._update)
        self._update()

    def suggested_name(self) -> str:
        ranker = Ranker.of(self._ranker.currentData(), **self._choices())
        return suggested_name(ranker, self._query.currentData())

    def job(self, name: str, depth: int) -> Job:
        ranker, query = self._ranker.currentData(), self._query.currentData()
        return partial(self.campaign.runs.make, ranker, name=name, depth=depth, query=query, **self._choices())

    def _choices(self) -> dict[str, Any]:
        """What differs from the defaults."""
        rm3, matching = self._rm3.isChecked(), self._matching.currentData()
        applying = (*RANKERS[self._ranker.currentData()].parameters, *(FEEDBACK if rm3 else ()))
        return {
            "rm3": rm3,
            "matching": None if matching == self._usual_matching else matching,
            "keep_stop_words": self._keep_stop_words.isChecked(),
            **{each.name: value for each in applying if (value := self._boxes[each.name].value()) != each.default},
        }

    def _spin_boxes(self, parameters: Sequence[Parameter]) -> list[Item]:
        items: list[Item] = []
        for each in parameters:
            box = QDoubleSpinBox(decimals=0 if each.is_whole else 2, minimum=each.lowest, maximum=each.highest)
            box.setSingleStep(1 if each.is_whole else 100 if each.default >= 100 else 0.05)
            box.setValue(each.default)
            box.valueChanged.connect(self._update)
            self._boxes[each.name] = named(box, each.name.replace("_", " "))
            items += [label(each.label), box]
        return items

    def _update(self) -> None:
        for name, parameters in self._parameters.items():
            parameters.setVisible(name == self._ranker.currentData())
        self._feedback.setEnabled(self._rm3.isChecked())
        self.changed.emit()
