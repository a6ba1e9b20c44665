"""Asking for an engine's login, once it turns out to want one."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from assessor.errors import Cancelled, LoginNeeded
from assessor.gui.dialogs import Form
from assessor.gui.widgets import label
from assessor.gui.work import Result, run_task
from assessor.model import Progress


def secret_field() -> QLineEdit:
    return QLineEdit(echoMode=QLineEdit.EchoMode.Password, placeholderText="Never stored")


def run_logging_in(parent: QWidget, title: str, task: Callable[[Mapping[str, Any], Progress], Result]) -> Result:
    """As `run_task`. The task is given no login at first, and then a `user` and a `secret`."""
    try:
        return run_task(parent, title, lambda progress: task({}, progress))
    except LoginNeeded as needed:
        reason, user = str(needed), QLineEdit(needed.user, placeholderText="None for a key")
    secret, results = secret_field(), list[Result]()

    def submit() -> None:
        login = {"user": user.text().strip(), "secret": secret.text()}
        results.append(run_task(form, title, lambda progress: task(login, progress)))

    form = Form(parent, "Log in to the engine", "Log in", submit)
    form.fields.addRow(label(reason, wrap=True))
    form.add_field("User", user)
    form.add_field("Password or key", secret)
    (secret if user.text() else user).setFocus()
    if not form.ask():
        raise Cancelled
    return results[0]
