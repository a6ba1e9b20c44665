"""A button that keeps rare actions out of sight."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from assessor.gui.widgets import named, without_mnemonics


class MenuButton(QPushButton):
    def __init__(self, text: str, role: str = "") -> None:
        # The spaces keep the arrow off the text.
        super().__init__(f"{without_mnemonics(text)}  ")
        self.setAccessibleName(text)
        self.setProperty("role", role)
        self.setAutoDefault(False)
        self._menu = named(QMenu(self, toolTipsVisible=True), text)
        self.setMenu(self._menu)

    def add(self, text: str, chosen: Callable[[], object]) -> QAction:
        action = self._menu.addAction(without_mnemonics(text))
        action.triggered.connect(lambda: chosen())
        return action

    def offer_on_right_click(self, widget: QWidget) -> None:
        """The actions that were added so far."""
        widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        widget.addActions(self._menu.actions())
