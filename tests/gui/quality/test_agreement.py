from PySide6.QtCore import Qt

from assessor.gui.table import Table
from tests.gui.organizing import show_quality_tab
from tests.teamwork import judge


def records(user, name):
    user.settle()
    return user.find(name, Table).records()


def test_without_an_overlap_the_tab_leads_to_the_team(small, user):
    small.desk("ana").grade(1, pair=("1", "d0"))
    tabs = user.open(small, "Quality").tabs
    offered = [tabs.tabText(each) for each in range(tabs.count()) if tabs.isTabVisible(each)]
    assert (offered, tabs.tabText(tabs.currentIndex())) == (["Judgments", "Soundness", "Release"], "Judgments")
    small.desk("ben").grade(1, pair=("1", "d1"))
    user.wait_until(lambda: tabs.isTabVisible(0))
    show_quality_tab(user, "Agreement")
    assert "No pair has been graded by two" in user.text()
    user.click("Go to Team")
    assert user.window.view.sidebar.currentItem().text() == "Team"


def test_long_names_leave_the_figures_in_view(small, user):
    for name in ("Ana " * 15, "Ben " * 15):
        judge(small, name.strip(), lambda *_: 2)
    user.open(small, "Quality")
    for name in ("Agreement between assessors", "Confusion matrix"):
        table = user.find(name, Table)
        user.wait_until(lambda table=table: 0 < table.horizontalHeader().length() <= table.viewport().width())
        assert all(table.columnWidth(each) >= table.sizeHintForColumn(each) for each in (2, 3, 4))


def test_the_figures_follow_the_selection_and_the_level(small, user, tmp_path):
    judge(small, "ana", lambda _, document: 2 * (document == "d0"))
    judge(small, "ben", lambda _, document: {"d0": 2, "d1": 1}.get(document, 0))
    judge(small, "cy", lambda *_: 3)
    user.open(small, "Quality")
    first = records(user, "Agreement between assessors")[0]
    assert (first["first"], first["second"], first["precision"], first["recall"]) == ("ana", "ben", 0.5, 1)
    assert list(records(user, "Confusion matrix")[0].values()) == ["0 Not relevant", 8, 2, 0, 0]
    user.qtbot.keyClick(user.find("Relevant from"), Qt.Key.Key_Down)
    assert records(user, "Agreement between assessors")[0]["precision"] == 1
    user.find("Agreement between assessors").selectRow(1)
    user.qtbot.keyClick(user.find("By topic for"), Qt.Key.Key_Down)
    assert list(records(user, "Confusion matrix")[0].values()) == ["0 Not relevant", 0, 0, 0, 10]
    assert [(row["topic"], row["Same grade"]) for row in records(user, "Agreement by topic")] == [("1", 0), ("2", 0)]
    user.will_choose(tmp_path / "agreement.csv")
    user.click("Save table…")
    assert "ana+ben,12,precision,1.0\n" in (tmp_path / "agreement.csv").read_text()
    user.type("Rank runs by", "nonsense")
    user.qtbot.keyClick(user.find("Rank runs by"), Qt.Key.Key_Return)
    user.settle()
    assert "nonsense" in user.text()
