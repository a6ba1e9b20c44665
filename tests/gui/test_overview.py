import re
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTabWidget

from assessor.campaign import overview
from assessor.campaign.state.assessors import BASE, MODEL
from tests.building import write, write_run
from tests.gui.organizing import choose_from_menu, create_campaign, show_quality_tab
from tests.teamwork import judge

pytestmark = pytest.mark.engines("file")


def place(user):
    view = user.window.view
    tabs = next(each for each in view.page.findChildren(QTabWidget) if each.isVisible())
    return view.sidebar.currentItem().text(), tabs.tabText(tabs.currentIndex())


def test_what_the_user_has_sets_the_way_which_the_keyboard_can_follow_and_reopening_keeps(user, tmp_path):
    campaign = create_campaign(user, tmp_path / "old.assessor", having="Qrels to extend", step="Overview")
    user.will_choose(write(tmp_path / "topics.tsv", "1\tgarden ponds\n"))
    user.on_dialog(lambda form: (user.settle(), user.click("Import")))
    assert user.window.focusWidget().text() == "Import topics…"
    user.qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)
    user.wait_until(lambda: "Import the qrels to extend" in user.text() and not QApplication.activeModalWidget())
    assert (campaign.status().topics, user.window.focusWidget().text()) == (1, "Import qrels…")
    choose_from_menu(user, "Close")
    user.window.open_campaign(str(tmp_path / "old.assessor"))
    user.settle()
    user.will_choose(write(tmp_path / "old.qrels", "1 0 d0 2\n"))
    user.on_dialog(lambda form: (user.settle(), user.click("Import")))
    user.click("Import qrels…")
    user.wait_until(lambda: "Import the runs" in user.text())
    assert [each.kind for each in user.window.view.campaign.assessors()] == [BASE]


def test_the_samples_desk_can_search_and_its_model_is_compared_with_the_first_grades(user):
    user.click("Try the sample")
    sample = user.window.view.campaign
    assert (sample.settings.allow_search, [each.kind for each in sample.assessors()]) == (True, [MODEL])
    show_quality_tab(user, "Models")
    user.click("Go to Judge")
    judge(sample, "me", most=3)
    user.go_to("Overview")
    user.click("Compare the model with people")
    assert user.find("Models against people").record(0)["By both"] == 3


def test_what_needs_attention_leads_to_its_tab_and_notes_go_once_they_are_read(user, small, tmp_path):
    desk = small.desk("ana")
    desk.grade(1, note="Is a lake a pond?")
    desk.cannot_judge("Broken text")
    small.runs.add(write_run(tmp_path / "late.run", {"1": ["d5"]}))
    user.open(small, "Overview")
    for text, expected in {
        "Read the notes": ("Team", "Notes (1)"),
        "Read the reasons": ("Team", "Cannot judge (1)"),
        "See what it costs": ("Pool", "Late runs (1)"),
    }.items():
        user.click(text)
        assert place(user) == expected
        user.go_to("Overview")
    assert "cannot judge" in user.text()
    assert "new note" not in user.text()


def test_a_packet_that_was_written_meanwhile_needs_no_more_attention(user, small, tmp_path):
    small.team.assign("ana", "ben")
    small.packets.write("ana", tmp_path / "ana")
    user.open(small, "Overview")
    assert "Write one for ben." in user.text()
    user.click("See the packets")
    assert place(user) == ("Team", "Packets (1 to write)")
    small.packets.write("ben", tmp_path / "ben")
    user.go_to("Overview")
    assert "Needs attention" not in user.text()


def test_every_tab_that_the_overview_names_is_there(user, small):
    source = "".join(path.read_text(encoding="utf-8") for path in Path(overview.__file__).parent.glob("*.py"))
    places = set(re.findall(r'(?:Link\("[^"]+", |: \()"(\w+)", "([^"]+)"\)', source))
    assert len(places) > 10
    user.open(small, "Overview")
    for step, tab in sorted(places):
        user.window.view.show_tab(step, tab)
        current = [each.tabText(each.currentIndex()) for each in user.window.view.page.findChildren(QTabWidget)]
        assert tab in [text.partition(" (")[0] for text in current]


def test_a_model_is_added_from_the_overview_on_the_page_that_shows_its_progress(user, small):
    user.open(small, "Overview")
    titles = []
    user.on_dialog(lambda form: (titles.append(form.windowTitle()), form.reject()))
    user.click("Add a model…")
    user.wait_until(lambda: bool(titles))
    assert (titles, user.window.view.sidebar.currentItem().text()) == (["Add a model"], "Team")


def test_what_was_found_by_searching_ticks_neither_the_pool_nor_the_grades(user, tmp_path):
    campaign = create_campaign(user, tmp_path / "class.assessor", having="Only documents", step="Overview")
    campaign.documents.add(write(tmp_path / "documents.tsv", "a\tgarden ponds\n"))
    campaign.configure(allow_search=True, allow_topics=True)
    desk = campaign.desk("ana")
    desk.grade_found((desk.own_topics.write("ponds", "", "").id, "a"), 2)
    done = {each.link.text: each.done for each in campaign.overview.standing().milestones}
    assert (done["Topics"], done["Pool"], done["Graded"]) == (1, 0, 0)


def test_the_overview_opens_the_permission_to_write_topics(user, campaign, tmp_path):
    campaign.documents.add(write(tmp_path / "documents.tsv", "a\tgarden ponds\n"))
    user.open(campaign, "Overview")
    user.on_dialog(lambda form: (user.click("Write topics"), user.click("Save")))
    user.click("Let assessors write them…")
    user.wait_until(lambda: "Have the topics written" in user.text() and not QApplication.activeModalWidget())
