import csv

import pytest
from PySide6.QtGui import QDesktopServices

from tests.building import write_qrels
from tests.gui.organizing import choose_from_menu, create_campaign, drop, show_quality_tab
from tests.releasing import TRACKS, check_release_of_track

# The same tracks' charts are drawn in tests/cli/test_soundness.py, by the same code.
pytestmark = pytest.mark.usefixtures("no_charts")


def test_a_track_goes_from_runs_to_a_release(user, data, tmp_path):
    name = "dl19"
    track, (topics, depth, measure) = data / name, TRACKS[name]
    create_campaign(user, tmp_path / "track.assessor")
    user.on_dialog("Import", "Import")
    drop(user, track / topics, track / "runs")
    user.go_to("Runs")
    user.will_choose(track / "groups.tsv")
    user.on_dialog("Import")
    user.click("Import groups…")
    user.go_to("Pool")
    user.type("Depth", str(depth))
    user.click("Add to pool")
    show_quality_tab(user, "Soundness")
    user.find("Measure").setCurrentIndex(user.find("Measure").findText(measure))
    user.will_choose(track / "qrels.txt")
    user.on_dialog("Import")
    choose_from_menu(user, "Qrels…")

    expected = csv.DictReader((track / "expected" / "leave-group-out.csv").read_text().splitlines())
    shown = user.find("Leave one group out").records()
    assert {r["run"]: f"{r['without_group']:.4f}" for r in shown} == {r["run"]: r["without_group"] for r in expected}

    show_quality_tab(user, "Release")
    assert "without a grade" in user.text()
    user.will_choose(tmp_path)
    user.click("Write release…")
    assert "Release 2 would hold" in user.text()
    check_release_of_track(tmp_path / "release-1", track, tmp_path, every=6)


def test_changed_grades_are_listed_and_the_report_can_be_saved_and_opened(user, small, tmp_path, monkeypatch):
    user.open(small)
    show_quality_tab(user, "Release")
    assert "Nothing to release yet" in user.text()
    assert (user.find("Save report…").isEnabled(), user.find("Write release…").isEnabled()) == (True, False)
    small.qrels.add(write_qrels(tmp_path / "qrels", {"1": {"d0": 1}}), assessor="ana")
    (tmp_path / "empty").mkdir()
    user.will_choose(tmp_path / "empty")
    show_quality_tab(user, "Release")
    user.click("Write release…")
    assert (tmp_path / "empty" / "qrels.txt").read_text() == "1 0 d0 1\n"
    small.desk("ana").grade(3, pair=("1", "d0"))
    show_quality_tab(user, "Release")
    assert user.find("Changed grades").records() == [{"topic": "1", "document": "d0", "before": 1, "after": 3}]

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    user.type("Measures", "RR, P@5")
    user.will_choose(report := tmp_path / "report.html")
    user.click("Save report…")
    user.click("Open the report")
    assert opened == [report.as_posix()]
    assert "The runs by RR" in report.read_text("utf-8")
