"""How marked terms look in the text, on a page and on the scroll bar.

They are seen all day, so a topic's term has only a pale wash. Shape tells the rest apart: the assessor's own terms are
underlined, the current mark or match is framed, and evidence is a solid selection.
"""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QTextCharFormat, QTextCursor, QTextFormat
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
_TICK_HEIGHT = 2
_SCROLL_BAR = QStyle.ComplexControl.CC_ScrollBar
_GROOVE_AND_HANDLE = QStyle.SubControl.SC_ScrollBarGroove, QStyle.SubControl.SC_ScrollBarSlider


def mark_format(group: int) -> QTextCharFormat:
    """Group 0 is the topic's terms; 1 and up are the assessor's own."""
    style = QTextCharFormat()
    style.setBackground(QColor.fromHsl(_hue(group), *((70, 56) if theme.is_dark() else (190, 226))))
    if group:
        style.setUnderlineStyle(_UNDERLINES[(group - 1) % len(_UNDERLINES)])
    return style


def current_format() -> QTextCharFormat:
    """For the mark or the match that the reader has gone to."""
    style, colors = QTextCharFormat(), theme.colors()
    style.setBackground(QColor(colors.accent_wash))
    style.setProperty(QTextFormat.Property.OutlinePen, QPen(QColor(colors.accent), 2))
    return style


def paint_mark(painter: QPainter, around: QRectF, group: int) -> None:
    """On a page. The wash is translucent, so that it shows on dark paper too."""
    around = around.adjusted(-1, 0, 1, 0)
    painter.fillRect(around, QColor.fromHsl(_hue(group), 200, 135, 56))
    if group:
        painter.setPen(QPen(QColor.fromHsl(_hue(group), 160, 95), 1.5, _PENS[(group - 1) % len(_PENS)]))
        painter.drawLine(around.bottomLeft(), around.bottomRight())


def paint_current(painter: QPainter, around: QRectF) -> None:
    """On a page, whose paper does not follow the theme."""
    around, wash = around.adjusted(-2, -1, 2, 1), QColor(theme.LIGHT.accent)
    painter.setPen(QPen(wash, 2))
    wash.setAlpha(36)
    painter.fillRect(around, wash)
    painter.drawRect(around)


def paint_selection(painter: QPainter, lines: Sequence[QRectF]) -> None:
    """On a page: light letters on a solid ground, as in text."""
    area = QPainterPath()
    area.setFillRule(Qt.FillRule.WindingFill)
    for line in lines:
        area.addRect(line)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Difference)
    painter.fillPath(area, QColor("white"))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
    painter.fillPath(area, QColor(theme.LIGHT.accent))
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)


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
    return QColor.fromHsl(_hue(group), 120, 135 if theme.is_dark() else 125)


def _hue(group: int) -> int:
    return _OWN_HUES[(group - 1) % len(_OWN_HUES)] if group else _TOPIC_HUE


class MarkBar(QScrollBar):
    def __init__(self, places: Callable[[], list[tuple[float, int]]]) -> None:
        """`places` gives each mark's height as a share of the document's, and its group."""
        super().__init__(Qt.Orientation.Vertical)
        self.setAccessibleName("Place in the document")
        self._places = places

    def paintEvent(self, event: QPaintEvent) -> None:
        """Flat, so that the ticks stand out; and blank, but as wide, while the whole document is in view."""
        colors = theme.colors()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors.surface))
            if not self.maximum():
                return
            option, style = QStyleOptionSlider(), self.style()
            self.initStyleOption(option)
            groove, handle = (style.subControlRect(_SCROLL_BAR, option, part, self) for part in _GROOVE_AND_HANDLE)
            painter.fillRect(handle.adjusted(1, 0, -1, 0), QColor(colors.line))
            top, height, width = groove.top(), groove.height() - _TICK_HEIGHT, self.width() - 6
            places = self._places()
            ticks = {group: tick_color(group) for group in {group for _, group in places}}
            for share, group in places:
                painter.fillRect(3, top + round(share * height), width, _TICK_HEIGHT, ticks[group])
