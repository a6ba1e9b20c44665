"""A shared task in the window, with all that goes wrong on the way."""

import csv

import pytest
from PySide6.QtWidgets import QComboBox

from assessor import Campaign
from tests.building import read_trec_qrels, write, write_documents, write_run
from tests.gui.organizing import create_campaign, drop, select, show_quality_tab
from tests.teamwork import judge

TOPICS = {"1": "garden ponds", "2": "bread ovens", "3": "river otters"}
RANKINGS = {"ace": "abcd", "bee": "badc", "cob": "cbad", "late": "dabc"}
GROUPS = {"ace": "north", "bee": "north", "cob": "south", "late": "south"}


def show_team_tab(user, name):
    tabs = user.go_to("Team").tabs
    tabs.setCurrentIndex(next(each for each in range(tabs.count()) if tabs.tabText(each).startswith(name)))
    user.settle()


def write_packets(user, folder):
    """For whoever is ticked. Returns the files by name."""
    folder.mkdir()
    user.go_to("Team")
    user.will_choose(folder)
    user.on_dialog("Choose a folder…")
    user.click("Write packets…")
    return {file.name.split("-")[1]: file for file in sorted(folder.iterdir())}


def work_through(packet, relevant, most=None):
    """`relevant` has the one document of each topic that gets a 2."""
    with Campaign.open(packet) as opened:
        training = opened.desk(opened.packet_owner).training
        for exercise in training.state().exercises:
            training.answer(exercise.pair, 0)
        judge(opened, opened.packet_owner, lambda topic, document: 2 * (document == relevant[topic]), most)


@pytest.mark.slow
def test_packets_training_a_dropout_a_typo_a_rewording_and_a_late_run_end_in_a_release(user, tmp_path, no_charts):
    def name_team(_):
        user.type("New people", "Ana, Benn, Cy")
        user.click("Assign")

    def explain(_):
        user.wait_until(lambda: user.find("Document").toPlainText() == "Text of a.")
        user.find("Grade", QComboBox).setCurrentIndex(2)
        user.type("Explanation", "All about ponds.")
        user.click("Save")

    def reword(_):
        user.type("Description", "Only wood-fired ones.")
        user.click("Save")

    def make_official(_):
        user.type("Measures to show", "RR")
        user.click("Make them the campaign's official measures. The first ranks the runs")
        user.click("Show these")

    *runs, late = (write_run(tmp_path / f"{run}.run", dict.fromkeys(TOPICS, ids)) for run, ids in RANKINGS.items())
    topics = write(tmp_path / "topics.tsv", "".join(f"{key}\t{title}\n" for key, title in TOPICS.items()))
    documents = write_documents(tmp_path / "documents.jsonl", {each: f"Text of {each}." for each in "abcd"})
    create_campaign(user, tmp_path / "task.assessor")
    user.on_dialog("Import", "Import", "Import")
    drop(user, topics, documents, *runs)
    user.go_to("Runs")
    user.will_choose(write(tmp_path / "groups.tsv", "".join(f"{run}\t{group}\n" for run, group in GROUPS.items())))
    user.on_dialog("Import")
    user.click("Import groups…")
    user.go_to("Pool")
    user.type("Depth", "1")
    user.click("Add to pool")
    user.go_to("Team")
    user.on_dialog(name_team)
    user.click("Name the assessors…")
    user.click("Training…")
    user.on_dialog(explain)
    user.click("Add a pair…")
    first = write_packets(user, tmp_path / "first")
    assert "Wrote 3 packets" in user.text()

    show_team_tab(user, "Assessors")
    select(user, "Assessors", "Benn")
    user.on_dialog(lambda _: (user.type("New name", "Ben"), user.click("Rename")))
    user.click("Rename…")
    for name, packet in first.items():
        work_through(packet, dict.fromkeys(TOPICS, "a"), most=1 if name == "Cy" else None)
    drop(user, *first.values())
    user.on_dialog(lambda _: (user.click("Cy"), user.click("Assign")))
    user.click("Assign topics…")
    user.wait_until(lambda: user.find("Assessors").records()[2]["status"] == "dropped out")
    assert {each["assessor"]: each["done"] < 1 for each in user.find("Assessors").records()}["Cy"]
    show_team_tab(user, "Training")
    assert {each["assessor"]: each["lower"] for each in user.find("Training results").records()} == {
        "Ana": 1,
        "Ben": 1,
        "Cy": 1,
    }

    user.go_to("Collection")
    select(user, "Topics", "2")
    user.on_dialog(reword, "Only the wording")
    user.click("Edit…")
    correction = "The previous edit changed the meaning, so answers from before it are stale"
    user.on_dialog(lambda _: (user.click(correction), user.click("Save")))
    user.click("Edit…")
    user.wait_until(lambda: "stale: the meaning of topic 2 “bread ovens” has changed" in user.text())
    user.on_dialog("Requeue")
    user.click("Requeue them…")

    user.on_dialog("Import")
    drop(user, late)
    user.go_to("Pool")
    user.click("Add to pool")
    user.go_to("Team")
    user.on_dialog("Assign")
    user.click("Assign topics…")
    second = write_packets(user, tmp_path / "second")
    assert list(second) == ["Ana", "Ben"]
    for packet in second.values():
        work_through(packet, {"1": "a", "2": "d", "3": "a"})
    drop(user, *second.values())

    user.go_to("Results")
    user.on_dialog(make_official)
    user.click("Measures…")
    user.click("Best run per group")
    board = [(each["run"], each["group"], each["RR"]) for each in user.find("Leaderboard").records()]
    assert board == [("ace", "north", pytest.approx(2.25 / 3)), ("late", "south", pytest.approx(2 / 3))]
    user.will_choose(table := tmp_path / "board.tex")
    user.click("Save table…")
    assert "0.7500" in table.read_text("utf-8")
    show_quality_tab(user, "Release")
    assert "Warning" not in user.text()
    user.click("Participants")
    user.will_choose(tmp_path)
    user.click("Write release…")

    release, none = tmp_path / "release-1", dict.fromkeys("abcd", 0)
    assert read_trec_qrels(release / "qrels.txt") == {"1": none | {"a": 2}, "2": none | {"d": 2}, "3": none | {"a": 2}}
    with (release / "participants" / "south" / "scores.csv").open(encoding="utf-8") as lines:
        assert {each["run"] for each in csv.DictReader(lines)} == {"cob", "late"}
