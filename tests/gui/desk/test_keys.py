import time

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QProgressBar,
    QWidget,
)

from assessor.campaign.judging.desk import Desk
from assessor.gui.desk import keys
from assessor.gui.desk.actions import ACTIONS
from assessor.model import Scale

Key, Modifier = Qt.Key, Qt.KeyboardModifier


def test_a_held_key_answers_once(ana):
    first = ana.shown
    ana.send(Key.Key_2)
    second = ana.shown
    for key in (Key.Key_2, Key.Key_2, Key.Key_L, Key.Key_U):
        ana.send(key, held=True)
    assert (ana.grades(), ana.shown) == ({first: 2}, second)


def test_a_held_key_that_qt_takes_for_new_presses_answers_once(ana):
    ana.send(Key.Key_2, at=1000)
    for instant in (1600, 1640):
        ana.send(Key.Key_2, at=instant, released=True)
        ana.send(Key.Key_2, at=instant)
    assert len(ana.grades()) == 1
    ana.send(Key.Key_2, at=90_000, released=True)
    ana.send(Key.Key_2, at=90_060)
    assert len(ana.grades()) == 2


def test_a_key_pressed_while_the_desk_was_stalled_does_not_grade_the_next_document(ana, monkeypatch):
    grade = Desk.grade
    monkeypatch.setattr(Desk, "grade", lambda *given, **named: (time.sleep(0.05), grade(*given, **named)))
    monkeypatch.setattr(keys, "STALL_SECONDS", 0.04)
    ana.send(Key.Key_2, at=1000)
    ana.send(Key.Key_2, at=1030)
    assert len(ana.grades()) == 1
    ana.send(Key.Key_2, at=100_000)
    assert len(ana.grades()) == 2


@pytest.mark.parametrize(
    ("platform", "key", "scan_code", "modifiers", "grades"),
    [
        pytest.param("xcb", Key.Key_2, 88, Modifier.KeypadModifier, [2], id="number pad"),
        pytest.param("xcb", Key.Key_Eacute, 11, Modifier.NoModifier, [2], id="French"),
        pytest.param("xcb", Key.Key_2, 11, Modifier.ShiftModifier, [2], id="French with Shift"),
        pytest.param("windows", Key.Key_Agrave, 0x0B, Modifier.NoModifier, [0], id="French on Windows"),
        pytest.param("xcb", 0x06F3, 12, Modifier.NoModifier, [3], id="Persian"),
        pytest.param("xcb", Key.Key_At, 11, Modifier.ShiftModifier, [], id="US with Shift"),
        pytest.param("xcb", Key.Key_2, 11, Modifier.ControlModifier, [], id="with Ctrl"),
    ],
)
def test_digits_on_other_keyboards(ana, monkeypatch, platform, key, scan_code, modifiers, grades):
    monkeypatch.setattr(QGuiApplication, "platformName", lambda: platform)
    ana.send(key, scan_code=scan_code, modifiers=modifiers)
    assert list(ana.grades().values()) == grades


def test_letter_keys_work_on_a_russian_keyboard(ana):
    first = ana.shown
    ana.send(ord("Д"), scan_code=46, text="д")
    assert [each.answer for each in ana.history(first)] == ["later"]


def test_w_works_on_a_hebrew_keyboard_where_it_types_an_apostrophe(ana):
    ana.send(Qt.Key.Key_Apostrophe, scan_code=25, text="'")
    assert ana.focus.accessibleName() == "My notes"


def test_punctuation_in_the_place_of_an_answers_key_answers_nothing(ana):
    first = ana.shown
    ana.send(Qt.Key.Key_Period, scan_code=46, text=".")
    assert (ana.shown, ana.history(first)) == (first, [])


def test_negative_and_long_grades_are_typed_as_numbers(sit, small):
    small.configure(scale=Scale.parse("-2=Junk,0=No,1=A,2=B,4=C,6=D,8=E,16=F"))
    ana, order = sit(small), []
    for typed in (["-", "2"], ["1", "6"], ["1", "Enter"], ["1", "Esc", "6"], ["1", "2", "8"]):
        order.append(ana.shown)
        ana.press(*typed[:-1])
        assert ana.shown == order[-1]
        ana.press(typed[-1])
    assert [ana.grades()[each] for each in order] == [-2, 16, 1, 6, 8]


def test_keys_that_an_open_menu_has_no_use_for_answer_nothing(ana, qtbot):
    bar = ana.user.window.menuBar()
    menu = bar.actions()[0].menu()
    bar.setActiveAction(menu.menuAction())
    qtbot.waitUntil(menu.isVisible)
    qtbot.keyClick(menu, Qt.Key.Key_2)
    ana.user.settle()
    menu.close()
    assert ana.grades() == {}


def test_no_key_has_two_meanings():
    sequences = [each.toString() for action in ACTIONS.values() for each in action.sequences]
    assert all(sequences)
    assert len(set(sequences)) == len(sequences)


def test_the_sheet_and_the_menus_list_the_actions_and_a_menu_acts(ana):
    usual = [action for action in ACTIONS.values() if not action.needs]

    def read(sheet):
        for action in usual:
            assert not action.keys or action.text.rstrip("…") in ana.user.text()
        assert "Highly relevant" in ana.user.text()
        ana.user.find("Close").click()

    ana.user.on_dialog(read)
    ana.press("?")
    items = {}
    for title in ana.user.window.menuBar().actions():
        title.menu().aboutToShow.emit()
        items |= {item.text(): item for item in title.menu().actions()}
    assert {action.text for action in ACTIONS.values()} & items.keys() == {action.text for action in usual}
    assert items["Later"].shortcut().toString() == "L"
    assert not items["Judge again (in the review)"].isEnabled()
    first = ana.shown
    items["Relevant\t2"].trigger()
    ana.user.settle()
    assert ana.grades() == {first: 2}
    items["Undo"].trigger()
    ana.user.settle()
    assert ana.shown == first


def test_every_control_has_an_accessible_name(ana):
    unnamed, kinds = [], (QAbstractButton, QAbstractScrollArea, QLineEdit, QComboBox, QProgressBar)
    for screen in (["F", "Esc", "N"], ["Esc", *"111111"], ["R"], ["T"]):
        ana.press(*screen)
        controls = [each for each in ana.page.findChildren(QWidget) if isinstance(each, kinds) and each.isVisible()]
        assert len(controls) > 5
        own = (each for each in controls if not isinstance(each, QHeaderView) and not isinstance(each.parent(), kinds))
        unnamed += [each for each in own if not each.accessibleName()]
    assert unnamed == []
