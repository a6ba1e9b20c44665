"""Damage gives the right result or a refusal."""

import shutil
from collections import Counter
from pathlib import Path
from zlib import crc32

import pytest

from assessor import Campaign
from assessor.campaign.backups import back_up, repair, restore
from assessor.errors import Damaged, StorageError
from assessor.store import checksums
from assessor.store.tables import metadata
from tests.building import write_run
from tests.store import flipping
from tests.store.inspecting import PAGE, log_of, replace_bytes, root_page, sql, wipe_page

pytestmark = pytest.mark.engines("file")


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return flipping.build(tmp_path_factory.mktemp("sound"))


@pytest.fixture
def path(sound, tmp_path):
    return Path(shutil.copy(sound, tmp_path / "copy.assessor"))


@pytest.fixture
def first_format(tmp_path):
    return Path(shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-0001" / "campaign.assessor", tmp_path))


def qrels_of(path):
    with Campaign.open(path) as campaign:
        return campaign.qrels.grades()


def damage_run(path, name):
    [(parquet,)] = sql(path, f"SELECT parquet FROM run WHERE name = '{name}'")
    changed = bytearray(parquet)
    changed[len(changed) // 4] ^= 4
    literal = f"decode('{changed.hex()}', 'hex')" if "://" in str(path) else f"x'{changed.hex()}'"
    sql(path, f"UPDATE run SET parquet = {literal} WHERE name = '{name}'")


def lose_last_row(path, name):
    """One bit of the page's count of cells."""
    content, start = bytearray(path.read_bytes()), (root_page(path, name) - 1) * PAGE
    content[start + 4] &= content[start + 4] - 1
    path.write_bytes(content)


OUTPUTS = {
    "qrels": lambda campaign, out: campaign.export("qrels", out),
    "judgments": lambda campaign, out: campaign.export("judgments", out),
    "scores": lambda campaign, out: campaign.results.table(),
    "report": lambda campaign, out: campaign.release.write_report(out),
    "release": lambda campaign, out: campaign.release.write(out),
    "packet": lambda campaign, out: campaign.packets.write("ana", out),
    "copy": lambda campaign, out: campaign.copy_to(out),
    "backup": lambda campaign, out: back_up(campaign),
}


@pytest.mark.engines("file", "server")
def test_a_changed_grade_gets_into_no_output(small, location, tmp_path):
    small.desk("ana").grade(3)
    sql(location, "UPDATE judgment SET grade = 2")
    for name, output in OUTPUTS.items():
        if small.path or name != "backup":
            with pytest.raises(Damaged, match="is damaged: a judgment"):
                output(small, tmp_path / "out")
            assert not (tmp_path / "out").exists()


@pytest.mark.engines("file", "server")
def test_a_damaged_run_is_named_and_can_be_imported_again(small, location, tmp_path):
    small.desk("ana").grade(3, pair=("1", "d0"))
    damage_run(location, "up")
    for name in ("scores", "report", "release", "copy", *(["backup"] if small.path else [])):
        with Campaign.open(location) as campaign, pytest.raises(Damaged, match='is damaged: the run "up"'):
            OUTPUTS[name](campaign, tmp_path / "out")
    assert small.qrels.grades() == {"1": {"d0": 3}}
    small.runs.remove("up")
    small.runs.add(write_run(tmp_path / "up.run", {"1": ["d1", "d0"]}))
    assert dict(small.results.table(["MAP"])[["run", "value"]].values) == {"up": 0.5, "down": 0.1}
    small.copy_to(tmp_path / "out")


HARMS = {
    "a topic's id": "UPDATE topic SET id = '5' WHERE id = '1'",
    "a topic set aside": "UPDATE topic SET set_aside = 0",
    "an assessor's kind": "UPDATE assessor SET kind = 'person' WHERE name = 'm'",
    "an assignment": "UPDATE assignment SET primary_id = second_id WHERE second_id IS NOT NULL",
    "the level": "UPDATE campaign SET level = 3",
    "a fingerprint": "UPDATE document SET fingerprint = 'x' WHERE id = 'd1'",
    "a value's type": "UPDATE document SET title = CAST(title AS BLOB)",
    "a run's group": "UPDATE run SET group_name = 'r3' WHERE name = 'r1'",
    "a lost pair": "DELETE FROM pool_pair WHERE document_id = 'd1'",
    "a lost entry": "DELETE FROM judgment WHERE sequence = 5",
    "an entry's topic": "UPDATE judgment SET topic_id = '9' WHERE sequence = 5",
    "an index": lambda path: lose_last_row(path, "ix_judgment_topic_id_document_id"),
    "a definition": lambda path: replace_bytes(path, b"topic_id TEXT", b"topic_id TEXU"),
    "the format": "UPDATE alembic_version SET version_num = '0000'",
}


@pytest.mark.parametrize("harm", HARMS)
def test_damage_outside_the_entries_is_refused_and_a_backup_mends_it(path, sound, harm):
    with Campaign.open(path) as campaign:
        backup = back_up(campaign)
    sql(path, HARMS[harm]) if isinstance(HARMS[harm], str) else HARMS[harm](path)
    with pytest.raises(Damaged):
        qrels_of(path)
    restore(path, backup.path)
    assert qrels_of(path) == qrels_of(sound)


def test_a_later_write_does_not_vouch_for_damage(small, location):
    sql(location, "UPDATE campaign SET level = 3")
    small.configure(guidelines="New.")
    with pytest.raises(Damaged, match='table "campaign"'):
        Campaign.open(location)


def test_every_table_has_a_checksum(path):
    assert {name for (name,) in sql(path, "SELECT name FROM table_checksum")} == {*metadata.tables} - {"table_checksum"}


def test_the_checksum_of_a_row_is_the_one_that_stored_files_have(campaign, location):
    row = b"'adjudication','adjudication','adjudicator',11000000000,0,NULL,NULL"
    [(width,)] = sql(location, "SELECT count(*) FROM pragma_table_info('assessor')")
    assert width == 7, "write the new columns' values into the row above"
    assert sql(location, "SELECT content FROM table_checksum WHERE name = 'assessor'") == [(crc32(row),)]


def test_the_tables_are_checked_once_however_often_scores_are_asked_for(path, monkeypatch):
    with Campaign.open(path) as campaign:
        campaign.results.table()
        monkeypatch.setattr(checksums, "content_of", None)
        campaign.desk("ana").grade(3, pair=("1", "new"))
        campaign.configure(guidelines="New.")
        campaign.results.table()
        assert campaign.qrels.grades()["1"]["new"] == 3


def test_the_first_format_has_its_entries_and_runs_checked(first_format):
    damage_run(first_format, "up")
    with Campaign.open(first_format) as campaign:
        assert campaign.qrels.grades() == {"1": {"a": 1, "b": -1}, "007": {"d": 2}}
        with pytest.raises(Damaged, match='the run "up"'):
            campaign.results.table()


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE judgment SET grade = 0 WHERE grade = 2",
        "UPDATE assessor SET kind = 'persoo' WHERE kind = 'person'",
        "UPDATE topic SET set_aside = 5",
        "UPDATE topic SET fields = '{]'",
        "UPDATE topic SET title = CAST(title AS BLOB)",
        "ALTER TABLE topic RENAME COLUMN title TO titlf",
    ],
)
def test_the_first_format_is_checked_as_far_as_it_can_be(first_format, harm):
    sql(first_format, harm)
    with pytest.raises(Damaged):
        qrels_of(first_format)


def test_a_repair_keeps_what_can_be_read_and_says_what_it_could_not(path):
    log = log_of(path)
    damage_run(path, "r1")
    sql(path, "UPDATE judgment SET note = 'x' WHERE sequence = 5")
    sql(path, "UPDATE topic SET title = 'pondr' WHERE id = '1'")
    wipe_page(path, root_page(path, "ix_judgment_assessor_id"))
    damaged = path.read_bytes()
    repaired = repair(path)
    assert (repaired.lost_entries, repaired.lost_runs, repaired.doubtful_tables) == (1, ["r1"], ["topic"])
    assert (log_of(path), repaired.replaced.read_bytes()) == (log[:4] + log[5:], damaged)
    with Campaign.open(path) as campaign:
        assert set(campaign.results.table()["run"]) == {"r0", "r2"}
        back_up(campaign)


def test_a_repair_of_the_first_format_and_one_that_is_hopeless(first_format):
    wipe_page(first_format, root_page(first_format, "ix_judgment_assessor_id"))
    repair(first_format)
    assert qrels_of(first_format) == {"1": {"a": 1, "b": -1}, "007": {"d": 2}}
    wipe_page(first_format, root_page(first_format, "topic"))
    damaged = first_format.read_bytes()
    with pytest.raises(StorageError, match="too damaged"):
        repair(first_format)
    assert first_format.read_bytes() == damaged


def test_a_command_says_what_to_type_and_that_works(path, sound, cli):
    sql(path, "UPDATE topic SET title = 'pondr' WHERE id = '1'")
    assert f"assessor restore {path} --repair" in cli("export", "qrels", path).err
    assert "taken to be right: topic" in cli("restore", path, "--repair").err
    cli("backup", path)
    sql(path, "UPDATE judgment SET grade = 3 - grade WHERE sequence = 5")
    refused = cli("evaluate", path)
    assert (refused.code, refused.out) == (1, "")
    assert refused.err.endswith(f"assessor restore {path}\n")
    cli("restore", path)
    assert qrels_of(path) == qrels_of(sound)


@pytest.mark.slow
def test_flipped_bits_give_the_right_qrels_and_scores_or_a_refusal(path):
    counts = Counter(flipping.try_flips(path, range(100)))
    assert counts.keys() == {"right", "refused"}
