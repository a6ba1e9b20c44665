import sqlite3
from contextlib import closing, contextmanager

import pytest
from PySide6.QtCore import Qt

from assessor import Campaign
from assessor.campaign.judging.session import Session
from assessor.errors import ConnectionLost
from assessor.gui.desk import writer
from assessor.gui.window import Window
from assessor.store import engines
from assessor.store.database import Database


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(writer, "RETRY_MILLISECONDS", 20)


@contextmanager
def limited(campaign, monkeypatch, pragma):
    """SQLite itself refuses, as it does on a full disk or a read-only file."""

    def connect(path):
        connection = connect_file(path)
        connection.execute(f"PRAGMA {pragma}")
        return connection

    connect_file = engines.connect_file
    with monkeypatch.context() as patch:
        patch.setattr(engines, "connect_file", connect)
        campaign.close()
        yield
    campaign.close()


@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count=1", "disk is full"), ("query_only=ON", "is read-only")])
def test_a_refused_write_keeps_the_document_and_its_note_and_says_why(ana, monkeypatch, pragma, cause):
    first, note = ana.shown, "long " * 6000
    ana.press("N")
    ana.user.find("Note on this answer").setText(note)
    with limited(ana.campaign, monkeypatch, pragma):
        ana.press("Return", "2")
        assert cause in ana.user.text()
        assert "Last:" not in ana.user.text()
        assert (ana.shown, ana.grades()) == (first, {})
    ana.press("2")
    assert [(each.grade, each.note) for each in ana.history(first)] == [(2, note.strip())]
    assert cause not in ana.user.text()


def test_the_first_answer_after_a_file_is_made_writable_is_saved(ana, monkeypatch):
    first, connect_file = ana.shown, engines.connect_file
    with monkeypatch.context() as patch:
        patch.setattr(engines, "connect_file", lambda path: connect_file(path, "mode=ro"))
        ana.campaign.close()
        ana.press("2")
        assert "is read-only" in ana.user.text()
        ana.campaign.version()  # As the window does every second, with a connection that stays read-only.
    ana.press("2")
    assert ana.grades() == {first: 2}


def test_notes_that_cannot_be_saved_stay_until_they_can(ana, monkeypatch):
    with limited(ana.campaign, monkeypatch, "query_only=ON"):
        ana.press("W")
        ana.write("keep me")
        ana.sees("not saved yet")
    ana.user.window.show_start()
    assert ana.campaign.desk("ana").notes.get("1").notes == "keep me"


def test_a_lock_that_outlasts_the_wait_keeps_the_document(ana, location, monkeypatch):
    first = ana.shown
    with limited(ana.campaign, monkeypatch, "busy_timeout=10"), closing(sqlite3.connect(location)) as other:
        other.execute("BEGIN IMMEDIATE")
        ana.press("2")
        assert "is locked by another program" in ana.user.text()
    assert (ana.shown, ana.grades()) == (first, {})


@pytest.mark.parametrize(("key", "last"), [("2", "Last: 2"), ("U", "Undone: 1")])
def test_a_lock_just_after_the_commit_is_not_called_a_failure_to_save(ana, location, monkeypatch, key, last):
    def lock_and_read(session):
        monkeypatch.setattr(Session, "state", read_state)
        other.execute("BEGIN EXCLUSIVE")
        return read_state(session)

    read_state = Session.state
    ana.press(*"00001")
    ana.user.window.view._timer.stop()
    ana.user.settle()
    before = ana.campaign.version().last_entry
    with (
        limited(ana.campaign, monkeypatch, "busy_timeout=10"),
        closing(sqlite3.connect(location, check_same_thread=False)) as other,
    ):
        monkeypatch.setattr(Session, "state", lock_and_read)
        ana.press(key)
        assert "That was saved" in ana.user.text()
        assert "not saved" not in ana.user.text()
        ana.press(key)
    ana.sees(last)
    assert ana.campaign.version().last_entry == before + 1
    assert "locked" not in ana.user.text()


def test_a_key_pressed_just_as_a_slow_save_ends_grades_nothing_unseen(ana, location, monkeypatch):
    monkeypatch.setattr(writer, "WAIT_SECONDS", 0.01)
    ana.page.workspace.judging._answers_blocked.setInterval(60_000)
    first = ana.shown
    with closing(sqlite3.connect(location)) as other:
        other.execute("BEGIN IMMEDIATE")
        ana.user.press(Qt.Key.Key_2)
    ana.user.wait_until(lambda: ana.shown != first)
    ana.press("2")
    assert ana.grades() == {first: 2}
    assert "has only just come up" in ana.user.text()


def test_keys_pressed_during_a_save_that_failed_cost_no_later_answer(ana, location, monkeypatch):
    with limited(ana.campaign, monkeypatch, "busy_timeout=300"), closing(sqlite3.connect(location)) as other:
        other.execute("BEGIN IMMEDIATE")
        with monkeypatch.context() as patch:
            patch.setattr(writer, "WAIT_SECONDS", 0.01)
            ana.user.press(Qt.Key.Key_2)
            ana.user.press(Qt.Key.Key_2)
        ana.sees("not saved")
    ana.press("2", "3")
    assert sorted(ana.grades().values()) == [2, 3]


def test_keys_pressed_while_waiting_for_a_lock_grade_nothing_unseen(ana, location, monkeypatch):
    monkeypatch.setattr(writer, "WAIT_SECONDS", 0.01)
    first = ana.shown
    with closing(sqlite3.connect(location)) as other:
        other.execute("BEGIN IMMEDIATE")
        for key in (Qt.Key.Key_2, Qt.Key.Key_2, Qt.Key.Key_3):
            ana.user.press(key)
        assert "Saving takes longer" in ana.user.text()
        assert ana.shown == first
    ana.user.wait_until(lambda: ana.shown != first)
    ana.press("2")
    assert ana.grades() == {first: 2}


@pytest.mark.engines("server")
def test_a_server_that_goes_away_and_returns_loses_and_doubles_nothing(ana, server):
    first = ana.shown
    server.stop()
    try:
        ana.user.press(Qt.Key.Key_2)
        ana.sees("will be saved when the server is back")
        ana.user.press(Qt.Key.Key_3)
        ana.user.press(Qt.Key.Key_J)
        assert ana.shown == first
    finally:
        server.start()
    ana.user.wait_until(lambda: ana.shown != first)
    assert [each.grade for each in ana.history(first)] == [2]
    assert "server is back" not in ana.user.text()


@pytest.mark.parametrize("lost", ["the commit's reply", "the reading after it"])
@pytest.mark.parametrize(("key", "last"), [("2", "Last: 2"), ("L", "Last: Later"), ("U", "Undone: 1")])
def test_a_write_that_arrived_is_not_made_twice(ana, monkeypatch, lost, key, last):
    @contextmanager
    def write_and_lose(database):
        with write(database) as transaction:
            yield transaction
        lose()

    def lose(*_):
        monkeypatch.setattr(Database, "write", write)
        monkeypatch.setattr(Session, "state", read_state)
        raise ConnectionLost("Gone.")

    write, read_state = Database.write, Session.state
    ana.press("0")
    second = ana.shown
    ana.press("1")
    ana.user.window.view._timer.stop()
    ana.user.settle()
    monkeypatch.setattr(*((Database, "write", write_and_lose) if "commit" in lost else (Session, "state", lose)))
    ana.press(key)
    ana.sees(last)
    assert ana.campaign.version().last_entry == 3
    assert (ana.shown == second) == (key == "U")


def test_two_windows_on_one_campaign_lose_nothing(ana, qtbot, location):
    other = Window()
    qtbot.addWidget(other)
    other.show()
    other.show_campaign(Campaign.open(location), "ana")
    there = other.view.page.workspace.judging
    qtbot.waitUntil(there.isVisible)
    first = ana.shown
    qtbot.keyClick(other.focusWidget(), Qt.Key.Key_W)
    qtbot.keyClicks(other.focusWidget(), "there")
    qtbot.keyClicks(ana.user.find("My notes"), "here")
    qtbot.keyClick(other.focusWidget(), Qt.Key.Key_Escape)
    qtbot.keyClick(other.focusWidget(), Qt.Key.Key_3)
    ana.sees("answered in another window")
    assert ana.shown != first
    other.close()
    ana.user.window.show_start()
    assert ana.grades() == {first: 3}
    assert sorted(ana.campaign.desk("ana").notes.get("1").notes.split()) == ["here", "there"]


def test_closing_during_a_save_of_the_notes_keeps_only_their_last_wording(ana):
    ana.press("W")
    ana.write("frog")
    ana.page.workspace.judging.notes._save_in_background()
    ana.user.qtbot.keyClicks(ana.focus, "s")
    ana.user.window.show_start()
    assert ana.campaign.desk("ana").notes.get("1").notes == "frogs"
