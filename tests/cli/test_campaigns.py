import pytest

from tests.building import write, write_documents, write_qrels, write_run


@pytest.fixture
def job(cli, tmp_path):
    path = tmp_path / "job.assessor"
    for command in (
        ("new", path, "--scale", "0=No,1=Partly,2=Yes", "--level", 2, "--seed", 5),
        ("import", "topics", path, write(tmp_path / "topics.tsv", "2\tovens\n10\tponds\n")),
        ("import", "runs", path, write_run(tmp_path / "a.run", {"10": ["x", "y", "z"], "2": ["y", "x"]})),
        ("pool", path, "--depth", 2),
        ("import", "documents", path, write_documents(tmp_path / "d", {"x": "Ex", "z": "Zed"}), "--pooled-only"),
        ("import", "qrels", path, write_qrels(tmp_path / "q", {"10": {"y": 2, "x": 1}}), "--assessor", "ana"),
    ):
        printed = cli(*command)
        assert printed.code == 0, printed.err
    return path


def test_results_go_to_standard_output_and_notes_to_standard_error(cli, job):
    printed = cli("export", "qrels", job)
    assert printed.out == "10 0 x 1\n10 0 y 2\n"
    assert "2 pooled pairs without a grade" in printed.err


def test_output_goes_to_a_file_when_one_is_named(cli, job, tmp_path):
    assert cli("export", "pool", job, "-o", tmp_path / "pool").out == ""
    assert sorted((tmp_path / "pool").read_bytes().splitlines()) == [b"10 x", b"10 y", b"2 x", b"2 y"]


def test_the_level_given_to_new_decides_what_is_relevant(cli, job):
    assert cli("evaluate", job, "-m", "MAP", "--format", "csv").out.splitlines()[1] == "a,all,MAP,0.5"


def test_status_counts_and_has_the_intake_report(cli, job):
    lines = cli("status", job).out.splitlines()
    assert "Pool: 4 pairs, 2 graded, 2 waiting for their text" in lines
    assert "1 pooled document without text, waiting outside the queue: y." in lines


def test_missing_text_is_fetched_from_the_remembered_corpus(cli, job):
    cli("pool", job, "--depth", 3)
    assert cli("import", "documents", job, "--missing").err.startswith("1 document added.")


def test_a_bad_file_gets_file_line_and_cause_and_changes_nothing(cli, job, tmp_path):
    before, bad = job.read_bytes(), write(tmp_path / "bad.run", "2 Q0 x 1 1 t\n\n2 Q0 y 2 0,9 t\n")
    printed = cli("import", "runs", job, bad)
    assert (printed.code, printed.out) == (1, "")
    assert all(part in printed.err for part in ("bad.run", "line 3", "0,9"))
    assert job.read_bytes() == before


def test_new_never_overwrites(cli, job):
    before = job.read_bytes()
    assert cli("new", job).code == 1
    assert job.read_bytes() == before


def test_a_mistyped_campaign_is_not_created(cli, tmp_path):
    printed = cli("status", tmp_path / "typo.assessor")
    assert printed.code == 1
    assert "typo.assessor" in printed.err
    assert not (tmp_path / "typo.assessor").exists()
