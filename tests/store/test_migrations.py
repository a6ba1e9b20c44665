import os
import runpy
import shutil
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from assessor import AssessorError, Campaign, paths
from assessor.campaign.backups import back_up, back_up_if_due, list_backups, restore
from assessor.store import opening
from assessor.store.recovery import backups
from assessor.store.tables import metadata
from tests.store.inspecting import log_of, sql

NEXT = f"{int(opening.SCHEMA_VERSION) + 1:04}"
# On SQLite this rebuilds a table that the judgments refer to.
REBUILD = """
    with op.batch_alter_table("assessor") as batch:
        batch.add_column(sa.Column("mail", sa.Text()))
        batch.alter_column("share", nullable=True)
"""


@pytest.fixture
def judged(small):
    small.desk("ana").grade(2)
    small.close()
    return small


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Turns this Assessor into a newer one, with a further migration."""

    def release(body):
        folder = shutil.copytree(paths.MIGRATIONS, tmp_path / "100% db")
        head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision = '{NEXT}'\n"
        script = f"{head}down_revision = '{opening.SCHEMA_VERSION}'\ndef upgrade():{body}"
        (folder / "versions" / f"{NEXT}_next.py").write_text(script)
        monkeypatch.setattr(paths, "MIGRATIONS", folder)
        monkeypatch.setattr(opening, "SCHEMA_VERSION", NEXT)

    return release


def version_of(location):
    return sql(location, "SELECT version_num FROM alembic_version")[0][0]


def test_the_migrations_make_the_tables(location):
    database = opening.create_database(location, lambda transaction: None)
    with database.read() as transaction:
        context = MigrationContext.configure(transaction, opts={"compare_server_default": True})
        assert compare_metadata(context, metadata) == []
    database.close()


@pytest.mark.engines("server")
def test_all_text_on_a_server_sorts_by_bytes(campaign, location):
    columns = "information_schema.columns WHERE table_schema = current_schema() AND data_type = 'text'"
    assert sql(location, f"SELECT DISTINCT collation_name FROM {columns}") == [("C",)]


def test_the_schema_file_is_what_the_migrations_make():
    script = runpy.run_path(str(paths.MIGRATIONS.parent / "scripts" / "schema.py"))
    assert script["schema_sql"]() == (paths.MIGRATIONS / "schema.sql").read_text(encoding="utf-8")


def test_the_stated_version_is_the_newest_migration():
    assert ScriptDirectory(paths.MIGRATIONS).get_heads() == [opening.SCHEMA_VERSION]


def test_an_older_campaign_is_backed_up_and_upgraded_with_its_judgments(judged, location, next_version):
    old, log = version_of(location), log_of(location)
    next_version(REBUILD)
    with Campaign.open(location) as upgraded:
        upgraded.desk("ana").grade(1)
    assert version_of(location) == NEXT
    assert log_of(location)[:-1] == log
    if judged.path:
        (backup,) = list_backups(judged.path)
        assert (backup.before_upgrade, version_of(backup.path), log_of(backup.path)) == (True, old, log)
    else:
        assert sql(location, f"SELECT id FROM backup_{old}_judgment") == [log[0][:1]]


def test_a_migration_that_fails_changes_nothing(judged, location, next_version):
    old, content = version_of(location), judged.path and judged.path.read_bytes()
    next_version(f"{REBUILD}    op.execute('DELETE FROM judgment')\n    op.execute('DROP TABLE absent')")
    with pytest.raises(AssessorError, match="could not be upgraded, and is unchanged"):
        Campaign.open(location)
    assert (version_of(location), len(log_of(location))) == (old, 1)
    assert len(sql(location, "SELECT * FROM assessor")[0]) == len(metadata.tables["assessor"].c)
    assert content == (judged.path and judged.path.read_bytes())


def test_a_migration_that_orphans_judgments_is_taken_back(judged, location, next_version):
    next_version("\n    op.execute('DELETE FROM assessor')")
    with pytest.raises(AssessorError, match="could not be upgraded"):
        Campaign.open(location)
    assert ("ana",) in sql(location, "SELECT name FROM assessor")


@pytest.mark.engines("file")
def test_there_is_no_migration_without_a_backup(judged, location, next_version, monkeypatch):
    content = location.read_bytes()
    next_version(REBUILD)
    monkeypatch.setattr(backups, "SPARE_BYTES", 2**70)
    with pytest.raises(AssessorError, match="too little room"):
        Campaign.open(location)
    assert location.read_bytes() == content


@pytest.mark.engines("file")
def test_a_backup_in_an_older_format_is_restored_with_the_newer_judgments(judged, location, next_version):
    next_version(REBUILD)
    with Campaign.open(location) as upgraded:
        upgraded.desk("ana").grade(1)
    log = log_of(location)
    restore(location, list_backups(location)[0].path)
    assert (version_of(location), log_of(location)) == (NEXT, log)


@pytest.mark.parametrize("locked", ["file", "folder"])
def test_a_read_only_file_of_the_first_format_is_read_and_left_as_it_is(tmp_path, monkeypatch, locked):
    released = Path(__file__).parents[1] / "fixtures" / "format-0001" / "campaign.assessor"
    path = shutil.copyfile(released, tmp_path / "old.assessor")
    # Permissions would not bind root, who runs some of the checks.
    monkeypatch.setattr(os, "access", lambda place, _: place != (path if locked == "file" else tmp_path))
    with Campaign.open(path) as campaign:
        assert (campaign.path, campaign.location) == (path, str(path))
        assert campaign.qrels.grades() == {"1": {"a": 1, "b": -1}, "007": {"d": 2}}
        with pytest.raises(AssessorError, match=r"old\.assessor is read-only"):
            campaign.configure(name="Lost with the copy")
        back_up_if_due(campaign)
        assert (path.read_bytes(), list_backups(path)) == (released.read_bytes(), [])
        assert version_of(back_up(campaign).path) == "0001"
