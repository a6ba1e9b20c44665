import csv

import pandas as pd
import pytest

from assessor import AssessorError

pytestmark = pytest.mark.engines("file")

QUERIES = ["red kettle", "mugs, large", "tea", "iron", "toaster", "fan"]


@pytest.fixture
def shop(campaign):
    """Topics without ids. `new` puts the relevant document second for all but the last."""
    campaign.topics.add(pd.DataFrame({"query": QUERIES}))
    ids = {topic.title: topic.id for topic in campaign.topics.in_use()}
    new = {ids[query]: {"a": 2, "b": 3} for query in QUERIES[:-1]} | {ids["fan"]: {"a": 2, "b": 1}}
    campaign.runs.add({"old": {topic: {"a": 2, "b": 1} for topic in ids.values()}, "new": new})
    return campaign


@pytest.fixture
def graded(shop):
    shop.qrels.add({topic.id: {"a": 1} for topic in shop.topics.in_use()}, assessor="ana")
    return shop


def test_the_overlap_is_there_before_any_grade(shop, location, cli):
    printed = cli("compare", location, "--baseline", "old", "--run", "new", "--per-topic", "--format", "csv")
    rows = list(csv.DictReader(printed.out.splitlines()))
    assert [(row["change"], round(float(row["rbo"]), 6)) for row in rows] == [("", 0.9)] * 5 + [("", 1)]
    assert "overlap is 0.92 on average" in printed.err


def test_losses_come_first(graded):
    table = graded.results.side_by_side("new", "old", "RR")
    assert table[["before", "after", "change"]].to_numpy().tolist() == [[1, 0.5, -0.5]] * 5 + [[1, 1, 0]]
    assert table["title"].iloc[-1] == "fan"


def test_compare_fails_only_for_a_run_that_is_significantly_worse(graded, location, cli):
    worse = cli("compare", location, "--baseline", "old", "--fail-if-worse", "-m", "RR")
    assert (worse.code, "new is significantly worse than old by RR" in worse.err) == (3, True)
    assert cli("compare", location, "--baseline", "new", "--run", "old", "--fail-if-worse", "-m", "RR").code == 0
    assert cli("compare", location, "--baseline", "old", "--fail-if-worse", "--topics", "tea,fan").code == 0
    assert cli("compare", location, "--fail-if-worse").code == 1


def test_topics_are_named_and_shown_by_their_titles(graded, location, cli):
    def titles(*topics):
        printed = cli("evaluate", location, "-m", "RR", "--per-topic", *(f"--topics={each}" for each in topics))
        return {line.split(maxsplit=3)[3] for line in printed.out.splitlines()[1:] if " q" in line}

    assert titles("Red  Kettle, tea") == {"red kettle", "tea"}
    assert titles("mugs, large", "fan") == {"mugs, large", "fan"}
    assert cli("evaluate", location, "--per-topic", "--format", "csv").out.startswith("run,topic,measure,value\n")
    with pytest.raises(AssessorError, match='"blue kettle" is not in the campaign'):
        graded.results.table(topics=["blue kettle"])
    graded.pool.add_depth(1, topics=["tea"])
    graded.team.assign_topics("ben", ["tea"])
    assert graded.team.table().set_index("assessor").loc["ben", "topics"] == 1
