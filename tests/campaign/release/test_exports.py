import csv
import json

import pytest

from assessor import Campaign
from assessor.errors import StorageError
from tests.building import write, write_qrels

ODD_IDS = ["007", "1e3", "NA", "null", "p#1", "a,b", '"q', "http://example.org/a?b=c", "D1", "d1", "=1+1", "-5"]


@pytest.mark.parametrize(("kind", "layout"), [("qrels", "trec"), ("qrels", "beir"), ("judgments", "trec")])
def test_exports_rebuild_the_campaign_with_odd_ids_intact(campaign, tmp_path, kind, layout):
    records = "".join(json.dumps({"id": key, "title": f"On {key}", "brand": "Ünï\n"}) + "\n" for key in ODD_IDS)
    grades = {topic: {key: len(topic + key) % 4 for key in ODD_IDS} for topic in ODD_IDS}
    campaign.topics.add(write(tmp_path / "records.jsonl", records))
    campaign.documents.add(tmp_path / "records.jsonl")
    campaign.pool.add_all()
    campaign.qrels.add(write_qrels(tmp_path / "given", grades), assessor="ana")
    for each in ("topics", "documents", "pool"):
        campaign.export(each, tmp_path / each)
    campaign.export(kind, tmp_path / "grades", layout=layout)
    with Campaign.create(tmp_path / "again.assessor") as again:
        again.topics.add(tmp_path / "topics")
        again.documents.add(tmp_path / "documents")
        again.pool.add_pairs(tmp_path / "pool")
        again.qrels.add(tmp_path / "grades", assessor="ana")
        assert again.qrels.grades() == grades
        assert set(again.pool.pairs()) == {(topic, key) for topic in ODD_IDS for key in ODD_IDS}
        assert again.topics.in_use() == campaign.topics.in_use()
        assert list(again.documents) == list(campaign.documents)


def test_later_and_cannot_judge_are_exported_as_answers_and_never_as_grades(small, tmp_path):
    desk = small.desk("ana")
    graded = desk.document.id
    desk.grade(2, note="=HYPERLINK(1)")
    desk.later()
    desk.cannot_judge("Garbled")
    assert list(small.export_lines("qrels")) == [f"1 0 {graded} 2\n"]
    rows = list(csv.DictReader("".join(small.export_lines("judgments")).splitlines()))
    assert {(row["grade"], row["note"]) for row in rows} == {("2", "'=HYPERLINK(1)"), ("", ""), ("", "Garbled")}


def test_an_export_never_overwrites_a_campaign(small, tmp_path):
    other = tmp_path / "other.assessor"
    Campaign.create(other).close()
    before = other.read_bytes()
    with pytest.raises(StorageError, match="would destroy it"):
        small.export("pool", other)
    assert other.read_bytes() == before
