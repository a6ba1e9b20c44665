"""Small controls that the desk's screens share."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton, QSizePolicy

from assessor.gui.desk.actions import ACTIONS
from assessor.gui.widgets import button, without_mnemonics


class Line(QLabel):
    """One line of plain text that ends in … where it does not fit, and never moves its neighbours."""

    def __init__(self, name: str, role: str = "", *, at_right: bool = False) -> None:
        super().__init__()
        self._text = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        side = Qt.AlignmentFlag.AlignRight if at_right else Qt.AlignmentFlag.AlignLeft
        self.setAlignment(side | Qt.AlignmentFlag.AlignVCenter)

    def setText(self, text: str) -> None:
        """A label's own would have the whole window laid out again, at every key press."""
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def text(self) -> str:
        return self._text

    def clear(self) -> None:
        self.setText("")

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text().replace("\n", " "), Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
            painter.drawText(self.rect(), self.alignment(), text)


class AnswerButton(QPushButton):
    """A double click counts once: its second half would answer a document that nobody has read."""

    def __init__(self, text: str, act: Callable[[], object], role: str = "") -> None:
        super().__init__(without_mnemonics(text))
        self.setProperty("role", role)
        # In a dialog, Enter in any field would otherwise press it.
        self.setAutoDefault(False)
        self.clicked.connect(lambda: act())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        event.accept()


def fit_to_lines(field: QPlainTextEdit, most: int) -> None:
    """Keep the field as tall as its text, up to this many lines."""

    def fit() -> None:
        # A plain text's height is counted in lines.
        lines = min(max(round(field.document().size().height()), 1), most)
        field.setFixedHeight(lines * field.fontMetrics().lineSpacing() + 14)

    field.document().documentLayout().documentSizeChanged.connect(fit)
    fit()


def action_button(
    name: str, text: str, act: Callable[[], object], role: str = "", *, once: bool = False
) -> QPushButton:
    """Shows the action's key, and leaves the focus where it is when clicked. `once` makes it an `AnswerButton`."""
    key = ACTIONS[name].key_names[0]
    widget = (AnswerButton if once else button)(f"{text} ({key})", act, role)
    widget.setAccessibleName(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget
