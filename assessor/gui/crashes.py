"""What happens to an exception that nobody expected: it is logged, and shown in a dialog."""

import platform
import sys
import threading
import traceback
from importlib import metadata
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from assessor.errors import AssessorError, Cancelled, without_secrets
from assessor.gui.dialogs import message_box
from assessor.gui.preferences import data_folder
from assessor.model import timestamp

LARGEST_LOG_BYTES = 1_000_000


def install_crash_dialog() -> None:
    reporter = _Reporter(QApplication.instance())
    sys.excepthook = reporter.report
    threading.excepthook = lambda failure: reporter.report(*failure[:3])


class _Reporter(QObject):
    _caught = Signal(str, str)

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent)
        self._showing = False
        # Queued, because the exception may come from another thread or from the middle of painting.
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, AssessorError):
            if not isinstance(error, Cancelled):
                self._caught.emit(without_secrets(str(error)), "")
            return
        details = without_secrets("".join(traceback.format_exception(kind, error, trace)))
        try:
            logged = f"The details are in {_log(details)}."
        except OSError:
            logged = "The details could not be written to the log."
        # A double-clicked application on Windows has no standard error.
        if sys.stderr:
            sys.stderr.write(details)
        self._caught.emit(
            "Assessor ran into an unexpected problem. The judgments made so far are saved. "
            f"If it happens again, restart Assessor and report it.\n\n{logged}",
            details,
        )

    def _show(self, text: str, details: str) -> None:
        # A failing timer would otherwise pile up dialogs.
        if self._showing:
            return
        self._showing = True
        box = message_box(QApplication.activeWindow(), QMessageBox.Icon.Warning, text)
        box.setDetailedText(details)
        box.setStandardButtons(QMessageBox.StandardButton.Ok)
        try:
            box.exec()
            box.deleteLater()
        finally:
            self._showing = False


def _log(details: str) -> Path:
    path = data_folder() / "assessor.log"
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists() and path.stat().st_size > LARGEST_LOG_BYTES:
        path.replace(path.with_suffix(".old.log"))
    system = f"Assessor {metadata.version('assessor')}, Python {platform.python_version()}, {platform.platform()}"
    with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
        log.write(f"{timestamp()} {system}\n{details}\n")
    return path
