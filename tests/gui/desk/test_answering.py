import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from assessor.gui.grades import grade_color
from assessor.model import Scale
from tests.gui.desk.seat import fill_one_topic


def test_a_digit_grades_saves_and_advances_and_the_answer_stays_visible(ana):
    first = ana.shown
    ana.press("2")
    assert ana.grades() == {first: 2}
    assert ana.shown != first
    assert f"Last: 2 Relevant  ·  Text of {first}." in ana.user.text()
    assert "1 of 6" in ana.user.text()


def test_a_digit_off_the_scale_says_so(ana):
    ana.press("7")
    assert ana.grades() == {}
    assert "There is no grade 7" in ana.user.text()


def test_space_after_clicking_a_grade_grades_nothing_more(ana, qtbot):
    first = ana.shown
    qtbot.mouseClick(ana.user.find("3 Highly relevant"), Qt.MouseButton.LeftButton)
    ana.press("Space", "Return")
    assert ana.grades() == {first: 3}


@pytest.mark.parametrize("name", ["3 Highly relevant", "Later"])
def test_a_double_click_answers_one_document(ana, qtbot, name):
    button = ana.user.find(name)
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    ana.user.settle()
    qtbot.mouseDClick(button, Qt.MouseButton.LeftButton)
    qtbot.mouseRelease(button, Qt.MouseButton.LeftButton)
    ana.user.settle()
    assert ana.campaign.version().last_entry == 1


def test_long_labels_are_cut_at_their_end_so_that_each_grades_number_shows(sit, small):
    small.configure(scale=Scale.parse(",".join(f"{n}=Wonderfully well worded and worth {n}" for n in range(11))))
    ana = sit(small)
    for number in range(11):
        button = ana.user.find(f"{number} Wonderfully well worded and worth {number}")
        image, chip = button.grab().toImage(), grade_color(small.settings.scale, number)
        assert any(image.pixelColor(x, image.height() // 2) == chip for x in range(4, 30))


def test_labels_that_have_room_are_whole(ana):
    button = ana.user.find("3 Highly relevant")
    assert button.width() >= button.sizeHint().width() > button.fontMetrics().horizontalAdvance("3 Highly relevant")


def test_the_notes_field_promises_no_privacy(ana):
    assert "organizer can read" in ana.user.find("My notes").placeholderText()


def test_later_returns_at_the_end_of_the_topic_with_its_note(ana):
    first = ana.shown
    ana.press("N")
    ana.write("see 2 others")
    ana.press("Return", "L")
    assert "1 for later" in ana.user.text()
    ana.press(*"00000")
    assert (ana.shown, ana.user.find("Note on this answer").text()) == (first, "see 2 others")
    assert "Put off earlier" in ana.user.text()
    assert first not in ana.grades()


def test_cannot_judge_needs_a_reason_and_gives_no_grade(ana):
    def give_reason(form):
        field = ana.user.find("Reason")
        ana.user.qtbot.keyClick(field, Qt.Key.Key_Delete)
        ana.user.qtbot.keyClick(field, Qt.Key.Key_Return)
        assert "Say why" in ana.user.text()
        ana.user.qtbot.keyClicks(field, "Page 2 is missing")
        ana.user.qtbot.keyClick(field, Qt.Key.Key_Return)

    first = ana.shown
    ana.user.on_dialog("Cancel", give_reason)
    ana.press("C")
    assert ana.shown == first
    ana.press("C")
    assert [(each.answer, each.note) for each in ana.history(first)] == [("cannot judge", "Page 2 is missing")]
    assert ana.shown != first
    assert ana.grades() == {}


def test_a_note_and_a_selected_passage_go_with_one_answer_only(sit, campaign, tmp_path):
    texts = [f"Ponds freeze 😀. Fish {name} live on. Frogs sleep." for name in "ab"]
    ana = sit(fill_one_topic(campaign, tmp_path, "fish", *texts))
    first = texts.index(ana.view.toPlainText())
    ana.press("J", "E", "N")
    assert f"Evidence: “Fish {'ab'[first]} live on.”" in ana.user.text()
    ana.write("3 facts")
    ana.press("Return", "E", "2", "1")
    remarks = [(each.grade, each.note, each.evidence) for n in (first, 1 - first) for each in ana.history(f"d{n}")]
    assert remarks == [(2, "3 facts", f"Fish {'ab'[first]} live on. Frogs sleep."), (1, "", "")]


def test_undo_brings_back_the_note_and_escape_drops_the_evidence(ana):
    first = ana.shown
    ana.press("Shift+Right", "Shift+Right", "N")
    ana.write("hm")
    ana.press("Return", "1", "U", "2", "U", "Esc", "3")
    graded = [(each.grade, each.note, each.evidence) for each in ana.history(first) if each.grade]
    assert graded == [(1, "hm", "Te"), (2, "hm", "Te"), (3, "hm", "")]


@pytest.mark.parametrize("opener", ["N", "A", "W", "F"])
def test_keys_typed_into_a_text_field_never_answer(ana, opener):
    first = ana.shown
    ana.press(opener)
    field = QApplication.focusWidget()
    ana.write("12 lux?")
    assert (field.text() if opener in "NF" else field.toPlainText()) == "12 lux?"
    assert (ana.shown, ana.history(first)) == (first, [])
    ana.press("Esc", "1")
    assert ana.grades() == {first: 1}


def test_undo_and_redo_go_many_steps_also_after_a_restart(ana, sit):
    order = []
    for key in "123":
        order.append(ana.shown)
        ana.press(key)
    up = ana.shown
    ana = sit(ana.campaign)
    assert ana.shown == up
    assert "Last: 3 Highly relevant" in ana.user.text()
    ana.press("U", "Backspace", "Ctrl+Z")
    assert (ana.shown, ana.grades()) == (order[0], {})
    assert f"Undone: 1 Marginal  ·  Text of {order[0]}." in ana.user.text()
    ana.press("U")
    assert "Nothing to undo" in ana.user.text()
    ana = sit(ana.campaign)
    ana.press("Shift+U", "Ctrl+Y", "Ctrl+Shift+Z")
    assert (ana.shown, ana.grades()) == (up, dict(zip(order, (1, 2, 3), strict=True)))


def test_the_end_of_a_topic_shows_its_counts_and_introduces_the_next(ana):
    ana.press(*"000113", "2", "Space")
    assert "Topic 1 is done" in ana.user.text()
    assert "Not relevant\n3\nMarginal\n2\nRelevant\n0\nHighly relevant\n1" in ana.user.text()
    assert ana.user.find("Grade 3").isVisible()
    assert ana.user.find("Next topic").toPlainText() == "bread ovens"
    assert ana.grades("2") == {}
    ana.press("U", "3", "Enter", *"111111")
    assert len(ana.grades("2")) == 6
    assert "You have nothing left to judge" in ana.user.text()


def test_time_is_recorded_without_idling_and_gives_the_time_left(sit, campaign, tmp_path):
    def spend(seconds, key):
        now[0] += seconds
        ana.press(key)

    ana = sit(fill_one_topic(campaign, tmp_path, "ponds", *(f"Text of d{n}." for n in range(25))))
    now, first, stopwatch = [0.0], ana.shown, ana.page.workspace.judging.stopwatch
    stopwatch.run(False)
    stopwatch.__init__(lambda: now[0])
    stopwatch.run(True)
    for seconds, key in ((10, "Space"), (3000, "Down"), (5, "T"), (60, "Esc"), (15, "1")):
        spend(seconds, key)
    assert [each.seconds for each in ana.history(first)] == [30]
    for _ in range(4):
        spend(30, "0")
    ana.sees("5 of 25  ·  about 10 min left")


def test_putting_off_the_only_document_left_counts_its_time_once(sit, campaign, tmp_path):
    ana = sit(fill_one_topic(campaign, tmp_path, "ponds", "Text of d0."))
    now, stopwatch = [0.0], ana.page.workspace.judging.stopwatch
    stopwatch.__init__(lambda: now[0])
    stopwatch.run(True)
    for seconds, key in ((40, "L"), (5, "L"), (7, "1")):
        now[0] += seconds
        ana.press(key)
        assert ("Put off earlier" in ana.user.text()) == (key == "L")
    assert [each.seconds for each in ana.history("d0")] == [40, 5, 7]
