import pytest

from tests.chatting import by_number, prompt_of
from tests.mock_service import Answer


@pytest.fixture
def judge(cli, small, service):
    service.answer = by_number
    return lambda *more: cli(
        "judge", small.location, "--assessor", "gpt", "--endpoint", service.url, "--model", "m", *more
    )


def test_a_dry_run_says_what_would_go_where_and_a_limit_leaves_the_rest(judge, cli, small, service):
    assert judge("--dry-run").err.endswith(f"tokens will go to m at {service.url[7:]}.\n")
    assert service.received == []
    limited = judge("--limit", 5)
    assert limited.err.startswith("5 pairs and about ")
    assert "7 pairs left" in limited.err
    assert "graded 7 pairs" in cli("judge", small.location, "--assessor", "gpt").err
    assert judge() == (0, "", "gpt has nothing left to judge.\n")


def test_the_prompt_is_edited_tried_and_kept(judge, small, service, tmp_path):
    edited = "Be strict.\n" + judge("--show-prompt").out
    (file := tmp_path / "prompt.txt").write_bytes(edited.replace("\n", "\r\n").encode("utf-8-sig"))
    assert judge("--prompt", file, "--try", 2).out.count("It is d") == 2
    assert prompt_of(service.received[0]).startswith("Be strict.\nYou are")
    assert small.assessors() == []
    judge("--prompt", file, "--limit", 1)
    assert judge("--show-prompt").out == edited
    file.write_text("Grade {{topic}}.")
    assert "needs {{topic}} and {{document}}" in judge("--prompt", file).err


def test_a_key_is_asked_for_only_on_a_terminal(judge, service, monkeypatch):
    service.answer = lambda r: by_number(r) if r.headers.get("Authorization") == "Bearer k3y" else Answer(status=401)
    refused = judge()
    assert (refused.code, "ASSESSOR_MODEL_KEY" in refused.err) == (1, True)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("getpass.getpass", lambda _: "k3y")
    assert "graded 12 pairs" in judge().err
