"""The sign that the figures in view are about to be replaced."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QLabel

from assessor.gui.work import Loader

_PATIENCE_MILLISECONDS = 300
"""Work that ends this soon is not worth a sign, which would flicker while judging goes on."""


class Updating(QLabel):
    def __init__(self, *owners: QObject) -> None:
        """Follows the background work of these pages or tabs, and of all that is inside them by now."""
        super().__init__()
        self.setProperty("role", "warning")
        self._timer = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._timer.timeout.connect(self._announce)
        self._loaders = [loader for owner in owners for loader in owner.findChildren(Loader)]
        for loader in self._loaders:
            loader.busy_changed.connect(self._follow)

    def _follow(self) -> None:
        if not any(loader.busy for loader in self._loaders):
            self._timer.stop()
            self.clear()
        elif not self._timer.isActive():
            self._timer.start()

    def _announce(self) -> None:
        self.setText("Updating…")
