import csv
import json

import pytest
from PySide6.QtCore import Qt

from assessor import Campaign
from assessor.campaign.sample import ensure_sample
from assessor.scoring.catalogue import CATALOGUE
from tests.building import write_qrels, write_run


def column(user, name, table="Leaderboard"):
    return [record[name] for record in user.find(table).records()]


def click_cell(user, name, row, heading):
    table = user.find(name)
    place = table.visualRect(table.content.index(row, table.content.header.index(heading))).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()


def test_the_sample_starts_on_a_models_grades_until_a_person_has_graded(user, tmp_path, choose):
    ensure_sample(tmp_path / "sample")
    campaign = Campaign.open(tmp_path / "sample")
    user.open(campaign, "Results")
    by_model = user.find("Leaderboard").records()
    assert len(by_model) == 6
    assert by_model[0].keys() >= {"P@10", "MAP", "nDCG", "nDCG@10", "R@100", "Judged@10"}
    assert "No person has graded anything yet, so these scores use a model's grades" in user.text()

    campaign.desk("Ann").grade(3)
    user.go_to("Results")
    assert user.find("Grades").currentText() == "The campaign's qrels"
    assert 'choose "model-labelled" under Grades' in user.text()
    choose("Grades", "model-labelled (a model)")
    assert user.find("Leaderboard").records() == by_model


def test_an_empty_page_leads_to_the_step_that_is_missing(user, campaign):
    user.open(campaign, "Results")
    user.click("Go to Runs")
    assert type(user.window.view.page).__name__ == "RunsPage"


def test_without_grades_the_page_leads_to_judging(user, small):
    user.open(small, "Results")
    assert user.find("Go to Judge").isEnabled()
    assert "no grades for the topics in use" in user.text()


def test_the_leaderboard_follows_another_processs_judgments_and_keeps_its_order(user, graded, location):
    user.open(graded, "Results")
    assert column(user, "MAP") == pytest.approx([17 / 36, 53 / 160])
    assert column(user, "Unjudged@3") == pytest.approx([1 / 2, 1 / 6])
    assert "2 topics, 1 unfinished (8 of 12 pooled pairs graded); pool depth 3; relevance level 1." in user.text()
    user.find("Leaderboard").sort_by("run")
    with Campaign.open(location) as elsewhere:
        elsewhere.desk("Bob").grade(1, pair=("2", "d0"))
    user.wait_until(lambda: column(user, "P@10") == pytest.approx([0.2, 0.2]))
    assert column(user, "run") == ["down", "up"]


def test_the_picker_defines_adds_and_checks_measures(user, graded, choose):
    def pick(dialog):
        catalogue = user.find("All measures")
        assert column(user, "definition", "All measures") == [family.definition for family in CATALOGUE]
        user.type("Measures to show", "nDGC")
        user.click("Show these")
        assert "Did you mean nDCG?" in user.text()
        user.type("Measures to show", "P(rel=2)@3")
        catalogue.selectRow(column(user, "measure", "All measures").index("RR@10"))
        assert "Reciprocal rank: 1 / the rank" in user.text()
        user.click("Add the selected")
        user.click("Show these")

    user.open(graded, "Results")
    user.on_dialog(pick)
    user.click("Measures…")
    choose("Measure", "RR@10")
    assert column(user, "RR@10") == pytest.approx([(1 + 1 / 9) / 2, (1 / 8 + 1 / 2) / 2])
    assert column(user, "P(rel=2)@3") == pytest.approx([1 / 6, 0])


@pytest.mark.parametrize(
    ("name", "act", "expected"),
    [
        ("Relevance level", lambda field: field.setCurrentText("2 Relevant"), 1 / 6),
        ("Maximum depth", lambda field: field.setValue(2), 1 / 4),
        ("Topics", lambda field: field.setText("2"), 1 / 9),
        ("Finished topics only", lambda field: field.click(), 5 / 6),
        ("Judged documents only", lambda field: field.click(), 11 / 12),
    ],
)
def test_each_option_applies_and_is_remembered(user, graded, name, act, expected):
    user.open(graded, "Results")
    user.on_dialog(lambda _: (act(user.find(name)), user.click("Apply")), "Apply")
    for _ in range(2):
        user.click("Options…")
        assert column(user, "MAP")[column(user, "run").index("up")] == pytest.approx(expected)


def test_options_that_leave_nothing_to_score_can_be_reset(user, graded):
    def only_topic_2(dialog):
        user.type("Topics", "3")
        user.click("Apply")
        assert 'Topic "3" is not in the campaign' in user.text()
        user.type("Topics", "2")
        user.click("Apply")

    user.open(graded, "Results")
    user.on_dialog(only_topic_2)
    user.click("Options…")
    graded.topics.set_aside("2")
    user.go_to("Results")
    assert 'Topic "2" is set aside' in user.text()
    user.click("Reset the options")
    assert column(user, "MAP") == pytest.approx([5 / 6, 13 / 80])


def test_a_click_on_a_topics_score_shows_its_ranking_with_grades_and_text(user, graded, tab):
    user.open(graded, "Results")
    tab("By topic")
    assert [(each["run"], each["topic"]) for each in user.find("Scores by topic").records()][1] == ("down", "2")
    click_cell(user, "Scores by topic", 1, "run")
    assert tab() == "By topic"
    click_cell(user, "Scores by topic", 1, "P@10")
    assert column(user, "P@10", "Topics of the run") == pytest.approx([0.2, 0.1])
    assert [tuple(each.values()) for each in user.find("Ranking").records()[:4]] == [
        (1, "d9", "0 Not relevant", "Text of d9."),
        (2, "d8", "1 Marginal", "Text of d8."),
        (3, "d7", "unjudged", "Text of d7."),
        (4, "d6", "unjudged, not pooled", "Text of d6."),
    ]
    assert "down, topic 2 “bread ovens”: 10 documents, 8 unjudged, and 1 of the 1 with grade 1 or more." in user.text()
    click_cell(user, "Ranking", 2, "document")
    assert "Text of d7." in user.find("Document").toPlainText()
    assert "bread ovens" in user.find("Document").toPlainText()

    graded.desk("Ann").grade(3, pair=("2", "d7"))
    user.go_to("Results")
    assert [each["grade"] for each in user.find("Ranking").selected()] == ["3 Highly relevant"]


def test_the_keyboard_reaches_a_ranking_and_escape_goes_back(user, graded, tab):
    user.open(graded, "Results")
    user.find("Leaderboard").setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Down):
        user.press(key)
        user.settle()
    assert "down, topic 2 “bread ovens”:" in user.text()
    user.press(Qt.Key.Key_Escape)
    assert tab() == "Leaderboard"


def test_a_ranking_says_what_is_missing_and_what_is_left_out(user, graded, tab, choose, tmp_path):
    graded.runs.add(write_run(tmp_path / "short.run", {"1": ["<b>x</b>", "d2"]}))
    user.open(graded, "Results")
    user.on_dialog(lambda _: (user.click("Judged documents only"), user.click("Apply")))
    user.click("Options…")
    tab("Ranking")
    choose("Run", "short")
    assert column(user, "rank", "Ranking") == [None, 1]
    assert user.find("Document").toPlainText().startswith("Document <b>x</b>\nIts text has not been imported.")
    click_cell(user, "Topics of the run", 1, "topic")
    assert "short, topic 2 “bread ovens”: 0 documents" in user.text()
    assert "Document" not in user.find("Document").toPlainText()


def test_a_table_is_saved_as_shown_in_the_format_of_its_suffix(user, graded, tmp_path):
    user.open(graded, "Results")
    user.type("Filter Leaderboard", "up")
    for name in ("t.csv", "t.json", "t.md", "t.tex", "t.xlsx"):
        user.will_choose(tmp_path / name)
        user.click("Save table…")
    (row,) = csv.DictReader((tmp_path / "t.csv").read_text().splitlines())
    assert (row["run"], float(row["MAP"])) == ("up", pytest.approx(17 / 36))
    assert json.loads((tmp_path / "t.json").read_text())[0]["MAP"] == pytest.approx(17 / 36)
    assert "| 0.4722 |" in (tmp_path / "t.md").read_text()
    assert r"95\% low" in (tmp_path / "t.tex").read_text()
    assert "t.xlsx was not saved" in user.text()
    assert not (tmp_path / "t.xlsx").exists()


def test_before_and_after_appears_with_base_qrels(user, graded, tab, choose, tmp_path):
    user.open(graded, "Results")
    with pytest.raises(ValueError, match="not enough values"):
        tab("Before and after")
    graded.qrels.add(write_qrels(tmp_path / "base", {"1": {"d2": 2}, "2": {"d8": 1}}), assessor="NIST", base=True)
    user.go_to("Results")
    tab("Before and after")
    up = user.find("Before and after").records()[1]
    assert (up["run"], up["before"], up["after"]) == ("up", pytest.approx(2 / 9), pytest.approx(17 / 36))
    user.click("By topic")
    assert column(user, "topic", "Before and after") == ["1", "2", "all"] * 2
    click_cell(user, "Before and after", 5, "after")
    assert "up, topic 1 “garden ponds”:" in user.text()
    tab("Before and after")
    choose("Grades", "Ann")
    assert tab() != "Before and after"
    assert "Before and after compares" not in user.text()


def test_a_measures_column_is_headed_by_its_name_as_written(user, graded, tab):
    def headings(name):
        table = user.find(name).content
        return [table.headerData(place, Qt.Orientation.Horizontal) for place in range(table.columnCount())]

    user.open(graded, "Results")
    user.on_dialog(lambda _: (user.type("Measures to show", "map, ndcg_cut_10"), user.find("Show these").click()))
    user.click("Measures…")
    assert headings("Leaderboard") == ["Run", "Rank", "map", "95% low", "95% high", "Unjudged@3", "ndcg_cut_10"]
    tab("By topic")
    assert headings("Scores by topic") == ["Run", "Topic", "map", "ndcg_cut_10"]
    tab("Ranking")
    assert headings("Topics of the run") == ["Topic", "map", "Title"]
    tab("Compare")
    assert headings("Comparisons")[-2:] == ["p", "Adjusted p"]


def test_topics_with_no_grade_are_not_said_to_count_as_not_relevant(user, small):
    desk = small.desk("Ann")
    desk.grade(3)
    user.open(small, "Results")
    assert "Most of the scored topics' pool has no grade yet" in user.text()
    for _ in range(3):
        desk.grade(1)
    user.go_to("Results")
    assert "4 of 6 pooled pairs graded" in user.text()
    assert "these scores rest on 1 of 2 topics" in user.text()
    assert "Most of" not in user.text()
