"""A table that shows shares as bars, beside their figures."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from assessor.gui import theme
from assessor.gui.table import Index, Table

if TYPE_CHECKING:
    from pandas import DataFrame

_PERCENT = ".0%"
_ROOM_FOR_FIGURE = 44
_BAR_WIDTH = 52
_BAR_HEIGHT = 6
_ALWAYS_SHOWN = ("topic", "title", "assessor", "pairs", "done", "left")


class ProgressTable(Table):
    def __init__(self, name: str, *, key_columns: int = 1) -> None:
        formats = {"done": _PERCENT, "hours": ".2f", "share": "g"}
        super().__init__(name, stretch="title", formats=formats, key_columns=key_columns)
        self.is_narrow = True
        self.setItemDelegate(_Bars(self))

    def show_progress(self, frame: "DataFrame", *, with_grades: bool) -> None:
        """To fit the window, the grades' counts share one column, and columns with nothing to tell are hidden."""
        grades = [name for name in frame.columns if name.startswith("grade_")]
        shown = frame.drop(columns=grades)
        if with_grades:
            counts = [" · ".join(map(str, row)) if any(row) else None for row in frame[grades].to_numpy().tolist()]
            shown["Grades " + " · ".join(name.removeprefix("grade_") for name in grades)] = counts
        if "title" in shown:
            shown.insert(1, "title", shown.pop("title"))
        if "handed_on" in shown:
            shown.insert(list(shown.columns).index("no_text"), "handed_on", shown.pop("handed_on"))
        self.set_frame(shown)
        for column, name in enumerate(self.content.header):
            unused = name not in _ALWAYS_SHOWN and not any(row[column] for row in self.content.all_rows)
            if name != "topic":
                self.setColumnHidden(column, unused)

    def show_shares(self, frame: "DataFrame") -> None:
        """The frame's columns are a name, a count, and then shares of that count."""
        self.content.formats = dict.fromkeys(map(str, frame.columns[2:]), _PERCENT)
        self.set_frame(frame)


class _Bars(QStyledItemDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._content = table.content

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = super().sizeHint(option, index)
        return QSize(_BAR_WIDTH + _ROOM_FOR_FIGURE + 4, size.height()) if self._has_bar(index) else size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        share = self._content.rows[index.row()][index.column()]
        if self._has_bar(index) and share is not None:
            cell, colors = option.rect, theme.colors()
            left, top = max(cell.right() - _ROOM_FOR_FIGURE - _BAR_WIDTH, cell.left()), cell.center().y() - 2
            painter.fillRect(QRectF(left, top, _BAR_WIDTH, _BAR_HEIGHT), QColor(colors.line))
            painter.fillRect(QRectF(left, top, _BAR_WIDTH * share, _BAR_HEIGHT), QColor(colors.accent))

    def _has_bar(self, index: Index) -> bool:
        return self._content.formats.get(self._content.header[index.column()]) == _PERCENT
