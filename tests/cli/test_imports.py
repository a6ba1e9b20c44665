import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.building import write, write_run


@pytest.fixture
def path(cli, tmp_path):
    cli("new", tmp_path / "new.assessor")
    return tmp_path / "new.assessor"


def test_a_topics_description_can_come_from_any_column(cli, path, tmp_path):
    table = write(tmp_path / "t.csv", "id,query,need\n1,tea,Kinds of tea\n")
    cli("import", "topics", path, table, "--text-column", "need")
    assert '"description": "Kinds of tea"' in cli("export", "topics", path).out


@pytest.mark.parametrize(
    ("content", "flag", "value"),
    [
        ("1 0 a 1\n".encode("utf-16"), "--qrels-encoding", "utf-16"),
        (b"need,doc,grade\n1,a,1\n", "--qrels-topic-column", "need"),
        (b"topic,item,grade\n1,a,1\n", "--qrels-document-column", "item"),
        ("".join(f"1 d{grade} {grade}\n" for grade in range(10)).encode(), "--qrels-format", "ntcir"),
    ],
)
def test_score_names_the_option_that_applies_to_the_qrels(cli, tmp_path, content, flag, value):
    qrels, run = tmp_path / "qrels", write_run(tmp_path / "a.run", {"1": ["a"]})
    qrels.write_bytes(content)
    assert flag in cli("score", qrels, run).err
    assert cli("score", qrels, run, flag, value).code == 0


def test_fetching_says_how_reading_options_are_given(cli, path, tmp_path):
    corpus = write(tmp_path / "corpus.tsv", "a\tFrogs\na\tToads\n")
    cli("import", "topics", path, write(tmp_path / "topics.tsv", "1\tponds\n"))
    cli("import", "documents", path, corpus, "--pooled-only")
    cli("import", "pool", path, write(tmp_path / "pool", "1 a\n"))
    for flags in ([], ["--skip-broken"]):
        assert "import the corpus again with --pooled-only" in cli("import", "documents", path, "--missing", *flags).err


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_campaign_is_built_from_a_data_set(cli, path, dataset, tmp_path):
    run = write_run(tmp_path / "a.run", {"1": ["007", "d3", "d2"]})
    for command in (
        ("import", "topics", path, dataset),
        ("import", "runs", path, run),
        ("pool", path, "--depth", 1),
        ("import", "documents", path, dataset, "--pooled-only"),
        ("pool", path, "--depth", 2),
        ("import", "documents", path, "--missing"),
        ("import", "qrels", path, dataset, "--assessor", "theirs"),
    ):
        assert cli(*command).code == 0
    assert [line.split('"')[3] for line in cli("export", "documents", path).out.splitlines()] == ["007", "d3"]
    assert cli("export", "qrels", path).out == "1 0 007 2\n"
    assert "a,all,MAP,1.0" in cli("score", dataset, run, "--format", "csv").out
    gc.collect()  # ir_datasets leaves its own files open.


def status_into(path, output):
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = [sys.executable, "-m", "assessor", "status", path]
    return subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=buffered, check=False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe as another error")
def test_a_closed_pipe_ends_a_command_quietly(path):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        assert status_into(path, pipe).stderr == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_gets_one_line(path):
    with Path("/dev/full").open("w") as full:
        ended = status_into(path, full)
    assert (ended.returncode, ended.stderr.count("\n")) == (1, 1)
    assert "could not be written" in ended.stderr


def test_score_takes_queries_that_look_like_ids_as_the_qrels_do(cli, tmp_path):
    qrels = write(tmp_path / "q.csv", "query,docid,rating\nred shoes,a,1\nps5,b,1\n")
    run = write(tmp_path / "r.csv", "query,sku,position\nps5,b,1\n")
    assert "r,all,MAP,0.5" in cli("score", qrels, run, "--format", "csv").out
