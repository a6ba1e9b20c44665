import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCursor

from assessor.gui import theme
from assessor.gui.desk.document_text import SLICE_CHARACTERS
from assessor.gui.desk.marks import tick_color
from tests.building import write
from tests.gui.desk.seat import fill_one_topic

FILLER = "Nothing of note is said in this line, which only takes up some room.\n" * 100


@pytest.fixture
def read(sit, campaign, tmp_path):
    def read(title, *documents, **settings):
        fill_one_topic(campaign, tmp_path, title, *documents).configure(**settings)
        return sit(campaign)

    return read


def lit(seat):
    (selection,) = seat.view.extraSelections()
    cursor = selection.cursor
    assert seat.view.viewport().rect().contains(seat.view.cursorRect(cursor).center())
    return cursor.selectedText()


@pytest.mark.parametrize(
    ("title", "text", "settings", "marked"),
    [
        ("orienteering", "😀😀 a\r\nb\r\n👨‍👩‍👧 orienteers", {}, ["orienteers"]),
        ("orienteering", "orienteers go orienteering", {"matching": "exact"}, ["orienteering"]),
        ("run", "She ran.", {"matching": "lemmas"}, ["ran"]),
        ("IBM US C++", "I.B.M. told us that C is not C++", {}, ["I.B.M.", "C++"]),
        ("to be or not to be", "Not to go. To be, or not to be.", {}, ["To be, or not to be"]),
        ("東京", "私は東京に住む", {"language": "ja"}, ["東京"]),
    ],
)
def test_the_topics_terms_are_marked_in_place(read, title, text, settings, marked):
    assert read(title, text, **settings).marked_words() == marked


def test_arabic_reads_right_to_left(read):
    view = read("كتاب", "BBC قرأت الكتاب أمس في البيت", language="ar").view
    assert view.document().begin().textDirection() == Qt.LayoutDirection.RightToLeft
    assert view.cursorRect().x() > view.viewport().width() / 2


def test_markup_stays_text(read):
    markup = '<b>x</b> <img src="/etc/hostname"> &amp;'
    ana = read(markup, {"title": markup, "text": markup})
    assert ana.view.toPlainText() == f"{markup}\n{markup}"
    assert ana.user.find("Topic").toPlainText().startswith(markup)


def test_only_the_fields_that_the_organizer_chose_are_shown(read):
    ana = read(
        "ponds", {"title": "Hidden", "text": "Body.", "year": "1999", "rank": "1"}, shown_fields=["text", "year"]
    )
    assert ana.view.toPlainText() == "Body.\nyear\n1999"
    ana.press("1", "R")
    assert "Hidden" not in ana.user.text() + str(ana.user.find("My answers").records())


def test_an_empty_document_says_so(read):
    assert read("ponds", "").view.toPlainText() == "This document has no text."


def test_j_and_k_go_round_the_marks_of_a_long_document(read):
    ana = read("pond", f"Pond.\n{FILLER}ponds\n{FILLER * 3}POND")
    visited = []
    for key in "JJJJKK":
        ana.press(key)
        visited.append(lit(ana))
    assert visited == ["Pond", "ponds", "POND", "Pond", "POND", "ponds"]


def test_marks_show_at_their_places_along_the_scroll_bar(read):
    ana = read("pond", f"{FILLER}pond\n{FILLER * 3}")
    ana.user.wait_until(lambda: not ana.view.is_loading)
    image = ana.view.verticalScrollBar().grab().toImage()
    ticks = [y for y in range(image.height()) if image.pixelColor(image.width() // 2, y).rgb() == tick_color(0).rgb()]
    assert ticks
    assert all(0.22 < y / image.height() < 0.29 for y in ticks)


def test_a_phrase_is_marked_across_the_edge_of_a_slice(read):
    ana = read("the who", "x" * SLICE_CHARACTERS + " the\nwho")
    ana.user.wait_until(lambda: not ana.view.is_loading)
    assert ana.marked_words() == ["the", "who"]


@pytest.mark.parametrize("unit", ["ponds and more ", "x"])
def test_a_megabyte_shows_its_start_first_and_can_be_graded_at_once(read, unit):
    ana = read("pond", *(unit * (10**6 // len(unit)) + end for end in "ab"))
    ana.press("1")
    assert ana.view.toPlainText().startswith(unit * 100)
    assert ana.view.is_loading
    ana.press("2")
    assert sorted(ana.grades().values()) == [1, 2]


def test_the_whole_of_a_long_document_arrives_without_moving_the_page(read):
    text = f"{FILLER * 8}The end."
    ana = read("pond", text)
    bar = ana.view.verticalScrollBar()
    ana.press("Space", "Space")
    two_pages = bar.value()
    assert 1.5 * bar.pageStep() < two_pages < 2 * bar.pageStep()
    ana.user.wait_until(lambda: not ana.view.is_loading)
    assert (ana.view.toPlainText(), bar.value()) == (text, two_pages)
    ana.press("Shift+Space")
    assert bar.value() == two_pages / 2


def test_the_next_document_starts_at_its_top(read):
    ana = read("pond", FILLER + "a", FILLER + "b")
    ana.press("End")
    assert ana.view.verticalScrollBar().value() > 0
    ana.press("0")
    assert ana.view.verticalScrollBar().value() == 0


def test_find_counts_and_goes_round_and_is_no_evidence(read):
    ana = read("pond", f"😀 Blue Heron\n{FILLER * 3}blue\nheron")
    ana.press("Ctrl+F")
    ana.write("blue heron")
    assert (lit(ana), "1 of 2" in ana.user.text()) == ("Blue Heron", True)
    ana.press("Return")
    assert (lit(ana), "2 of 2" in ana.user.text()) == ("blue\u2029heron", True)
    ana.press("F3")
    assert lit(ana) == "Blue Heron"
    ana.write("(")
    assert "Not found" in ana.user.text()
    ana.press("Backspace", "Esc", "1")
    assert ana.history("d0")[0].evidence == ""


def test_own_terms_have_distinct_colours_and_are_kept_with_the_notes(read, sit):
    ana = read("pond", "Frogs, 10,000 newts and a water lily in a pond.")
    ana.press("A")
    ana.write("water lily, 10,000")
    ana.press("Return")
    ana.view.moveCursor(QTextCursor.MoveOperation.Start)
    ana.press(*["Shift+Right"] * 5, "A", "W")
    ana.write("Lakes count")
    ana = sit(ana.campaign)
    assert ana.marked_words() == ["Frogs", "10,000", "water lily", "pond"]
    assert len({colour for _, colour in ana.marked()}) == 4
    assert ana.user.find("My notes").toPlainText() == "Lakes count"


def test_terms_and_notes_belong_to_one_topic_and_one_assessor(ana, sit):
    ana.press("W")
    ana.write("first")
    ana.press("Esc", "T", "Down", "Return")
    assert ana.user.find("My notes").toPlainText() == ""
    ana.user.wait_until(lambda: ana.campaign.desk("ana").notes.get("1").notes == "first")
    assert sit(ana.campaign, "ben").user.find("My notes").toPlainText() == ""


def test_text_size_and_marks_off_persist_and_keep_the_place(read, sit):
    def first_line():
        return ana.view.cursorForPosition(ana.view.viewport().rect().topLeft()).blockNumber()

    ana = read("pond", f"pond\n{FILLER}")
    usual = ana.view.document().defaultFont().pointSize()
    ana.press("Space")
    place = first_line()
    ana.press("M", "Ctrl++", "Ctrl+=", "Ctrl+=", "Ctrl+-")
    assert place > 5
    assert abs(first_line() - place) <= 1
    ana = sit(ana.campaign)
    assert (ana.marked(), ana.view.document().defaultFont().pointSize()) == ([], usual + 2)
    ana.press("M", "Ctrl+0")
    assert (ana.marked_words(), ana.view.document().defaultFont().pointSize()) == (["pond"], usual)


def test_marks_follow_the_theme(read):
    theme.choose_theme("light")
    ana = read("pond", "A pond.")
    light = ana.marked()
    try:
        theme.choose_theme("dark")
        ana.user.wait_until(lambda: ana.marked() != light)
        assert ana.marked_words() == ["pond"]
    finally:
        theme.choose_theme("system")


def test_a_large_window_has_the_guidelines_beside_the_document_and_the_grades_close_below_a_short_one(read, tmp_path):
    def corner(name):
        return ana.user.find(name).mapTo(ana.user.window, QPoint())

    ana = read("pond life", "A pond.", guidelines="Skip adverts.")
    assert corner("Grades and guidelines").x() == corner("Topic").x()
    assert "pond life" not in ana.user.text()
    ana.user.window.resize(1920, 1040)
    ana.user.wait_until(lambda: corner("Grades and guidelines").x() > corner("Document").x())
    ana.user.wait_until(lambda: corner("1 Marginal").y() < 700)
    ana.campaign.documents.add(write(tmp_path / "long.jsonl", json.dumps({"id": "d0", "text": FILLER})), replace=True)
    ana.user.wait_until(lambda: corner("1 Marginal").y() > 900)


def test_guidelines_and_grade_descriptions_are_at_hand(read):
    def check(dialog):
        assert "Skip adverts." in ana.user.find("Guidelines and grades").toPlainText()
        ana.user.qtbot.keyClick(dialog, Qt.Key.Key_Escape)

    ana = read("pond", "A pond.", guidelines="Skip adverts.")
    assert "1  Marginal: Touches on what the topic asks for" in ana.user.find("Grades and guidelines").toPlainText()
    ana.user.on_dialog(check)
    ana.press("G")
