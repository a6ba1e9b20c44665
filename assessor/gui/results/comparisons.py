"""The table of the Compare tab: a list of comparisons, or their matrix."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from assessor.campaign.results.paper import BETTER, WORSE
from assessor.gui.results.score_table import ScoreTable
from assessor.gui.table import Index, TableModel
from assessor.gui.theme import colors
from assessor.reports.headings import P_FORMATS

_MARK_PADDING = 7


class _Model(TableModel):
    def alignment(self, column: int) -> Qt.AlignmentFlag:
        return Qt.AlignmentFlag.AlignCenter if self.header[column].isdigit() else super().alignment(column)


class _Marks(QStyledItemDelegate):
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if wash := {BETTER: colors().accent_wash, WORSE: colors().warning_wash}.get(option.text):
            option.backgroundBrush = QBrush(QColor(wash))


class Comparisons(ScoreTable):
    def __init__(self) -> None:
        super().__init__("Comparisons", key_columns=3, model=_Model(), empty="There are no two runs to compare.")
        self.content.formats = {"difference": "+.4f", "effect_size": ".2f", **P_FORMATS}
        self.setItemDelegate(_Marks(self))
        self.is_matrix = False

    def prepare_for(self, columns: Sequence[str]) -> None:
        header = self.horizontalHeader()
        header.setMinimumSectionSize(header.fontMetrics().horizontalAdvance("00") + _MARK_PADDING)
        if ("#" in columns) != self.is_matrix:
            self.is_matrix = self.is_narrow = not self.is_matrix
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            header.setStyleSheet("QHeaderView::section { padding: 5px 3px }" if self.is_matrix else "")

    def arrange_columns(self) -> None:
        """For the rows that were just set."""
        for place, name in enumerate(self.content.header):
            # In the list, the measure is the same in every row and the note names it. A saved table still has it.
            self.setColumnHidden(place, name == "measure")
            if name.isdigit():
                self.setColumnWidth(place, self.horizontalHeader().minimumSectionSize())

    def other_run(self, record: dict[str, object], column: str) -> str | None:
        """The run that this cell compares its row's run with, if there is one."""
        if not self.is_matrix:
            return str(record["other"])
        return self.content.all_rows[int(column) - 1][1] if column.isdigit() and record[column] else None

    def is_figure(self, index: QModelIndex) -> bool:
        if self.is_matrix and index.isValid():
            return bool(self.other_run(self.record(index.row()), self.content.header[index.column()]))
        return super().is_figure(index)
