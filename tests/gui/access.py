"""What would stop somebody who uses a screen reader, or only the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from assessor.gui.table import Table

FIELDS = (QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit)
_CONTROLS = (*FIELDS, QAbstractButton, QTabBar)


def obstacles(qtbot, window):
    """In a window or a dialog, as it stands. Found by pressing Tab until the focus has been round."""
    window.activateWindow()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is window)
    controls, found, reached = list(_controls(window)), [], []
    qtbot.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
    while (focus := QApplication.focusWidget()) and focus not in reached:
        reached.append(focus)
        with_focus = focus.grab().toImage()
        qtbot.keyClick(focus, Qt.Key.Key_Tab)
        if QApplication.focusWidget() is focus:
            found += [f"{_called(focus)} keeps the Tab key"] * (len(controls) > 1)
        elif focus.grab().toImage() == with_focus:
            found.append(f"{_called(focus)} does not show its focus")
    for control in {*controls, *reached}:
        if not _name(control):
            found.append(f"{_called(control)} has no name")
        if control.isEnabled() and not any(_leads_to(each, control) for each in reached):
            found.append(f"{_called(control)} cannot be reached")
        if isinstance(control, Table) and control.why_empty() not in ("", control.empty):
            found.append(f"{_called(control)} does not say why it is empty")
    return found


def _controls(window):
    """Without their own parts, such as a table's heading or the button that clears a field."""
    for each in window.findChildren(QWidget):
        if isinstance(each, _CONTROLS) and each.isVisible() and each.window() is window:
            is_part = isinstance(each, QScrollBar | QHeaderView) or isinstance(each.parent(), (*FIELDS, QTabBar))
            if not is_part:
                yield each


def _leads_to(stop, control):
    """Arrow keys lead from one radio button to its siblings."""
    are_radios = isinstance(stop, QRadioButton) and isinstance(control, QRadioButton)
    return stop is control or (are_radios and stop.parent() is control.parent())


def _name(widget):
    # For these, Qt would give the current value as the name.
    if isinstance(widget, QComboBox):
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def _called(widget):
    return f"{type(widget).__name__} “{_name(widget)}” in {type(widget.parent()).__name__}"
