import pytest

from assessor import AssessorError
from assessor.gui.settings import edit_settings
from tests.gui.organizing import show_quality_tab


def test_every_view_and_command_starts_from_the_official_measures(user, graded, tab, choose, cli, tmp_path, no_charts):
    user.open(graded, "Results")
    choose("Measure", "nDCG")

    def make_official(picker):
        user.type("Measures to show", "RR, P@5")
        user.click("Make them the campaign's official measures. The first ranks the runs")
        user.click("Show these")

    user.on_dialog(make_official)
    user.click("Measures…")
    user.settle()
    assert graded.settings.official_measures == ("RR", "P@5")
    assert user.find("Measure").currentText() == "RR"
    assert user.find("Leaderboard").records()[0]["RR"] == pytest.approx((1 + 1 / 9) / 2)
    show_quality_tab(user, "Soundness")
    assert user.find("Measure").currentText() == "RR"
    assert "a run's RR changes" in user.text()
    show_quality_tab(user, "Release")
    assert user.find("Measures").text() == "RR, P@5"

    def measures(*command):
        header, *rows = (line.split(",") for line in cli(*command, graded.path, "--format", "csv").out.splitlines())
        return list(dict.fromkeys(row[header.index("measure")] for row in rows))

    assert (measures("evaluate"), measures("compare"), measures("reusability")) == (["RR", "P@5"], ["RR"], ["RR"])
    assert measures("evaluate", "-m", "MAP") == ["MAP"]
    assert graded.agreement.report().measure.name == "RR"
    assert {"RR", "P@5"} < set(graded.results.leaderboard())
    graded.release.write(tmp_path / "release")
    assert "The runs by RR" in (tmp_path / "release" / "report.html").read_text("utf-8")
    assert "recip_rank" in (tmp_path / "release" / "scores" / "up.txt").read_text()

    with pytest.raises(AssessorError, match="Did you mean nDCG@10"):
        graded.configure(official_measures="nDGC@10")
    assert cli("measures", graded.path, "P.5,10", "AP(rel=2)").out == "P_5\nP_10\nAP(rel=2)\n"
    user.on_dialog(lambda _: (user.type("Official measures", "map, AP(rel=2)"), user.click("Save")))
    edit_settings(user.window, graded)
    assert graded.settings.official_measures == ("map", "AP(rel=2)")
    assert "no official measures" in cli("measures", graded.path, "--clear").err
    assert measures("compare") == ["MAP"]
    user.go_to("Results")
    user.settle()
    assert user.find("Measure").currentText() == "MAP"
