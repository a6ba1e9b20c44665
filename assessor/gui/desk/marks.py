"""How marked terms look in the text and on the scroll bar. Groups differ in lettering as well as in colour."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QTextCharFormat
from PySide6.QtWidgets import QScrollBar, QStyle, QStyleOptionSlider

from assessor.gui import theme

_TOPIC_HUE = 48
_OWN_HUES = (135, 200, 320, 22, 265, 172, 355, 85)
_UNDERLINES = (
    QTextCharFormat.UnderlineStyle.SingleUnderline,
    QTextCharFormat.UnderlineStyle.DashUnderline,
    QTextCharFormat.UnderlineStyle.DotLine,
)
_TICK_HEIGHT = 3


def mark_format(group: int) -> QTextCharFormat:
    """Group 0 is the topic's terms; 1 and up are the assessor's own."""
    style = QTextCharFormat()
    style.setBackground(QColor.fromHsl(_hue(group), *((150, 58) if theme.is_dark() else (245, 208))))
    if group:
        style.setUnderlineStyle(_UNDERLINES[(group - 1) % len(_UNDERLINES)])
    else:
        style.setFontWeight(QFont.Weight.DemiBold)
    return style


def tick_color(group: int) -> QColor:
    return QColor.fromHsl(_hue(group), 220, 150 if theme.is_dark() else 105)


def _hue(group: int) -> int:
    return _OWN_HUES[(group - 1) % len(_OWN_HUES)] if group else _TOPIC_HUE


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
