"""A button for each grade, and typing a grade's number."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QStyle, QStyleOptionButton, QWidget

from assessor.gui.desk.controls import AnswerButton
from assessor.gui.grade_cells import paint_answer
from assessor.gui.grades import chip_size
from assessor.gui.widgets import tooltip
from assessor.model import Grade, Scale

_MOST_IN_A_ROW = 6
_PADDING = 6
_LONGEST_LABEL = 24


class _GradeButton(AnswerButton):
    """Its number is a chip. Where room is short the label loses its end, and the number stays."""

    def __init__(self, scale: Scale, grade: Grade, act: Callable[[], object]) -> None:
        self._label = grade.label if len(grade.label) <= _LONGEST_LABEL else grade.label[: _LONGEST_LABEL - 1] + "…"
        super().__init__(f"{grade.value}  {self._label}", act, "grade")
        self._scale, self._grade = scale, grade.value

    def sizeHint(self) -> QSize:
        return QSize(self._content_width() + 2 * _PADDING, super().sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        option, side = QStyleOptionButton(), max((self.width() - self._content_width()) // 2, _PADDING)
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButtonBevel, option, painter, self)
            painter.setOpacity(1 if self.isEnabled() else 0.6)
            painter.setPen(self.palette().buttonText().color())
            paint_answer(painter, self.rect().adjusted(side, 0, 0, 0), self._scale, f"{self._grade} {self._label}")

    def _content_width(self) -> int:
        metrics = self.fontMetrics()
        return chip_size(metrics, self._grade).width() + _PADDING + metrics.horizontalAdvance(self._label)


class GradeBar(QWidget):
    graded = Signal(int)
    hinted = Signal(str)
    """A hint for the assessor, when what they have typed is not a grade, or not yet a whole one."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons: dict[int, QPushButton] = {}
        self.typed = ""
        self._scale: Scale | None = None
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)

    def set_scale(self, scale: Scale) -> None:
        if scale == self._scale:
            return
        for old in self.buttons.values():
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._scale, self.buttons, self.typed = scale, {}, ""
        rows = -(-len(scale.grades) // _MOST_IN_A_ROW)
        columns = -(-len(scale.grades) // rows)
        for number, grade in enumerate(scale.grades):
            each = _GradeButton(scale, grade, partial(self.graded.emit, grade.value))
            each.setAccessibleName(f"{grade.value} {grade.label}")
            each.setAccessibleDescription(grade.description)
            each.setToolTip(tooltip(f"{grade.label}\n{grade.description}".strip()))
            # A clicked button must not take the focus, or Space would press it and grade the next document.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            each.setMinimumWidth(48)
            self._grid.addWidget(each, *divmod(number, columns))
            self.buttons[grade.value] = each

    def type_character(self, character: str) -> None:
        """Take a digit or a minus. The grade is given once what is typed is its number and the start of no other's."""
        typed, self.typed = self.typed + character, ""
        fitting = [value for value in self.buttons if str(value).startswith(typed)]
        if not fitting:
            self.hinted.emit(f"There is no grade {typed}. The grades are {', '.join(map(str, self.buttons))}.")
        elif list(map(str, fitting)) == [typed]:
            self.graded.emit(fitting[0])
        else:
            self.typed = typed
            others = " or ".join(str(value) for value in fitting if str(value) != typed)
            enter = f", or press Enter for {typed}" if typed in map(str, fitting) else ""
            self.hinted.emit(f"Typed {typed}. Go on for {others}{enter}.")

    def finish_typing(self) -> None:
        """Enter gives the grade typed so far, which is needed where the scale has both 1 and 10."""
        typed, self.typed = self.typed, ""
        if typed in map(str, self.buttons):
            self.graded.emit(int(typed))

    def stop_typing(self) -> None:
        self.typed = ""
        self.hinted.emit("")
