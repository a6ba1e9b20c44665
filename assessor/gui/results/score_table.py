"""A table whose scores can be clicked."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from assessor.gui.table import Table

_MARGIN = 20
_WIDEST = 360


def widen_to_fit(table: Table, *names: str) -> None:
    """A table sizes its columns by its first rows. This makes room for these columns' longest text in any row."""
    for place, name in enumerate(table.content.header):
        if name in names:
            longest = max((row[place] for row in table.content.all_rows), key=len, default="")
            needed = min(table.fontMetrics().horizontalAdvance(longest) + _MARGIN, _WIDEST)
            table.setColumnWidth(place, max(table.columnWidth(place), needed))


class ScoreTable(Table):
    """A click on a figure, or Enter, opens its row. A click on a name only selects it."""

    opened = Signal(object, str)
    """The row's record and the column's name."""

    def __init__(self, name: str, *, key_columns: int = 1) -> None:
        super().__init__(name, key_columns=key_columns)
        self.setMouseTracking(True)
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0.00054") + _MARGIN)
        self.clicked.connect(self._open_figure)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._open(self.indexAt(event.position().toPoint()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_figure = self._is_figure(self.indexAt(event.position().toPoint()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over_figure else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _is_figure(self, index: QModelIndex) -> bool:
        return index.isValid() and isinstance(self.content.rows[index.row()][index.column()], int | float)

    def _open_figure(self, index: QModelIndex) -> None:
        if self._is_figure(index) and QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            self.opened.emit(self.record(index.row()), self.content.header[index.column()])
