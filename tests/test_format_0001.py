"""What was stored in format 0001 opens whole. The expected values are those that were put in."""

import csv

import pytest

from assessor import Campaign, Topic
from tests.released import campaign_at, copy_of_format
from tests.store.inspecting import log_of, sql

pytestmark = pytest.mark.engines("file", "server")


@pytest.fixture
def folder(tmp_path):
    return copy_of_format("0001", tmp_path)


@pytest.fixture
def released(folder, location):
    return campaign_at(location, folder, "0001")


@pytest.fixture
def stored(released):
    with Campaign.open(released) as campaign:
        yield campaign


def test_the_settings_topics_documents_runs_and_pool_are_whole(stored):
    settings, document = stored.settings, stored.documents.get("a")
    assert (settings.name, settings.guidelines, settings.matching) == ("Fixture", "Judge the text alone.", "lemmas")
    assert (settings.scale.values, settings.scale.level, settings.scale.label(-1)) == ((-1, 0, 1, 2), 2, "Spam")
    assert settings.shown_fields == ("title", "brand", "text")
    assert stored.topics.get("1") == Topic("1", "garden ponds", "How to dig one.", "Not lakes.")
    assert (document.title, document.text, document.fields) == ("On a", "Text of a 🐸", {"brand": "Ünï"})
    assert {row.run: row.group for row in stored.runs.table().itertuples()} == {"up": "north", "down": "south"}
    assert list(stored.runs.lines("down", "007")["document"]) == ["d", "c", "b", "a"]
    assert list(stored.pool.rounds()["depth"]) == [1, 2]
    assert set(stored.pool.pairs()) == {(topic, document) for topic in ("1", "007") for document in "abcd"}


def test_the_judgments_give_the_same_qrels_and_scores(stored):
    rows = csv.DictReader(stored.export_lines("judgments", assessor="first"))
    assert [(row["document"], row["grade"], row["note"], row["evidence"], row["seconds"]) for row in rows] == [
        ("a", "2", "Regraded", "Text of a", "7.5"),
        ("b", "-1", "", "", "0.0"),
        ("c", "", "Garbled", "", "0.0"),
    ]
    assert stored.qrels.grades() == {"1": {"a": 1, "b": -1}, "007": {"d": 2}}
    assert stored.qrels.grades("model") == {"1": {"a": 1}}
    assert stored.adjudication.open_count() == 0
    scores = stored.results.table(["MAP"])
    assert dict(zip(scores["run"], scores["value"], strict=True)) == {"down": 0.5, "up": 0.125}
    draft = stored.release.draft()
    assert (draft.number, len(draft.changes)) == (2, 0)
    stored.topics.restore("3")
    assert stored.qrels.grades()["3"] == {"a": 1}


def test_an_assessor_finds_their_share_notes_history_and_redo(stored):
    desk = stored.desk("first")
    assert ([each.topic.id for each in desk.topics()], desk.document.id) == (["1", "007"], "d")
    assert (desk.notes.get("1").terms, desk.notes.get("1").notes) == (("liner",), "Mind the depth.")
    assert len(desk.review.history(("1", "a"))) == 2
    desk.redo()
    assert stored.qrels.grades("first")["1"]["d"] == 1


def test_the_packet_merges_unopened_and_can_be_judged_further(stored, folder):
    stored.packets.merge(folder / "packet.assessor")
    assert stored.qrels.grades()["007"] == {"b": 2, "d": 2}
    with Campaign.open(folder / "packet.assessor") as packet:
        desk = packet.desk(packet.packet_owner)
        desk.open_topic("007")
        while desk.document:
            desk.grade(0)
    stored.packets.merge(folder / "packet.assessor")
    assert stored.qrels.grades()["007"] == {"a": 0, "b": 2, "c": 0, "d": 2}


@pytest.mark.engines("server")
def test_an_account_with_the_grants_of_the_released_manual_still_judges_after_the_upgrade(released, server):
    schema = released.rpartition("%3D")[2]
    server.execute(f"CREATE ROLE first LOGIN PASSWORD '{server.password}'")
    for rights in (
        f"USAGE ON SCHEMA {schema}",
        f"SELECT ON ALL TABLES IN SCHEMA {schema}",
        f"USAGE ON ALL SEQUENCES IN SCHEMA {schema}",
        "INSERT ON judgment",
        "INSERT, UPDATE, DELETE ON desk_step, topic_notes",
        "UPDATE (current_topic_id) ON assessor",
    ):
        sql(released, f"GRANT {rights} TO first")
    Campaign.open(released).close()
    with Campaign.open(released.replace("organizer", "first")) as campaign:
        campaign.desk("first").grade(2)
    assert log_of(released)[-1][1:4] == ("1", "d", 2)
