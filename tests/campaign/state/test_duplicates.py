import json

import pytest

from tests.building import write, write_documents
from tests.teamwork import add_pairs, exported, judge, judge_packet, packet_for

TEXTS = {"a": "Koi need  deep\nponds.", "b": " Koi need deep ponds. ", "c": "koi need deep ponds.", "e": "", "f": " "}


@pytest.fixture
def twins(campaign, tmp_path):
    """Only a and b read the same."""
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n2\tfish\n"))
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", TEXTS | {"0": TEXTS["a"]}))
    add_pairs(campaign, tmp_path, [*(("1", each) for each in TEXTS), ("2", "b")])
    return campaign


def test_twins_are_judged_once_per_topic_and_no_copy_is_stored(twins):
    given = judge(twins, "ana", lambda topic, document: 3 if (topic, document) == ("1", "a") else 0)
    assert given.keys() == {("1", "a"), ("1", "c"), ("1", "e"), ("1", "f"), ("2", "b")}
    assert twins.qrels.grades() == {"1": {"a": 3, "b": 3, "c": 0, "e": 0, "f": 0}, "2": {"b": 0}}
    assert "1,b," not in exported(twins)
    twins.desk("ana").send_back([("1", "a")])
    assert twins.qrels.grades()["1"].keys() == {"c", "e", "f"}


def test_twins_are_judged_once_through_packets_and_count_once_towards_agreement(twins, tmp_path):
    twins.team.assign_topics("ana", ["1", "2"], second="ben", overlap=1)
    for name, grade in (("ana", 2), ("ben", 0)):
        assert len(judge_packet(packet_for(twins, name, tmp_path / name), lambda *_, grade=grade: grade)) == 5
        twins.packets.merge(tmp_path / name)
    assert twins.qrels.grades()["1"]["b"] == 2
    assert twins.agreement.report().overall.pairs == twins.adjudication.open_count() == 5
    twins.adjudication.decide(next(each for each in twins.adjudication.disputes() if each.pair == ("1", "a")), 1)
    assert twins.qrels.grades()["1"]["b"] == 1


def test_a_twin_pooled_while_the_packet_is_out_is_not_judged_again(twins, tmp_path):
    twins.team.assign("ana")
    old = packet_for(twins, "ana", tmp_path / "old")
    add_pairs(twins, tmp_path, [("1", "0")])
    new = packet_for(twins, "ana", tmp_path / "new")
    assert judge_packet(old).keys() == judge_packet(new).keys()
    twins.packets.merge(old)
    assert twins.qrels.grades()["1"]["0"] == 1


def test_a_campaign_can_have_twins_judged_separately(twins, tmp_path):
    twins.team.assign("ana")
    judge(twins, "ana")
    twins.configure(judge_duplicates_once=False)
    assert "b" not in twins.qrels.grades()["1"]
    assert judge_packet(packet_for(twins, "ana", tmp_path / "ana")) == {("1", "b"): 1}


def test_only_the_shown_fields_make_twins(campaign, tmp_path):
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    lines = (json.dumps({"id": year, "text": "Same.", "year": year}) + "\n" for year in ("1999", "2024"))
    campaign.documents.add(write(tmp_path / "documents.jsonl", "".join(lines)))
    campaign.pool.add_all()
    assert campaign.packets.write("ana", tmp_path / "one").left == 1
    campaign.configure(shown_fields=["text", "year"])
    assert len(judge_packet(packet_for(campaign, "ana", tmp_path / "two"))) == 2
