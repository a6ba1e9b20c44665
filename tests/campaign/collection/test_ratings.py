"""Ratings that bring their own queries and raters, and go out again keyed by query."""

import csv
import json

import pytest

from assessor import AssessorError, Campaign
from assessor.formats.options import ReadOptions
from assessor.model import Topic
from tests.building import write

pytestmark = pytest.mark.engines("file")

TITLES = ['27" screen, "flat"', "#1 c# book", "=1+1", "'=x", "чайник 茶", "2*4", "{{query}} \\", "1080"]
WIDE = "query,docid,description,agent_1_rating,agent_2_rating,final_rating\ntea,a,Green,3,2,3\npot,b,Red,,0,0\n"
LONG = "query,docid,rater,rating\ntea,a,agent_1,3\ntea,a,agent_2,2\npot,b,Agent_2,0\n"


def by_title(campaign, assessor=None):
    return {campaign.topics.get(topic).title: grades for topic, grades in campaign.qrels.grades(assessor).items()}


@pytest.mark.engines("file", "server")
@pytest.mark.parametrize("table", [WIDE, WIDE.replace(",", "\t"), LONG])
def test_queries_and_raters_come_in_one_import(campaign, tmp_path, table):
    campaign.topics.write(Topic("7", "Tea"))
    path = write(tmp_path / "ratings.csv", table)
    assert campaign.qrels.add(path, add_topics=True).added == 3
    assert by_title(campaign, "agent_1") == {"Tea": {"a": 3}}
    assert by_title(campaign, "agent_2") == {"Tea": {"a": 2}, "pot": {"b": 0}}
    assert [(topic.description, topic.fields) for topic in campaign.topics.all()] == [("", {})] * 2
    assert campaign.qrels.add(path, add_topics=True).unchanged == 3


def test_a_refusal_of_the_last_rater_keeps_nothing(campaign, tmp_path):
    campaign.qrels.append({("1", "x"): 1}, assessor="agent_2", model=True)
    with pytest.raises(AssessorError, match="stands for a model"):
        campaign.qrels.add(write(tmp_path / "ratings.csv", WIDE), add_topics=True)
    assert not campaign.topics.all()
    assert [each.name for each in campaign.assessors()] == ["agent_2"]


def test_columns_with_any_names_can_be_named_and_ids_are_kept(campaign, tmp_path):
    path = write(tmp_path / "ratings.csv", "qid,query,docid,Ann,Bo\n5,tea,a,1,2\n")
    with pytest.raises(AssessorError, match="--rater-column"):
        campaign.qrels.add(path)
    campaign.qrels.add(path, add_topics=True, options=ReadOptions(rater_columns=("Ann", "Bo")))
    assert (campaign.topics.all(), campaign.qrels.grades("Bo")) == ([Topic("5", "tea")], {"5": {"a": 2}})
    with pytest.raises(AssessorError, match="cannot supply topics"):
        campaign.qrels.add(write(tmp_path / "qrels.txt", "5 0 a 1\n"), assessor="Cy", add_topics=True)


@pytest.mark.parametrize("layout", ["quepid", "workbench", "rank-eval", "ranklib"])
def test_an_export_imports_again_unchanged_here_and_elsewhere(campaign, tmp_path, layout):
    for place, title in enumerate(TITLES):
        campaign.topics.write(Topic(str(len(TITLES) - place - 1), title))
    grades = {
        (topic.id, name): int(topic.id) % 4 for topic in campaign.topics.all() for name in ("007", f"-é,{topic.id}")
    }
    campaign.qrels.append(grades, assessor="Ann")
    campaign.export("qrels", path := tmp_path / "out", layout=layout)
    again = campaign.qrels.add(path, assessor="Ann")
    assert (again.added, again.replaced, again.unchanged) == (0, 0, 16)
    with Campaign.create(tmp_path / "other.assessor") as other:
        other.qrels.add(path, assessor="Ann", add_topics=True)
        assert by_title(other) == by_title(campaign)
    campaign.topics.write(Topic("twin", TITLES[0].upper()))
    with pytest.raises(AssessorError, match="7 and twin both have the title"):
        campaign.export("qrels", path, layout=layout)


def test_the_layouts_are_those_that_the_tools_read(campaign):
    campaign.topics.write(Topic("a1", "=tea"))
    campaign.qrels.append({("a1", "d"): 2}, assessor="Ann")

    def text(layout):
        return "".join(campaign.export_lines("qrels", layout=layout))

    assert text("quepid") == "query,docid,rating\n =tea,d,2\n"
    assert text("ranklib") == "# qid:1: =tea\n2 qid:1 # d =tea\n"
    ratings = json.loads(text("workbench"))["judgmentRatings"]
    assert ratings == [{"query": "=tea", "ratings": [{"docId": "d", "rating": "2.000"}]}]
    assert json.loads(text("rank-eval"))["requests"][0]["ratings"] == [{"_index": "INDEX", "_id": "d", "rating": 2}]
    assert "INDEX" in campaign.qrels.layout_caveats("rank-eval")[0]


@pytest.mark.parametrize(
    ("name", "topics", "grades", "raters"),
    [("quepid/case.json.gz", 137, 1679, 3), ("quepid/book.json.gz", 137, 1920, 13)],
)
def test_quepids_own_files(campaign, data, name, topics, grades, raters):
    assert campaign.qrels.add(data / "shop" / name, add_topics=True).added == grades
    assert (len(campaign.topics.all()), len(campaign.assessors())) == (topics, raters)
    assert "@" not in repr(campaign.topics.all())
    campaign.runs.add(data / "shop/quepid/snapshot-a.json.gz")
    assert len(list(campaign.export_lines("run", run="snapshot-a"))) == 1350


def test_the_shops_three_raters_by_command(data, tmp_path, cli):
    path, campaign = data / "shop/three-raters.csv", tmp_path / "shop.assessor"
    Campaign.create(campaign).close()
    assert cli("import", "qrels", campaign, path, "--add-topics").code == 0
    with Campaign.open(campaign) as opened, path.open(encoding="utf-8") as file:
        grades = by_title(opened, "agent_3")
        assert all(grades[row["query"]][row["docid"]] == int(row["agent_3_rating"]) for row in csv.DictReader(file))
        assert len(opened.assessors()) == 3
