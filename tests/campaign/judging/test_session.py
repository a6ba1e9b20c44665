from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from assessor.campaign.judging.desk import Desk
from assessor.campaign.judging.session import Delay, Session
from assessor.errors import AssessorError, ConnectionLost, StorageError
from assessor.store.database import Database

pytestmark = pytest.mark.engines("file")


@pytest.fixture
def session(small):
    return Session(small.desk("ana"))


def grade(session, value):
    pair = session.state().pair
    return session.write(lambda desk: desk.grade(value, pair=pair), f"Graded {value}")


def raising(error):
    def fail(*_):
        raise error

    return fail


@contextmanager
def connection_lost(monkeypatch, *, committed):
    @contextmanager
    def write_and_lose(database):
        with write(database) as transaction:
            yield transaction
            if not committed:
                raise ConnectionLost("Gone.")
        raise ConnectionLost("Gone.")

    write = Database.write
    with monkeypatch.context() as patch:
        patch.setattr(Database, "write", write_and_lose)
        yield


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize(
    ("write", "grades"),
    [
        (lambda session: grade(session, 2), [0, 1, 2]),
        (lambda session: session.write(Desk.later), [0, 1]),
        (Session.undo, [0]),
    ],
    ids=["grade", "later", "undo"],
)
def test_a_write_that_loses_its_connection_is_retried_and_stored_once(
    small, session, monkeypatch, committed, write, grades
):
    grade(session, 0)
    grade(session, 1)
    with connection_lost(monkeypatch, committed=committed):
        assert "when the server is back" in write(session).reason
        assert session.refresh() is None
        assert isinstance(session.retry(), Delay)
    assert session.retry().pair == session.refresh().pair
    assert small.version().last_entry == 3
    assert sorted(small.qrels.grades()["1"].values()) == grades


def test_a_saved_step_is_not_repeated_when_only_the_reading_after_it_failed(small, session, monkeypatch):
    grade(session, 0)
    grade(session, 1)
    with monkeypatch.context() as patch:
        patch.setattr(Desk, "progress", raising(StorageError("Locked.")))
        assert session.undo().reason.startswith("That was saved")
        assert isinstance(session.retry(), Delay)
    assert session.retry().last.startswith("Undone: 1")
    assert list(small.qrels.grades()["1"].values()) == [0]


def test_no_other_write_overtakes_a_delayed_one(small, session, monkeypatch):
    first = session.state().document.id
    with connection_lost(monkeypatch, committed=False):
        grade(session, 2)
    with pytest.raises(AssessorError, match="still being saved"):
        grade(session, 3)
    assert session.retry().last == "Graded 2"
    assert small.qrels.grades() == {"1": {first: 2}}


def test_a_refused_write_keeps_the_document_and_is_not_retried(small, session, monkeypatch):
    before = session.state()
    with connection_lost(monkeypatch, committed=False):
        grade(session, 2)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "write", raising(StorageError("The disk is full.")))
        with pytest.raises(AssessorError, match=r"That was not saved\. The disk is full"):
            session.retry()
    after = session.retry()
    assert (after.pair, after.last, small.qrels.grades()) == (before.pair, "", {})
    grade(session, 3)
    assert small.qrels.grades() == {"1": {before.document.id: 3}}


def test_a_refresh_waits_for_a_write_in_another_thread(session):
    def slow_grade(desk):
        started.set()
        assert may_end.wait(60)
        desk.grade(1)

    started, may_end = Event(), Event()
    with ThreadPoolExecutor(2) as threads:
        written = threads.submit(session.write, slow_grade)
        assert started.wait(60)
        refreshed = threads.submit(session.refresh)
        try:
            with pytest.raises(TimeoutError):
                refreshed.result(0.1)
        finally:
            may_end.set()
    assert refreshed.result().number > written.result().number
    assert refreshed.result().progress.answered == 1
