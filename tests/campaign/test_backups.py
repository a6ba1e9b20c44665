import os
import sqlite3
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from assessor import AssessorError, Campaign
from assessor.campaign import backups
from assessor.campaign.backups import (
    Backup,
    back_up,
    back_up_if_due,
    damage_found,
    has_backups,
    list_backups,
    worth_keeping,
)
from assessor.errors import Cancelled
from assessor.store import engines
from assessor.store.recovery import backups as stored
from tests.store.inspecting import files_in, log_of, replace_bytes, root_page, sql, wipe_page

pytestmark = pytest.mark.engines("file")

NOON = datetime(2026, 3, 18, 12, tzinfo=UTC)


def redate(backup, shift):
    return backup.path.rename(backup.path.with_name(f"{backup.made_at + shift:%Y%m%d-%H%M%S-%f}.assessor"))


def folder_of(location):
    return Path(f"{location}.backups")


def test_a_backup_is_a_whole_campaign_and_as_private_as_the_file(small, location):
    small.desk("ana").grade(2)
    location.chmod(0o600)
    assert not has_backups(location)
    backup = back_up(small)
    assert list_backups(location) == [backup]
    assert (list(folder_of(location).iterdir()), backup.entries) == ([backup.path], 1)
    assert backup.path.stat().st_mode == location.stat().st_mode
    with Campaign.open(backup.path) as copy:
        assert (copy.status(), copy.qrels.grades()) == (small.status(), small.qrels.grades())


def test_one_is_due_only_after_a_change_and_an_interval_or_on_closing(small, location):
    def count_after_check(**options):
        back_up_if_due(small, **options)
        return len(list_backups(location))

    desk = small.desk("ana")
    assert [count_after_check(), count_after_check(closing=True)] == [1, 1]
    desk.grade(1)
    assert count_after_check() == 1
    redate(list_backups(location)[0], -timedelta(minutes=6))
    assert count_after_check() == 2
    redate(list_backups(location)[0], -timedelta(minutes=5.5))
    assert count_after_check() == 2
    desk.grade(1)
    assert count_after_check(closing=True) == 3


def test_backups_from_a_clock_that_ran_ahead_hold_up_and_displace_no_new_one(small, location):
    for years in range(1, 13):
        redate(back_up(small), timedelta(days=365 * years))
    small.desk("ana").grade(1)
    back_up_if_due(small)
    assert list_backups(location)[-1].entries == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: wipe_page(path, root_page(path, "document")),
        lambda path: wipe_page(path, root_page(path, "ix_judgment_assessor_id")),
        lambda path: replace_bytes(path, b"my own note", b"my odd note"),
    ],
    ids=["table", "index", "value"],
)
def test_a_damaged_campaign_is_reported_and_never_becomes_a_backup(small, location, damage):
    small.desk("ana").grade(2, note="my own note")
    good = back_up(small)
    damage(location)
    with pytest.raises(AssessorError, match=r"test\.assessor is damaged"):
        back_up(small)
    assert list(folder_of(location).iterdir()) == [good.path]


def test_judgments_go_through_in_the_middle_of_a_backup_which_then_has_them(small, location, monkeypatch):
    """With no patience at all for a lock, and in the backup's own thread."""
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0)
    monkeypatch.setattr(stored, "_PAGES_PER_STEP", 4)
    small.close()
    desk, shares = small.desk("ana"), []

    def judge(step, share):
        shares.append(share)
        if len(shares) in (3, 8):
            desk.grade(1)

    assert log_of(back_up(small, judge).path) == log_of(location)
    assert len(log_of(location)) == 2


def test_a_backup_gives_way_to_ceaseless_writing_and_is_made_later(small, location, monkeypatch):
    monkeypatch.setattr(stored, "_PAGES_PER_STEP", 1)
    monkeypatch.setattr(stored, "_LONGEST_STEP_SECONDS", 0)
    with pytest.raises(backups.Overtaken):
        back_up_if_due(small, lambda step, share: small.configure(guidelines=step))
    assert not files_in(folder_of(location))
    back_up_if_due(small)
    assert has_backups(location)


def test_a_file_that_is_soon_copied_is_backed_up_despite_ceaseless_writing(small, monkeypatch):
    monkeypatch.setattr(stored, "_PAGES_PER_STEP", 1)
    monkeypatch.setattr(stored, "_LONGEST_STEP_SECONDS", 1000)
    backup = back_up(small, lambda step, share: step == "Copying" and small.configure(guidelines=step))
    assert sql(backup.path, "SELECT guidelines FROM campaign") == [("Copying",)]


def test_a_backup_waits_for_a_commit(small, location):
    with closing(sqlite3.connect(location, isolation_level=None, check_same_thread=False)) as writer:
        writer.executescript("BEGIN EXCLUSIVE; PRAGMA user_version = 5")
        commit = threading.Timer(0.2, writer.commit)
        commit.start()
        assert sql(back_up(small).path, "PRAGMA user_version") == [(5,)]
        commit.join()


def test_a_cancelled_backup_leaves_nothing(small, location):
    def cancel(step, share):
        raise Cancelled

    with pytest.raises(Cancelled):
        back_up(small, cancel)
    assert not files_in(folder_of(location))


def test_a_backup_leaves_room_on_the_disk_for_judgments(small, monkeypatch):
    monkeypatch.setattr(stored, "SPARE_BYTES", 2**70)
    with pytest.raises(AssessorError, match="too little room"):
        back_up(small)


def test_a_folder_that_cannot_be_made_is_named(small, location):
    folder_of(location).touch()
    assert not has_backups(location)
    with pytest.raises(AssessorError, match=r"test\.assessor\.backups cannot be used"):
        back_up(small)


def test_thinning_keeps_the_last_few_and_one_for_recent_hours_days_and_weeks():
    times = [NOON - timedelta(minutes=10 * number + 1) for number in range(6 * 24 * 60)]
    kept = worth_keeping([Backup(Path(), time, False, 1, "", "", "", 0) for time in times])
    today = [f"Mar 18 {time}" for time in ("11:59", "11:49", "11:39", "11:29", "10:59", "09:59", "08:59")]
    earlier = [f"Mar {day:02} 23:59" for day in (17, 16, 15, 14, 13, 12, 8, 1)]
    assert [f"{each.made_at:%b %d %H:%M}" for each in kept] == today + earlier


def test_of_a_very_large_campaign_only_two_are_kept():
    large = [Backup(Path(), NOON - timedelta(days=day), False, backups.BUDGET_BYTES, "", "", "", 0) for day in range(5)]
    assert worth_keeping(large) == [large[0], large[-1]]


def test_thinning_removes_only_this_campaigns_own_backups_and_abandoned_drafts(small, location):
    strangers = redate(back_up(small), -timedelta(seconds=1))
    sql(strangers, "UPDATE campaign SET id = 'an earlier campaign'")
    spared = {strangers, stored.back_up(location, before_upgrade=True).path, folder_of(location) / "mine.assessor"}
    abandoned = folder_of(location) / ".abandoned.tmp"
    for path in (*spared, abandoned):
        path.touch()
        os.utime(path, (0, 0))
    made = [back_up(small).path for _ in range(8)]
    left = set(folder_of(location).iterdir())
    assert spared | set(made[-4:]) <= left
    # One more stays if the hour turned meanwhile.
    assert len(left) <= len(spared) + 5
    assert abandoned not in left


@pytest.mark.engines("server")
def test_a_server_is_told_to_be_copied_instead(campaign):
    back_up_if_due(campaign)
    with pytest.raises(AssessorError, match="copy it to a file"):
        back_up(campaign)


@pytest.mark.engines("file")
def test_a_file_that_was_only_half_copied_is_not_reported_as_damaged(small, location, monkeypatch):
    monkeypatch.setattr("assessor.store.database._SETTLING_SECONDS", 0)
    whole = location.read_bytes()
    location.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(AssessorError, match="damaged"):
        small.qrels.grades()
    assert damage_found(small)
    location.write_bytes(whole)
    assert damage_found(small) is None
