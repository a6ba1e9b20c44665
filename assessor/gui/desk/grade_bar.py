"""A button for each grade, and typing a grade's number."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QStyle, QStyleOptionButton, QWidget

from assessor.gui.desk.controls import AnswerButton
from assessor.gui.widgets import tooltip, without_mnemonics
from assessor.model import Scale

_MOST_IN_A_ROW = 7
_LONGEST_LABEL = 24


class _GradeButton(AnswerButton):
    """Where room is short the label loses its end. A plain button would lose both ends, and so the number."""

    def __init__(self, text: str, act: Callable[[], object]) -> None:
        super().__init__(text, act, "grade")
        self._whole = text

    def sizeHint(self) -> QSize:
        width = self.fontMetrics().horizontalAdvance(self._whole) + self._padding()
        # Text widths are rounded here, but not when eliding.
        return QSize(width + 2, super().sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - self._padding()
        fitting = self.fontMetrics().elidedText(self._whole, Qt.TextElideMode.ElideRight, room)
        self.setText(without_mnemonics(fitting))

    def _padding(self) -> int:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        return self.width() - self.style().subElementRect(QStyle.SubElement.SE_PushButtonContents, option, self).width()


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
            label = grade.label if len(grade.label) <= _LONGEST_LABEL else grade.label[: _LONGEST_LABEL - 1] + "…"
            each = _GradeButton(f"{grade.value}  {label}", partial(self.graded.emit, grade.value))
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
