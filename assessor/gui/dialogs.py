"""Messages, questions, forms and file choosers."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from assessor.errors import AssessorError, Cancelled
from assessor.gui.preferences import preferences
from assessor.gui.widgets import button, column, label, named, row, tab_in_reading_order, without_mnemonics

CAMPAIGN_FILES = "Campaigns and packets (*.assessor);;All files (*)"


def show_problem(parent: QWidget | None, text: str) -> None:
    box = message_box(parent, QMessageBox.Icon.Warning, text)
    box.exec()
    box.deleteLater()


def show_note(parent: QWidget | None, text: str) -> None:
    box = message_box(parent, QMessageBox.Icon.Information, text)
    box.exec()
    box.deleteLater()


def show_text(parent: QWidget, title: str, text: str) -> None:
    dialog, view = QDialog(parent), named(QPlainTextEdit(readOnly=True), title)
    view.setPlainText(text)
    dialog.setWindowTitle(title)
    dialog.setLayout(column(view, row(None, button("Close", dialog.accept)), margin=18))
    dialog.resize(820, 520)
    dialog.exec()
    dialog.deleteLater()


def confirm(parent: QWidget | None, text: str, action: str, *, by_default: bool = False) -> bool:
    """Ask before doing `action`, which is the text of the button that agrees."""
    box = message_box(parent, QMessageBox.Icon.Question, text)
    agree = box.addButton(without_mnemonics(action), QMessageBox.ButtonRole.AcceptRole)
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(agree if by_default else cancel)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


class Form(QDialog):
    """Fields over Cancel and one action. If `submit` raises, the form stays open, says why and loses nothing."""

    def __init__(self, parent: QWidget | None, title: str, action: str, submit: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(480)
        self._submit = submit
        self.fields = QFormLayout()
        self.fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.body = column(self.fields, spacing=10)
        self.problem = label(role="warning", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.problem.hide()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.action = buttons.addButton(without_mnemonics(action), QDialogButtonBox.ButtonRole.AcceptRole)
        self.action.setProperty("role", "primary")
        self.action.setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(self.body, self.problem, buttons, spacing=12, margin=18))

    def add_field(self, name: str, field: QWidget | QLayout) -> None:
        if name and isinstance(field, QWidget):
            field.setAccessibleName(name)
        self.fields.addRow(label(name), field)

    def show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        # A wrapped label does not make its dialog grow, and the fields would be squeezed.
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    def setVisible(self, visible: bool) -> None:
        if visible and not self.isVisible():
            # Qt goes by the order of making, in which the buttons come before every field.
            usable = [each for each in tab_in_reading_order(self) if each.isEnabled() and each.isVisibleTo(self)]
            if self.focusWidget() is None:
                next((each for each in usable if not isinstance(each, QPushButton)), self.action).setFocus()
        super().setVisible(visible)

    def accept(self) -> None:
        try:
            self._submit()
        except Cancelled:
            self.show_problem("")
        except AssessorError as error:
            self.show_problem(error.message)
        else:
            super().accept()

    def done(self, result: int) -> None:
        # When the progress dialog closes, the window manager hands the keyboard to this form. If the form has gone
        # by then, openbox leaves it with nobody.
        has_keyboard = QApplication.applicationState() == Qt.ApplicationState.ApplicationActive
        super().done(result)
        if has_keyboard and (parent := self.parentWidget()):
            parent.activateWindow()

    def ask(self) -> bool:
        """Show the form until it is submitted or cancelled."""
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted


def choose_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    return _remembering(QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)[0])


def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    return next(iter(_remembering([QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)[0]])), None)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return next(iter(_remembering([QFileDialog.getExistingDirectory(parent, title, _last_folder())])), None)


def choose_save_path(parent: QWidget, title: str, suggested_name: str, kinds: str = "") -> Path | None:
    chosen = QFileDialog.getSaveFileName(parent, title, str(Path(_last_folder(), suggested_name)), kinds)[0]
    return next(iter(_remembering([chosen])), None)


def _last_folder() -> str:
    return str(preferences().value("folder", str(Path.home())))


def _remembering(chosen: Sequence[str]) -> list[Path]:
    paths = [Path(each) for each in chosen if each]
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("Assessor")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
