import json
import random

import pytest

from assessor import AssessorError, Campaign
from assessor.errors import Cancelled
from assessor.model import Scale
from assessor.store.tables import metadata
from tests.building import fill_cranfield, write, write_documents
from tests.store.inspecting import files_in, log_of, replace_bytes, sql

EXPORTS = ("topics", "documents", "pool", "judgments", "qrels")


@pytest.fixture(params=["to a file", "to a server"])
def destination(request, tmp_path):
    on_server = request.param == "to a server"
    return request.getfixturevalue("server").new_location() if on_server else tmp_path / "copy.assessor"


def contents(campaign):
    return [list(campaign.export_lines(kind)) for kind in EXPORTS], campaign.settings, campaign.runs.records()


def test_a_copy_has_everything_and_work_goes_on_in_it(small, location, destination, tmp_path):
    small.documents.add(write(tmp_path / "odd.jsonl", json.dumps({"id": "É", "text": "'%s' \\ 🙂", "note": "null"})))
    desk = small.desk("ana")
    desk.grade(3, note="Ünï", seconds=0.1 + 0.2)
    desk.grade(1)
    desk.undo()
    assert "s3cret" not in small.copy_to(destination)
    for table in set(metadata.tables) - {"table_checksum"}:
        assert sql(destination, f"SELECT count(*) FROM {table}") == sql(location, f"SELECT count(*) FROM {table}")
    assert log_of(destination) == log_of(location)
    with Campaign.open(destination) as copy:
        assert contents(copy) == contents(small)
        assert copy.runs.lines("up", "1").equals(small.runs.lines("up", "1"))
        there = copy.desk("ana")
        assert (there.assessor, there.document) == (desk.assessor, desk.document)
        assert [entry.grade for entry in there.redo()] == [1]
        there.grade(2)
    assert len(log_of(destination)) == len(log_of(location)) + 2


@pytest.mark.engines("file")
def test_cranfield_comes_back_from_a_server_the_same(campaign, data, server, tmp_path):
    campaign.configure(scale=Scale.parse("five-point"))
    fill_cranfield(campaign, data).qrels.add(data / "cranfield" / "qrels.txt", assessor="cleverdon")
    url = server.new_location()
    campaign.copy_to(url)
    with Campaign.open(url) as live, Campaign.open(live.copy_to(tmp_path / "back")) as back:
        assert contents(back) == contents(live) == contents(campaign)
        assert live.results.table().equals(campaign.results.table())


def test_a_copy_never_overwrites(small, location):
    with pytest.raises(AssessorError, match="already"):
        small.copy_to(location)
    assert small.status().pooled == 12


@pytest.mark.engines("file")
def test_a_cancelled_copy_leaves_nothing(small, destination, tmp_path):
    def cancel_late(step, share):
        if share > 0.5:
            raise Cancelled

    before = files_in(tmp_path)
    with pytest.raises(Cancelled):
        small.copy_to(destination, progress=cancel_late)
    assert files_in(tmp_path) == before
    small.copy_to(destination)


@pytest.mark.engines("server")
def test_a_copy_is_of_one_moment_while_the_team_judges_on(small, location, tmp_path):
    desk = small.desk("ana")
    desk.grade(1)
    small.copy_to(tmp_path / "copy", progress=lambda step, share: desk.document and desk.grade(2))
    assert (len(log_of(tmp_path / "copy")), len(log_of(location))) == (1, 6)


@pytest.mark.engines("file")
def test_an_altered_judgment_is_not_copied(small, location, tmp_path):
    small.desk("ana").grade(1, note="my own note")
    small.close()
    replace_bytes(location, b"my own note", b"my odd note")
    with pytest.raises(AssessorError, match=r"test\.assessor is damaged"):
        small.copy_to(tmp_path / "copy")


@pytest.mark.engines("file")
def test_what_the_server_cannot_hold_is_blamed_on_the_server(campaign, server, tmp_path):
    campaign.documents.add(write_documents(tmp_path / "long.jsonl", {random.Random(0).randbytes(3000).hex(): "Text"}))
    with pytest.raises(AssessorError, match=r"^postgresql://organizer@.* cannot hold an id"):
        campaign.copy_to(server.new_location())
