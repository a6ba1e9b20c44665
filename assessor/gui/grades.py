"""A grade's one colour, and the chip that shows it. The colour never comes without the number."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from assessor.gui import theme
from assessor.model import Scale


class _Shades(NamedTuple):
    """Orange and blue stay apart under colour blindness, and grades of one sign differ in lightness."""

    zero: str
    below: tuple[str, ...]
    above: tuple[str, ...]
    """From the grade nearest to zero to the farthest."""


_LIGHT = _Shades("#e1e3e6", ("#fbd3a0", "#f0a04b"), ("#b5e3f4", "#55b5df", "#075a86"))
_DARK = _Shades("#474b53", ("#7a4d1c", "#e59a4a"), ("#1c566e", "#45a8d1", "#b0e8f8"))


def grade_color(scale: Scale, grade: int) -> QColor:
    """Grey for 0, blue above it and orange below; the farther from 0 within the scale, the stronger."""
    shades = _DARK if theme.is_dark() else _LIGHT
    if grade == 0:
        return QColor(shades.zero)
    # By place rather than by value, so that the grades 1, 2 and 100 differ as much as 1, 2 and 3.
    same_sign = sorted({abs(value) for value in (*scale.values, grade) if value * grade > 0})
    stops = shades.above if grade > 0 else shades.below
    share = same_sign.index(abs(grade)) / (len(same_sign) - 1) if len(same_sign) > 1 else 1
    stretch = min(int(share * (len(stops) - 1)), len(stops) - 2)
    return _between(QColor(stops[stretch]), QColor(stops[stretch + 1]), share * (len(stops) - 1) - stretch)


def _between(weak: QColor, strong: QColor, share: float) -> QColor:
    channels = ((weak.red(), strong.red()), (weak.green(), strong.green()), (weak.blue(), strong.blue()))
    return QColor(*(round(start + (end - start) * share) for start, end in channels))


def ink_on(ground: QColor) -> QColor:
    """Black or white, whichever has more contrast by WCAG 2. That is at least 4.5 to 1 on any colour."""
    red, green, blue = (((each + 0.055) / 1.055) ** 2.4 for each in (ground.redF(), ground.greenF(), ground.blueF()))
    luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return QColor("black" if (luminance + 0.05) ** 2 > 0.05 * 1.05 else "white")


def chip_size(metrics: QFontMetrics, grade: int) -> QSize:
    height = metrics.height() + 2
    return QSize(max(height + 2, metrics.horizontalAdvance(str(grade)) + 12), height)


def paint_chip(painter: QPainter, box: QRect, scale: Scale, grade: int) -> QRect:
    """Paint the chip at the left of `box`, halfway down, in the painter's font. Returns where it stands."""
    size = chip_size(painter.fontMetrics(), grade)
    chip = QRect(box.left(), box.top() + (box.height() - size.height()) // 2, size.width(), size.height())
    looks = painter.font().toString(), painter.device().devicePixelRatioF(), theme.is_dark()
    painter.drawImage(chip.topLeft(), _chip_image(scale, grade, size.width(), size.height(), *looks))
    return chip


@lru_cache(maxsize=128)
def _chip_image(scale: Scale, grade: int, width: int, height: int, font: str, ratio: float, is_dark: bool) -> QImage:
    """Kept, because the desk shows a chip at every key press. `is_dark` tells the two themes' chips apart."""
    image = QImage(QSize(width, height) * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    chip, fill, bold = QRect(0, 0, width, height), grade_color(scale, grade), QFont()
    bold.fromString(font)
    bold.setWeight(QFont.Weight.DemiBold)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        # The rim sets the chip off from a selected row or a pressed button.
        painter.setPen(QColor(theme.colors().surface))
        painter.setBrush(fill)
        painter.drawRoundedRect(QRectF(chip).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        painter.setFont(bold)
        painter.setPen(ink_on(fill))
        painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, str(grade))
    return image


class GradeChip(QWidget):
    """The chip as a widget, to stand beside a label. It is hidden while it has no grade."""

    def __init__(self, scale: Scale | None = None, grade: int | None = None) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._shown: tuple[Scale, int] | None = None
        self.show_grade(scale, grade)

    def show_grade(self, scale: Scale | None, grade: int | None) -> None:
        self._shown = None if scale is None or grade is None else (scale, grade)
        self.setAccessibleName(f"Grade {grade}" if self._shown else "")
        # Without a parent, showing it would open it as a window.
        if self.parentWidget() or not self._shown:
            self.setVisible(self._shown is not None)
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return chip_size(self.fontMetrics(), self._shown[1] if self._shown else 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown:
            with QPainter(self) as painter:
                paint_chip(painter, self.rect(), *self._shown)
