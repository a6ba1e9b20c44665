"""Lines of text in which a grade's number stands on its chip."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent

from assessor.gui.desk.controls import Line
from assessor.gui.grade_cells import paint_answer
from assessor.model import Scale

_LONGEST_REPORT = 72
"""Enough to know the document again. More would compete with the text above it."""


class StatusLine(Line):
    """What was last done, as `report` words it, or else a message in bold."""

    def __init__(self) -> None:
        super().__init__("last")
        self.scale: Scale | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        box, (verb, colon, rest) = self.rect(), self.text().replace("\n", " ").partition(": ")
        with QPainter(self) as painter:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            if colon and verb.isalpha():
                box.setLeft(paint_answer(painter, box, None, verb + colon))
                paint_answer(painter, box, self.scale, rest[:_LONGEST_REPORT] + "…" * (len(rest) > _LONGEST_REPORT))
            else:
                bold = self.font()
                bold.setWeight(QFont.Weight.DemiBold)
                painter.setFont(bold)
                paint_answer(painter, box, None, self.text())


class GradeSentence(Line):
    def __init__(self, name: str) -> None:
        super().__init__(name, "strong")
        self._scale: Scale | None = None
        self._pieces: tuple[str, ...] = ()

    def show_pieces(self, scale: Scale, *pieces: str) -> None:
        """A piece that starts with a grade gets its chip."""
        self._scale, self._pieces = scale, pieces
        self.setText("".join(pieces))

    def paintEvent(self, event: QPaintEvent) -> None:
        left = 0
        with QPainter(self) as painter:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            for piece in self._pieces:
                # So that one long label cannot push the other grade out of sight.
                box = QRect(left, 0, self.width() // 3, self.height())
                left = paint_answer(painter, box, self._scale, piece)
