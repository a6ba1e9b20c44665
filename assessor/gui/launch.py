"""Starting the window."""

import signal
import sys

from assessor.gui.requirements import check_system


def launch(location: str | None = None, assessor: str | None = None, *, sample: bool = False) -> None:
    """Show the start screen, a campaign or the sample, and return when the window closes."""
    check_system()
    # Only now, because importing Qt is what fails where its libraries are missing.
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from assessor.gui import theme
    from assessor.gui.crashes import install_crash_dialog
    from assessor.gui.garbage import collect_in_gui_thread
    from assessor.gui.window import Window
    from assessor.paths import RESOURCES

    application = QApplication(sys.argv[:1])
    collect_in_gui_thread(application)
    application.setApplicationName("Assessor")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
    application.setStyle("Fusion")
    application.styleHints().colorSchemeChanged.connect(lambda: theme.apply_theme())
    theme.apply_theme()
    install_crash_dialog()
    # Qt's loop would ignore Ctrl+C in the terminal. Ending at once is safe: every answer is already on disk.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = Window()
    window.show()
    if sample:
        QTimer.singleShot(0, lambda: window.open_sample(location))
    elif location is not None:
        QTimer.singleShot(0, lambda: window.open_campaign(location, assessor))
    application.exec()
