import csv

import pytest
from PySide6.QtCore import Qt

from tests.building import write_qrels
from tests.gui.organizing import show_quality_tab

GRADES = {
    "1": {f"d{number}": int(number in (0, 2, 7)) for number in (0, 1, 2, 7, 8, 9)},
    "2": {f"d{number}": 0 for number in range(10)},
}


def open_soundness(user, campaign, check=0):
    user.open(campaign)
    show_quality_tab(user, "Soundness")
    user.settle()
    if check:
        user.find("Checks").setCurrentIndex(check)


@pytest.fixture
def judged(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "qrels", GRADES), assessor="ana")
    return small


def test_topics_are_deepened_and_dropped_as_suggested(user, judged):
    def deepen(form):
        user.type("New depth", "4")
        assert "This would add 2 new pairs" in user.text()
        user.click("Add to pool")

    open_soundness(user, judged, check=3)
    assert "keep 0, deepen 1 and drop 1" in user.text()
    user.click("Select those to deepen")
    user.on_dialog(deepen, "Set aside")
    user.click("Deepen…")
    user.click("Select those to drop")
    user.click("Drop…")
    assert judged.pool.table()[["topic", "pooled"]].values.tolist() == [["1", 8]]
    (row,) = user.find("Suggestions by topic").records()
    assert row["reason"] == "Too early to say: 2 pairs still to judge."


def test_the_checks_follow_the_measure_and_the_depth_and_can_be_saved(user, judged, tmp_path):
    open_soundness(user, judged)
    for measure, said in (("P@x", "cutoff must be a whole number"), ("P@1", "a run's P@1 changes by -0.2500")):
        user.type("Measure", measure)
        user.qtbot.keyClick(user.find("Measure"), Qt.Key.Key_Return)
        user.settle()
        assert said in user.text()
    user.find("Checks").setCurrentIndex(1)
    user.find("Pool depth").setValue(2)
    user.settle()
    user.will_choose(tmp_path / "table.csv")
    user.click("Save table…")
    assert [row["relevant"] for row in csv.DictReader((tmp_path / "table.csv").read_text().splitlines())] == ["1", "0"]
    assert user.find("New relevant documents chart").figure.axes


def test_a_models_grades_are_checked_only_when_chosen(user, small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "qrels", GRADES), assessor="bot", model=True)
    open_soundness(user, small)
    assert "no grades to check" in user.text()
    user.find("Grades").setCurrentText("bot only")
    user.settle()
    assert [row["unique_relevant"] for row in user.find("Leave one group out").records()] == [2, 1]
