"""Grades as chips in tables and lists. These find the scale in the view of the campaign that they are part of."""

import re

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from assessor.gui.grades import chip_size, paint_chip
from assessor.model import Scale

_GRADE = re.compile(r"(-?[0-9]{1,9})(?: +(.*))?")
_GAP = 6


class KnowingScale:
    scale: Scale | None = None


def scale_above(widget: QObject | None) -> Scale | None:
    while widget is not None and not isinstance(widget, KnowingScale):
        widget = widget.parent()
    return widget.scale if widget else None


def paint_answer(painter: QPainter, box: QRect, scale: Scale | None, text: str) -> int:
    """Paint a text such as `2 Relevant` with its grade as a chip, and any other as it is. Returns where it ends."""
    if scale and (found := _GRADE.fullmatch(text)) and int(found[1]) in scale.values:
        chip = paint_chip(painter, box, scale, int(found[1]))
        box, text = box.adjusted(chip.width() + _GAP, 0, 0, 0), found[2] or ""
    fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    flags = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextIncludeTrailingSpaces
    return box.left() + painter.drawText(box, flags, fitting).width()


class GradeCells(QStyledItemDelegate):
    """For a column whose texts begin with a grade."""

    def scale(self) -> Scale | None:
        return scale_above(self)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(chip_size(option.fontMetrics, 0).width(), 0)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        cell = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        text, cell.text = cell.text, ""
        cell.widget.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, cell.widget)
        painter.save()
        painter.setPen(cell.palette.text().color())
        paint_answer(painter, cell.rect.adjusted(_GAP + 1, 0, 0, 0), self.scale(), text)
        painter.restore()
