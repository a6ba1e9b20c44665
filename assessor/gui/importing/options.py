"""The controls for how a file is to be read."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from assessor.errors import Message
from assessor.formats.field_uses import FieldUse
from assessor.formats.options import Kind, ReadOptions, parse_grade_map, parse_prefix
from assessor.formats.registry import format_names
from assessor.gui.field_choice import ColumnChooser
from assessor.gui.widgets import button, column, label, named, panel, row

_ENCODINGS = ("utf-8", "cp1252", "utf-16", "latin-1", "mac-roman", "cp1251", "cp1256", "gb18030", "big5", "shift_jis")
_AUTOMATIC = "Automatic"
_PER_ROW = 4
_ROUNDINGS = {"nearest": "To the nearest, and 2.5 to 3", "down": "Down", "up": "Up"}

_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "topics": ("id", "title", "description"),
    "documents": ("id", "title", "text"),
    "runs": ("topic", "document", "score", "rank", "run"),
    "qrels": ("topic", "document", "grade", "assessor"),
    "pool": ("topic", "document"),
    "groups": (),
    "times": ("topic",),
}
_SWITCHES: dict[Kind, dict[str, str]] = {
    "topics": {
        "number_by_position": "Number by position: 1, 2, 3 in the file's order",
        "merge_repeats": "Merge repeats: one topic for the rows that have the same query",
    },
    "documents": {"skip_broken": "Skip broken records and files, and say which"},
    "runs": {
        "keep_higher": "Keep the higher, where a run has a document twice",
        "skip_broken": "Skip broken runs, and name them",
    },
    "qrels": {
        "highest_grade": "Take the highest grade, where a pair has several",
        "skip_off_scale": "Skip grades outside the scale, and count them",
    },
}
_SELDOM_NEEDED = {
    ("runs", "keep_higher"),
    ("runs", "skip_broken"),
    ("qrels", "highest_grade"),
    ("qrels", "skip_off_scale"),
}
"""These switches appear once a message names them."""


class OptionsPanel(QWidget):
    changed = Signal()

    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self._format = _chooser([_AUTOMATIC, *format_names(kind)])
        self._encoding = _chooser(_ENCODINGS)
        self._encoding.setEditable(True)
        self._columns = {role: ColumnChooser(_AUTOMATIC) for role in _COLUMNS[kind]}
        self._prefix = QLineEdit(placeholderText="OLD=NEW")
        self._grades = QLineEdit(placeholderText="1=4,Exact=2")
        self._rounding = named(_chooser(["No: refuse them"]), "Round grades")
        for how, text in _ROUNDINGS.items():
            self._rounding.addItem(text, how)
        self._rounding_row = panel(row(label("Round grades"), self._rounding, spacing=12))
        self._rounding_row.hide()
        self._switches = {name: QCheckBox(text) for name, text in _SWITCHES.get(kind, {}).items()}
        controls: dict[str, QWidget] = {"Format": self._format, "Encoding": self._encoding}
        if kind not in ("documents", "groups"):
            controls["Replace topic id prefix"] = self._prefix
        if kind == "qrels":
            controls["Map grades"] = self._grades
        columns = {f"{role.capitalize()} column": box for role, box in self._columns.items()}
        self._texts = [box for role, box in self._columns.items() if role in ("text", "description")]
        self._takes_several_texts = kind == "documents"
        self._per_row = max(len(columns), _PER_ROW)
        self._column_row, self._column_grid = QWidget(), _grid(columns, self._per_row)
        self._column_row.setLayout(self._column_grid)
        self._column_row.hide()
        self._rare = panel(_grid(controls, _PER_ROW))
        self._rare.hide()
        more = button("Format, encoding and more", self._show_rare, "quiet")
        self._folded = panel(row(None, more))
        self.setLayout(column(self._folded, self._rare, self._column_row, self._rounding_row, *self._switches.values()))
        self._encoding.currentTextChanged.connect(self.changed)
        for box in (self._format, self._rounding, *self._columns.values()):
            box.currentIndexChanged.connect(self.changed)
        for field in (self._prefix, self._grades):
            field.editingFinished.connect(self.changed)
        for name, switch in self._switches.items():
            switch.toggled.connect(self.changed)
            if (kind, name) in _SELDOM_NEEDED:
                switch.hide()

    def offer_remedies(self, problem: str) -> None:
        if problem:
            self._unfold()
        for option in Message(problem).options:
            if option.name in self._switches:
                self._switches[option.name].show()
            elif option.name == "round_grades":
                self._rounding_row.show()

    def skip_broken(self) -> None:
        self._switches["skip_broken"].setChecked(True)

    def offer_columns(self, names: Sequence[str], uses: Mapping[str, FieldUse]) -> None:
        """The file's own columns; none, for a format that has no choice."""
        self._column_row.setVisible(bool(names) or any(box.currentIndex() > 0 for box in self._columns.values()))
        if self._takes_several_texts and self._texts[-1].currentIndex() > 0 and len(self._texts) < len(names):
            self._offer_another_text()
        for box in self._columns.values():
            box.offer(names, uses)

    def _unfold(self) -> None:
        self._rare.show()
        self._folded.hide()

    def _show_rare(self) -> None:
        self._unfold()
        self._format.setFocus()

    def _offer_another_text(self) -> None:
        box, role = ColumnChooser("None"), f"text {len(self._texts) + 1}"
        box.currentIndexChanged.connect(self.changed)
        _place(self._column_grid, divmod(len(self._columns), self._per_row), f"Text column {len(self._texts) + 1}", box)
        self.setTabOrder(self._texts[-1], box)
        self._columns[role] = box
        self._texts.append(box)

    def options(self) -> ReadOptions:
        values: dict[str, Any] = {name: switch.isChecked() for name, switch in self._switches.items()}
        chosen = {role: box for role, box in self._columns.items() if box.currentIndex() > 0}
        values |= {f"{role}_column": box.chosen() for role, box in chosen.items() if box not in self._texts}
        values["text_columns"] = tuple(box.chosen() for box in chosen.values() if box in self._texts)
        encoding = self._encoding.currentText().strip()
        return ReadOptions(
            format=self._format.currentText() if self._format.currentIndex() > 0 else None,
            encoding=None if encoding in ("", "utf-8") else encoding,
            replace_prefix=parse_prefix(self._prefix.text()) if self._prefix.text().strip() else None,
            grade_map=parse_grade_map(self._grades.text()),
            round_grades=self._rounding.currentData(),
            **values,
        )


def _chooser(choices: Sequence[str]) -> QComboBox:
    box = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.addItems(list(choices))
    return box


def _grid(controls: Mapping[str, QWidget], per_row: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(2)
    for place, (name, control) in enumerate(controls.items()):
        _place(grid, divmod(place, per_row), name, control)
    for place in range(per_row):
        grid.setColumnStretch(place, 1)
    return grid


def _place(grid: QGridLayout, place: tuple[int, int], name: str, control: QWidget) -> None:
    down, across = place
    grid.addWidget(label(name, "muted"), 2 * down, across)
    grid.addWidget(named(control, name), 2 * down + 1, across)
