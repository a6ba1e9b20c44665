"""A teacher's whole job, as docs/class.md tells it, in the window alone."""

import gzip
import json

import pytest
import pytrec_eval
from PySide6.QtCore import Qt
from scipy.stats import ttest_rel

from tests.building import read_trec_qrels
from tests.gui.organizing import choose_from_menu, create_campaign, drop, export

pytestmark = pytest.mark.slow

STUDENTS = {"Ana": "1", "Ben": "2", "Cy": "3"}
"""Each one has in mind one of Cranfield's queries, and grades as its qrels do."""
SEARCHED = 3


class Student:
    def __init__(self, user, name, truth, ids):
        self.user, self.name, self._truth, self._ids = user, name, truth, ids
        self.given = {}

    def open(self, folder):
        open_file(self.user, next(folder.glob(f"*-{self.name}-*.assessor")))

    def press(self, key):
        # Without a window manager, nothing gives the focus back after a dialog.
        self.user.window.activateWindow()
        self.user.wait_until(self.user.window.isActiveWindow)
        self.user.press(key)
        self.user.settle()

    def write_topic(self, title):
        self.user.on_dialog(lambda form: (self.user.type("Title", title), self.user.click("Save")))
        self.user.click("Write a topic…")
        self.press(Qt.Key.Key_Return)

    def grade(self):
        document = self._ids[" ".join(self.user.find("Document").toPlainText().split())]
        assert document not in self.given, "asked twice"
        self.given[document] = self._truth.get(document, 0)
        self.press(str(self.given[document]))

    def send_back(self, folder):
        self.user.will_choose(path := folder / f"{self.name}.assessor")
        self.user.click("Save for the organizer")
        return path


def open_file(user, path):
    user.will_choose(path)
    choose_from_menu(user, "Open…")


def hand_out(user, folder, fill=lambda: None):
    user.go_to("Team")
    user.will_choose(folder)
    user.on_dialog(lambda form: (fill(), user.click("Choose a folder…")))
    user.click("Write packets…")


def merge(user, campaign, files):
    open_file(user, campaign)
    user.go_to("Team")
    user.will_choose(*files)
    user.click("Merge files…")


def test_a_class_writes_topics_judges_them_and_compares_two_rankers(user, data, tmp_path):
    cranfield, path = data / "cranfield", tmp_path / "class.assessor"
    queries = dict(line.split("\t") for line in (cranfield / "topics.tsv").read_text().splitlines())
    truth = read_trec_qrels(cranfield / "qrels.txt")
    with gzip.open(cranfield / "documents.jsonl.gz", "rt") as lines:
        ids = {" ".join(f"{each['title']} {each['text']}".split()): each["_id"] for each in map(json.loads, lines)}
    students = [Student(user, name, truth[query], ids) for name, query in STUDENTS.items()]
    first, second, returned = (tmp_path / name for name in ("first", "second", "returned"))
    for folder in (first, second, returned):
        folder.mkdir()

    def name_the_class():
        assert "the shown fields of 1,400 documents" in user.text()
        user.type("New people", ", ".join(STUDENTS))

    create_campaign(user, path, "five-point")
    user.on_dialog("Import")
    drop(user, cranfield / "documents.jsonl.gz")
    user.go_to("Team")
    user.on_dialog(lambda form: (user.click("Write topics"), user.click("Save")))
    user.click("Permissions…")
    hand_out(user, first, name_the_class)
    assert "Nothing is pooled yet." in user.text()
    assert "0 pairs" not in user.text()

    for student in students:
        student.open(first)
        student.write_topic(queries[STUDENTS[student.name]])
        for _ in range(SEARCHED):
            student.grade()
        student.send_back(returned)
    merge(user, path, returned.glob("*.assessor"))
    assert f"Ben: 1 new topic, {SEARCHED} new answers." in user.text()
    user.go_to("Collection")
    topic_of = {row["author"]: row["topic"] for row in user.find("Topics").records()}

    user.go_to("Runs")
    user.click("Make a varied set")
    user.go_to("Pool")
    user.type("Depth", "5")
    user.click("Add to pool")
    hand_out(user, second)
    for student in students:
        student.open(second)
        while "You have nothing left to judge" not in user.text():
            student.grade()
        assert len(student.given) > SEARCHED
        student.send_back(returned)
    merge(user, path, returned.glob("*.assessor"))

    with export(user, "Qrels", tmp_path / "qrels.txt").open() as lines:
        qrels = pytrec_eval.parse_qrel(lines)
    assert qrels == {topic_of[student.name]: student.given for student in students}
    scores = {}
    for name in ("bm25", "lmd"):
        run = pytrec_eval.parse_run(user.window.view.campaign.export_lines("run", run=name))
        by_topic = pytrec_eval.RelevanceEvaluator(qrels, {"map"}).evaluate(run)
        scores[name] = [by_topic[topic]["map"] for topic in qrels]
    user.go_to("Results")
    assert "3 topics, 0 unfinished; pool depth 5, plus pairs found by searching" in user.text()
    leaderboard = {row["run"]: row["MAP"] for row in user.find("Leaderboard").records()}
    assert [leaderboard[name] for name in scores] == pytest.approx([sum(each) / 3 for each in scores.values()])
    tabs = user.find("Views of the results")
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index("Compare"))
    user.settle()
    user.find("Baseline").setCurrentText("bm25")
    user.settle()
    [compared] = [row for row in user.find("Comparisons").records() if "lmd" in row.values()]
    assert compared["p"] == pytest.approx(ttest_rel(*scores.values()).pvalue)
