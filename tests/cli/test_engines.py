import io

import pytest

from tests.building import write
from tests.engines import MATCH, act_as_opensearch
from tests.mock_service import Answer


@pytest.fixture
def asking(cli, service, tmp_path):
    """The arguments of `run` for a campaign with two topics."""
    campaign = tmp_path / "shop.assessor"
    cli("new", campaign)
    cli("import", "topics", campaign, write(tmp_path / "topics.tsv", "1\ttv\n2\tkettle\n"))
    products = {key: {"title": f"Name {key}"} for key in "abc"}
    address = act_as_opensearch(service, {"tv": ["b", "c", "a"], "kettle": []}, products)
    return "run", campaign, "--engine", address, "--template", write(tmp_path / "request.json", MATCH)


def test_a_template_is_tried_run_exported_and_run_again(cli, asking):
    campaign = asking[1]
    assert [line.split() for line in cli(*asking, "--try", "1").out.splitlines()[2:4]] == [
        ["1", "b", "Name", "b"],
        ["2", "c", "Name", "c"],
    ]
    made = cli(*asking, "--name", "live")
    assert (made.code, "No hits for 1 topic (kettle)" in made.err) == (0, True)
    assert cli("export", "run", campaign, "--run", "live").out.split()[2::6] == ["b", "c", "a"]
    assert cli("run", campaign, "--again", "live", "--name", "next", "--depth", 2).code == 0
    assert cli("export", "run", campaign, "--run", "next").out.split()[2::6] == ["b", "c"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ([], "Give the run a name"),
        (["--name", "x", "--rm3"], "--rm3 is only for a built-in ranker"),
        (["--name", "x", "--ranker", "bm25"], "Give either"),
        (["--again", "x"], 'No run called "x" was made from an engine'),
    ],
)
def test_mistaken_options_send_nothing(cli, asking, service, more, message):
    refused = cli(*asking, *more)
    assert (refused.code, message in refused.err, service.received) == (1, True, [])


def test_a_missing_template_is_named(cli, asking):
    assert "nowhere.json: No such file" in cli(*asking[:-1], "nowhere.json", "--name", "x").err


def test_a_key_comes_from_the_environment_or_a_prompt(cli, asking, service, monkeypatch):
    sound = service.answer
    service.answer = lambda got: sound(got) if got.headers.get("Authorization") == "ApiKey k3y" else Answer(status=401)
    assert "ASSESSOR_ENGINE_KEY" in cli(*asking, "--name", "none").err

    terminal = io.StringIO("\n")
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", terminal)
    monkeypatch.setattr("assessor.cli.engines.getpass", lambda prompt: "k3y")
    assert cli(*asking, "--name", "prompted").code == 0

    monkeypatch.setattr("assessor.cli.engines.getpass", None)
    monkeypatch.setenv("ASSESSOR_ENGINE_KEY", "k3y")
    assert cli(*asking, "--name", "set").code == 0


@pytest.mark.parametrize("address", ["http://me:s3cret@127.0.0.1/_search", "http://127.0.0.1/?api_key=s3cret"])
def test_a_usage_error_does_not_repeat_a_secret(cli, address):
    refused = cli("run", "shop.assessor", address)
    assert (refused.code, "s3cret" in refused.err) == (2, False)
