"""A model judges the pool, people check a sample, and the runs get intervals: all in the window."""

import json
import random
import re

import pytest
import pytrec_eval
from PySide6.QtCore import Qt

from tests.building import write, write_documents, write_run
from tests.chatting import completion, prompt_of
from tests.gui.organizing import choose_from_menu, export
from tests.teamwork import flat

TOPICS = ("1", "2", "3")


def grade_in(text):
    """What people say. Each text holds it."""
    return int(re.search(r"Worth (\d)", text)[1])


def generous(received):
    return completion(json.dumps({"reason": "Looks good.", "grade": min(grade_in(prompt_of(received)) + 1, 3)}))


@pytest.mark.slow
def test_from_a_pool_for_models_to_a_leaderboard_with_intervals(user, campaign, service, tmp_path):
    chance, service.answer = random.Random(1), generous
    worth = {f"d{number}": max(number % 10 - 6, 0) for number in range(40)}
    runs = {
        name: {topic: sorted(worth, key=lambda d: chance.gauss(-worth[d], noise))[:10] for topic in TOPICS}
        for name, noise in (("good", 0.7), ("fair", 2), ("poor", 50))
    }
    truth = {topic: {d: worth[d] for run in runs.values() for d in run[topic]} for topic in TOPICS}
    campaign.topics.add(write(tmp_path / "topics.tsv", "".join(f"{topic}\tneed {topic}\n" for topic in TOPICS)))
    campaign.documents.add(write_documents(tmp_path / "d.jsonl", {d: f"Worth {worth[d]}, {d}." for d in worth}))
    campaign.runs.add(*(write_run(tmp_path / name, run) for name, run in runs.items()))

    def add_model(form):
        user.type("Endpoint", service.url)
        user.type("Model", "kind")
        user.on_dialog("Start")
        user.click("Judge…")

    def draw_sample(form):
        assert user.find("Guided by the model").currentText() == "kind"
        user.type("Pairs per topic", "8")
        user.click("Add round")

    user.open(campaign, "Pool")
    user.click("More options")
    user.click("For models only")
    user.click("Add to pool")
    user.go_to("Team")
    user.on_dialog(add_model)
    user.click("Add a model…")
    assert f"kind graded {len(flat(truth))} pairs" in user.text()
    user.go_to("Pool")
    user.on_dialog(draw_sample)
    user.click("Sample for people to check…")
    user.go_to("Judge")
    # Without a window manager, nothing gives the focus back after a dialog.
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    user.type("Your name", "ana")
    user.press(Qt.Key.Key_Return)
    user.settle()
    for _ in range(24):
        if "is done" in user.text():
            user.press(Qt.Key.Key_Return)
            user.settle()
        assert "Looks good" not in user.text()
        user.press(str(grade_in(user.find("Document").toPlainText())))
        user.settle()

    user.go_to("Results")
    assert "People judge only a sample" in user.text()
    user.find("Measure").setCurrentText("nDCG@10")
    tabs = user.find("Views of the results")
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index("Forecast"))
    user.settle()
    user.find("Model").setCurrentText("kind")
    user.click("Make a forecast")
    rows = user.find("Forecast").records()
    assert [row["run"] for row in rows] == list(runs)
    for row in rows:
        scored = {topic: {d: -rank for rank, d in enumerate(ids)} for topic, ids in runs[row["run"]].items()}
        by_topic = pytrec_eval.RelevanceEvaluator(truth, {"ndcg_cut.10"}).evaluate(scored).values()
        assert row["low"] <= sum(each["ndcg_cut_10"] for each in by_topic) / 3 <= row["high"] < row["low"] + 0.4

    user.find("Grades").setCurrentText("Qrels, filled from kind")
    user.settle()
    labelled = f"{len(flat(truth)) - 24} of {len(flat(truth))} grades are model-labelled (kind)"
    assert labelled in user.text()
    assert len(export(user, "Qrels", tmp_path / "qrels.txt").read_text().splitlines()) == 24

    def fill_and_save(form):
        user.find("Ungraded pairs").setCurrentIndex(1)
        user.click("Save…")

    user.on_dialog(fill_and_save)
    choose_from_menu(user, "Export…")
    assert len((tmp_path / "qrels.txt").read_text().splitlines()) == len(flat(truth))
