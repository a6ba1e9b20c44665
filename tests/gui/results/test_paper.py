from PySide6.QtCore import Qt

from assessor.gui.table import Table
from tests.gui.organizing import show_quality_tab
from tests.tracks import fill_track


def test_groups_the_matrix_and_difficulty_are_shown_and_saved(user, campaign, tab, choose, tmp_path):
    def saved(name):
        user.will_choose(tmp_path / name)
        user.click("Save table…")
        return (tmp_path / name).read_text("utf-8")

    user.open(fill_track(campaign, tmp_path, {"ace": "north", "bee": "north", "elk": "north"}), "Results")
    user.click("Best run per group")
    board = user.find("Leaderboard")
    assert [row[:3] for row in board.content.rows] == [("ace", "north", 1), ("cob", "cob", 3), ("doe", "doe", 4)]
    assert saved("board.csv").startswith("run,rank,RR,")
    assert "Run & Group & Rank" in saved("board.tex")
    tab("By topic")
    choose("View", "Difficulty")
    assert user.find("Difficulty").records() == campaign.results.difficulty().to_dict("records")

    tab("Compare")
    table = user.find("Comparisons")
    assert (table.records()[0]["5"], table.records()[4]["1"]) == (">", "<")
    choose("View", "List")
    p = [table.content.text(row, table.content.header.index("p")) for row in range(10)]
    assert all(text.lstrip("<")[:2] == "0." and len(text.lstrip("<")) == 6 for text in p)
    choose("View", "Groups' best runs")
    assert "leaves 2 runs out" in " ".join(saved("matrix.tex").replace("%", "").split())
    table.setCurrentIndex(table.content.index(0, table.content.header.index("3")))
    user.qtbot.keyClick(table, Qt.Key.Key_Return)
    assert tab() == "Charts"
    assert [user.find(name).currentText() for name in ("Run", "Other run")] == ["ace", "doe"]


def test_a_run_is_described_and_its_group_gets_a_folder(user, graded, tmp_path, no_charts):
    graded.runs.regroup("up", "down", group="north")
    user.open(graded, "Runs")
    user.find("Runs", Table).selectRow(1)
    user.on_dialog(lambda _: (user.type("Type", "manual"), user.type("Description", "By hand"), user.click("Save")))
    user.click("Describe…")
    assert graded.runs.table()[["type", "description"]].to_numpy().tolist() == [["", ""], ["manual", "By hand"]]
    show_quality_tab(user, "Release")
    user.click("Participants")
    user.will_choose(tmp_path)
    user.click("Write release…")
    assert (tmp_path / "release-1" / "participants" / "north" / "charts" / "up.pdf").read_bytes().startswith(b"%PDF")
