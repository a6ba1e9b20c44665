"""The dialogs that choose measures and scoring options."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSpinBox, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.results.evaluation import Options
from assessor.gui.dialogs import Form
from assessor.gui.results.loading import BY_PARENT
from assessor.gui.table import Table
from assessor.gui.widgets import button, label, named, row
from assessor.scoring.catalogue import CATALOGUE
from assessor.scoring.measures import MAX_CUTOFF, parse_measures


class MeasurePicker(Form):
    """The names are text, as on the command line, so that any cutoff or parameter can be written."""

    def __init__(self, parent: QWidget, campaign: Campaign, measures: tuple[str, ...]) -> None:
        super().__init__(parent, "Measures", "Show these", self._take)
        self.measures, self._campaign = measures, campaign
        self._defaults = ", ".join(each.name for each in parse_measures(campaign.settings.official_measures))
        self._official = _check_box("Make them the campaign's official measures. The first ranks the runs", False)
        self.resize(860, 600)
        self._names = named(QLineEdit(", ".join(measures) or self._defaults), "Measures to show")
        self._catalogue = Table("All measures", stretch="definition", empty="No measure is on offer.")
        self._catalogue.set_rows(("measure", "definition"), [(each.example, each.definition) for each in CATALOGUE])
        self._catalogue.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._catalogue.selection_changed.connect(self._define)
        self._catalogue.doubleClicked.connect(self._add)
        self._definition = label(wrap=True)
        self._definition.setMinimumHeight(3 * self.fontMetrics().height())
        self._catalogue.selectRow(0)
        hint = "Write any cutoff after @, and a measure's own level as in AP(rel=2). trec_eval's names work too."
        self.fields.addRow(label("Show"), row(self._names, button("Defaults", self._reset)))
        self.fields.addRow(label(), label(hint, "muted", wrap=True))
        self.fields.addRow(label(), self._official)
        self.body.addLayout(row(self._catalogue.filter_box("Search"), None, button("Add the selected", self._add)))
        self.body.addWidget(self._catalogue, 1)
        self.body.addWidget(self._definition)

    def _define(self) -> None:
        self._definition.setText("".join("{measure}. {definition}".format(**each) for each in self._selected()))

    def _add(self) -> None:
        names = (self._names.text().strip(" ,"), *(each["measure"] for each in self._selected()))
        self._names.setText(", ".join(filter(None, names)))

    def _selected(self) -> list[dict[str, str]]:
        return self._catalogue.selected()

    def _reset(self) -> None:
        self._names.setText(self._defaults)

    def _take(self) -> None:
        self.measures = tuple(each.name for each in parse_measures([self._names.text().strip() or self._defaults]))
        if self._official.isChecked():
            self._campaign.configure(official_measures=self.measures)


class OptionsForm(Form):
    def __init__(self, parent: QWidget, campaign: Campaign, options: Options, by_parent: Options | None = None) -> None:
        """`by_parent` is offered, if runs of passages meet documents' grades."""
        super().__init__(parent, "Scoring options", "Apply", self._take)
        self.options = options
        self._campaign, scale = campaign, campaign.settings.scale
        self._level = QComboBox()
        self._level.addItem(f"The scale's ({scale.level})")
        for grade in scale.grades:
            if grade.value > 0:
                self._level.addItem(f"{grade.value} {grade.label}", grade.value)
        self._level.setCurrentIndex(max(self._level.findData(options.get("level")), 0))
        self._depth = QSpinBox(maximum=MAX_CUTOFF, value=options.get("max_depth") or 0)
        self._depth.setSpecialValueText("No limit")
        self._topics = QLineEdit(
            ", ".join(options.get("topics") or ()), placeholderText="All, or ids or titles: 401, 402"
        )
        self._finished = _check_box("Finished topics only", options.get("finished_only", False))
        self._judged = _check_box("Judged documents only", options.get("judged_only", False))
        self.add_field("Relevance level", self._level)
        self.add_field("Maximum depth", self._depth)
        self.add_field("Topics", self._topics)
        self._by_parent = _check_box(BY_PARENT, options.get("by_parent", False))
        self._folding = by_parent or Options(by_parent=True, parent_pattern=options.get("parent_pattern"))
        if by_parent or self._by_parent.isChecked():
            self.add_field("", self._by_parent)
        self.add_field("", self._finished)
        self.add_field("", self._judged)
        self.add_field("", label("The last takes unjudged documents out of the rankings.", "muted"))

    def _take(self) -> None:
        options = Options(
            level=self._level.currentData(),
            max_depth=self._depth.value() or None,
            topics=[self._topics.text()] if self._topics.text().strip(" ,") else None,
            finished_only=self._finished.isChecked(),
            judged_only=self._judged.isChecked(),
        )
        # This refuses a mistyped topic while the form is still open.
        self._campaign.results.evaluation(**options)
        self.options = options | self._folding if self._by_parent.isChecked() else options


def _check_box(text: str, checked: bool) -> QCheckBox:
    box = named(QCheckBox(text), text)
    box.setChecked(checked)
    return box
