import pytest

from assessor import Topic
from assessor.errors import AssessorError, InputError, ReplaceNeeded
from tests.building import write, write_qrels


def titles(campaign):
    return {topic.id: topic.title for topic in campaign.topics.in_use()}


def test_importing_again_changes_nothing(campaign, tmp_path):
    file = write(tmp_path / "topics.tsv", "007\tponds\nNA\tovens\n")
    assert str(campaign.topics.add(file)) == "2 topics added."
    assert str(campaign.topics.add(file)) == "0 topics added, 2 already there."
    assert titles(campaign) == {"007": "ponds", "NA": "ovens"}


def test_one_bad_file_keeps_the_good_one_out_too(campaign, tmp_path):
    good, bad = write(tmp_path / "good.tsv", "1\tponds\n"), write(tmp_path / "bad.tsv", "2\tovens\n3 4\tkilns\n")
    with pytest.raises(InputError, match=r"bad\.tsv, line 2.*white space"):
        campaign.topics.add(good, bad)
    assert titles(campaign) == {}


def test_other_text_under_a_known_id_needs_replace_and_says_how_many_judgments_it_concerns(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1, "d1": 0}, "2": {"d0": 2}}), assessor="ana")
    file = write(tmp_path / "new.tsv", "1\tfish ponds\n3\tkilns\n")
    with pytest.raises(ReplaceNeeded, match="concerns 2 judgments"):
        small.topics.add(file)
    assert titles(small) == {"1": "garden ponds", "2": "bread ovens"}
    assert "concerns 2 judgments" in small.topics.add(file, replace=True).notes[0]
    assert titles(small) == {"1": "fish ponds", "2": "bread ovens", "3": "kilns"}
    assert small.qrels.grades()["1"] == {"d0": 1, "d1": 0}


def test_editing_warns_only_when_the_topic_has_judgments(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1}}), assessor="ana")
    small.topics.edit(Topic("2", "clay ovens"))
    with pytest.raises(ReplaceNeeded, match="concerns 1 judgment,"):
        small.topics.edit(Topic("1", "fish ponds"))
    assert titles(small) == {"1": "garden ponds", "2": "clay ovens"}


@pytest.mark.parametrize(
    ("topic", "cause"),
    [
        (Topic("1", "taken"), "already a topic"),
        (Topic("a b", "spaced"), "white space"),
        (Topic("#1", "comment"), "must not start with #"),
        (Topic("", "nameless"), "cannot be a topic id"),
        (Topic("9", " "), "needs a title"),
    ],
)
def test_a_written_topic_is_checked(small, topic, cause):
    with pytest.raises(AssessorError, match=cause):
        small.topics.write(topic)


def test_a_topic_set_aside_stops_counting_and_comes_back_whole(small, tmp_path):
    grades = {"1": {"d0": 1}, "2": {"d9": 3}}
    small.qrels.add(write_qrels(tmp_path / "q", grades), assessor="ana")
    small.topics.set_aside("1")
    assert small.qrels.grades() == {"2": {"d9": 3}}
    assert small.desk("ben").topic.id == "2"
    assert (small.status().topics, small.status().topics_set_aside, small.status().pooled) == (1, 1, 6)
    small.topics.restore("1")
    assert small.qrels.grades() == grades
    assert small.status().pooled == 12
