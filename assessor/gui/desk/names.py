"""Choosing who judges."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QMessageBox, QWidget

from assessor.gui.dialogs import message_box
from assessor.gui.preferences import preferences
from assessor.gui.widgets import button, column, label, named, panel, row, without_mnemonics

if TYPE_CHECKING:
    from assessor.campaign.judging.new_names import NewName


class NameScreen(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._name = named(QLineEdit(placeholderText="Your name", maxLength=80), "Your name")
        self._name.setText(str(preferences().value("desk/name", "")))
        self._name.selectAll()
        self._known = named(QListWidget(), "Assessors")
        self._known.setMaximumHeight(180)
        self._known.currentTextChanged.connect(lambda name: self._name.setText(name or self._name.text()))
        self._known.itemDoubleClicked.connect(self._choose)
        self._caption = label("Or choose yours, if you are in this campaign already:", "muted")
        self._hint = label(
            "Your answers are saved under this name, and you resume where you stopped.", "muted", wrap=True
        )
        card = panel(
            column(
                label("Who is judging?", "title"),
                self._hint,
                row(self._name, button("Start judging", self._choose, "primary")),
                self._caption,
                self._known,
                spacing=12,
                margin=28,
            ),
            "card",
        )
        card.setFixedWidth(520)
        self.setLayout(column(None, row(None, card, None), None, None))
        self.setFocusProxy(self._name)
        self.show_names([])

    def show_names(self, names: Sequence[str]) -> None:
        if list(names) != [self._known.item(number).text() for number in range(self._known.count())]:
            self._known.clear()
            self._known.addItems(names)
        for widget in (self._caption, self._known):
            widget.setVisible(bool(names))

    def confirmed(self, name: str, doubt: "NewName | None") -> str:
        """The name to judge under; empty if the person wants to type it again."""
        if doubt is None:
            return name
        box = message_box(self, QMessageBox.Icon.Question, str(doubt))
        choices = {f"I am {doubt.likely}": doubt.likely} if doubt.likely else {}
        choices[f"Add {doubt.name} as a new assessor"] = doubt.name
        names = {box.addButton(without_mnemonics(t), QMessageBox.ButtonRole.AcceptRole): n for t, n in choices.items()}
        cancel = box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(next(iter(names)) if doubt.likely else cancel)
        box.exec()
        box.deleteLater()
        chosen = next((each for choice, each in names.items() if choice is box.clickedButton()), "")
        if name == preferences().value("desk/name"):
            preferences().setValue("desk/name", chosen)
        self._name.setText(chosen or name)
        return chosen

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        elif event.key() == Qt.Key.Key_Down and self._known.count() and not self._known.hasFocus():
            self._known.setFocus()
            self._known.setCurrentRow(max(self._known.currentRow(), 0))
        else:
            super().keyPressEvent(event)

    def _choose(self) -> None:
        if name := self._name.text().strip():
            preferences().setValue("desk/name", name)
            self.chosen.emit(name)
        else:
            self._hint.setText("Type your name first. Any name will do.")
            self._name.setFocus()
