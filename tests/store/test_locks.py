"""On POSIX, closing any descriptor of a file drops all of the process's locks on it."""

import subprocess
import sys
from contextlib import closing, suppress
from threading import Thread

import pytest

from assessor import AssessorError, Campaign
from assessor.campaign.backups import back_up, restore
from assessor.formats.io.output import is_database
from assessor.store import overlapping
from assessor.store.database import Database
from tests.store.inspecting import root_page, wipe_page

pytestmark = pytest.mark.engines("file")


def is_locked(path):
    code = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    return "locked" in subprocess.run([sys.executable, "-ISc", code, path], capture_output=True, text=True).stderr


def test_nothing_that_is_given_the_open_file_drops_its_lock(small, location, tmp_path):
    (link := tmp_path / "link").hardlink_to(location)
    uses = {
        "dropping": lambda: is_database(link),
        "exporting": lambda: small.export("qrels", location),
        "looking for answers": lambda: small.packets.with_news([link]),
        "packing": lambda: small.packets.write("ana", location),
        "importing": lambda: small.runs.add(location),
        "opening": lambda: Campaign.open(location).close(),
        "backing up": lambda: back_up(small),
    }
    small.desk("ana")
    assert not is_locked(location)
    with closing(Database(location)) as database, database.write():
        for name, use in uses.items():
            with suppress(AssessorError):
                use()
            assert is_locked(location), name


@pytest.mark.skipif(sys.platform == "win32", reason="Windows replaces no file that is open, and needs no lock")
def test_a_damaged_file_stays_locked_while_it_is_searched_for_judgments(small, location):
    backup, locked = back_up(small), []
    small.close()
    wipe_page(location, root_page(location, "topic"))
    restore(
        location,
        backup.path,
        lambda step, share: share == 1 and "Search" in step and locked.append(is_locked(location)),
    )
    assert locked == [True]


def test_reads_that_overlap_leave_a_gap_in_which_another_process_can_commit(monkeypatch):
    monkeypatch.setattr(overlapping, "_LONGEST_OVERLAP_SECONDS", 0)
    monkeypatch.setattr(overlapping, "_LONGEST_WAIT_SECONDS", 30)
    readers, order = overlapping.Readers(), []

    def read():
        with readers.joined():
            order.append("second")

    with readers.joined():
        (second := Thread(target=read)).start()
        second.join(0.1)
        with readers.joined():
            order.append("first, and one within it")
    second.join()
    assert order == ["first, and one within it", "second"]
