from uuid import uuid4

import pytest
from PySide6.QtWidgets import QMenu

from assessor import Campaign
from tests.teamwork import packet_for


def menu_texts(seat):
    menus = seat.user.window.menuBar().findChildren(QMenu) + seat.page.findChildren(QMenu)
    for menu in menus:
        menu.aboutToShow.emit()
    return " ".join(action.text() for menu in menus for action in menu.actions())


def search(seat, query):
    seat.press("S")
    seat.write(query)
    seat.press("Return")
    refocus(seat)


def refocus(seat):
    """Without a window manager, nothing gives the focus back after a dialog."""
    seat.user.window.activateWindow()
    seat.user.wait_until(seat.user.window.isActiveWindow)


def write_topic(seat, title, key="O", *further_answers):
    seat.user.on_dialog(lambda form: (seat.user.type("Title", title), seat.user.click("Save")), *further_answers)
    seat.press(key)
    refocus(seat)


def test_a_desk_shows_nothing_of_what_is_not_allowed(ana):
    shown = ana.shown
    ana.press("S", "O", "D")
    assert ana.shown == shown
    assert "Review my answers" in menu_texts(ana)
    assert not any(words in menu_texts(ana) for words in ("Search for", "Write a topic", "my topic…"))
    for name in ("Search", "New topic", "Query"):
        with pytest.raises(AssertionError):
            ana.user.find(name)


def test_results_are_graded_by_key_with_only_ones_own_grades_in_view(sit, small):
    small.configure(allow_search=True)
    small.desk("ben").grade(3, pair=("1", "d4"))
    ana = sit(small)
    up = ana.shown
    search(ana, "d4 d5 d6")
    results = ana.user.find("Results")
    ana.sees("0 relevant of 0 graded")
    assert not any("relevant" in results.model().index(row).data(11) for row in range(3))
    order = []
    for key in "20":
        order.append(ana.shown)
        ana.press(key)
    assert order == ["d6", "d5"]
    assert small.qrels.grades("ana") == {"1": {"d6": 2, "d5": 0}}
    ana.sees("1 relevant of 2 graded")
    ana.press("U")
    assert (ana.shown, small.qrels.grades("ana")) == ("d5", {"1": {"d6": 2}})
    search(ana, "zebra")
    ana.sees("Nothing matches")
    ana.press("Esc")
    assert ana.shown == up
    ana.sees("1 of 7")


def test_results_for_a_topic_that_has_gone_are_not_graded_for_the_next(sit, small):
    small.configure(allow_search=True)
    ana = sit(small)
    search(ana, "d5")
    small.topics.set_aside("1")
    ana.sees("Topic 2")
    with pytest.raises(AssertionError):
        ana.user.find("Results")


def test_a_topic_is_written_edited_dropped_and_brought_back_in_an_empty_packet(sit, small, tmp_path):
    small.team.assign("ben")
    small.configure(allow_search=True, allow_topics=True)
    ana = sit(packet := Campaign.open(packet_for(small, "ana", tmp_path / "ana")))
    ana.sees("Write your first topic")
    search(ana, "d7")
    ana.press("2")
    assert (ana.shown, packet.qrels.grades()) == ("d7", {})
    write_topic(ana, "d3")
    ana.press("Return")
    refocus(ana)
    ana.press("3")
    write_topic(ana, "kites", "Shift+O", "Only the wording")
    ana.user.on_dialog("Drop the topic")
    ana.press("D")
    refocus(ana)
    ana.sees("Write your first topic")
    assert packet.topics.in_use() == []
    ana.press("T", "Return")
    ana.sees("Your topic has 1 relevant document so far")
    [topic] = packet.topics.in_use()
    assert (topic.title, packet.qrels.grades()) == ("kites", {topic.id: {"d3": 3}})


@pytest.mark.engines("server")
def test_an_assessors_account_judges_and_once_allowed_searches_and_writes_topics(sit, small, location, server):
    server.execute(f"CREATE ROLE {(role := f'r{uuid4().hex[:8]}')} LOGIN PASSWORD '{server.password}'")
    small.accounts.grant(role, assessor="ana")
    small.desk("ben").grade(3, pair=("1", "d4"))
    ana = sit(Campaign.open(location.replace("organizer", role)))
    blind = ana.shown
    ana.press("S", "O", "1")
    small.configure(allow_search=True, allow_topics=True)
    ana.user.wait_until(lambda: "Write a topic" in menu_texts(ana))
    search(ana, "d4")
    ana.sees("1 relevant of 1 graded")
    ana.press("0", "Esc")
    write_topic(ana, "d3")
    ana.press("Return")
    refocus(ana)
    ana.press("3", "U", "2")
    write_topic(ana, "kites", "Shift+O", "Only the wording")
    [own] = [topic.id for topic in small.topics.in_use() if topic.title == "kites"]
    assert small.qrels.grades("ana") == {"1": {blind: 1, "d4": 0}, own: {"d3": 2}}
    ana.user.on_dialog("Drop the topic")
    ana.press("D")
    assert len(small.topics.in_use()) == 2
