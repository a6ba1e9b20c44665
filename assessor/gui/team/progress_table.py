"""A table that shows how much is done, and which grades were given, as bars."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from assessor.gui import theme
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.grades import grade_color, ink_on
from assessor.gui.table import Index, Table, TableModel
from assessor.gui.widgets import tooltip
from assessor.model import Scale

if TYPE_CHECKING:
    from pandas import DataFrame

_GRADES = "grades_given"
_EMPTY = "Nothing is pooled yet."
_BETWEEN_COUNTS = " · "
_ROOM_FOR_FIGURE = 48
_BAR_WIDTH, _BAR_HEIGHT = 44, 6
_GRADES_WIDTH, _PADDING = 150, 5
_ALWAYS_SHOWN = ("title", "assessor", "pairs", "done", "left")


class _Progress(TableModel):
    scale: Scale | None = None

    def given(self, index: Index) -> Sequence[tuple[int, int]]:
        """The grades that this cell counts, each with its count."""
        cell = self.rows[index.row()][index.column()]
        if self.header[index.column()] != _GRADES or not cell or not self.scale:
            return ()
        counts = zip(self.scale.values, map(int, cell.split(_BETWEEN_COUNTS)), strict=True)
        return [(grade, count) for grade, count in counts if count]

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        is_told = role in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole)
        if not (is_told and self.scale and (given := self.given(index))):
            return super().data(index, role)
        total = sum(count for _, count in given)
        text = "\n".join(f"{grade} {self.scale.label(grade)}: {n:,} ({n / total:.0%})" for grade, n in given)
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class ProgressTable(Table):
    def __init__(self, name: str, *, key_columns: int = 1) -> None:
        self._progress = _Progress()
        formats = {"done": ".0%", "hours": ".2f", "share": "g"}
        super().__init__(
            name, formats=formats, key_columns=key_columns, by_ids=["topic"], empty=_EMPTY, model=self._progress
        )
        self.is_narrow = True
        self.setItemDelegate(_Bars(self, self._progress))
        FlexibleColumns(self, "title", _GRADES, "assessor", fill=True)

    def show_progress(self, frame: "DataFrame", scale: Scale) -> None:
        """To fit the window, the grades' counts share one column, and columns with nothing to tell are hidden."""
        grades = [f"grade_{value}" for value in scale.values]
        shown = frame.drop(columns=grades)
        counts = frame[grades].to_numpy().tolist()
        shown[_GRADES] = [_BETWEEN_COUNTS.join(map(str, row)) if any(row) else None for row in counts]
        if "title" in shown:
            shown.insert(1, "title", shown.pop("title"))
        if "handed_on" in shown:
            shown.insert(list(shown.columns).index("no_text"), "handed_on", shown.pop("handed_on"))
        self._progress.scale = scale
        self.set_frame(shown)
        for column, name in enumerate(self.content.header):
            cells = {row[column] for row in self.content.all_rows} - {None}
            unused = len(cells) < 2 if name == "share" else name not in _ALWAYS_SHOWN and not any(cells)
            if name != "topic":
                self.setColumnHidden(column, unused)


class _Bars(QStyledItemDelegate):
    def __init__(self, table: Table, content: _Progress) -> None:
        super().__init__(table)
        self._content = content

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._content.header[index.column()] == _GRADES:
            option.text = ""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        size = super().sizeHint(option, index)
        widths = {"done": _BAR_WIDTH + _ROOM_FOR_FIGURE + _PADDING, _GRADES: _GRADES_WIDTH}
        return QSize(widths.get(self._content.header[index.column()], size.width()), size.height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        value = self._content.rows[index.row()][index.column()]
        if self._content.header[index.column()] == "done" and value is not None:
            cell, colors = option.rect, theme.colors()
            left, top = max(cell.right() - _ROOM_FOR_FIGURE - _BAR_WIDTH, cell.left()), cell.center().y() - 2
            painter.fillRect(QRectF(left, top, _BAR_WIDTH, _BAR_HEIGHT), QColor(colors.line))
            painter.fillRect(QRectF(left, top, _BAR_WIDTH * value, _BAR_HEIGHT), QColor(colors.accent))
        elif self._content.scale and (given := self._content.given(index)):
            _paint_grades(painter, QRectF(option.rect).adjusted(_PADDING, 4, -_PADDING, -4), self._content.scale, given)


def _paint_grades(painter: QPainter, bar: QRectF, scale: Scale, given: Sequence[tuple[int, int]]) -> None:
    """Each grade's stretch is as long as its share, and bears its number. The shares stand there if all fit."""
    total, left, width = sum(count for _, count in given), bar.left(), painter.fontMetrics().horizontalAdvance
    has_room = (
        bar.width() * min(count for _, count in given) / total > width("00: 00% ") and bar.width() > 2 * _GRADES_WIDTH
    )
    painter.save()
    for grade, count in given:
        stretch, color = QRectF(left, bar.top(), bar.width() * count / total, bar.height()), grade_color(scale, grade)
        painter.fillRect(stretch.adjusted(0, 0, -1 if stretch.width() > 2 else 0, 0), color)
        text = f"{grade}: {count / total:.0%}" if has_room else str(grade)
        if width(text) < stretch.width():
            painter.setPen(ink_on(color))
            painter.drawText(stretch, Qt.AlignmentFlag.AlignCenter, text)
        left = stretch.right()
    painter.restore()
