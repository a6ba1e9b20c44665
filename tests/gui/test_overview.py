import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTabWidget

from tests.building import write, write_run
from tests.gui.organizing import choose_from_menu, create_campaign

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
    assert "Import the qrels to extend" in user.text()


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
