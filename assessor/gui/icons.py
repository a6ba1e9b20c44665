"""The line drawings in resources/icons, in any colour."""

from functools import cache

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from assessor.paths import RESOURCES

ICON_SIZE = 20


@cache
def icon(name: str, color: str, pixel_ratio: float) -> QPixmap:
    picture = QIcon(str(RESOURCES / "icons" / f"{name}.svg")).pixmap(QSize(ICON_SIZE, ICON_SIZE), pixel_ratio)
    with QPainter(picture) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
        painter.fillRect(picture.rect(), QColor(color))
    return picture
