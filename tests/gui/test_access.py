"""Every page, tab and dialog can be used by keyboard and with a screen reader."""

from functools import partial

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QTabWidget,
    QWidget,
)

from assessor.gui.campaign_view import STEPS
from assessor.gui.dialogs import Form
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, named, panel
from tests.building import write
from tests.gui.access import FIELDS, obstacles
from tests.gui.organizing import choose_from_menu, drop


class Walk:
    """Visits every tab, and opens every dialog that a button or a menu item announces with its dots."""

    def __init__(self, user):
        self.user, self.found, self.visited, self._opened = user, set(), [], set()
        user.will_choose("")

    def look(self, window, place):
        self.user.settle()
        QApplication.sendPostedEvents()
        self.visited.append(place)
        self.found |= {f"{place}: {each}" for each in obstacles(self.user.qtbot, window)}

    def through(self, part, place, outer=()):
        tabs = next((each for each in part.findChildren(QTabWidget) if each.isVisible() and each not in outer), None)
        if tabs is None:
            self.look(part.window(), place)
            self._open_dialogs(part, place)
            return
        for index in range(tabs.count()):
            if tabs.isTabVisible(index):
                tabs.setCurrentIndex(index)
                self.user.settle()
                self.through(part, f"{place} > {tabs.tabText(index)}", (*outer, tabs))

    def open(self, place, act):
        def answer(dialog):
            self.user.settle()
            fields = [each for each in dialog.findChildren(QWidget) if isinstance(each, FIELDS) and each.isVisible()]
            if isinstance(dialog, Form) and fields and isinstance(dialog.focusWidget(), QPushButton | None):
                self.found.add(f"{place}: opens with no field in focus")
            if not isinstance(dialog, QMessageBox):
                self.through(dialog, place)
            dialog.reject()

        waiting = self.user._answers
        self.user.on_dialog(answer)
        act()
        self.user.qtbot.wait(1)
        self.user.settle()
        waiting.clear()  # Some only ask for a file.

    def _open_dialogs(self, part, place):
        for table in part.findChildren(Table):
            if table.isVisible():
                table.ensure_selection()
        self.user.settle()
        for text in [each.text() for each in part.findChildren(QPushButton) if each.isVisible() and each.isEnabled()]:
            if text.endswith("…") and text not in self._opened:
                self._opened.add(text)
                self.open(f"{place} > {text}", self.user.find(text, QPushButton).click)


@pytest.fixture
def busy(small, tmp_path):
    """With something on every tab: people who disagree, a model, training, a note and a packet."""
    small.configure(allow_search=True, allow_topics=True)
    for step, name in enumerate(("ana", "ben", "robot"), 1):
        lines = (f"{topic} 0 d{number} {number * step % 4}\n" for topic in "12" for number in (0, 1, 2, 7))
        small.qrels.add(write(tmp_path / name, "".join(lines)), assessor=name, model=name == "robot")
    small.desk("ana").cannot_judge("It is empty.")
    small.training.add("1", "d0", "It is not about ponds.", grade=0)
    small.team.assign("cleo")
    small.packets.write("cleo", tmp_path / "cleo.assessor")
    return small


@pytest.mark.slow
@pytest.mark.parametrize("step", STEPS)
def test_a_step_with_its_tabs_and_dialogs(user, busy, step):
    walk, page = Walk(user), user.open(busy, step)
    page.notice.warn("The banner has controls too.")
    walk.through(page, step)
    assert not walk.found, "\n".join(sorted(walk.found))
    assert len(walk.visited) > 1 or step in ("Overview", "Judge")


@pytest.mark.slow
def test_the_start_screen_the_menus_an_import_and_the_desk(user, busy, tmp_path):
    walk, window = Walk(user), user.window
    walk.through(window, "Start")
    user.open(busy, "Runs")
    for text in [action.text().replace("&", "") for action in window.menuBar().findChildren(QAction)]:
        if text.endswith("…"):
            walk.open(text, partial(choose_from_menu, user, text))
    for name, line in (("new.run", "1 Q0 d1 1 2 new"), ("new.qrels", "1 0 d1 1"), ("topics.tsv", "3\tkites")):
        walk.open(name, partial(drop, user, write(tmp_path / name, f"{line}\n")))
    desk = user.go_to("Judge")
    desk.start("cleo")
    walk.look(window, "Training")
    user.press(Qt.Key.Key_0)
    walk.look(window, "Training's answer")
    assert "You gave 0" in user.text()
    user.press(Qt.Key.Key_Return)
    walk.look(window, "Desk")
    for name, shown in (("topics", "My topics"), ("review", "My answers"), ("search", "Query")):
        desk._perform(name)
        walk.look(window, name)
        user.find(shown)
        desk._perform("back")
    for name in ("cannot_judge", "guidelines", "keys", "write_topic"):
        walk.open(name, partial(desk._perform, name))
    assert not walk.found, "\n".join(sorted(walk.found))
    assert {"new.run", "Export…", "cannot_judge", "keys"} <= set(walk.visited)


def test_each_kind_of_obstacle_is_found(qtbot, themed):
    skipped, unmarked = button("Skipped", print), button("Unmarked", print)
    skipped.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
    unmarked.setStyleSheet("border: none; padding: 0")
    window = panel(
        column(QLineEdit(), skipped, unmarked, Table("Blank", empty="None."), named(QPlainTextEdit(), "Trap"))
    )
    qtbot.addWidget(window)
    window.show()
    assert sorted(obstacles(qtbot, window)) == [
        "QLineEdit “” in QFrame cannot be reached",
        "QLineEdit “” in QFrame has no name",
        "QPlainTextEdit “Trap” in QFrame keeps the Tab key",
        "QPushButton “Skipped” in QFrame cannot be reached",
        "QPushButton “Unmarked” in QFrame does not show its focus",
        "Table “Blank” in QFrame does not say why it is empty",
    ]
