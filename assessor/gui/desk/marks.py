"""How marked terms look in the text, on a page and on the scroll bar. Groups differ in more than colour."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QScrollBar, QStyle, QStyleOptionSlider

from assessor.gui import theme
from assessor.text.marks import Mark, utf16_marks

_TOPIC_HUE = 48
_OWN_HUES = (135, 200, 320, 22, 265, 172, 355, 85)
_UNDERLINES = (
    QTextCharFormat.UnderlineStyle.SingleUnderline,
    QTextCharFormat.UnderlineStyle.DashUnderline,
    QTextCharFormat.UnderlineStyle.DotLine,
)
_PENS = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine)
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


def paint_mark(painter: QPainter, around: QRectF, group: int) -> None:
    """Like a highlighter on paper. The frame shows on dark paper too."""
    around, strong = around.adjusted(-1, 0, 1, 0), QColor.fromHsl(_hue(group), 220, 105)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.fillRect(around, QColor.fromHsl(_hue(group), 245, 195))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
    painter.setPen(QPen(strong, 2, _PENS[(group - 1) % len(_PENS)]) if group else QPen(strong))
    painter.drawLine(around.bottomLeft(), around.bottomRight()) if group else painter.drawRect(around)


def add_marks(cursor: QTextCursor, offset: int, text: str, marks: Sequence[Mark]) -> list[Mark]:
    """Colour the marks of a text that stands at `offset`. Returns them with Qt's positions."""
    placed = [Mark(offset + each.start, offset + each.end, each.group) for each in utf16_marks(text, marks)]
    styles = {group: mark_format(group) for group in {mark.group for mark in placed}}
    for mark in placed:
        cursor.setPosition(mark.start)
        cursor.setPosition(mark.end, QTextCursor.MoveMode.KeepAnchor)
        cursor.mergeCharFormat(styles[mark.group])
    return placed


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
