"""Asking whether a change to a topic, a document or the guidelines changes its meaning."""

from PySide6.QtWidgets import QMessageBox, QWidget

from assessor.errors import Cancelled
from assessor.gui.dialogs import message_box


def ask_meaning(parent: QWidget, consequence: str, remedy: str = "you can requeue them in one step") -> bool:
    """Whether it has changed. Raises `Cancelled` if the change is not to be made."""
    question = f"Does the meaning change? If so, the answers given so far are marked stale, and {remedy}."
    box = message_box(parent, QMessageBox.Icon.Question, f"{consequence}\n\n{question}")
    changed = box.addButton("The meaning changes", QMessageBox.ButtonRole.YesRole)
    same = box.addButton("Only the wording", QMessageBox.ButtonRole.NoRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    if box.clickedButton() not in (changed, same):
        raise Cancelled
    return box.clickedButton() is changed
