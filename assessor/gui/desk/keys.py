"""From key presses to actions, wherever in the window the focus is."""

import time
from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QPlainTextEdit, QWidget
from shiboken6 import isValid

from assessor.gui.desk.actions import ACTIONS, Action
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.keyboard_layouts import combination, letter_in_place, typed_digit

Handlers = Mapping[str, Callable[[], object]]

STALL_SECONDS = 0.3
"""If handling a key takes this long, answers typed meanwhile are dropped: they were meant for the old document."""

_BY_KEY = {each[0].toCombined(): action for action in ACTIONS.values() for each in action.sequences}  # type: ignore[index]
_KEY_EVENTS = (QEvent.Type.KeyPress, QEvent.Type.KeyRelease, QEvent.Type.ShortcutOverride)
_OWN_KEYS_OF_CONTROLS = (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Keys(QObject):
    """Used instead of Qt's shortcuts, which ignore a key's physical place. French and Russian layouts need that."""

    pressed = Signal()
    activated = Signal(bool)
    """Whether this window is now the active one."""

    def __init__(self, page: QWidget, available_actions: Callable[[], tuple[Handlers, GradeBar | None]]) -> None:
        """`available_actions` returns the handlers of the screen in view, and its grade bar if any."""
        super().__init__(page)
        self._page = page
        self._available_actions = available_actions
        self._stall = range(0)
        self._release = 0, 0
        application = QApplication.instance()
        if isinstance(application, QApplication):
            application.focusChanged.connect(self.follow_focus)

    def follow_focus(self) -> None:
        # The focus moves once more while the page is being destroyed.
        if not isValid(self._page):
            return
        window = self._page.window()
        self.activated.emit(window.isActiveWindow())
        if self._page.isVisible():
            for widget in (window, window.focusWidget() or window):
                widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in _KEY_EVENTS or not isinstance(event, QKeyEvent) or not self._page.isVisible():
            return False
        if not isinstance(watched, QWidget) or watched.window() is not self._page.window():
            return False
        if event.type() == QEvent.Type.KeyRelease:
            self._release = event.key(), event.timestamp()
            return False
        # An open menu passes the keys that it has no use for on to the window.
        act = None if QApplication.activePopupWidget() else self._meaning(event)
        if event.type() == QEvent.Type.ShortcutOverride:
            if act:
                event.accept()
            return act is not None
        self.pressed.emit()
        if act is None:
            return False
        stamp, start = event.timestamp(), time.monotonic()
        act()
        if (took := time.monotonic() - start) > STALL_SECONDS and stamp:
            self._stall = range(stamp + 1, stamp + round(took * 1000))
        return True

    def _is_held(self, event: QKeyEvent) -> bool:
        # X11 repeats a key as a release and a press at one instant. Qt misses that if they reach it separately.
        return event.isAutoRepeat() or (event.timestamp() > 0 and (event.key(), event.timestamp()) == self._release)

    def _meaning(self, event: QKeyEvent) -> Callable[[], object] | None:
        handlers, grades = self._available_actions()
        focus = self._page.window().focusWidget()
        typing = isinstance(focus, QLineEdit | QPlainTextEdit) and not focus.isReadOnly()
        held = self._is_held(event)
        unseen = held or event.timestamp() in self._stall
        if grades and not typing and (digit := typed_digit(event, minus=min(grades.buttons, default=0) < 0)):
            return _nothing if unseen else lambda: grades.type_character(digit)
        action = _action_of(event)
        if isinstance(focus, QAbstractButton | QComboBox) and event.key() in _OWN_KEYS_OF_CONTROLS:
            return _nothing if unseen else focus.click if isinstance(focus, QAbstractButton) else None
        if action is None or (typing and not _works_while_typing(action, event)):
            return None
        if grades and grades.typed and action.name in ("go_on", "undo", "back"):
            return _nothing if unseen else grades.finish_typing if action.name == "go_on" else grades.stop_typing
        if action.name not in handlers:
            return None
        dropped = unseen if action.answers else held and not action.repeats
        return _nothing if dropped else handlers[action.name]


def _action_of(event: QKeyEvent) -> Action | None:
    if action := _BY_KEY.get(combination(event).toCombined()):
        return action
    # Never an answer, because on a Latin keyboard such as Dvorak the same key is plain punctuation.
    by_place = _BY_KEY.get(letter_in_place(event).toCombined())
    return None if by_place is None or by_place.answers else by_place


def _works_while_typing(action: Action, event: QKeyEvent) -> bool:
    chord = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    # Ctrl with Alt is how Windows reports AltGr, which types.
    return action.while_typing and (event.key() >= Qt.Key.Key_Escape or chord == Qt.KeyboardModifier.ControlModifier)


def _nothing() -> None:
    """For a key that is the desk's, but must do nothing now."""
