import pytest

from assessor.model import Topic
from tests.building import write_documents
from tests.gui.organizing import select


@pytest.fixture
def ponds(campaign, tmp_path):
    campaign.documents.add(write_documents(tmp_path / "d.jsonl", {"a": "ponds", "b": "pond pond", "c": "bread"}))
    campaign.topics.write(Topic("1", "ponds"))
    return campaign


def test_a_run_is_made_with_the_chosen_ranker_described_and_exported(user, ponds, tmp_path):
    def choose(form):
        user.find("Ranker").setCurrentIndex(1)
        user.find("mu").setValue(50)
        user.find("Words").setCurrentText("Exact forms")
        user.click("Make the run")

    user.open(ponds, "Runs")
    user.on_dialog(choose)
    user.click("Make a run…")
    select(user, "Runs", "lmd-mu=50-exact")
    assert "Dirichlet language model (mu 50); exact forms" in user.text()
    assert user.find("Runs").records()[0]["mean_ms"] > 0
    user.will_choose(tmp_path / "out.run")
    user.on_dialog("Save…")
    user.click("Export…")
    assert (tmp_path / "out.run").read_text().split()[:4] == ["1", "Q0", "a", "1"]


def test_a_name_that_is_taken_needs_consent(user, ponds):
    def rename(form):
        user.type("Name", "lmd")
        user.click("Make the run")

    ponds.runs.make("lmd")
    user.open(ponds, "Runs")
    user.on_dialog(rename, "Replace")
    user.click("Make a run…")
    assert ponds.runs.records()["lmd"].method.startswith("BM25")


def test_one_click_makes_runs_whose_scores_are_charted_against_time(user, ponds):
    ponds.qrels.add({"1": {"a": 1}}, assessor="ana")
    user.open(ponds, "Runs")
    user.click("Make a varied set of runs")
    assert len(user.find("Runs").records()) == 7
    user.go_to("Results")
    assert all(row["queries_per_second"] > 0 for row in user.find("Leaderboard").records())
    tabs = user.find("Views of the results")
    tabs.setCurrentIndex([tabs.tabText(place) for place in range(tabs.count())].index("Charts"))
    user.settle()
    user.find("Chart").setCurrentText("Score against response time")
    user.settle()
    points = [point for line in user.find("Chart of the scores").figure.axes[0].lines for point in line.get_xydata()]
    assert sorted(x for x, _ in points) == sorted(ponds.runs.table()["mean_ms"])
    assert {y for _, y in points} == {0.5, 1}
