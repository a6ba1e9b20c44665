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
from tests.store.inspecting import log_of, sql, wipe_page
from tests.teamwork import judge_packet, packet_for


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


def test_the_window_says_that_it_took_judgments_back(user, small, location):
    older = location.read_bytes()
    small.desk("ana").grade(3)
    log = log_of(location)
    user.open(small)
    location.write_bytes(older)
    user.wait_until(lambda: "lacked 1 judgment. It was taken back" in user.text())
    assert log_of(location) == log


def test_an_idle_desk_says_where_its_answers_are_when_another_packet_is_saved_over_it(user, small, tmp_path):
    judge_packet(path := packet_for(small, "ana", tmp_path / "packet"), most=2)
    user.window.open_campaign(str(path))
    packet_for(small, "ben", tmp_path / "other").replace(path)
    user.wait_until(lambda: "overwritten by another person's packet" in user.text())
    assert str(next(Path(f"{path}.backups").glob("*-answers.assessor"))) in user.text()


@pytest.mark.parametrize("has_backup", [True, False])
def test_damage_that_a_page_comes_upon_offers_the_backups_or_a_repair(user, small, location, has_backup):
    small.desk("ana").grade(3, pair=("1", "d0"))
    if has_backup:
        back_up(small)
    small.desk("ana").grade(1, pair=("1", "d1"))
    small.close()
    sql(location, "UPDATE judgment SET grade = 2 WHERE grade = 3")
    steps = [expect(user, "a judgment is not", "Show the backups"), "Restore"] if has_backup else ["Repair"]
    user.on_dialog(*steps, expect(user, "replaced file is kept", "OK"))
    user.window.open_campaign(str(location))
    first = user.window.view
    user.wait_until(lambda: user.window.view not in (first, None))
    assert user.window.view.campaign.qrels.grades() == {"1": {"d0": 3, "d1": 1} if has_backup else {"d1": 1}}
