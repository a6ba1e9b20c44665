"""Editing a scale: its grades, their labels and descriptions, and its level."""

from contextlib import suppress

from PySide6.QtWidgets import QComboBox, QSpinBox, QTableWidget, QTableWidgetItem, QWidget

from assessor.errors import AssessorError
from assessor.gui.grade_cells import GradeCells
from assessor.gui.widgets import button, column, label, named, row
from assessor.model import MAX_GRADE, SCALE_PRESETS, Grade, Scale


class _EditedGrades(GradeCells):
    """In the colours of the scale as it stands in the table, which may be half written."""

    def __init__(self, table: QTableWidget) -> None:
        super().__init__(table)
        self._table = table
        table.itemChanged.connect(lambda: table.viewport().update())

    def scale(self) -> Scale | None:
        values = set()
        for item in filter(None, (self._table.item(place, 0) for place in range(self._table.rowCount()))):
            with suppress(ValueError):
                values.add(int(item.text()))
        try:
            return Scale(tuple(Grade(value, "unnamed") for value in values))
        except AssessorError:
            return None


class ScaleEditor(QWidget):
    def __init__(self, scale: Scale) -> None:
        super().__init__()
        self._presets = named(QComboBox(placeholderText="Your own"), "Preset")
        self._presets.addItems(list(SCALE_PRESETS))
        self._presets.setCurrentIndex(self._presets.findText(_preset_name(scale)))
        self._presets.currentTextChanged.connect(lambda name: self._show(SCALE_PRESETS[name]))
        self._grades = named(QTableWidget(0, 3), "Grades")
        self._grades.setHorizontalHeaderLabels(["Grade", "Label", "Description"])
        self._grades.horizontalHeader().setStretchLastSection(True)
        self._grades.setItemDelegateForColumn(0, _EditedGrades(self._grades))
        self._grades.setColumnWidth(0, 64)
        self._grades.setColumnWidth(1, 140)
        self._grades.verticalHeader().hide()
        self._grades.setTabKeyNavigation(False)
        self._grades.setWordWrap(False)
        self._grades.setMinimumHeight(190)
        self._level = named(QSpinBox(minimum=1, maximum=MAX_GRADE, value=scale.level), "Relevance level")
        self._show(scale.grades)
        self.setLayout(
            column(
                row(
                    self._presets,
                    None,
                    button("Add grade", self._add_grade),
                    button("Remove grade", self._remove_grade),
                ),
                self._grades,
                row(label("Relevant from grade"), self._level, label("for P@10, MAP and the like", "muted"), None),
            )
        )

    def scale(self) -> Scale:
        # Moving the current cell commits an edit that is still open.
        self._grades.setCurrentCell(-1, -1)
        grades = []
        for index in range(self._grades.rowCount()):
            value, name, description = (self._cell(index, cell) for cell in range(3))
            try:
                grades.append(Grade(int(value), name, description))
            except ValueError:
                raise AssessorError(f'"{value}" is not a grade. Use a whole number.') from None
        return Scale(tuple(grades), self._level.value())

    def _cell(self, index: int, cell: int) -> str:
        item = self._grades.item(index, cell)
        return item.text().strip() if item else ""

    def _show(self, grades: tuple[Grade, ...]) -> None:
        self._grades.setRowCount(0)
        for grade in grades:
            self._append(grade)

    def _append(self, grade: Grade) -> None:
        index = self._grades.rowCount()
        self._grades.insertRow(index)
        for cell, text in enumerate((str(grade.value), grade.label, grade.description)):
            self._grades.setItem(index, cell, QTableWidgetItem(text))

    def _add_grade(self) -> None:
        count = self._grades.rowCount()
        self._append(Grade(count, ""))
        self._grades.setCurrentCell(count, 1)
        self._grades.edit(self._grades.currentIndex())

    def _remove_grade(self) -> None:
        current = self._grades.currentRow()
        self._grades.removeRow(current if current >= 0 else self._grades.rowCount() - 1)


def _preset_name(scale: Scale) -> str:
    return next((name for name, grades in SCALE_PRESETS.items() if grades == scale.grades), "")
