import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from assessor import AssessorError, Campaign
from assessor.store.opening import create_database
from tests.store.inspecting import PAGE, files_in, sql


def other_database(path):
    sql(path, "CREATE TABLE campaign (id)")


def other_database_with_a_write_ahead_log(path):
    """As a crash leaves it. Merely reading it in the usual way folds the log into the file."""
    live = path.with_name("live")
    with closing(sqlite3.connect(live, isolation_level=None)) as connection:
        connection.executescript("PRAGMA journal_mode=WAL; CREATE TABLE mail (text); INSERT INTO mail VALUES ('x')")
        shutil.copy(live, path)
        shutil.copy(f"{live}-wal", f"{path}-wal")


NO_CAMPAIGNS = {
    "text": lambda path: path.write_text("1 0 d1 1\n" * 1000),
    "empty": lambda path: path.touch(),
    "folder": lambda path: path.mkdir(),
    "database": other_database,
    "write-ahead log": other_database_with_a_write_ahead_log,
}


@pytest.mark.parametrize("kind", NO_CAMPAIGNS)
@pytest.mark.parametrize("action", [Campaign.open, Campaign.create])
def test_what_is_no_campaign_is_refused_by_name_and_stays_the_same(tmp_path, kind, action):
    NO_CAMPAIGNS[kind](tmp_path / "thing")
    before = files_in(tmp_path)
    with pytest.raises(
        AssessorError, match=r"thing is not a campaign|no campaign file at .*thing|thing already exists"
    ):
        action(tmp_path / "thing")
    assert files_in(tmp_path) == before


def test_opening_creates_nothing(location, tmp_path):
    with pytest.raises(AssessorError, match=r"no campaign file|is not a campaign"):
        Campaign.open(location)
    assert not files_in(tmp_path)
    Campaign.create(location).close()


def test_a_campaign_is_not_created_twice(small, location):
    with pytest.raises(AssessorError, match="already"):
        Campaign.create(location)
    assert small.status().pooled == 12


def test_a_creation_that_fails_leaves_nothing(location, tmp_path):
    with pytest.raises(ZeroDivisionError):
        create_database(location, lambda transaction: 1 / 0)
    assert not files_in(tmp_path)
    Campaign.create(location).close()


@pytest.mark.parametrize("name", ["absent/new", "n" * 300])
def test_a_file_that_cannot_be_made_is_named(tmp_path, name):
    for action in (Campaign.create, Campaign.open):
        with pytest.raises(AssessorError, match=name):
            action(tmp_path / name)


def test_a_journal_left_by_an_earlier_file_is_not_played_into_a_new_one(tmp_path):
    (tmp_path / "new-journal").write_bytes(b"old pages")
    with pytest.raises(AssessorError, match="new-journal is left from an earlier file"):
        Campaign.create(tmp_path / "new")


@pytest.mark.parametrize(
    "name", ["100%25 %s", "what?mode=memory", "#1 a b", "Ünï 判定 🙂", ":memory:", "file:x", "[a]*"]
)
def test_any_name_works(tmp_path, monkeypatch, name):
    (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / name)
    with Campaign.create(name) as campaign:
        campaign.configure(guidelines="Kept.")
    with Campaign.open(name) as campaign:
        assert campaign.settings.guidelines == "Kept."
    assert list(files_in(tmp_path)) == [tmp_path / name, tmp_path / name / name]


def test_a_newer_format_is_refused_by_name(campaign, location, tmp_path):
    sql(location, "UPDATE alembic_version SET version_num = '0999'")
    before = files_in(tmp_path)
    with pytest.raises(AssessorError, match="has format 0999, from a newer Assessor") as refusal:
        Campaign.open(location)
    assert campaign.location in str(refusal.value)
    assert files_in(tmp_path) == before


@pytest.mark.engines("file")
@pytest.mark.parametrize("harm", ["DROP TABLE alembic_version", "DELETE FROM alembic_version", "DELETE FROM campaign"])
def test_a_campaign_without_its_first_rows_is_called_damaged(campaign, location, harm):
    sql(location, harm)
    with pytest.raises(AssessorError, match="is damaged"):
        Campaign.open(location)


@pytest.mark.engines("file")
def test_random_damage_never_gives_a_traceback_on_opening(campaign, location):
    chance, sound, refused = random.Random(1), location.read_bytes(), 0
    for _ in range(100):
        content = bytearray(sound)
        for _ in range(10):
            content[chance.randrange(len(content) if chance.random() < 0.9 else PAGE)] = chance.randrange(256)
        location.write_bytes(content)
        try:
            Campaign.open(location).close()
        except AssessorError:
            refused += 1
    assert refused > 10
