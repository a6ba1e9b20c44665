import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from assessor.errors import StorageError
from tests.gui.organizing import show_quality_tab
from tests.teamwork import flat

Key = Qt.Key


@pytest.fixture
def tab(small, user):
    small.team.assign_topics("ana", ["1"], second="ben", overlap=1)
    for document in ("d0", "d1", "d2"):
        small.desk("ana").grade(3, pair=("1", document), note="<b>Spot on</b>", evidence=f"of {document}")
        small.desk("ben").grade(0, pair=("1", document))
    user.open(small)
    return show_quality_tab(user, "Adjudication")


def decisions(campaign):
    return {each.pair: each.grade for each in campaign.adjudication.disputes(decided=True) if not each.is_open}


def test_grades_notes_and_evidence_stand_side_by_side(tab, user):
    document = tab.dispute.document
    for text in ("ana (primary)", "Highly relevant", "<b>Spot on</b>", f"of {document}", "ben (second)", "3 open"):
        assert text in user.text()
    assert user.find("Grade 3").parent() is user.find("Show the evidence of ana").parent()
    user.click("Show the evidence of ana")
    (lit,) = user.find("Document").extraSelections()
    assert lit.cursor.selectedText() == f"of {document}"


def test_one_key_decides_and_brings_the_next_by_impact(small, tab, user):
    order = [each.pair for each in small.adjudication.disputes()]
    for key in (Key.Key_1, Key.Key_2, Key.Key_0):
        user.press(key)
    user.settle()
    assert flat(small.qrels.grades()) == dict(zip(order, (1, 2, 0), strict=True))
    assert "No open disagreements" in user.text()
    user.press(Key.Key_U)
    user.settle()
    assert (tab.dispute.pair, small.adjudication.open_count()) == (order[2], 1)


def test_typing_in_the_filter_narrows_the_list_and_decides_nothing(small, tab, user):
    user.type("Filter Disagreements", "d7")
    assert "No such disagreements" in user.text()
    for key in (Key.Key_Backspace, Key.Key_2):
        user.press(key)
    assert (tab.dispute.document, decisions(small)) == ("d2", {})
    for key in (Key.Key_Return, Key.Key_1):
        user.press(key)
    user.settle()
    assert decisions(small) == {("1", "d2"): 1}
    user.click("Show all")
    assert len(user.find("Disagreements").records()) == 2


def test_a_held_key_decides_one_pair(small, tab, user):
    for repeat in (False, True, True, True):
        event = QKeyEvent(QEvent.Type.KeyPress, Key.Key_1, Qt.KeyboardModifier.NoModifier, "1", repeat)
        QApplication.sendEvent(QApplication.focusWidget(), event)
        user.settle()
    assert len(decisions(small)) == 1


def test_a_pair_can_be_left_for_later_and_digits_in_a_note_decide_nothing(small, tab, user):
    first = tab.dispute.pair
    user.press(Key.Key_L)
    second = tab.dispute.pair
    user.press(Key.Key_N)
    user.qtbot.keyClicks(QApplication.focusWidget(), "Rule 3")
    user.press(Key.Key_Return)
    user.press(Key.Key_2)
    assert first != second
    assert decisions(small) == {second: 2}
    assert [each.decision.note for each in small.adjudication.disputes(decided=True) if not each.is_open] == ["Rule 3"]


def test_a_decision_is_shown_again_when_an_answer_changes_and_can_be_withdrawn(small, tab, user):
    pair = tab.dispute.pair
    user.press(Key.Key_1)
    user.settle()
    small.desk("ben").grade(2, pair=pair)
    user.wait_until(lambda: "3 open" in user.text())
    while tab.dispute.pair != pair:
        user.press(Key.Key_L)
    assert "changed since it was decided" in user.text()
    user.click("Withdraw")
    assert flat(small.qrels.grades())[pair] == 3


def test_decided_pairs_can_be_listed_and_decided_anew(small, tab, user):
    pair = tab.dispute.pair
    user.press(Key.Key_1)
    user.click("Show decided ones too")
    listed = user.find("Disagreements")
    listed.selectRow([row["status"] for row in listed.records()].index("decided"))
    user.press(Key.Key_2)
    assert decisions(small) == {pair: 2}


def test_the_document_stays_up_when_somebody_else_settles_it(small, tab, user):
    shown = tab.dispute
    small.adjudication.decide(shown, 1)
    user.wait_until(lambda: "no longer open" in user.text())
    assert tab.dispute.pair == shown.pair


def test_the_document_stays_up_when_the_decision_cannot_be_saved(small, tab, user, monkeypatch):
    def refuse(*_):
        raise StorageError("The disk is full.")

    shown = tab.dispute.pair
    monkeypatch.setattr("assessor.store.queries.log.append", refuse)
    user.press(Key.Key_1)
    assert "The disk is full." in user.text()
    assert (tab.dispute.pair, decisions(small)) == (shown, {})
