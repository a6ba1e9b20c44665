"""Using the window as a person does: by the names on its controls, with real clicks and keys."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QLabel, QPushButton, QWidget

from assessor.gui.work import Loader, _TaskDialog

PATIENCE_MILLISECONDS = 60_000


class Driver:
    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot = qtbot
        self.window = window
        self._monkeypatch = monkeypatch
        self._answers = []
        self._open = set()
        self._failures = []
        self._timer = QTimer(interval=10)
        # Each answer runs from its own timer, because it may open a further dialog and wait there.
        self._timer.timeout.connect(lambda: QTimer.singleShot(0, self._answer_dialog))
        self._timer.start()

    def open(self, campaign, step=None, assessor=None):
        self.window.show_campaign(campaign, assessor, step or "Collection")
        return self.go_to(step) if step else self.window.view.page

    def go_to(self, step):
        page = self.window.view.show_step(step)
        self.settle()
        return page

    def settle(self):
        """Wait until nothing is being loaded."""
        self.wait_until(lambda: not any(loader.busy for loader in self.window.findChildren(Loader)))

    def wait_until(self, condition):
        self.qtbot.waitUntil(condition, timeout=PATIENCE_MILLISECONDS)

    def find(self, name, kind=QWidget):
        """The visible control with this accessible name or button text, in the dialog if one is open."""
        for _ in range(2):
            for widget in self._front().findChildren(kind):
                text = widget.text() if isinstance(widget, QAbstractButton) else None
                if widget.isVisible() and name in (widget.accessibleName(), text, text and text.replace("&", "")):
                    return widget
            # A control that was just added to a layout is shown by a posted event.
            QApplication.sendPostedEvents()
        raise AssertionError(f"no visible control is named {name!r}")

    def offered(self, name):
        """The entry with this text in the menu of a visible button, if there is one."""
        buttons = (each for each in self._front().findChildren(QPushButton) if each.isVisible() and each.menu())
        entries = (entry for each in buttons for entry in each.menu().actions() if entry.isVisible())
        return next((entry for entry in entries if entry.text() == name), None)

    def click(self, name):
        """A button, or an entry in a button's menu."""
        button = (entry := self.offered(name)) or self.find(name, QAbstractButton)
        assert button.isEnabled(), f"{name!r} is disabled"
        button.trigger() if entry else button.click()
        self._raise_failures()
        self.settle()

    def type(self, name, text):
        field = self.find(name)
        field.setFocus()
        self.qtbot.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        self.qtbot.keyClicks(field, text)

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(QApplication.focusWidget() or self.window, key, modifier)

    def text(self):
        """Everything that labels say, in the dialog if one is open."""
        return "\n".join(label.text() for label in self._front().findChildren(QLabel) if label.isVisible())

    def on_dialog(self, *answers):
        """What to do in each of the next dialogs: a function of the dialog, or the name of a button to click."""
        self._answers.extend(answers)

    def will_choose(self, *paths):
        """What the system's file chooser returns from now on."""
        names = [str(path) for path in paths]
        self._monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (names, ""))
        self._monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (names[0], ""))
        self._monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (names[0], ""))
        self._monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: names[0])

    def finish(self):
        self._timer.stop()
        self._raise_failures()
        assert not self._answers, "an expected dialog never opened"

    def _front(self):
        return QApplication.activeModalWidget() or self.window

    def _raise_failures(self):
        if self._failures:
            raise self._failures.pop(0)

    def _answer_dialog(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or isinstance(dialog, _TaskDialog) or dialog in self._open or not self._timer.isActive():
            return
        self._open.add(dialog)
        try:
            assert self._answers, f"unexpected dialog: {dialog.windowTitle()}: {self.text()}"
            answer = self._answers.pop(0)
            answer(dialog) if callable(answer) else self.find(answer, QAbstractButton).click()
            assert QApplication.activeModalWidget() is not dialog, f"the dialog stayed open: {self.text()}"
        except Exception as failure:
            self._failures.append(failure)
            dialog.reject()
        finally:
            self._open.discard(dialog)
