"""How marked terms look. Each group differs by its lettering as well as by its colour."""

from PySide6.QtGui import QColor, QFont, QTextCharFormat

from assessor.gui import theme

_TOPIC_HUE = 48
_OWN_HUES = (135, 200, 320, 22, 265, 172, 355, 85)
_UNDERLINES = (
    QTextCharFormat.UnderlineStyle.SingleUnderline,
    QTextCharFormat.UnderlineStyle.DashUnderline,
    QTextCharFormat.UnderlineStyle.DotLine,
)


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
