import os
import random
from contextlib import closing
from pathlib import Path

import pytest

from assessor import AssessorError, Campaign, Topic
from assessor.campaign.backups import back_up, repair, restore
from assessor.errors import Cancelled, StorageError
from assessor.model import Scale
from assessor.store import engines
from assessor.store.database import Database
from tests.building import fill_small, write_qrels
from tests.store.inspecting import PAGE, files_in, log_of, replace_bytes, root_page, sql, wipe_page
from tests.teamwork import flat, judge, judge_packet, packet_for

pytestmark = pytest.mark.engines("file")


@pytest.fixture
def backup(small, tmp_path):
    """After it come a removed run, a new grade, a new person with a long note, and a model's 300 grades."""
    small.desk("ana").grade(2)
    backup = back_up(small)
    small.runs.remove("up")
    small.configure(scale=Scale.parse("-2=Junk,0=No,1=Some,2=Good,3=Best"))
    small.desk("ben").grade(-2, note="Ünï 🙂 " * 2000, seconds=1.25)
    small.desk("ana").grade(3, note="a slip")
    grades = {"2": {f"m{number}": number % 4 for number in range(300)}}
    small.qrels.add(write_qrels(tmp_path / "model", grades), assessor="robot", model=True)
    small.close()
    return backup.path


def wipe_all_but_leaves(path):
    content = path.read_bytes()
    for number in range(1, len(content) // PAGE + 1):
        if content[(number - 1) * PAGE] in (0x02, 0x05, 0x0A, ord("S")):
            wipe_page(path, number)


DAMAGE = {
    "none": lambda path: None,
    "header": lambda path: wipe_page(path, 1),
    "schema": lambda path: replace_bytes(path, b"CREATE TABLE judgment", b"CREATE \xff\xfeBLE judgment"),
    "root of the log": lambda path: wipe_page(path, root_page(path, "judgment")),
    "every index and inner page": wipe_all_but_leaves,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_restoring_keeps_the_replaced_file_and_every_newer_judgment(backup, location, damage):
    log = log_of(location)
    DAMAGE[damage](location)
    replaced = location.read_bytes()
    restored = restore(location, backup)
    assert (restored.recovered, restored.was_sound) == (302, damage == "none")
    assert restored.replaced.read_bytes() == replaced
    assert log_of(location) == log
    with Campaign.open(location) as campaign:
        assert list(campaign.runs.records()) == ["down", "up"]
        assert campaign.settings.scale.label(-2) == "Junk"
        assert {each.name: each.kind for each in campaign.assessors()}["robot"] == "model"
        assert "2" not in campaign.qrels.grades()
        assert back_up(campaign).entries == 303


def test_a_file_cut_short_gives_up_the_judgments_before_the_cut(backup, location):
    log = log_of(location)
    os.truncate(location, location.read_bytes().rindex(log[200][0].encode()) // PAGE * PAGE - 4 * PAGE + 100)
    left = location.read_bytes()
    with pytest.raises(AssessorError, match="damaged"):
        Campaign.open(location)
    restored = restore(location, backup)
    assert 50 < restored.recovered < 302
    assert log_of(location) == log[: restored.recovered + 1]
    assert restored.replaced.read_bytes() == left
    assert "may have to be made again" in str(restored)


def test_a_judgment_that_was_altered_is_not_taken_over(backup, location):
    log = log_of(location)
    replace_bytes(location, b"a slip", b"a slap")
    assert not restore(location, backup).was_sound
    assert log_of(location) == [entry for entry in log if entry[4] != "a slip"]


def test_random_damage_never_invents_a_judgment(backup, location):
    chance, sound, log = random.Random(2), location.read_bytes(), set(log_of(location))
    for _ in range(15):
        content = bytearray(sound)
        for _ in range(30):
            start = chance.randrange(len(content) // PAGE) * PAGE + chance.choice([0, 3, 8, chance.randrange(4000)])
            content[start : start + 12] = chance.randbytes(12)
        location.write_bytes(content)
        restore(location, backup)
        assert 100 < len(log_of(location)) == len(log.intersection(log_of(location)))


def test_judgments_of_somebody_whose_name_is_lost_are_kept_but_do_not_count(backup, location):
    wipe_page(location, root_page(location, "assessor"))
    assert restore(location, backup).recovered == 302
    with Campaign.open(location) as campaign:
        assert [each.set_aside for each in campaign.assessors() if each.name.startswith("unknown")] == [True, True]
        assert "2" not in campaign.qrels.grades()


def test_rows_left_in_free_pages_are_not_taken_over(backup, location):
    """A write that was rolled back can leave its rows there, as this deletion does."""
    with closing(engines.connect_file(location)) as connection:
        connection.executescript("PRAGMA secure_delete=OFF; DELETE FROM judgment WHERE topic_id = '2'")
    assert b"m150" in location.read_bytes()
    wipe_page(location, root_page(location, "run"))
    assert restore(location, backup).recovered == 2


def test_a_missing_file_is_restored_with_the_judgments_of_the_newest_backup(backup, location):
    with Campaign.open(location) as campaign:
        back_up(campaign)
    log = log_of(location)
    location.unlink()
    assert restore(location, backup).replaced is None
    assert log_of(location) == log


def test_a_restore_that_was_cut_short_loses_nothing(backup, location):
    log = log_of(location)
    location.rename(backup.with_name("20260101-000000-000000-replaced.assessor"))
    restore(location, backup)
    assert log_of(location) == log


def test_a_write_that_a_crash_interrupted_is_not_taken_over(backup, location):
    log, journal = log_of(location), Path(f"{location}-journal")
    with closing(engines.connect_file(location)) as connection:
        connection.executescript("PRAGMA cache_size=1; BEGIN; DELETE FROM judgment WHERE sequence > 2")
        crashed = location.read_bytes(), journal.read_bytes()
    location.write_bytes(crashed[0])
    journal.write_bytes(crashed[1])
    restore(location, backup)
    assert not journal.exists()
    assert log_of(location) == log


def test_another_campaigns_judgments_are_not_mixed_in(backup, location, tmp_path):
    with Campaign.create(tmp_path / "another") as another:
        judge(fill_small(another, tmp_path), "ana", most=3)
    another.path.replace(location)
    restored = restore(location, backup)
    assert (len(log_of(location)), len(log_of(restored.replaced))) == (1, 3)


def test_a_file_whose_id_is_damaged_is_still_known_for_this_campaigns(backup, location):
    sql(location, "UPDATE campaign SET id = 'x' || substr(id, 2)")
    assert restore(location, backup).recovered == 302


def test_a_packet_takes_no_judgments_from_somebody_elses_that_was_saved_over_it(small, tmp_path):
    given = judge_packet(path := packet_for(small, "ana", tmp_path / "packet"), most=2)
    with Campaign.open(path) as packet:
        backup = back_up(packet)
    judge_packet(packet_for(small, "ben", tmp_path / "other").replace(path), most=3)
    assert restore(path, backup.path).recovered == 0
    small.packets.merge(path)
    assert flat(small.qrels.grades()) == given


def test_newer_notes_are_kept_and_undo_does_not_skip_the_newer_judgments(backup, small, location):
    notes = small.desk("ana").notes.save("1", terms=["pond"], notes="Mind the frogs.")
    small.close()
    restore(location, backup)
    assert small.desk("ana").notes.get("1") == notes
    assert small.desk("ana").undo() == []


@pytest.mark.parametrize(
    "harm", [lambda path: wipe_page(path, root_page(path, "topic")), lambda path: path.write_text("x")]
)
def test_a_damaged_backup_is_refused_by_name_and_nothing_changes(backup, location, tmp_path, harm):
    harm(backup)
    before = files_in(tmp_path)
    with pytest.raises(AssessorError, match=f"{backup.name} is"):
        restore(location, backup)
    assert files_in(tmp_path) == before


def test_cancelling_after_the_file_was_copied_leaves_nothing(backup, location, tmp_path):
    def cancel(step, share):
        if list(backup.parent.glob("*-replaced.assessor")):
            raise Cancelled

    before = files_in(tmp_path)
    with pytest.raises(Cancelled):
        restore(location, backup, cancel)
    assert files_in(tmp_path) == before


def test_there_is_a_whole_campaign_after_every_step_of_a_restore(backup, location, monkeypatch):
    """A kill can leave only what some change to the folders has left."""
    log, seen = log_of(location), []

    def watched(change):
        def run(*arguments, **options):
            change(*arguments, **options)
            seen.append(location.exists() and log_of(location) == log)

        return run

    for name in ("rename", "replace", "unlink"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    restore(location, backup)
    assert len(seen) > 1
    assert all(seen)


def test_a_campaign_that_is_being_written_is_not_replaced(backup, location, tmp_path, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.01)
    before = files_in(tmp_path)
    with closing(Database(location)) as other, other.write(), pytest.raises(StorageError, match="is locked"):
        restore(location, backup)
    assert files_in(tmp_path) == before


@pytest.mark.skipif(os.name == "nt", reason="Windows refuses to move a file that is open")
def test_another_window_never_judges_into_the_replaced_file(backup, small, location):
    desk = small.desk("ana")
    restored = restore(location, backup)
    desk.grade(1)
    assert (len(log_of(restored.replaced)), len(log_of(location))) == (303, 304)


def test_a_repair_leaves_out_a_damaged_run_that_was_made_here(small, location):
    small.topics.write(Topic("3", "text"))
    small.runs.make("bm25", name="made")
    small.close()
    sql(location, "UPDATE run SET parquet = x'00' WHERE name = 'made'")
    assert repair(location).lost_runs == ["made"]
    with Campaign.open(location) as campaign:
        assert campaign.status().runs == 2


@pytest.mark.parametrize("damage", ["none", "header"])
def test_newer_judgments_keep_the_join_and_the_wording_that_they_rest_on(small, location, tmp_path, damage):
    small.configure(allow_topics=True)
    small.team.assign("anna")
    cats = small.desk("ben").own_topics.write("cats")
    small.desk("ben").grade(1, pair=(cats.id, "d0"))
    small.desk("anna").grade(0, pair=("2", "d0"))
    small.desk("anna").grade(0, pair=("1", "d5"))
    small.desk("bo")
    small.desk("cy")
    with Campaign.open(out := packet_for(small, "anna", tmp_path / "out")) as packet:
        packet.desk("anna").grade(2, pair=("2", "d1"))
    backup = back_up(small)
    small.desk("ana")
    small.team.join("anna", "ana")
    small.team.join("bo", "cy")
    small.packets.merge(out)
    small.topics.edit(Topic("1", "lakes"), meaning_changed=True)
    small.desk("ben").own_topics.edit(Topic(cats.id, "dogs"), meaning_changed=True)
    small.desk("ana").grade(3, pair=("2", "d0"))
    small.desk("ana").grade(3, pair=("1", "d6"))
    grades = small.qrels.grades()
    small.close()
    DAMAGE[damage](location)
    restore(location, backup.path)
    with Campaign.open(location) as restored:
        assert restored.qrels.grades() == grades
        assert [each.name for each in restored.assessors()] == ["ana", "ben", "bo", "cy"]
        assert restored.packets.merge(out).entries == 0
        assert [each.title for each in restored.topics.all()] == ["garden ponds", "bread ovens", "dogs"]
        assert [each[:2] for each in restored.judgments.find(doubt="stale")] == [("1", "d6"), (cats.id, "d0")]
        restored.topics.edit(Topic("1", "lakes"), meaning_changed=True)
        assert [each[:2] for each in restored.judgments.find(doubt="stale")] == [("1", "d5"), (cats.id, "d0")]
