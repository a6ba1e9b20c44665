import csv

import pytest

from assessor import AssessorError, Campaign, Topic

pytestmark = pytest.mark.engines("file")

AWKWARD = [
    Topic("1", 'R&D <b> "tags" &amp; more', "Description: one\nline  two\n\n\tthree", "<narr> & </top>\nend"),
    Topic("2", "Topic: 東京 مرحبا", "", "=SUM(A1)", {"source": "log, 2020"}),
    Topic("t3f9c2a1b7d44", "-minus\ttab", "'quoted", ""),
]
PLAIN = [Topic("1", "garden ponds"), Topic("2", "ovens, bread")]


@pytest.mark.parametrize(
    "topics", [AWKWARD, PLAIN, [*PLAIN, Topic("3", "a", "b", "", {"x": "y"})], [Topic("1", '"red shoes" sale')]]
)
@pytest.mark.parametrize(("layout", "name"), [("trec", "topics.txt"), ("tsv", "topics.tsv"), (None, "topics.jsonl")])
def test_topics_import_again_unchanged(campaign, tmp_path, topics, layout, name):
    for topic in topics:
        campaign.topics.write(topic)
    campaign.export("topics", tmp_path / name, layout=layout)
    with Campaign.create(tmp_path / "other") as other:
        other.topics.add(tmp_path / name)
        assert other.topics.in_use() == topics
    assert campaign.topic_export_caveats(layout) == []


def test_the_layouts_are_those_that_other_tools_read(campaign, cli):
    campaign.topics.write(Topic("1", "garden ponds"))
    assert cli("export", "topics", campaign.path, "--layout", "tsv").out == "1\tgarden ponds\n"
    campaign.topics.edit(Topic("1", "=ponds", "How deep?"))
    trec = "<top> <num> Number: 1 <title> =ponds <desc> Description: How deep? <narr> Narrative: </top>"
    assert "".join(campaign.export_lines("topics", layout="trec")).split() == trec.split()
    rows = list(csv.reader(campaign.export_lines("topics", layout="tsv"), delimiter="\t"))
    assert rows == [["id", "title", "description", "narrative"], ["1", "'=ponds", "How deep?", ""]]
    with pytest.raises(AssessorError, match="one of jsonl, trec, tsv"):
        campaign.export_lines("topics", layout="beir")


def test_what_a_layout_cannot_hold_is_named(campaign, cli):
    campaign.topics.write(Topic("007", "spies"))
    assert "1 topic would not be quite the same (007)" in cli("export", "topics", campaign.path, "--layout", "trec").err
