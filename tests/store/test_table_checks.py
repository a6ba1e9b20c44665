import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest

from assessor import Campaign
from assessor.errors import Damaged
from assessor.store.database import Database
from assessor.store.recovery import table_checks
from assessor.store.recovery.table_checks import check_table
from tests.store.inspecting import sql

pytestmark = pytest.mark.engines("file")


@pytest.fixture
def judged(small, location, monkeypatch):
    desk = small.desk("ana")
    for number in range(7):
        desk.grade(1, pair=("1", f"d{number}"))
    monkeypatch.setattr(table_checks, "_FIRST_ROWS", 3)
    monkeypatch.setattr(table_checks, "_MOST_ROWS", 3)
    return location


def check(path, name, before_each=lambda: None):
    """Returns how many transactions it took."""
    count = 0

    @contextmanager
    def reading():
        nonlocal count
        count += 1
        before_each()
        with database.read() as transaction:
            yield transaction

    with closing(Database(path)) as database:
        check_table(reading, name)
    return count


def behind_the_index(path, index, statement):
    """The statement changes the table, and the index stays as it was."""
    [row] = sql(path, f"SELECT * FROM sqlite_master WHERE name = '{index}'")
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        file.executescript(f"PRAGMA writable_schema=ON; DELETE FROM sqlite_master WHERE name = '{index}'")
        file.executescript(f"PRAGMA writable_schema=RESET; {statement}; PRAGMA writable_schema=ON")
        file.execute("INSERT INTO sqlite_master VALUES (?, ?, ?, ?, ?)", row)


def test_a_sound_table_takes_a_transaction_for_each_stretch(judged):
    assert [check(judged, name) for name in ("judgment", "pool_pair", "document", "picture")] == [3, 5, 4, 1]


def test_damage_is_found_in_every_stretch(judged, tmp_path):
    index = "ix_judgment_topic_id_document_id"
    harms = [
        *(("document", None, f"UPDATE document SET fingerprint = 'x' WHERE id = 'd{n}'") for n in (0, 2, 3, 9)),
        *(("pool_pair", None, f"DELETE FROM pool_pair WHERE topic_id || document_id = '{p}'") for p in ("1d2", "2d9")),
        *(("judgment", None, f"UPDATE judgment SET topic_id = '9' WHERE sequence = {n}") for n in (1, 4, 7)),
        *(("judgment", index, f"UPDATE judgment SET document_id = 'x' WHERE sequence = {n}") for n in (1, 4, 7)),
        ("judgment", index, "DELETE FROM judgment WHERE sequence = 7"),
        ("document", "ix_document_picture", "UPDATE document SET picture = 'x' WHERE id = 'd4'"),
    ]
    for table, stale_index, statement in harms:
        path = shutil.copy(judged, tmp_path / "harmed.assessor")
        behind_the_index(path, stale_index, statement) if stale_index else sql(path, statement)
        with pytest.raises(Damaged):
            check(path, table)


def test_writes_between_the_stretches_are_not_taken_for_damage(judged):
    with Campaign.open(judged) as other:
        desk, depths, grades = other.desk("ana"), iter([4, 0] * 20), iter(range(20))
        assert check(judged, "judgment", lambda: desk.grade(1, pair=("2", f"d{next(grades)}"))) == 4

        def change_the_pool():
            other.pool.add_depth(depth) if (depth := next(depths)) else other.pool.withdraw_last_round()

        # Three attempts end at their second stretch, and then one transaction has it all.
        assert check(judged, "pool_pair", change_the_pool) == 7
