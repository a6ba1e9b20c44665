"""Judgments only ever accumulate, whatever is saved over the file."""

import shutil
from pathlib import Path

import pytest

from assessor import AssessorError, Campaign
from assessor.campaign.backups import back_up, list_backups, restore
from assessor.errors import StorageError
from assessor.model import Scale
from assessor.store.recovery import backups as stored
from assessor.store.recovery import watching
from tests.building import fill_small, write_qrels
from tests.store.inspecting import log_of, sql
from tests.teamwork import flat, judge, judge_packet, packet_for

pytestmark = pytest.mark.engines("file")


def in_place(path, content):
    path.write_bytes(content)


def by_rename(path, content):
    path.with_name("download").write_bytes(content)
    path.with_name("download").replace(path)


@pytest.fixture(params=[in_place, by_rename])
def overwrite(request):
    return request.param


def by_document(topic, document):
    return int(document[1]) % 4


def test_a_desk_brings_its_answers_and_notes_back_and_goes_on(small, tmp_path, overwrite, caplog):
    attachment = (path := packet_for(small, "ana", tmp_path / "packet")).read_bytes()
    with Campaign.open(path) as packet:
        desk, given = packet.desk("ana"), {}
        for number in range(5):
            if number == 4:
                notes = desk.notes.save("1", terms=["pond"], notes="Frogs.")
                overwrite(path, attachment)
            given["1", desk.document.id] = number % 4
            desk.grade(number % 4)
        assert desk.notes.get("1") == notes
        assert packet.notices == caplog.messages
        assert ["lacked 4 judgments. They were taken back" in each for each in packet.notices] == [True]
    small.packets.merge(path)
    assert flat(small.qrels.grades()) == given


def test_a_campaign_keeps_what_it_had_on_opening_and_what_others_added(small, location, tmp_path, overwrite):
    older = location.read_bytes()
    small.configure(scale=Scale.parse("0=No,1=Some,2=Good,3=Best,4=Ideal"))
    given = judge(small, "ana", lambda *_: 4, most=3)
    with Campaign.open(location) as campaign:
        small.qrels.add(write_qrels(tmp_path / "qrels", {"2": {"d0": 1}}), assessor="robot", model=True)
        campaign.version()
        overwrite(location, older)
        assert (flat(campaign.qrels.grades()), campaign.qrels.grades("robot")) == (given, {"2": {"d0": 1}})
    assert len(log_of(location)) == 4
    assert back_up(small).entries == 4


def test_an_older_copy_that_was_judged_further_keeps_both_sides(small, location, tmp_path, overwrite):
    small.desk("ana")
    other = shutil.copy(location, tmp_path / "other")
    small.desk("ana").grade(3, pair=("1", "d0"))
    assert small.qrels.grades() == {"1": {"d0": 3}}
    with Campaign.open(other) as copy:
        # As many entries and commits, and the same revision: nothing but the entries tells the two apart.
        copy.desk("ana").grade(1, pair=("2", "d1"))
    overwrite(location, other.read_bytes())
    assert small.qrels.grades() == {"1": {"d0": 3}, "2": {"d1": 1}}


def test_copies_that_end_with_the_same_merged_packet_are_told_apart(small, location, tmp_path):
    given = judge_packet(packet := packet_for(small, "ben", tmp_path / "packet"), most=1)
    with Campaign.open(shutil.copy(location, tmp_path / "other")) as copy:
        for campaign, document in ((small, "d0"), (copy, "d1")):
            campaign.desk("ana").grade(2, pair=("2", document))
            campaign.packets.merge(packet)
    in_place(location, copy.path.read_bytes())
    assert flat(small.qrels.grades()) == given | {("2", "d0"): 2, ("2", "d1"): 2}


def test_an_attachment_in_the_first_format_is_upgraded_again(tmp_path, overwrite):
    attachment = (Path(__file__).parents[1] / "fixtures" / "format-0001" / "packet.assessor").read_bytes()
    (path := tmp_path / "packet").write_bytes(attachment)
    with Campaign.open(path) as packet:
        judge(packet, packet.packet_owner, most=1)
        log = log_of(path)
        overwrite(path, attachment)
        packet.version()
    assert log_of(path) == log


def test_a_file_that_is_overwritten_while_closed_takes_back_what_its_backups_have(small, location, cli):
    older, given = location.read_bytes(), judge(small, "ana", by_document, most=4)
    back_up(small)
    small.close()
    in_place(location, older)
    printed = cli("export", "qrels", location)
    assert {(t, d): int(grade) for t, _, d, grade in map(str.split, printed.out.splitlines())} == given
    assert "lacked 4 judgments that its backups have" in printed.err
    assert "lacked" not in cli("export", "qrels", location).err


def test_a_backup_whose_judgments_the_file_lacks_outlasts_thinning(small, location, tmp_path):
    judge_packet(path := packet_for(small, "ana", tmp_path / "packet"), most=4)
    with Campaign.open(path) as packet:
        backup = back_up(packet)
    packet_for(small, "ben", tmp_path / "other").replace(path)
    with Campaign.open(path) as packet:
        for _ in range(7):
            back_up(packet)
    assert log_of(path) == []
    assert backup in list_backups(path)
    assert len(list_backups(path)) <= 6


def test_thinning_takes_back_what_opening_overlooked(small, location, monkeypatch):
    older, given = location.read_bytes(), judge(small, "ana", most=4)
    back_up(small)
    small.close()
    in_place(location, older)
    monkeypatch.setattr(stored, "_LAST_ENTRIES", 0)
    with Campaign.open(location) as campaign:
        assert campaign.qrels.grades() == {}
        # One more, in case the hour turns meanwhile.
        for _ in range(5):
            back_up(campaign)
        assert flat(campaign.qrels.grades()) == given


def test_beyond_what_memory_holds_backups_help_and_the_rest_is_counted(small, location, monkeypatch):
    monkeypatch.setattr(watching, "LATEST_ENTRIES", 2)
    older = location.read_bytes()
    judge(small, "ana", most=3)
    back_up(small)
    judge(small, "ana", most=6)
    with Campaign.open(location) as campaign:
        in_place(location, older)
        assert campaign.status().grades == 5
        assert "5 were taken back, but at least 4 are in no backup" in campaign.notices[0]


@pytest.mark.parametrize("stranger", ["another person's packet", "another campaign", "the whole campaign", "text"])
def test_a_strangers_file_is_left_alone_and_the_answers_are_kept_apart(small, location, tmp_path, overwrite, stranger):
    attachment = (path := packet_for(small, "ana", tmp_path / "packet")).read_bytes()
    if stranger == "another campaign":
        with Campaign.create(tmp_path / "elsewhere") as other:
            content = packet_for(fill_small(other, tmp_path), "ana", tmp_path / "other").read_bytes()
    elif stranger == "another person's packet":
        content = packet_for(small, "ben", tmp_path / "other").read_bytes()
    else:
        content = b"A letter.\n" * 100 if stranger == "text" else location.read_bytes()
    with Campaign.open(path) as packet:
        given, desk = judge(packet, "ana", by_document, most=4), packet.desk("ana")
        overwrite(path, content)
        for _ in range(2):
            with pytest.raises(StorageError, match="not a campaign" if stranger == "text" else stranger) as refusal:
                desk.grade(1)
        (kept,) = Path(f"{path}.backups").iterdir()
        assert str(kept) in str(refusal.value)
        assert path.read_bytes() == content
        small.packets.merge(kept)
        assert flat(small.qrels.grades()) == given
    overwrite(path, attachment)
    with Campaign.open(path) as packet:
        assert flat(packet.qrels.grades()) == given


def test_the_answers_of_a_deleted_file_are_kept_and_return_with_a_restore(small, location):
    backup, given = back_up(small), judge(small, "ana", most=2)
    location.unlink()
    with pytest.raises(AssessorError, match=r"2 judgments is kept in .*-answers\.assessor"):
        small.status()
    assert restore(location, backup.path).recovered == 2
    assert flat(small.qrels.grades()) == given


def test_notes_come_back_though_no_entry_is_missing(small, location, overwrite):
    small.desk("ana").grade(1)
    older = location.read_bytes()
    for name in ("ana", "newcomer"):
        small.desk(name).notes.save("1", terms=[], notes=f"By {name}.")
    overwrite(location, older)
    assert [small.desk(name).notes.get("1").notes for name in ("ana", "newcomer")] == ["By ana.", "By newcomer."]
    older = location.read_bytes()
    small.desk("ana").notes.save("1", terms=[], notes="Changed.")
    overwrite(location, older)
    assert small.desk("ana").notes.get("1").notes == "Changed."
    assert ["notes and topics were taken back" in each for each in small.notices] == [True, True]


@pytest.mark.parametrize("event", ["vacuum", "restore"])
def test_what_another_window_does_on_purpose_raises_no_alarm(small, location, event):
    desk, backup = small.desk("ana"), back_up(small)
    desk.grade(1)
    desk.notes.save("1", terms=[], notes="First.")
    with Campaign.open(location) as other:
        other.desk("ana").notes.save("1", terms=[], notes="Second.")
    if event == "vacuum":
        sql(location, "ANALYZE")
        sql(location, "VACUUM")
    else:
        restore(location, backup.path)
    desk.grade(2)
    assert (len(flat(small.qrels.grades())), desk.notes.get("1").notes, small.notices) == (2, "Second.", [])
    back_up(small)


def test_a_new_packet_or_campaign_under_an_old_name_raises_no_alarm(small, location, tmp_path):
    small.configure(allow_search=True, allow_topics=True)
    with Campaign.open(path := packet_for(small, "ana", tmp_path / "packet")) as packet:
        desk = packet.desk("ana")
        desk.grade(1)
        desk.grade_found((own := desk.own_topics.write("kites").id, "d5"), 2)
        back_up(packet)
    small.packets.merge(path)
    small.topics.set_aside(own, "1")
    with Campaign.open(packet_for(small, "ana", path)) as packet:
        assert packet.notices == []
    back_up(small)
    small.close()
    location.unlink()
    with Campaign.create(location, seed=7) as new:
        assert (new.notices, log_of(location)) == ([], [])


def test_training_answers_come_back_so_that_nobody_trains_again_knowing_the_grades(small, tmp_path):
    small.training.add("1", "d0", "About ponds.", grade=3)
    attachment = (path := packet_for(small, "ana", tmp_path / "packet")).read_bytes()
    with Campaign.open(path) as packet:
        training = packet.desk("ana").training
        training.answer(("1", "d0"), 0)
        assert training.state().left == 0
        in_place(path, attachment)
        assert [each.given for each in training.state().exercises] == [0]
