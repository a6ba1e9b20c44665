"""What an organizer does in the window, for tests that go through several pages."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from assessor.gui.page import Tab


def create_campaign(user, path, scale="four-point", having="Runs from search systems", step="Collection"):
    def fill(form):
        user.type("Name", path.stem)
        user.find("Scale").setCurrentText(scale)
        user.click("Create…")

    user.will_choose(path)
    user.on_dialog(fill)
    user.click(having)
    user.go_to(step)
    return user.window.view.campaign


def drop(user, *paths):
    """Drop files on the window, and wait until the dialogs that `on_dialog` announced have been answered."""
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    for kind in (QDragEnterEvent, QDropEvent):
        how = (Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(user.window, kind(QPointF(600, 300), *how))
    user.qtbot.wait(20)
    user.settle()


def choose_from_menu(user, text):
    next(each for each in user.window.menuBar().findChildren(QAction) if each.text().replace("&", "") == text).trigger()
    user.qtbot.wait(1)
    user.settle()


def export(user, kind, path):
    def fill(form):
        user.find("What").setCurrentText(kind)
        user.click("Save…")

    user.will_choose(path)
    user.on_dialog(fill)
    choose_from_menu(user, "Export…")
    return path


def select(user, table_name, key):
    """Click the row whose first cell is `key`."""
    table = user.find(table_name)
    row = [cells[0] for cells in table.content.rows].index(key)
    place = table.visualRect(table.model().index(row, 0)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()


def show_quality_tab(user, name):
    tabs = user.go_to("Quality").tabs
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index(name))
    user.settle()
    return tabs.currentWidget().findChild(Tab)
