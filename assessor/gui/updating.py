"""The "Updating…" label, shown while new figures are being computed."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QLabel

from assessor.gui.work import Loader

_DELAY_MILLISECONDS = 300
"""Work that ends this soon shows no label, which would otherwise flicker while judging goes on."""


class Updating(QLabel):
    def __init__(self, *owners: QObject) -> None:
        """Watches every `Loader` inside these pages or tabs. Loaders that are made later are not watched."""
        super().__init__()
        self.setProperty("role", "warning")
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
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
