import subprocess
import sys
import threading
from pathlib import Path

import pytest
from PySide6.QtWidgets import QListWidget

from assessor.campaign.backups import back_up, has_backups, list_backups
from assessor.errors import StorageError
from assessor.gui import backups
from assessor.store.recovery import backups as stored
from tests.store.inspecting import log_of, wipe_page


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(backups, "FIRST_CHECK_MILLISECONDS", 1)
    monkeypatch.setattr(backups, "CHECK_MILLISECONDS", 10)
    monkeypatch.setattr(backups, "CLOSING_SECONDS", 60)


def choose_in_menu(window, text):
    next(each for each in window.menuBar().actions()[0].menu().actions() if each.text() == text).trigger()


def expect(user, words, button):
    def answer(dialog):
        assert words in user.text()
        user.find(button).click()

    return answer


def test_an_open_campaign_is_backed_up_and_again_on_closing(user, small, location, eager):
    user.open(small)
    user.wait_until(lambda: has_backups(location))
    small.desk("ana").grade(1)
    user.window.show_start()
    assert [each.entries for each in list_backups(location)] == [1, 0]


def test_a_failing_backup_is_reported_once_and_never_runs_in_the_windows_thread(qtbot, small, eager, monkeypatch):
    threads, problems = [], []

    def fail(*arguments, **options):
        threads.append(threading.current_thread())
        raise StorageError("No room.")

    monkeypatch.setattr(backups, "back_up_if_due", fail)
    automatic = backups.AutoBackup(None, small)
    automatic.failed.connect(problems.append)
    qtbot.waitUntil(lambda: len(threads) > 3)
    assert threading.main_thread() not in threads
    automatic.stop()
    assert problems == ["No backup could be made. No room."]


def test_the_window_says_when_no_backup_can_be_made(user, small, location, eager):
    Path(f"{location}.backups").touch()
    user.open(small)
    user.wait_until(lambda: "No backup could be made" in user.text())


def test_the_window_asks_for_a_pause_when_writing_keeps_overtaking_the_backup(qtbot, small, eager, monkeypatch):
    attempts, told = [], []

    def overtake(source, target, progress):
        attempts.append(len(told))
        raise stored.Overtaken("Try again.")

    automatic = backups.AutoBackup(None, small)
    automatic.failed.connect(told.append)
    with monkeypatch.context() as patch:
        patch.setattr(stored, "copy_pages", overtake)
        qtbot.waitUntil(lambda: len(attempts) > 40, timeout=60_000)
    qtbot.waitUntil(lambda: has_backups(small.path), timeout=60_000)
    automatic.stop()
    assert attempts[20] == 0
    assert ["take a break" in each for each in told] == [True]


def test_closing_does_not_wait_for_a_slow_backup(user, small, location, monkeypatch):
    monkeypatch.setattr(backups, "CLOSING_SECONDS", -1)
    user.open(small)
    user.window.show_start()
    assert list(Path(f"{location}.backups").iterdir()) == []


def test_an_open_campaign_goes_back_to_a_chosen_backup(user, small, location):
    def choose_the_oldest(dialog):
        user.find("Backups", QListWidget).setCurrentRow(1)
        user.find("Restore").click()

    back_up(small)
    small.runs.remove("up")
    back_up(small)
    small.desk("ana").grade(3)
    user.open(small)
    user.on_dialog(choose_the_oldest, expect(user, "with 1 judgment newer than the backup", "OK"))
    choose_in_menu(user.window, "&Restore from a backup…")
    status = user.window.view.campaign.status()
    assert (status.runs, status.grades) == (2, 1)


def test_a_campaign_that_no_longer_opens_offers_its_backups(user, small, location):
    back_up(small)
    small.desk("ana").grade(3)
    small.close()
    log = log_of(location)
    wipe_page(location, 1)
    user.on_dialog(expect(user, "damaged", "Show the backups"), "Restore", expect(user, "replaced file is kept", "OK"))
    user.window.open_campaign(str(location))
    assert user.window.view.campaign.path == location
    assert log_of(location) == log


def test_an_assessors_window_shows_only_the_desk_after_restoring(user, small, location):
    back_up(small)
    user.open(small, assessor="ana")
    user.on_dialog("Restore", "OK")
    choose_in_menu(user.window, "&Restore from a backup…")
    assert user.window.view.desk_only


def test_cancelling_leaves_the_campaign_open(user, small, location):
    user.open(small)
    view = user.window.view
    user.on_dialog(expect(user, "has no backups yet", "OK"), "Cancel")
    user.window.restore(location)
    back_up(small)
    user.window.restore(location)
    assert user.window.view is view


def test_the_storage_dialogs_load_no_slow_library():
    code = "import sys, assessor.gui.backups, assessor.gui.server, assessor.gui.crashes; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "numpy", "matplotlib", "alembic", "psycopg"}.intersection(loaded)
