import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from assessor import AssessorError, Campaign
from tests.teamwork import exported, flat, judge, judge_packet, packet_for, queue_of

RELEASED = Path(__file__).parents[2] / "fixtures" / "format-0001"


def names(campaign):
    return [each.name for each in campaign.assessors()]


def graded_by(campaign, name):
    return flat(campaign._context.snapshots.current().qrels(name))


def test_a_packet_that_is_out_stays_its_owners_when_the_old_name_goes_to_somebody_new(small, tmp_path):
    small.team.assign("ana", "ben")
    given = judge_packet(old := packet_for(small, "ana", tmp_path / "old"), most=2)
    with pytest.raises(AssessorError, match="--join ana=ben"):
        small.team.rename("ana", "BEN")
    with pytest.raises(AssessorError, match="cannot be an assessor's name"):
        small.team.rename("ana", "Adjudication")
    small.team.rename("ana", "Ana Lima")
    with pytest.raises(AssessorError, match="now called Ana Lima"):
        small.team.set_aside("ana")
    small.desk("ana").grade(3, pair=("1", "d5"))
    assert "Ana Lima: 2 new answers" in str(small.packets.merge(old))
    assert (graded_by(small, "ana lima"), graded_by(small, "ana")) == (given, {("1", "d5"): 3})
    assert (len(queue_of(small, "Ana Lima")), queue_of(small, "ana")) == (4, set())
    with Campaign.open(packet_for(small, "ana", tmp_path / "other")) as other:
        with pytest.raises(AssessorError, match="Only the organizer can merge"):
            other.packets.merge(old)
        other.desk("ana").grade(2, pair=("1", "d5"))
    small.packets.merge(tmp_path / "other")
    assert graded_by(small, "ana") == {("1", "d5"): 2}


def test_two_names_become_one_person_with_all_their_work(small, tmp_path):
    small.configure(allow_topics=True)
    small.team.assign("ana", "anna", overlap=1)
    ana, anna = small.desk("ana"), small.desk("anna")
    for document, hers, others in (("d0", 2, 2), ("d1", 3, 0), ("d2", 1, 3)):
        ana.grade(hers, pair=("1", document), seconds=10)
        anna.grade(others, pair=("1", document), seconds=10)
    small.adjudication.decide(small.adjudication.dispute("1", "d2"), 2)
    ana.later(pair=("1", "d7"))
    anna.grade(1, pair=("1", "d7"))
    ana.notes.save("1", terms=["pond"], notes="Not lakes.")
    anna.notes.save("1", terms=["koi"], notes="Fish count.")
    kites = anna.own_topics.write("kites")
    out = packet_for(small, "anna", tmp_path / "out")
    assert small.team.join("anna", "ana", dry_run=True).conflicts == 2
    assert names(small) == ["ana", "anna"]

    summary = small.team.join("anna", "ana")
    assert (summary.answers, summary.both, names(small)) == (4, 3, ["ana"])
    assert flat(small.qrels.grades()) == {("1", "d0"): 2, ("1", "d2"): 2, ("1", "d7"): 1}
    assert small.adjudication.table()["document"].tolist() == ["d1"]
    assert small.agreement.report().overall.pairs == 0
    assert "anna" not in exported(small)
    assert small.team.table()[["pairs", "left", "hours"]].values.tolist() == [[12, 8, pytest.approx(60 / 3600)]]
    with pytest.raises(AssessorError, match="joined this name"):
        anna.grade(0, pair=("2", "d0"))
    ana = small.desk("ana")
    assert set(ana.notes.get("1").terms) == {"pond", "koi"}
    ana.own_topics.edit(replace(kites, title="box kites"))
    ana.grade(0, pair=("1", "d7"))

    with Campaign.open(out) as packet:
        packet.desk("anna").grade(3, pair=("1", "d0"))
        packet.desk("anna").grade(2, pair=("2", "d0"))
        packet.desk("anna").own_topics.write("boats")
    with Campaign.open(new := packet_for(small, "ana", tmp_path / "new")) as packet:
        packet.packets.merge(out)
        assert graded_by(packet, "ana")["2", "d0"] == 2
    assert "ana: 1 new topic, 1 new answer, 1 changed" in str(small.packets.merge(out))
    assert "Nothing was new" in str(small.packets.merge(new, out))
    assert graded_by(small, "ana") == {("1", "d7"): 0, ("2", "d0"): 2}
    assert {"box kites", "boats"} < {each.title for each in small.topics.in_use()}
    assert small.desk("anna").answers == {}


@pytest.mark.engines("file")
def test_copies_that_renamed_or_joined_apart_still_merge(small, tmp_path):
    for name in ("ana", "anna", "ben"):
        small.desk(name)
    small.desk("anna").grade(1, pair=("1", "d0"))
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        copy.team.join("anna", "ana")
        copy.desk("ana").grade(2, pair=("1", "d0"))
        copy.desk("bo").grade(3, pair=("1", "d1"))
    small.team.rename("ben", "bo")
    told = str(small.packets.merge(tmp_path / "copy"))
    assert "anna is now part of ana" in told
    assert "another bo, who is bo (2) here" in told
    assert [graded_by(small, name) for name in names(small)] == [{("1", "d0"): 2}, {}, {("1", "d1"): 3}]
    small.team.set_aside("bo")
    with pytest.raises(AssessorError, match="Restore bo first"):
        small.team.join("bo", "bo (2)")


def test_a_released_packet_merges_after_a_rename_and_a_join(tmp_path):
    packet = shutil.copy(RELEASED / "packet.assessor", tmp_path)
    with Campaign.open(shutil.copy(packet, tmp_path / "judged")) as judged:
        owner = judged.packet_owner
        given = judge(judged, owner, most=1)
    with Campaign.open(shutil.copy(RELEASED / "campaign.assessor", tmp_path)) as campaign:
        campaign.team.rename(owner, "renamed")
        campaign.desk("final")
        campaign.team.join("renamed", "final")
        campaign.packets.merge(packet, tmp_path / "judged")
        assert given.items() <= graded_by(campaign, "final").items()
        assert not {owner, "renamed"} & set(names(campaign))


@pytest.mark.engines("file")
def test_a_new_name_is_doubted_only_once_topics_are_assigned(small):
    assert small.doubt_name("anna") is None
    small.team.assign("Ana Lima", "José", "ben", "bob")
    small.team.rename("bob", "Robert")
    assert small.doubt_name(" ana  LIMA") is None
    likely = {"ana": "Ana Lima", "Lima, Anna": "Ana Lima", "jose": "José", "bne": "ben", "bob": "Robert", "Xu": None}
    assert {typed: small.doubt_name(typed).likely for typed in likely} == likely


def test_a_grade_outranks_a_later_whether_the_packets_come_before_or_after_the_join(small, tmp_path):
    small.desk("ana").grade(2, pair=("1", "d0"))
    small.desk("ana").grade(2, pair=("1", "d1"))
    small.desk("anna").later(pair=("1", "d1"))
    packets = [packet_for(small, name, tmp_path / name) for name in ("ana", "anna")]
    with Campaign.open(packets[0]) as hers, Campaign.open(packets[1]) as others:
        hers.desk("ana").grade(3, pair=("1", "d1"))
        others.desk("anna").later(pair=("1", "d0"))
    with Campaign.open(small.copy_to(tmp_path / "copy")) as copy:
        copy.packets.merge(*packets)
        copy.team.join("anna", "ana")
        assert graded_by(copy, "ana") == {("1", "d0"): 2, ("1", "d1"): 3}
    small.team.join("anna", "ana")
    assert [small.packets.merge(each).conflicts for each in (*packets, tmp_path / "copy")] == [0, 0, 0]
    assert graded_by(small, "ana") == {("1", "d0"): 2, ("1", "d1"): 3}
