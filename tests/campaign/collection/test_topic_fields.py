import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from assessor import AssessorError, Campaign
from assessor.errors import Option
from tests.building import write

FIELDS = {"intent": "Dig one.", "ratings": '[{"doc_id": "d0", "rating": 3, "user": "rater@example.org"}]'}


@pytest.fixture
def file(tmp_path):
    record = {"id": "1", "title": "garden ponds", "intent": FIELDS["intent"], "ratings": json.loads(FIELDS["ratings"])}
    return write(tmp_path / "rated.json", json.dumps([record]))


def at_the_desk(campaign, name="ana"):
    desk = campaign.desk(name)
    desk.open_topic("1")
    return desk.topic.fields


def test_fields_are_kept_and_named_but_shown_only_when_chosen(small, file):
    note = small.topics.add(file, replace=True).notes[-1]
    assert "hidden from assessors: the topics' 2 fields intent, ratings." in note
    assert note.options == [Option("show_fields")]
    assert (at_the_desk(small), small.topics.get("1").fields) == ({}, FIELDS)
    assert "1 field ratings." in small.topics.add(file, show_fields=["intent"]).notes[-1]
    assert at_the_desk(small) == {"intent": "Dig one."}
    assert json.loads(next(small.export_lines("topics")))["fields"] == FIELDS


def test_a_field_that_no_topic_has_is_refused_and_nothing_is_imported(campaign, file):
    with pytest.raises(AssessorError, match=r"No topic has the field intnet\..* are intent, ratings"):
        campaign.topics.add(file, show_fields=["intnet"])
    assert campaign.topics.all() == []


@pytest.mark.engines("file")
def test_a_hidden_field_is_in_no_packet_or_release(small, file, tmp_path, no_charts):
    small.topics.add(file, replace=True, show_fields=["intent"])
    small.team.assign("ana")
    packet = tmp_path / "ana.assessor"
    small.packets.write("ana", packet)
    with Campaign.open(packet) as opened:
        assert at_the_desk(opened) == {"intent": "Dig one."}
        opened.desk("ana").grade(2)
    assert "different" not in str(small.packets.merge(packet))
    small.release.write(tmp_path / "release")
    assert "Dig one." in (tmp_path / "release" / "topics.jsonl").read_text()
    files = [packet, *filter(Path.is_file, (tmp_path / "release").rglob("*"))]
    assert [path for path in files if b"rater@" in path.read_bytes()] == []


def test_an_upgraded_campaign_shows_its_plain_fields_and_says_so_until_they_are_chosen(tmp_path, cli, file):
    path = shutil.copy(Path(__file__).parents[2] / "fixtures" / "format-0001" / "campaign.assessor", tmp_path)
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("UPDATE topic SET fields = ? WHERE id = '1'", [json.dumps(FIELDS)])
    assert "Still shown, as plain text: intent. Now hidden: ratings." in cli("status", path).out
    with Campaign.open(path) as campaign:
        assert (at_the_desk(campaign, "first"), campaign.topics.get("1").fields) == ({"intent": "Dig one."}, FIELDS)
    cli("import", "topics", path, file, "--replace", "--show-fields", "")
    with Campaign.open(path) as campaign:
        assert (at_the_desk(campaign, "first"), campaign.topics.caveats()) == ({}, [])


@pytest.mark.engines("file")
def test_a_search_log_gives_each_query_once_on_the_command_line(campaign, tmp_path, cli):
    log = write(tmp_path / "log.csv", "query,day\nkettle,Mon\nkettle,Tue\n")
    assert "use --merge-repeats" in cli("import", "topics", campaign.path, log).err
    cli("import", "topics", campaign.path, log, "--merge-repeats")
    assert [(topic.title, topic.fields) for topic in campaign.topics.all()] == [("kettle", {})]
