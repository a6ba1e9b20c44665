import shutil
from dataclasses import replace

import pytest

from assessor import Campaign
from assessor.campaign.judging.session import Session
from assessor.campaign.state.stale import stale_in
from assessor.errors import ReplaceNeeded
from assessor.model import Topic
from tests.building import write, write_documents, write_qrels
from tests.teamwork import exported, judge, judge_packet, packet_for

on_file = pytest.mark.engines("file")


def stale(campaign):
    snapshot = campaign._context.snapshots.current()
    found = ((state.id, *each) for state in snapshot.states.values() for each in stale_in(state).items())
    return {(topic, document, snapshot.setup.assessors[who].name): why for topic, (who, document), why in found}


def shown(campaign, name):
    """The changes at the desk: their headings, and the words that were removed and added."""
    return [
        (change.heading, [text.strip() for _, pieces in change.fields for kind, text in pieces if kind != "kept"])
        for change in Session(campaign.desk(name)).state().changes
    ]


def test_answers_are_stale_while_the_meaning_differs_from_the_one_they_were_given_under(small):
    def retitle(title, meaning_changed):
        small.topics.edit(Topic("1", title), meaning_changed=meaning_changed)

    desk = small.desk("ana")
    desk.grade(1, pair=("1", "d0"))
    desk.grade(1, pair=("2", "d0"))
    desk.later(pair=("1", "d9"))
    with pytest.raises(ReplaceNeeded, match=r"concerns 2 judgments.*--meaning-changed"):
        small.topics.edit(Topic("1", "garden pond"))
    retitle("garden pond", False)
    desk.refresh()
    desk.grade(1, pair=("1", "d1"))
    assert stale(small) == {}
    retitle("fish ponds", True)
    desk.grade(1, pair=("1", "d2"))  # The old title was still on the screen.
    desk.grade(1, pair=("1", "d7"))
    assert stale(small) == {("1", each, "ana"): "topic" for each in ("d0", "d1", "d2")}
    assert any("3 stale answers" in each for each in small.release.draft().warnings)
    desk.grade(1, pair=("1", "d0"))
    assert ("1", "d0", "ana") not in stale(small)
    desk.undo()
    assert ("1", "d0", "ana") in stale(small)
    retitle("garden ponds", True)
    assert stale(small) == {("1", "d7", "ana"): "topic"}


@on_file
def test_documents_and_guidelines_make_answers_stale_too_and_hidden_fields_do_not(small, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d0": 1, "d1": 1}, "2": {"d0": 1}}), assessor="ana")
    assert small.topics.edit(Topic("1", "garden ponds", fields={"secret": "x"}), meaning_changed=True) == []
    file = write_documents(tmp_path / "new.jsonl", {"d0": "Other text.", "d1": "Text of d1.", "d5": "Unpooled."})
    with pytest.raises(ReplaceNeeded, match="concerns 2 judgments") as refusal:
        small.documents.add(file)
    assert refusal.value.asks_meaning
    small.documents.add(file, replace=True, meaning_changed=True)
    assert stale(small) == {("1", "d0", "ana"): "document", ("2", "d0", "ana"): "document"}
    assert small.configure(guidelines="Be kind.") == [
        "The new guidelines concern 3 judgments.",
        "No answer was marked stale, since --meaning-changed was not given.",
    ]
    assert small.configure(name="other", meaning_changed=True) == []
    assert len(stale(small)) == 2
    small.configure(guidelines="Be strict.", meaning_changed=True)
    small.qrels.add(write_qrels(tmp_path / "later", {"2": {"d1": 1}}), assessor="ben")
    small.adjudication.decide(small.adjudication.dispute("2", "d0"), 2)
    expected = {("1", "d0", "ana"): "document and the guidelines", ("1", "d1", "ana"): "guidelines"}
    assert stale(small) == expected
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        assert stale(copy) == expected


@on_file
def test_a_packet_records_the_wording_that_it_has_and_a_new_one_shows_what_changed(small, tmp_path):
    small.topics.add(
        write(tmp_path / "t.jsonl", '{"id": "1", "title": "ponds", "leak": "d0 is 3"}'),
        replace=True,
        show_fields=["leak"],
    )
    early = packet_for(small, "ana", tmp_path / "early")
    notes = small.topics.edit(Topic("1", "fish ponds"), meaning_changed=True)
    assert notes[0] == "The change concerns 0 judgments and 1 packet (ana)."
    assert small.packets.states()[0].state == "out of date"
    small.topics.show_fields([])
    given = judge_packet(early, most=2)
    assert (
        "Stale, because the meaning has changed since they were given: 2 answers." in small.packets.merge(early).notes
    )
    assert stale(small) == {(*pair, "ana"): "topic" for pair in given}
    late = packet_for(small, "ana", tmp_path / "late")
    assert b"d0 is 3" not in late.read_bytes()
    with Campaign.open(late) as packet:
        assert shown(packet, "ana") == [("The meaning of the topic has changed", ["fish"])]
        judge(packet, "ana", most=1)
        assert shown(packet, "ana") == []
    assert small.packets.merge(late).new == {"ana": 1}
    assert len(stale(small)) == 2
    assert shown(small, "ben") == []
    endings = sorted(line.split(",", 10)[-1] for line in exported(small).splitlines())
    assert endings == ["topic 2,topic", "topic 2,topic", "topic 3,", "wording,stale"]


@on_file
def test_a_returning_document_comes_with_what_changed_since_its_answer(small, tmp_path):
    ((_, document),) = judge(small, "ana", most=1)
    small.documents.add(
        write_documents(tmp_path / "new", {document: f"Words of {document}."}), replace=True, meaning_changed=True
    )
    small.configure(guidelines="Be kind.", meaning_changed=False)
    assert shown(small, "ana") == [("The guidelines have been reworded", ["Be kind."])]
    judge(small, "ana", most=1)
    small.desk("ana").send_back([("1", document)])
    assert shown(small, "ana") == [("The meaning of the document has changed", ["Text", "Words"])]


def test_the_first_formats_answers_were_given_under_the_first_wording(tmp_path, request):
    folder = shutil.copytree(request.config.rootpath / "tests/fixtures/format-0001", tmp_path / "old")
    with Campaign.open(folder / "campaign.assessor") as campaign:
        campaign.configure(guidelines="All is different.", meaning_changed=True)
        before = len(stale(campaign))
        summary = campaign.packets.merge(folder / "packet.assessor")
        assert len(stale(campaign)) > before > 0
        assert any(note.startswith("Stale") for note in summary.notes)


@on_file
def test_an_edit_names_the_runs_that_were_made_from_the_words_that_change(small):
    small.topics.edit(Topic("1", "text"))
    small.runs.make("bm25")
    assert small.topics.edit(Topic("1", "text", narrative="Any.")) == []
    assert small.topics.edit(Topic("1", "d0")) == ["1 run (bm25) was made for the old words: make it again."]


@on_file
def test_an_authors_rewording_comes_back_with_the_packet_and_joins_the_organizers(small, tmp_path):
    small.configure(allow_topics=True, allow_search=True)
    path = packet_for(small, "ana", tmp_path / "ana")
    with Campaign.open(path) as packet:
        desk = packet.desk("ana")
        topic = desk.own_topics.write("cats")
        desk.grade_found((topic.id, "d0"), 1)
        small.packets.merge(path)
        desk.own_topics.edit(replace(topic, title="dogs"), meaning_changed=True)
        desk.refresh()
        desk.grade_found((topic.id, "d1"), 1)
    small.topics.edit(replace(topic, narrative="Pets only."), meaning_changed=False)
    small.desk("ben").grade_found((topic.id, "d2"), 1)
    for _ in range(2):
        small.packets.merge(path)
        assert stale(small).keys() == {(topic.id, "d0", "ana"), (topic.id, "d2", "ben")}
    assert small.topics.get(topic.id) == replace(topic, title="dogs", narrative="Pets only.")


@on_file
def test_one_step_requeues_stale_answers_and_withdraws_the_decisions_that_would_override_the_new_ones(small, tmp_path):
    given = judge(small, "ana")
    small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d5": 1}}), assessor="NIST", base=True)
    small.adjudication.decide(small.adjudication.dispute("1", "d0"), 3)
    small.topics.edit(Topic("1", "lakes"), meaning_changed=True)
    assert small.judgments.requeue_stale(dry_run=True).total == 7
    summary = small.judgments.requeue_stale()
    assert (summary.sent, summary.decisions) == ({"ana": 6}, 1)
    assert judge(small, "ana", lambda *_: 0).keys() == {pair for pair in given if pair[0] == "1"}
    assert small.qrels.grades()["1"]["d0"] == 0
    assert stale(small) == {("1", "d5", "NIST"): "topic"}


@pytest.mark.engines("file")
def test_what_was_answered_under_another_copys_meaning_is_stale(small, tmp_path):
    small.desk("ana").grade(0, pair=("1", "d0"))
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        copy.topics.edit(Topic("1", "lakes"), meaning_changed=True)
        copy.topics.edit(Topic("2", "Bread ovens"), meaning_changed=False)
        copy.desk("ana").grade(3, pair=("1", "d1"))
        copy.desk("ana").grade(3, pair=("2", "d1"))
    assert "Stale, because" in str(small.packets.merge(tmp_path / "copy"))
    small.desk("ana").grade(0, pair=("1", "d2"))
    assert [each[:2] for each in small.judgments.find(doubt="stale")] == [("1", "d1")]


@pytest.mark.engines("file")
def test_of_an_authors_two_rewordings_the_one_that_lost_is_stale_in_any_order(small, tmp_path):
    small.configure(allow_topics=True)
    topic = small.desk("ana").own_topics.write("cats").id
    files = {"dogs": tmp_path / "d0", "mice": tmp_path / "d1"}
    for title, file in files.items():
        small.packets.write("ana", file)
        with Campaign.open(file) as packet:
            packet.desk("ana").own_topics.edit(Topic(topic, title), meaning_changed=True)
            packet.desk("ana").grade(1, pair=(topic, file.name))
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        for campaign, step in ((small, 1), (copy, -1)):
            campaign.packets.merge(*list(files.values())[::step])
            lost = [file.name for title, file in files.items() if title != campaign.topics.get(topic).title]
            assert [each.document for each in campaign.judgments.find(doubt="stale")] == lost
