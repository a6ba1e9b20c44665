import csv

import pytest

from assessor.model import Document, Topic


@pytest.fixture
def ponds(campaign):
    campaign.documents.save("test", [Document("a", "=Ponds,\nsmall", "A frog pond."), Document("b", text="pond frog")])
    campaign.topics.write(Topic("1", "ponds"))
    return campaign.location


def test_a_search_prints_snippets_for_people_and_four_columns_for_programs(cli, ponds):
    assert "A *frog pond*." in cli("search", ponds, '"frog pond"').out
    rows = list(csv.reader(cli("search", ponds, "small", "frog", "-k", 1, "--format", "csv").out.splitlines(True)))
    assert rows == [["rank", "document", "score", "title"], ["1", "a", rows[1][2], "'=Ponds,\nsmall"]]


def test_a_search_that_finds_nothing_says_so(cli, ponds):
    code, out, err = cli("search", ponds, "zebra", "--format", "csv")
    assert (code, out) == (0, "rank,document,score,title\n")
    assert "Nothing matches" in err


def test_a_run_is_named_after_its_ranker_and_exported(cli, ponds):
    assert "1 run added" in cli("run", ponds, "--ranker", "dfr", "--c", 2, "--depth", 1).err
    (line,) = cli("export", "run", ponds, "--run", "dfr").out.splitlines()
    assert line.split()[:4] + line.split()[5:] == ["1", "Q0", "a", "1", "dfr"]
    assert "--run" in cli("export", "run", ponds).err
    assert "6 runs added, 1 replaced" in cli("run", ponds, "--varied", "--replace").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--ranker"),
        (["--varied", "--rm3"], "--varied sets --rm3"),
        (["--ranker", "lmd", "--k1", 2], "--k1 is a parameter of bm25"),
        (["--ranker", "lmd", "--name", " "], "must not be empty"),
    ],
)
def test_options_that_do_not_apply_are_refused(cli, ponds, options, message):
    code, _, err = cli("run", ponds, *options)
    assert (code, message in err) == (1, True)
