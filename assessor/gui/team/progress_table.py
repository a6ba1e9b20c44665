"""A table whose `done` column has a bar."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from assessor.gui import theme
from assessor.gui.table import Index, Table

_BAR_WIDTH = 56
_BAR_HEIGHT = 6


class ProgressTable(Table):
    def __init__(self, name: str, *, key_columns: int = 1) -> None:
        super().__init__(name, formats={"done": ".0%", "hours": ".1f", "share": "g"}, key_columns=key_columns)
        self.horizontalHeader().setStretchLastSection(True)
        self.setItemDelegate(_Bars(self))


class _Bars(QStyledItemDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._content = table.content

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = super().sizeHint(option, index)
        return QSize(_BAR_WIDTH + 44, size.height()) if self._content.header[index.column()] == "done" else size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = self._content.rows[index.row()][index.column()]
        if self._content.header[index.column()] == "done" and share is not None:
            cell, colors = option.rect, theme.colors()
            left, top = cell.left() + 6, cell.center().y() - _BAR_HEIGHT // 2 + 1
            painter.fillRect(QRectF(left, top, _BAR_WIDTH, _BAR_HEIGHT), QColor(colors.line))
            painter.fillRect(QRectF(left, top, _BAR_WIDTH * share, _BAR_HEIGHT), QColor(colors.accent))
