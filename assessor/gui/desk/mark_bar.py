"""A scroll bar that shows where the marks are."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QStyle, QStyleOptionSlider

from assessor.gui.desk.mark_styles import tick_color

_TICK_HEIGHT = 3


class MarkBar(QScrollBar):
    def __init__(self, places: Callable[[], list[tuple[float, int]]]) -> None:
        """`places` gives each mark's height as a share of the document's, and its group."""
        super().__init__(Qt.Orientation.Vertical)
        self.setAccessibleName("Place in the document")
        self._places = places

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        groove = self.style().subControlRect(
            QStyle.ComplexControl.CC_ScrollBar, option, QStyle.SubControl.SC_ScrollBarGroove, self
        )
        top, height, width = groove.top(), groove.height() - _TICK_HEIGHT, self.width() - 4
        places = self._places()
        colors = {group: tick_color(group) for group in {group for _, group in places}}
        with QPainter(self) as painter:
            for share, group in places:
                painter.fillRect(2, top + round(share * height), width, _TICK_HEIGHT, colors[group])
