import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from assessor import Campaign
from assessor.errors import AssessorError, Cancelled
from assessor.pooling.order import sampled
from tests.building import write, write_documents, write_qrels, write_run
from tests.store.inspecting import sql
from tests.teamwork import add_pairs, exported, fill_topics, flat, judge, judge_packet, packet_for, queue_of


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("UPDATE campaign SET revision = ''")
        connection.execute("UPDATE document_revision SET revision = ''")
        connection.execute("UPDATE pool_round SET created_at = ''")
        connection.execute("DELETE FROM table_checksum WHERE name IN ('campaign', 'pool_round', 'document_revision')")
        return list(connection.iterdump())


def test_a_packet_brings_the_same_desk_and_ones_own_answers(small, tmp_path):
    small.configure(guidelines="Be strict.")
    small.team.assign("ana", "ben")
    given = judge(small, "ana", most=2)
    small.desk("ana").notes.save(topic := small.desk("ana").topic.id, terms=["koi"], notes="Not lakes.")
    summary = small.packets.write("ana", tmp_path / "ana")
    assert (summary.topics, summary.left) == (1, 4)
    with Campaign.open(tmp_path / "ana") as packet:
        desk = packet.desk(packet.packet_owner)
        assert (packet.settings.guidelines, packet.settings.scale) == ("Be strict.", small.settings.scale)
        assert desk.notes.get(topic).terms == ("koi",)
        assert flat(packet.qrels.grades()) == given
        assert list(judge(packet, "ana")) == list(judge(small, "ana"))
        for forbidden in (lambda: packet.desk("ben"), lambda: packet.team.assign("ana")):
            with pytest.raises(AssessorError, match="packet"):
                forbidden()


def test_a_packet_has_not_a_byte_of_runs_or_of_other_people(campaign, tmp_path):
    campaign.topics.add(write(tmp_path / "t.tsv", "1\tponds\n2\tSECRET topic\n"))
    records = [{"id": d, "text": f"On {d}", "label": "SECRET label"} for d in ("a", "b", "SECRETdoc", "SECRETdeep")]
    campaign.documents.add(write(tmp_path / "d.jsonl", "".join(json.dumps(each) + "\n" for each in records)))
    campaign.runs.add(write_run(tmp_path / "SECRETrun.run", {"1": ["a", "b", "SECRETdeep"], "2": ["SECRETdoc"]}))
    campaign.pool.add_depth(2)
    campaign.team.assign_topics("SECRET Ben", ["2"])
    campaign.team.assign_topics("ana", ["1"], second="SECRET Ben", overlap=1)
    ben = campaign.desk("SECRET Ben")
    ben.grade(3, pair=("1", "a"), note="SECRET note", evidence="SECRET evidence")
    ben.notes.save("1", terms=["SECRET term"], notes="SECRET notes")
    campaign.qrels.add(write_qrels(tmp_path / "m", {"1": {"b": 2}}), assessor="SECRET model", model=True)
    campaign.desk("ana").grade(0, pair=("1", "a"), note="her own note")
    campaign.adjudication.decide(campaign.adjudication.disputes()[0], 1, note="SECRET decision")
    raw = packet_for(campaign, "ana", tmp_path / "ana").read_bytes()
    assert b"her own note" in raw
    assert b"On b" in raw
    others = [each.id.encode() for each in campaign.assessors() if each.name != "ana"]
    assert [each for each in (b"SECRET", b"PAR1", b"adjudication", *others) if each in raw] == []


def test_a_packet_is_the_same_whatever_the_role_the_rank_and_the_round(small, tmp_path):
    small.team.assign_topics("ana", ["1", "2"])
    as_primary = dump(packet_for(small, "ana", tmp_path / "primary"))
    small.pool.withdraw_last_round()
    small.pool.add_depth(1)
    small.pool.add_depth(3)
    small.team.assign_topics("ben", ["1", "2"], second="ana", overlap=1)
    assert dump(packet_for(small, "ana", tmp_path / "second")) == as_primary


@pytest.mark.engines("file")
def test_the_overlap_cannot_be_worked_out_from_a_packet_though_the_order_is_the_same(tmp_path):
    with Campaign.create(tmp_path / "campaign") as campaign:
        fill_topics(campaign, tmp_path, [60]).team.assign_topics("ana", ["1"], second="ben", overlap=0.5)
        with Campaign.open(packet_for(campaign, "ana", tmp_path / "ana")) as packet:
            assert list(judge(packet, "ana", most=10)) == list(judge(campaign, "ana", most=10))
        guesses = []
        for path in (campaign.path, tmp_path / "ana"):
            [(seed,)] = sql(path, "SELECT seed FROM campaign")
            guesses.append({pair for pair in campaign.pool.pairs() if sampled(seed, "overlap", *pair, 0.5)})
        assert guesses[0] == queue_of(campaign, "ben") != guesses[1]


def test_pairs_without_text_are_counted_in_the_packet(small, tmp_path):
    add_pairs(small, tmp_path, [("1", "missing")])
    assert "12 pairs to judge in 2 topics. It lacks the text of 1 more" in str(
        small.packets.write("ana", tmp_path / "ana")
    )
    with Campaign.open(tmp_path / "ana") as packet:
        assert packet.desk("ana").progress().waiting == 1


def test_only_a_packet_with_nothing_new_is_overwritten(small, tmp_path):
    path = packet_for(small, "ana", tmp_path / "ana")
    judge_packet(path, most=1)
    before = path.read_bytes()
    with pytest.raises(AssessorError, match="has not been merged"):
        small.packets.write("ana", path)
    assert path.read_bytes() == before
    small.packets.merge(path)
    with pytest.raises(AssessorError, match="not a packet of ben's"):
        small.packets.write("ben", path)
    assert small.packets.write("ana", path).left == 11
    with Campaign.open(path) as packet:
        packet.desk("ana").notes.save("1", terms=[], notes="Only a note.")
    with pytest.raises(AssessorError, match="has not been merged"):
        small.packets.write("ana", path)


@pytest.mark.engines("file")
def test_no_campaign_and_no_other_file_is_overwritten(small, tmp_path):
    Campaign.create(tmp_path / "other").close()
    small.desk("ana")
    copy = shutil.copy(small.path, tmp_path / "copy")
    for path in (small.path, copy, tmp_path / "other", tmp_path / "up.run"):
        before = path.read_bytes()
        with pytest.raises(AssessorError, match="Choose another name"):
            small.packets.write("ana", path)
        assert path.read_bytes() == before
    assert not list(tmp_path.glob(".*"))


@pytest.mark.engines("file")
def test_mistakes_and_cancelling_leave_no_file(small, tmp_path):
    def cancel(step, share):
        if share:
            raise Cancelled

    small.team.assign("ana", "ben", "cy")
    with pytest.raises(AssessorError, match='no assessor named "anna"'):
        small.packets.write("anna", tmp_path / "out")
    with pytest.raises(AssessorError, match="cy has nothing to judge"):
        small.packets.write("cy", tmp_path / "out")
    with pytest.raises(AssessorError, match="no folder"):
        small.packets.write("ana", tmp_path / "out" / "ana")
    with pytest.raises(Cancelled):
        small.packets.write("ana", tmp_path / "out", progress=cancel)
    assert not [*tmp_path.glob("out*"), *tmp_path.glob(".*")]


def test_a_newer_packet_takes_over_answers_terms_and_notes(small, tmp_path):
    small.team.assign("ana", "ben")
    old, bens = packet_for(small, "ana", tmp_path / "old"), packet_for(small, "ben", tmp_path / "ben")
    judge_packet(bens, most=1)
    given = judge_packet(old, lambda *_: 2)
    topic = next(iter(given))[0]
    with Campaign.open(old) as packet:
        packet.desk("ana").notes.save(topic, terms=["koi"], notes="Not lakes.")
    small.pool.add_depth(4)
    with Campaign.open(packet_for(small, "ana", tmp_path / "new")) as packet:
        assert packet.packets.with_news([*tmp_path.iterdir(), tmp_path / "gone"]) == [old]
        with pytest.raises(AssessorError, match="packet of ben"):
            packet.packets.merge(bens)
        packet.packets.merge(old)
        assert packet.packets.with_news([old]) == []
        notes = packet.desk("ana").notes.get(topic)
        assert (notes.terms, notes.notes) == (("koi",), "Not lakes.")
        added = judge(packet, "ana")
        with pytest.raises(AssessorError, match="packet that is open"):
            packet.packets.write("ana", packet.path)
        packet.packets.write("ana", tmp_path / "back")
    assert added.keys() == {(topic, "d3"), (topic, "d6")}
    small.packets.merge(tmp_path / "back")
    assert flat(small.qrels.grades()) == given | added
    assert small.desk("ana").notes.get(topic).notes == "Not lakes."


def test_answers_to_a_topic_that_moved_still_come_back_through_the_newer_packet(small, tmp_path):
    small.team.assign_topics("ana", ["1"])
    given = judge_packet(packet_for(small, "ana", tmp_path / "old"), most=2)
    small.team.assign_topics("ben", ["1"])
    small.team.assign_topics("ana", ["2"])
    with Campaign.open(packet_for(small, "ana", tmp_path / "new")) as packet:
        packet.packets.merge(tmp_path / "old")
        assert packet.desk("ana").review.answers() == []
        packet.packets.write("ana", tmp_path / "back")
    small.packets.merge(tmp_path / "back")
    assert flat(small.qrels.grades()) == given


@pytest.mark.engines("file")
def test_a_packet_takes_only_its_owners_answers_from_a_campaign(small, tmp_path):
    path = packet_for(small, "ana", tmp_path / "ana")
    given = judge(small, "ana", most=1)
    judge(small, "SECRET", most=3)
    with Campaign.open(path) as packet:
        packet.packets.merge(small.path)
        assert flat(packet.qrels.grades()) == given
    assert b"SECRET" not in path.read_bytes()


def test_a_requeued_pair_comes_up_again_in_the_next_packet(small, tmp_path):
    small.team.assign("ana")
    with Campaign.open(packet_for(small, "ana", tmp_path / "old")) as packet:
        packet.desk("ana").cannot_judge("Garbled", pair=("1", "d0"))
        packet.desk("ana").cannot_judge("In Welsh", pair=("1", "d1"))
        judge(packet, "ana")
    assert '"Cannot judge" is the answer to 2 pairs' in str(small.packets.merge(tmp_path / "old"))
    assert list(small.team.progress().cannot_judge["reason"]) == ["Garbled", "In Welsh"]
    small.documents.add(write_documents(tmp_path / "mended.jsonl", {"d0": "Mended."}), replace=True)
    small.team.requeue([("1", "d0")])
    small.team.reassign([("1", "d1")], "ben")
    with Campaign.open(packet_for(small, "ana", tmp_path / "new")) as packet:
        packet.packets.merge(tmp_path / "old")
        assert packet.desk("ana").document.text == "Mended."
        assert judge(packet, "ana") == {("1", "d0"): 1}
    assert judge_packet(packet_for(small, "ben", tmp_path / "ben")) == {("1", "d1"): 1}
    small.packets.merge(*(tmp_path / name for name in ("new", "ben", "old")))
    assert flat(small.qrels.grades()) == dict.fromkeys(small.pool.pairs(), 1)
    assert small.team.progress().cannot_judge.empty
    assert queue_of(small, "ana") == set()


@pytest.mark.engines("file")
def test_a_suggested_name_is_safe_for_any_file_system(small):
    assert small.packets.file_name('../Ana: "B"').startswith("test-Ana-B-2")


@pytest.mark.engines("file")
def test_an_assessors_packet_actions_load_neither_pandas_nor_matplotlib(small, tmp_path):
    judge_packet(old := packet_for(small, "ana", tmp_path / "old"), most=1)
    new, back = packet_for(small, "ana", tmp_path / "new"), tmp_path / "back"
    script = """
import sys
import assessor.gui.team.packet_actions
from assessor import Campaign
with Campaign.open(sys.argv[1]) as packet:
    str(packet.packets.merge(*packet.packets.with_news([sys.argv[2]])))
    packet.packets.write("ana", sys.argv[3])
print(sorted({"pandas", "matplotlib", "pyarrow"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script, new, old, back], text=True).strip() == "[]"
    small.packets.merge(back)
    assert len(exported(small).splitlines()) == 2


@pytest.mark.engines("file")
def test_long_names_give_file_names_that_leave_room_for_the_journal_and_the_backups(small, tmp_path):
    small.configure(name="判定" * 20)
    first, second = (small.packets.file_name("山" * 39 + last) for last in "田川")
    assert first.startswith("判定判定")
    assert first[:-25] != second[:-25]
    assert len(f"answers-{first}-journal".encode()) <= 143
    small.packets.write("山" * 39 + "田", tmp_path / first)
    assert len(judge_packet(tmp_path / first, most=1)) == 1
    with pytest.raises(AssessorError, match="too long a name"):
        small.packets.write("ana", tmp_path / ("n" * 250))
