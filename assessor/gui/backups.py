"""Backing up in the background, telling what befell the file, and the dialogs that put it right."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QListWidget, QWidget

from assessor.campaign.backups import (
    Backup,
    Overtaken,
    Restored,
    back_up_if_due,
    damage_found,
    list_backups,
    repair,
    restore,
)
from assessor.campaign.campaign import Campaign
from assessor.errors import AssessorError, Cancelled, Damaged
from assessor.gui.dialogs import Form, confirm, show_note, show_problem
from assessor.gui.widgets import label, named
from assessor.gui.work import Loader, run_task
from assessor.model import counted

FIRST_CHECK_MILLISECONDS = 3000
CHECK_MILLISECONDS = 60_000
CLOSING_SECONDS = 1.0
"""How long closing a campaign waits for its last backup."""
QUIET_ATTEMPTS = 30
"""How many backups in a row may be abandoned because the campaign was being written, before a warning is shown."""
ALERT_MILLISECONDS = 300


class Alerts(QObject):
    """Reports what happened to the open file, whichever page or worker came upon it."""

    noticed = Signal(str)
    damaged = Signal(Damaged)
    """Once, and not while a dialog is up."""

    def __init__(self, parent: QObject, campaign: Campaign) -> None:
        super().__init__(parent)
        self._campaign = campaign
        self._told = 0
        self._told_damage = False
        self._timer = QTimer(self, interval=ALERT_MILLISECONDS)
        self._timer.timeout.connect(self._report)
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _report(self) -> None:
        if len(notices := self._campaign.notices) > self._told:
            self._told = len(notices)
            self.noticed.emit(notices[-1])
        damage = damage_found(self._campaign)
        if damage and not self._told_damage and not QApplication.activeModalWidget():
            self._told_damage = True
            self.damaged.emit(damage)


class AutoBackup(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject, campaign: Campaign) -> None:
        super().__init__(parent)
        self._campaign = campaign
        self._deadline = math.inf
        self._last_problem = ""
        self._overtaken = 0
        self._loader = Loader(self, writes=True)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._check)
        self._timer.start(FIRST_CHECK_MILLISECONDS)

    def stop(self) -> None:
        """Returns when nothing uses the campaign any more, after a last backup if that is quickly made."""
        self._timer.stop()
        self._deadline = time.monotonic() + CLOSING_SECONDS
        self._loader.stop()
        self._back_up(closing=True)

    def _check(self) -> None:
        self._timer.setInterval(CHECK_MILLISECONDS)
        self._loader.load(self._back_up, self._report)

    def _back_up(self, *, closing: bool = False) -> str:
        try:
            with suppress(Cancelled):
                back_up_if_due(self._campaign, self._stop_at_deadline, closing=closing)
        except Overtaken:
            self._overtaken += 1
            advice = "The file is large and keeps changing. Leave this window open when you next take a break."
            return advice if self._overtaken > QUIET_ATTEMPTS else ""
        except AssessorError as error:
            return str(error)
        self._overtaken = 0
        return ""

    def _stop_at_deadline(self, step: str, share: float | None) -> None:
        if time.monotonic() > self._deadline:
            raise Cancelled

    def _report(self, problem: str) -> None:
        if problem and problem != self._last_problem:
            self.failed.emit(f"No backup could be made. {problem}")
        self._last_problem = problem


def offer_way_out(parent: QWidget, path: Path, error: AssessorError, close_campaign: Callable[[], object]) -> bool:
    """Shows why a file cannot be used, and offers its backups or else a repair. Whether the file was replaced."""
    if list_backups(path):
        wanted = confirm(parent, f"{error}\n\nThere are backups of it.", "Show the backups")
        return wanted and restore_dialog(parent, path, close_campaign)
    if not isinstance(error, Damaged):
        show_problem(parent, str(error))
    elif confirm(parent, f"{error}\n\nIt has no backups. A repair keeps what can still be read.", "Repair"):
        close_campaign()
        try:
            show_note(parent, str(run_task(parent, "Repairing", lambda progress: repair(path, progress))))
        except AssessorError as problem:
            show_problem(parent, str(problem))
        else:
            return True
    return False


def restore_dialog(parent: QWidget, path: Path, close_campaign: Callable[[], object]) -> bool:
    """Whether a backup was restored. The campaign is closed once one is chosen."""
    backups = list_backups(path)
    if not backups:
        show_problem(parent, f"{path.name} has no backups yet. They are made while it is open in this window.")
        return False
    outcome: list[Restored] = []

    def submit() -> None:
        chosen = backups[choices.currentRow()]
        close_campaign()
        outcome.append(run_task(form, "Restoring", lambda progress: restore(path, chosen.path, progress)))

    form = Form(parent, "Restore from a backup", "Restore", submit)
    form.setMinimumWidth(620)
    choices = named(QListWidget(), "Backups")
    choices.setSpacing(3)
    choices.addItems([_describe(backup) for backup in backups])
    choices.setCurrentRow(0)
    advice = (
        f"Topics, documents, runs, the pool and the settings of {path.name} go back to the time that you choose. "
        "Newer judgments stay, as far as they can be read, and the present file is kept beside the backups."
    )
    form.body.addWidget(label(advice, wrap=True))
    form.body.addWidget(choices)
    choices.setFocus()
    if form.ask():
        show_note(parent, str(outcome[0]))
    return bool(outcome)


def _describe(backup: Backup) -> str:
    parts = [f"{backup.made_at.astimezone():%a %d %b %Y, %H:%M:%S}", counted(backup.entries, "judgment")]
    return "  —  ".join([*parts, backup.campaign_name, *(["before an upgrade"] if backup.before_upgrade else [])])
