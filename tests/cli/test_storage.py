import pytest

from tests.store.inspecting import wipe_page


def test_a_campaign_goes_to_a_server_and_back(cli, small, server, tmp_path):
    small.desk("ana").grade(2)
    url = server.new_database()
    there, back = cli("copy", small.path, url), cli("copy", url, tmp_path / "back")
    assert (there.code, back.code) == (0, 0)
    assert there.err.startswith("Copied to postgresql://organizer@127.0.0.1")
    exported = {cli("export", "qrels", each).out for each in (small.path, url, tmp_path / "back")}
    assert [text.split()[-1] for text in exported] == ["2"]


@pytest.mark.parametrize(
    "arguments",
    ["new URL", "status URL", "export URL", "status URL URL", "URL", "restore URL", "backup URL", "score URL URL"],
)
def test_no_command_prints_a_password(cli, server, arguments):
    url = server.new_location()
    cli("new", url)
    printed = cli(*(url if word == "URL" else word for word in arguments.split()))
    assert printed.out + printed.err
    assert "s3cret" not in printed.out + printed.err


def test_a_campaign_that_no_longer_opens_is_restored_from_its_newest_backup(cli, small, location):
    assert "has no backups" in cli("restore", location).err
    backup = cli("backup", location).out.strip()
    small.desk("ana").grade(2)
    small.close()
    wipe_page(location, 1)
    assert cli("restore", location, "--list").out.startswith(f"{backup}\t")
    assert cli("status", location).code == 1
    assert "Restored, with 1 judgment newer than the backup." in cli("restore", location).err
    assert cli("export", "qrels", location).out.endswith(" 2\n")


def test_restoring_from_what_is_no_backup_is_refused(cli, small, location, tmp_path):
    before = location.read_bytes()
    (tmp_path / "empty").touch()
    for source in (location, tmp_path / "absent", tmp_path / "topics.tsv", tmp_path / "empty"):
        refused = cli("restore", location, source)
        assert (refused.code, source.name in refused.err) == (1, True)
    assert location.read_bytes() == before
