import pytest
from PySide6.QtCore import QSettings

from assessor.gui import theme
from assessor.gui.garbage import collect_in_gui_thread
from assessor.gui.window import Window
from tests.gui.driving import Driver


@pytest.fixture(scope="session", autouse=True)
def collecting_as_the_program_does(qapp):
    collect_in_gui_thread(qapp)


@pytest.fixture(autouse=True)
def own_preferences(qapp, tmp_path, monkeypatch):
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "preferences"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))


@pytest.fixture(autouse=True)
def lasting_notices(monkeypatch):
    """However slow the machine is."""
    monkeypatch.setattr("assessor.gui.notice.LEAST_SECONDS", 3600)


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setStyle("Fusion")
    theme.apply_theme()


@pytest.fixture
def window(qtbot, own_preferences, themed):
    window = Window()
    qtbot.addWidget(window)
    window.resize(1366, 730)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    return window


@pytest.fixture
def user(qtbot, window, monkeypatch):
    driver = Driver(qtbot, window, monkeypatch)
    yield driver
    driver.finish()
