import subprocess
import sys
from dataclasses import replace

import pytest

from tests.building import write, write_documents, write_qrels, write_run
from tests.teamwork import judge, judge_packet, packet_for

pytestmark = pytest.mark.engines("file")


def next_step(campaign, start=None):
    return campaign.overview.standing(start).next_step


def leads_to(campaign, start=None):
    link = next_step(campaign, start).link
    return link.dialog or f"{link.step} {link.tab}".strip()


def attention(campaign, read_notes=()):
    standing = campaign.overview.inspected(campaign.overview.standing(), read_notes)
    return {task.title: (task.link.step, task.link.tab) for task in standing.attention}


def figures(campaign):
    return {each.link.text: (each.figure, each.detail) for each in campaign.overview.standing().milestones}


@pytest.fixture
def doing(campaign, tmp_path):
    """What a user does at each place that the overview can lead to."""
    texts = {"a": "garden ponds and frogs", "b": "ponds in winter", "c": "bread"}
    return {
        "topics": lambda: campaign.topics.add(write(tmp_path / "topics.tsv", "1\tgarden ponds\n")),
        "Collection Topics": lambda: campaign.topics.add(write(tmp_path / "topics.tsv", "1\tgarden ponds\n")),
        "documents": lambda: campaign.documents.add(write_documents(tmp_path / "documents.jsonl", texts)),
        "document folder": lambda: campaign.documents.add(write_documents(tmp_path / "documents.jsonl", texts)),
        "runs": lambda: campaign.runs.add(write_run(tmp_path / "one.run", {"1": "abc"})),
        "varied runs": campaign.runs.make_varied,
        "qrels": lambda: campaign.qrels.add(write_qrels(tmp_path / "old", {"1": {"a": 2}}), assessor="old", base=True),
        "Pool": lambda: campaign.pool.add_depth(2),
        "Judge": lambda: judge(campaign, "ana"),
        "Quality Release": lambda: campaign.release.write(tmp_path / "release"),
    }


@pytest.mark.parametrize(
    ("start", "way"),
    [
        ("runs", ["topics", "runs", "Pool", "documents"]),
        ("qrels", ["topics", "qrels", "runs", "Pool", "documents"]),
        ("documents", ["document folder", "Collection Topics", "varied runs", "Pool"]),
    ],
)
def test_following_the_next_step_leads_from_nothing_to_a_release(campaign, doing, no_charts, start, way):
    for expected in (*way, "Judge", "Quality Release"):
        assert leads_to(campaign, start) == expected
        doing[expected]()
    assert next_step(campaign, start).title == "The qrels are released"
    assert next_step(campaign) == next_step(campaign, start)
    assert attention(campaign) == {}
    assert {each.done for each in campaign.overview.standing(start).milestones} == {1}

    campaign.adjudication.decide(campaign.adjudication.dispute("1", "b"), 3)
    assert next_step(campaign, start).title == "Release the changes"


def test_with_an_engine_the_way_ends_in_comparing_runs(campaign, doing, tmp_path):
    assert next_step(campaign, "engine").title == "Import your queries"
    doing["topics"]()
    assert leads_to(campaign, "engine") == "engine"
    for step in ("runs", "documents", "Pool", "Judge"):
        doing[step]()
    assert leads_to(campaign, "engine") == "Results Leaderboard"
    campaign.runs.add(write_run(tmp_path / "after.run", {"1": "bac"}))
    assert leads_to(campaign, "engine") == "Results Side by side"


def test_without_a_stated_start_the_contents_tell_the_way(campaign, doing):
    assert leads_to(campaign) == "topics"
    doing["documents"]()
    assert leads_to(campaign) == "Collection Topics"
    campaign.configure(allow_search=True, allow_topics=True)
    assert leads_to(campaign) == "Team"
    desk = campaign.desk("ana")
    desk.grade_found((desk.own_topics.write("ponds", "", "").id, "a"), 2)
    assert leads_to(campaign) == "varied runs"


def test_a_pool_for_models_leads_to_a_model_and_then_to_people(campaign, doing):
    for step in ("topics", "runs", "documents"):
        doing[step]()
    campaign.pool.add_depth(3, models_only=True)
    assert next_step(campaign).title == "Let a model judge"
    campaign.models.judge("m", function=lambda *_: 1, limit=1)
    assert next_step(campaign).title == "The model m has 2 pairs left"
    campaign.models.judge("m", function=lambda *_: 1)
    assert next_step(campaign).title == "Have people check the model"
    campaign.pool.add_by_strategy("check", 1, with_model="m")
    judge(campaign, "ana", lambda *_: 1)
    assert leads_to(campaign) == "Results Forecast"


def test_text_that_is_missing_does_not_hide_the_way_to_a_model(small, tmp_path):
    small.runs.add(write_run(tmp_path / "late.run", {"1": ["d5", "unknown"]}))
    small.pool.add_depth(2, models_only=True)
    judge(small, "ana")
    assert leads_to(small) == "model"
    assert "1 pooled pair has no text" in attention(small)


def test_a_team_is_followed_until_the_second_opinions_are_in_and_settled(small, tmp_path):
    small.team.assign("ana", "ben", overlap=1)
    packets = [packet_for(small, name, tmp_path / name) for name in ("ana", "ben")]
    judge_packet(packets[0], lambda *_: 1)
    small.packets.merge(packets[0])
    assert next_step(small).advice.startswith("12 pairs are left")
    assert figures(small)["Graded"] == ("100%", "12 of 12")
    judge_packet(packets[1], lambda topic, document: 3 if document == "d0" else 1)
    small.packets.merge(packets[1])
    assert (next_step(small).title, attention(small)) == ("2 pairs have grades that differ", {})

    small.runs.add(write_run(tmp_path / "late.run", {"1": ["d5", "d0", "d1"]}))
    assert attention(small) == {"1 run has unpooled documents in the top 3": ("Pool", "Late runs")}
    small.pool.add_depth(3)
    assert attention(small) == {
        "2 pairs have grades that differ": ("Quality", "Adjudication"),
        "2 assessors need a new packet": ("Team", "Packets"),
    }
    small.team.set_aside("ana", "ben")
    assert next_step(small).title == "13 pairs are assigned to nobody who is judging"


def test_what_assessors_said_and_what_went_stale_needs_attention(small):
    desk = small.desk("ana")
    desk.grade(1, note="Is a lake a pond?")
    desk.cannot_judge("Broken text")
    assert attention(small) == {
        "1 answer says “cannot judge”": ("Team", "Cannot judge"),
        "1 new note from the assessors": ("Team", "Notes"),
    }
    read = small.overview.notes()
    assert "1 new note from the assessors" not in attention(small, read)
    small.topics.edit(replace(desk.topic, title="lakes"), meaning_changed=True)
    assert "2 answers are stale" in attention(small)


def test_pairs_without_text_and_unfetched_pictures_need_attention_while_others_are_judged(campaign, doing, tmp_path):
    for step in ("topics", "runs", "Pool"):
        doing[step]()
    campaign.documents.add(write(tmp_path / "a.jsonl", '{"id": "a", "text": "A pond", "image": "a.png"}\n'))
    campaign.configure(picture_field="image")
    assert leads_to(campaign) == "Judge"
    assert list(attention(campaign)) == ["1 pooled pair has no text", "1 picture is not fetched"]


def test_a_pair_with_a_base_grade_is_not_held_up_by_its_text(campaign, doing):
    for step in ("topics", "runs", "qrels", "Pool"):
        doing[step]()
    assert (campaign.status().pooled_without_text, campaign.status().held_up) == (2, 1)


def test_a_blind_sample_that_differs_from_the_base_qrels_asks_for_no_decision(campaign, doing):
    campaign.configure(base_sample=1)
    for step in ("topics", "runs", "qrels", "Pool", "documents"):
        doing[step]()
    judge(campaign, "ana", lambda *_: 0)
    assert (campaign.adjudication.open_count(), campaign.qrels.grades()["1"]["a"]) == (1, 2)
    assert (leads_to(campaign), attention(campaign)) == ("Quality Release", {})


def test_the_standing_loads_no_heavy_library(small):
    script = (
        "import sys; from assessor import Campaign; Campaign.open(sys.argv[1]).overview.standing();"
        "print(*{'pandas', 'matplotlib', 'numpy', 'pyarrow'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, small.location], text=True).split() == []
