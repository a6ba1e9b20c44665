import os
import subprocess
import sys

from PySide6.QtCore import Qt

from assessor import Campaign
from tests.building import fill_small, write, write_documents, write_qrels

# Runs the real command, presses a key once the desk has the focus, and reports what was loaded by then.
OPEN_AND_GRADE = """
import sys
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sqlalchemy import Engine, event
from assessor.cli.main import main

event.listen(Engine, "before_cursor_execute", lambda _, cursor, statement, *rest: print("SQL", *statement.split()))

def press():
    focus = next(each for each in QApplication.topLevelWidgets() if each.inherits("QMainWindow")).focusWidget()
    if focus is None or focus.accessibleName() != "Document":
        return QTimer.singleShot(20, press)
    QTest.keyClick(focus, Qt.Key.Key_2)
    QTimer.singleShot(1200, focus.window().close)

run = QApplication.exec
QApplication.exec = lambda _: (press(), run(), print("LOADED", *sys.modules))
main(["open", sys.argv[1], "--assessor", "ana"])
"""


def test_opening_the_desk_loads_neither_slow_libraries_nor_runs(small, tmp_path):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}
    command = [sys.executable, "-c", OPEN_AND_GRADE, small.location]
    words = set(subprocess.check_output(command, env=environment, text=True, timeout=45).split())
    assert list(small.qrels.grades()["1"].values()) == [2]
    assert {"assessor.gui.desk.page", "pool_pair"} <= words
    assert not words & {"pandas", "pypdfium2", "matplotlib", "numpy", "pyarrow", "scipy", "alembic", "run.parquet"}


def test_a_newcomer_types_a_name_and_judges(user, small):
    user.open(small, "Judge")
    user.qtbot.keyClicks(user.window.focusWidget(), "Ana 2")
    user.press(Qt.Key.Key_Return)
    user.settle()
    user.press(Qt.Key.Key_3)
    user.settle()
    assert list(small.qrels.grades(assessor="Ana 2")["1"].values()) == [3]


def test_a_name_is_picked_from_the_people_and_a_models_is_refused(user, small, tmp_path):
    small.desk("ben")
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1}}), assessor="robot", model=True)
    user.open(small, "Judge")
    assert user.find("Assessors").count() == 1
    user.type("Your name", "robot")
    user.press(Qt.Key.Key_Return)
    assert "stands for a model" in user.text()
    user.press(Qt.Key.Key_Down)
    user.press(Qt.Key.Key_Return)
    assert "judging as ben" in user.text()
    assert "stands for a model" not in user.text()


def test_the_desks_keys_are_off_on_other_pages(user, small):
    user.open(small, "Judge").start("ana")
    user.go_to("Collection")
    user.press(Qt.Key.Key_1)
    assert small.qrels.grades() == {}
    user.go_to("Judge")
    user.press(Qt.Key.Key_1)
    user.settle()
    assert len(small.qrels.grades()["1"]) == 1


def test_work_appears_at_an_empty_desk(sit, campaign, tmp_path):
    ana = sit(campaign)
    assert "ana has nothing to judge" in ana.user.text()
    ana.press("1", "U", "R", "T")
    fill_small(campaign, tmp_path)
    ana.sees("0 of 6")
    ana.press("1")
    assert len(ana.grades()) == 1


def test_pairs_that_wait_for_text_are_counted_and_join_when_it_comes(sit, small, tmp_path):
    small.pool.add_pairs(write(tmp_path / "pairs.txt", "1 late\n"))
    ana = sit(small)
    assert "1 waiting for text" in ana.user.text()
    ana.press(*"000000")
    assert "has yet to import the text of 1 document" in ana.user.text()
    small.documents.add(write_documents(tmp_path / "late.jsonl", {"late": "Text of late."}))
    ana.sees("6 of 7")
    assert ana.shown == "late"


def test_added_work_leaves_the_document_and_its_note_alone(ana):
    first = ana.shown
    ana.press("N")
    ana.write("half a thou")
    ana.campaign.pool.add_depth(5)
    ana.sees("0 of 10")
    ana.write("ght")
    ana.press("Return", "1")
    assert ana.history(first)[0].note == "half a thought"


def test_work_that_goes_to_others_leaves_the_desk(ana):
    ana.campaign.team.assign("ben")
    ana.sees("ana has nothing to judge")
    ana.press("1")
    assert ana.grades() == {}


def test_an_assessor_who_is_set_aside_is_told(ana):
    ana.campaign.team.set_aside("ana")
    ana.sees("ana is set aside")


def test_a_packet_is_saved_to_send_back_with_the_latest_notes(sit, small, tmp_path):
    small.team.assign("ana")
    small.packets.write("ana", tmp_path / "ana.assessor")
    ana = sit(Campaign.open(tmp_path / "ana.assessor"))
    first = ana.shown
    ana.press("2", "W")
    ana.write("mine")
    ana.user.will_choose(tmp_path / "back.assessor")
    ana.user.click("Save for the organizer")
    small.packets.merge(tmp_path / "back.assessor")
    assert small.qrels.grades() == {"1": {first: 2}}
    assert small.desk("ana").notes.get("1").notes == "mine"


def test_a_new_packet_offers_the_answers_in_an_older_one(sit, user, small, tmp_path):
    small.team.assign("ana")
    for name in ("old", "new"):
        small.packets.write("ana", tmp_path / f"{name}.assessor")
    with Campaign.open(tmp_path / "old.assessor") as old:
        old.desk("ana").grade(1)
    user.on_dialog("Bring it in")
    sit(Campaign.open(tmp_path / "new.assessor")).sees("1 of 6")
