"""Whole jobs, done in the window alone."""

import gzip
import json

import openpyxl
import pytest
import pytrec_eval
from PySide6.QtCore import Qt

from tests.building import read_trec_qrels, write
from tests.gui.organizing import create_campaign, drop, export

TREC_NAMES = {"P@10": "P_10", "MAP": "map", "nDCG": "ndcg", "nDCG@10": "ndcg_cut_10", "R@100": "recall_100"}


def pool_and_sit_down(user, depth):
    user.go_to("Pool")
    user.type("Depth", str(depth))
    user.click("Add to pool")
    user.go_to("Judge")
    # Without a window manager, nothing gives the focus back after a dialog.
    user.window.activateWindow()
    user.wait_until(user.window.isActiveWindow)
    user.type("Your name", "ana")
    user.press(Qt.Key.Key_Return)
    user.settle()


def judge_topic(user, pairs, grade_of):
    """Grade each document by the text on the screen, and go on to the next topic."""
    for _ in range(pairs):
        user.press(str(grade_of(user.find("Document").toPlainText())))
        user.settle()
    assert "is done" in user.text()
    user.press(Qt.Key.Key_Return)
    user.settle()


def leaderboard(user):
    user.go_to("Results")
    return {row["run"]: row for row in user.find("Leaderboard").records()}


def words(text):
    return " ".join(text.split())


def test_cranfield_goes_from_files_to_qrels_that_give_the_scores_on_the_screen(user, data, tmp_path):
    folder, topics = data / "cranfield", ("1", "2", "3", "4")
    truth, runs = read_trec_qrels(folder / "qrels.txt"), {}
    for file in (folder / "runs").iterdir():
        with gzip.open(file, "rt") as lines:
            runs[file.name.removesuffix(".run.gz")] = pytrec_eval.parse_run(lines)
    with gzip.open(folder / "documents.jsonl.gz", "rt") as lines:
        texts = {each["_id"]: words(f"{each['title']} {each['text']}") for each in map(json.loads, lines)}
    ids = {text or "This document has no text.": key for key, text in texts.items()}
    pool = {
        topic: {d for run in runs.values() for d in sorted(run[topic], key=lambda d: (run[topic][d], d))[-10:]}
        for topic in topics
    }

    create_campaign(user, tmp_path / "cranfield.assessor", "five-point")
    user.on_dialog("Import", "Import", "Import")
    drop(user, folder / "topics.tsv", folder / "documents.jsonl.gz", folder / "runs")
    pool_and_sit_down(user, 10)
    for topic in topics:
        judge_topic(user, len(pool[topic]), lambda text, grades=truth[topic]: grades.get(ids[words(text)], 0))
    shown = leaderboard(user)
    with export(user, "Qrels", tmp_path / "qrels.txt").open() as lines:
        qrels = pytrec_eval.parse_qrel(lines)

    assert qrels == {topic: {each: truth[topic].get(each, 0) for each in pool[topic]} for topic in topics}
    assert shown.keys() == runs.keys()
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, set(TREC_NAMES.values()))
    for name, run in runs.items():
        scores = evaluator.evaluate({topic: run[topic] for topic in topics})
        for measure, trec_name in TREC_NAMES.items():
            mean = sum(scores[topic][trec_name] for topic in topics) / len(topics)
            assert shown[name][measure] == pytest.approx(mean, abs=1e-9), (name, measure)
        assert shown[name]["Judged@10"] == 1


def test_a_search_engineers_files_need_no_conversion(user, tmp_path):
    catalogue = write(
        tmp_path / "catalogue.csv",
        "\ufeffSKU;Product Name;Description;Brand;Price;Clicks\r\n"
        '007;Red trail shoe;"Light; grips well";Acme;59,90;812\r\n'
        "008;Blue sandal;For the beach;Borg;19,00;5\r\n"
        "009;Garden table;Seats six;Acme;240,00;77\r\n",
    )
    workbook = openpyxl.Workbook()
    for cells in ["Top searches, March"], [], ["Query", "Searches"], ["red shoes", 900], ["garden table", 400]:
        workbook.active.append(cells)
    workbook.save(tmp_path / "queries.xlsx")
    old = write(
        tmp_path / "old-engine.csv",
        "Query Text,Doc ID,Doc Position\nred shoes,008,1\nred shoes,007,2\ngarden table,009,1\n",
    )
    new = write(tmp_path / "new-engine.csv", "query,sku,score\nRed Shoes,007,9.1\ngarden table,009,4\n")

    def show_brand_and_price(form):
        fields = user.find("Fields")
        for name in ("Brand", "Price"):
            fields.setCurrentItem(fields.findItems(name, Qt.MatchFlag.MatchExactly)[0])
            user.qtbot.keyClick(fields, Qt.Key.Key_Space)
        user.click("Move up")
        user.click("Move up")
        user.click("Save")

    def grade(text):
        screens.append(words(text))
        return 0 if "sandal" in text else 1

    screens = []
    create_campaign(user, tmp_path / "shop.assessor", "binary")
    user.on_dialog("Import", "Import", "Import")
    drop(user, catalogue, tmp_path / "queries.xlsx", old, new)
    user.find("Collection").setCurrentIndex(1)
    user.on_dialog(show_brand_and_price)
    user.click("Fields that assessors see…")
    pool_and_sit_down(user, 10)
    for topic in user.window.view.campaign.topics.in_use():
        judge_topic(user, {"red shoes": 2, "garden table": 1}[topic.title], grade)

    shoe = next(text for text in screens if "trail" in text)
    assert shoe.index("grips well") < shoe.index("59,90") < shoe.index("Acme")
    assert "812" not in shoe
    assert {name: row["MAP"] for name, row in leaderboard(user).items()} == {"old-engine": 0.75, "new-engine": 1}
