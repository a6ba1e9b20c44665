"""The confusion matrix of two assessors."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from assessor.gui import theme
from assessor.gui.grade_cells import paint_answer
from assessor.gui.table import Index, Table, TableModel
from assessor.model import Scale

if TYPE_CHECKING:
    from pandas import DataFrame

_DEEPEST_SHADE = 0.45
"""The counts stay legible on it in both themes."""
_PADDING = 6


class _Counts(TableModel):
    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return Qt.AlignmentFlag.AlignCenter if column else super().alignment(column)


class ConfusionMatrix(Table):
    """The larger a count, the deeper its shade. Those of agreement are framed."""

    def __init__(self) -> None:
        super().__init__("Confusion matrix", empty="No two assessors are selected.", model=_Counts())
        self.is_narrow = True
        self._cells = _Cells(self)
        self.setItemDelegate(self._cells)
        self.setAlternatingRowColors(False)
        self.setSelectionMode(Table.SelectionMode.NoSelection)
        self.horizontalHeader().setSectionsClickable(False)

    def show_counts(self, counts: "DataFrame", scale: Scale, corner: str = "Grade") -> None:
        """A row for each grade of the scale. `corner` heads their labels: two names would crowd out the counts."""
        self._cells.scale = scale
        self.set_frame(counts.rename(columns={counts.columns[0]: corner}))
        header = self.horizontalHeader()
        header.setMinimumSectionSize(max(map(self.sizeHintForColumn, range(1, header.count()))))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Interactive)
        header.resizeSection(0, min(header.sectionSize(0), self.fontMetrics().averageCharWidth() * 24))


class _Cells(QStyledItemDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._content = table.content
        self.scale: Scale | None = None

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(_PADDING if index.column() else 3 * _PADDING, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if self.scale is None:
            return
        rows, colors, cell = self._content.rows, theme.colors(), option.rect
        painter.save()
        if index.column():
            shade, largest = QColor(colors.accent), max(max(row[1:]) for row in rows)
            shade.setAlphaF(_DEEPEST_SHADE * rows[index.row()][index.column()] / max(largest, 1))
            painter.fillRect(cell, shade)
            super().paint(painter, option, index)
            if self._content.header[index.column()] == str(self._grade(self.scale, index)):
                painter.setPen(QColor(colors.text))
                painter.drawRect(cell.adjusted(0, 0, -1, -1))
        else:
            painter.setPen(QColor(colors.text))
            paint_answer(painter, cell.adjusted(_PADDING, 0, 0, 0), self.scale, index.data())
        painter.restore()

    def _grade(self, scale: Scale, index: Index) -> int:
        """By the unsorted rows, since the keyboard can sort any table."""
        return scale.values[self._content.all_rows.index(self._content.rows[index.row()])]
