"""What must hold on both engines."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest

from assessor import Campaign
from assessor.errors import StorageError
from assessor.model import Topic
from assessor.store import database as database_module
from assessor.store import engines
from assessor.store.database import Database
from assessor.store.queries import log
from tests.building import write_documents, write_qrels
from tests.store.inspecting import log_of, sql


@pytest.fixture
def database(small, location):
    with closing(Database(location)) as database:
        yield database


def grade_entry(assessor, document):
    return log.new_entry(assessor.id, ("1", document), log.GRADE, 1, replaces=())


def test_a_write_that_fails_leaves_nothing(small, database, location):
    entry = grade_entry(small.desk("ana").assessor, "d0")

    def write_then_fail():
        with database.write() as transaction:
            log.append(transaction, [entry])
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        write_then_fail()
    assert log_of(location) == []


def test_many_writers_at_once_lose_nothing(small, location):
    def judge(name):
        with Campaign.open(location) as own:
            desk = own.desk(name)
            while desk.document:
                desk.grade(1, note=name)

    names = [f"person {number}" for number in range(6)]
    with ThreadPoolExecutor(len(names)) as threads:
        list(threads.map(judge, names))
    assert sorted(entry[4] for entry in log_of(location)) == sorted(names * 6)


def test_a_reader_misses_no_entry_of_a_writer_who_began_first_and_is_slow(small, database):
    """Were the second writer let past, the reader would move on beyond the first one's place in the log."""
    ana, desk = small.desk("ana").assessor, small.desk("ben")
    appended, may_commit = threading.Event(), threading.Event()

    def write_slowly():
        with database.write() as transaction:
            log.append(transaction, [grade_entry(ana, "d0")])
            appended.set()
            may_commit.wait()

    with ThreadPoolExecutor(2) as threads:
        slow = threads.submit(write_slowly)
        appended.wait(30)
        quick = threads.submit(desk.grade, 3, pair=("2", "d9"))
        wait([quick], 0.3)
        try:
            meanwhile = small.qrels.grades()
        finally:
            may_commit.set()
        slow.result()
        quick.result()
    assert meanwhile == {}
    assert small.qrels.grades() == {"1": {"d0": 1}, "2": {"d9": 3}}


def test_a_writer_who_waits_too_long_is_told_so_and_can_try_again(small, database, location, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.05)
    impatient = database_module._TAKE_TURN_ON_SERVER.replace("'5s'", "'50ms'")
    monkeypatch.setattr(database_module, "_TAKE_TURN_ON_SERVER", impatient)
    with Campaign.open(location) as campaign:
        desk = campaign.desk("ana")
        shown = desk.document
        with database.write(), pytest.raises(StorageError, match="is locked by another program or window"):
            desk.grade(1)
        assert desk.document == shown
        desk.grade(2)
    assert [entry[2:4] for entry in log_of(location)] == [(shown.id, 2)]


@pytest.mark.engines("file")
def test_a_grade_waits_for_a_long_write_that_is_getting_on(small, location, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT_SECONDS", 0.01)
    with Campaign.open(location) as campaign, closing(sqlite3.connect(location, isolation_level=None)) as other:
        desk, take_turn = campaign.desk("ana"), Database.take_turn
        # More than its cache holds, so that the file grows before the commit.
        steps = iter(["CREATE TABLE large AS SELECT zeroblob(5000000)", "ROLLBACK"])

        def after_a_step(database, connection):
            other.execute(next(steps))
            take_turn(database, connection)

        other.execute("BEGIN IMMEDIATE")
        monkeypatch.setattr(Database, "take_turn", after_a_step)
        monkeypatch.setattr(database_module, "checkpoint", lambda: other.execute(next(steps)) and monkeypatch.undo())
        desk.grade(2, pair=("1", "d0"))
        assert campaign.qrels.grades() == {"1": {"d0": 2}}


def test_nul_and_half_characters_are_replaced(small):
    odd, kept = "a\0b\ud83d", "a\ufffdb\ufffd"
    small.configure(guidelines=odd)
    small.topics.write(Topic("3", odd))
    small.desk("ana").grade(1, note=odd)
    assert small.settings.guidelines == small.topics.get("3").title == kept
    assert small.documents.get(odd) is None
    assert small.documents.table(odd).empty
    assert small.status().grades == 1


def test_ids_differ_by_case_and_accent_and_sort_by_bytes(campaign, tmp_path):
    ids = ["a", "A", "B", "_a", "a-b", "ab", "é", "e\u0301", "z", "10", "9", "%", "判", "🙂", "\uff21"]
    campaign.documents.add(write_documents(tmp_path / "documents.jsonl", {key: f"Of {key}" for key in ids}))
    assert [each.id for each in campaign.documents] == sorted(ids, key=str.encode)
    assert [campaign.documents.get(key).text for key in ids] == [f"Of {key}" for key in ids]


def test_long_ids_are_kept_whole(campaign, tmp_path, incompressible):
    topic, document = incompressible(1000), incompressible(1000)
    campaign.topics.write(Topic(topic, "Long"))
    campaign.qrels.add(write_qrels(tmp_path / "qrels", {topic: {document: 2}}), assessor="ana")
    assert campaign.qrels.grades() == {topic: {document: 2}}


@pytest.mark.engines("server")
def test_an_id_too_long_for_a_server_is_refused_with_the_whole_import(campaign, tmp_path, incompressible):
    file = write_documents(tmp_path / "documents.jsonl", {"short": "Text", incompressible(4000): "Text"})
    with pytest.raises(StorageError, match="cannot hold an id or a name this long"):
        campaign.documents.add(file)
    assert campaign.documents.count() == 0


@pytest.mark.engines("file")
def test_a_file_is_marked_and_commits_are_synced_without_a_write_ahead_log(database, location):
    assert location.read_bytes()[68:72] == b"ASSR"
    assert sql(location, "PRAGMA journal_mode") == [("delete",)]
    with database.read() as transaction:
        assert [transaction.exec_driver_sql(f"PRAGMA {key}").scalar() for key in ("synchronous", "foreign_keys")] == [
            3,
            1,
        ]


@pytest.mark.engines("file")
@pytest.mark.parametrize(("limit", "message"), [("max_page_count=1", "disk is full"), ("query_only=ON", "read-only")])
def test_a_full_or_read_only_disk_is_explained_and_the_next_try_works(small, location, monkeypatch, limit, message):
    def connect_with_limit(*arguments, connect=sqlite3.connect, **options):
        connection = connect(*arguments, **options)
        connection.execute(f"PRAGMA {limit}")
        return connection

    desk = small.desk("ana")
    small.close()
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_with_limit)
        with pytest.raises(StorageError, match=message):
            desk.grade(1, note="long " * 5000)
    desk.grade(1, note="long " * 5000)
    assert len(log_of(location)) == 1
