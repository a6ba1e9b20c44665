import pytest
from PySide6.QtCore import Qt

from assessor.model import Scale, Topic


@pytest.fixture
def order(ana):
    """Ana grades four documents 0, 2, 2, 3 and opens the review."""
    seen = []
    for key in "0223":
        seen.append(ana.shown)
        ana.press(key)
    ana.press("R")
    return seen


def listed(seat):
    return [(each["document"][8:-1], each["answer"][0]) for each in seat.user.find("My answers").records()]


def test_the_list_has_ones_own_answers_newest_first_with_the_document(ana, order):
    ana.campaign.desk("ben").grade(1)
    ana.press("Esc", "R")
    assert listed(ana) == list(zip(order[::-1], "3220", strict=True))
    assert ana.shown == order[3]
    ana.press("Down")
    assert ana.shown == order[2]


def test_filtering_by_grade_and_searching_the_text(ana, order):
    ana.press("F")
    ana.write(f"TEXT {order[1]}")
    assert listed(ana) == [(order[1], "2")]
    ana.press("Ctrl+A", "Delete", "Shift+Tab", "Down", "Down", "Down")
    assert listed(ana) == [(order[2], "2"), (order[1], "2")]
    assert sorted(ana.grades().values()) == [0, 2, 2, 3]


def test_regrading_keeps_the_history_and_can_be_undone(ana, order):
    ana.press("Down", "1")
    assert ana.grades()[order[2]] == 1
    assert listed(ana)[1] == (order[2], "1")
    history = ana.user.find("History of this answer").toPlainText().splitlines()
    assert [line.split("  ·  ")[1] for line in history] == ["1 Marginal", "2 Relevant"]
    ana.press("U")
    assert ana.grades()[order[2]] == 2


def test_the_grade_that_stands_is_not_reported_as_a_step_to_undo(ana, order):
    ana.press("Down", "2")
    assert "Regraded" not in ana.user.text()
    assert "That answer is already 2 Relevant." in ana.user.text()


def test_a_document_is_not_regraded_before_it_is_on_the_screen(ana, order):
    ana.user.press(Qt.Key.Key_Down)
    assert ana.shown == order[3]
    ana.user.press(Qt.Key.Key_1)
    ana.user.settle()
    assert ana.grades()[order[2]] == 2
    assert "not regraded" in ana.user.text()


def test_half_a_grade_does_not_carry_over_to_another_answer(sit, small):
    small.configure(scale=Scale.parse("0=No,1=Some,5=Much,10=All"))
    ana = sit(small)
    ana.press("5", "5", "R", "1", "Down", "0")
    assert sorted(ana.grades().values()) == [0, 5]


def test_the_keys_work_while_the_history_has_the_focus(ana, order):
    ana.user.find("History of this answer").setFocus()
    ana.press("1")
    assert ana.grades()[order[3]] == 1


def test_long_labels_leave_room_for_the_documents_and_the_search(sit, small):
    small.configure(scale=Scale.parse(",".join(f"{n}={'Wonderfully well worded ' * 3}{n}" for n in range(3))))
    ana = sit(small)
    ana.press("1", "R")
    table = ana.user.find("My answers")
    assert table.columnWidth(3) > table.columnWidth(2)
    assert ana.user.find("Search").width() > ana.user.find("Answers to review").width()


def test_many_go_back_to_the_queue_in_one_step(ana, order):
    ana.press("Ctrl+A", "1")
    assert sorted(ana.grades().values()) == [0, 2, 2, 3]
    ana.press("B")
    assert (ana.grades(), listed(ana)) == ({}, [])
    assert [each.answer for each in ana.history(order[0])] == ["grade", "withdrawn"]
    ana.press("Esc")
    assert "0 of 6" in ana.user.text()
    ana.press("U")
    assert len(ana.grades()) == 4


def test_what_is_left_is_listed_in_the_queues_order_and_can_be_graded(ana, order):
    ana.press("Esc")
    put_off = ana.shown
    ana.press("L")
    unseen = ana.shown
    ana.press("R", "F", "Shift+Tab", "End")
    rows = ana.user.find("My answers").records()
    assert [(each["document"][8:-1], each["answer"]) for each in rows] == [(put_off, "Later"), (unseen, "")]
    ana.press("Esc", "Down", "3")
    ana.sees("1 left")
    assert (ana.grades()[unseen], ana.shown) == (3, put_off)


def test_a_first_grade_is_timed_from_when_its_document_came_up_and_a_regrade_is_not(ana, order):
    now, stopwatch = [0.0], ana.page.workspace._review.stopwatch
    stopwatch.__init__(lambda: now[0])
    stopwatch.run(True)
    now[0] += 5
    ana.press("1", "F", "Shift+Tab", "End", "Esc")
    now[0] += 30
    ana.press("Down")
    unseen = ana.shown
    now[0] += 7
    ana.press("3")
    assert [ana.history(each)[-1].seconds for each in (order[3], unseen)] == [0, 7]


def test_notes_and_terms_written_in_the_review_go_to_the_selected_answers_topic(ana, order):
    ana.press("W")
    ana.write("2 ponds")
    ana.press("Esc", "Esc")
    assert ana.user.find("My notes").toPlainText() == "2 ponds"
    ana.press("T", "Down", "Return", "2", "R", "F", "Shift+Tab", "Shift+Tab", "Down", "Esc", "Down", "W")
    ana.write(" or 3")
    ana.press("Esc", "A")
    ana.write("text")
    ana.press("Return")
    assert ana.marked_words() == ["Text"]
    ana.press("Esc")
    assert ana.user.find("My notes").toPlainText() == ""
    notes = ana.campaign.desk("ana").notes
    ana.user.wait_until(lambda: notes.get("1").terms == ("text",))
    assert (notes.get("1").notes, notes.get("2").notes) == ("2 ponds or 3", "")


def test_a_note_is_saved_with_its_answer_even_if_the_desk_is_left_while_typing(ana, order, sit):
    ana.press("N")
    ana.write("2 ponds")
    ana.press("Return", "Down", "N")
    ana.write("unsure")
    ana = sit(ana.campaign)
    assert [(e.grade, e.note) for e in ana.history(order[3])] == [(3, ""), (3, "2 ponds")]
    assert [(e.grade, e.note) for e in ana.history(order[2])] == [(2, ""), (2, "unsure")]


def test_a_note_does_not_make_a_stale_answer_fresh(ana, order):
    ana.campaign.topics.edit(Topic("1", "garden lakes"), meaning_changed=True)
    ana.user.wait_until(lambda: "stale" in str(ana.user.find("My answers").records()))
    ana.press("N")
    ana.write("a lake")
    ana.press("Return")
    assert len(ana.history(order[3])) == 1
    ana.press("3")
    assert ana.history(order[3])[-1].note == "a lake"


def test_the_topic_list_shows_progress_and_opens_a_topic(ana):
    ana.press("1", "2", "3", "L", "T")
    rows = ana.user.find("My topics").records()
    assert [(each["title"], each["answered"], each["left"], each["later"]) for each in rows] == [
        ("garden ponds", 3, 3, 1),
        ("bread ovens", 0, 6, None),
    ]
    ana.press("1", "Down", "Return", "2", "R")
    assert (len(ana.grades()), list(ana.grades("2").values()), len(listed(ana))) == (3, [2], 1)
    ana.press("F", "Shift+Tab", "Shift+Tab", "Down")
    assert len(listed(ana)) == 5
    table = ana.user.find("My answers")
    assert table.columnWidth(3) > table.columnWidth(1) > 100
    assert "Topic 2" not in ana.user.text()
