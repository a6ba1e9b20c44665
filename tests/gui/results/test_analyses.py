import pytest
from PySide6.QtCore import Qt
from scipy import stats

from tests.building import write_qrels
from tests.checking import judge_pool, model_judged


def test_the_t_test_is_shown_at_once_and_leads_to_the_differences(user, graded, tab, choose):
    user.open(graded, "Results")
    tab("Compare")
    (row,) = user.find("Comparisons").records()
    assert (row["run"], row["p"]) == ("up", pytest.approx(stats.ttest_rel([5 / 6, 1 / 9], [13 / 80, 1 / 2]).pvalue))
    choose("Baseline", "up")
    user.find("Comparisons").selectRow(0)
    user.qtbot.keyClick(user.find("Comparisons"), Qt.Key.Key_Return)
    assert tab() == "Charts"
    chosen = [user.find(name).currentText() for name in ("Chart", "Run", "Other run")]
    assert chosen == ["Differences by topic", "down", "up"]


def test_one_topic_is_too_few_to_compare(user, graded, tab):
    graded.topics.set_aside("2")
    user.open(graded, "Results")
    tab("Compare")
    assert "This one has 2 runs and 1 topic." in user.text()


def test_a_random_test_runs_on_request_and_is_marked_once_it_is_out_of_date(user, graded, tab, choose):
    user.open(graded, "Results")
    tab("Compare")
    choose("Test", "Randomized Tukey HSD test")
    user.find("Seed").setValue(5)
    user.click("Run the test")
    assert user.find("Comparisons").records() == graded.results.compare(test="tukey", seed=5).to_dict("records")
    assert "has changed" not in user.text()

    graded.desk("Ann").grade(1, pair=("2", "d0"))
    user.go_to("Results")
    assert "has changed since" in user.text()
    user.click("Update")
    assert user.find("Comparisons").records()[0]["wins"] == 2
    assert "has changed" not in user.text()
    choose("Measure", "P@10")
    assert user.find("Run the test").isEnabled()


def test_the_forecast_waits_for_enough_grades_and_stays_apart_from_the_scores(user, graded, tab, tmp_path):
    user.open(graded, "Results")
    tab("Forecast")
    user.click("Make a forecast")
    assert "Too little is judged" in user.text()

    graded.qrels.add(write_qrels(tmp_path / "more", {"2": {"d0": 1, "d1": 1}}), assessor="Bob")
    user.go_to("Results")
    user.click("Make a forecast")
    assert user.find("Forecast").records() == graded.results.forecast().to_dict("records")
    assert "Estimates, not scores" in user.text()
    assert "Too little is judged" not in user.text()
    tab("Leaderboard")
    assert user.find("Leaderboard").records()[0]["MAP"] == pytest.approx((5 / 6 + (1 + 1 + 3 / 9) / 3) / 2)


def test_there_is_no_forecast_of_narrowed_or_finished_scores(user, graded, tab):
    user.open(graded, "Results")
    tab("Forecast")
    user.on_dialog(lambda _: (user.click("Finished topics only"), user.click("Apply")))
    user.click("Options…")
    assert "whole runs over all topics" in user.text()
    graded.topics.set_aside("2")
    user.go_to("Results")
    assert "nothing to estimate" in user.text()


def test_from_a_models_pool_to_a_leaderboard_with_intervals(user, campaign, tab, choose, tmp_path):
    def draw(form):
        user.type("Pairs per topic", "8")
        user.settle()
        assert user.find("Guided by the model").currentText() == "robot"
        assert "This would add 48 new pairs" in user.text()
        user.click("Add round")

    truth = model_judged(campaign, tmp_path)
    user.open(campaign, "Pool")
    user.on_dialog(draw)
    user.click("Sample for people to check…")
    judge_pool(campaign, truth, tmp_path)
    user.go_to("Results")
    assert "People judge only a sample" in user.text()
    tab("Forecast")
    user.click("Make a forecast")
    assert user.find("Forecast").records() == campaign.results.forecast(with_model="robot").to_dict("records")
    choose("Show", "Differences from run3")
    expected = campaign.results.forecast_differences(baseline="run3", with_model="robot")
    assert user.find("Forecast").records() == expected.to_dict("records")
    choose("Model", "None")
    assert user.find("Model").currentText() == "None"
