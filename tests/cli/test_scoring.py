import csv
import gzip
import json
import shutil
import subprocess

import pytest

from assessor.scoring.catalogue import CATALOGUE
from tests.building import write, write_qrels, write_run
from tests.needs import need

POOLED = dict.fromkeys(["d0", "d1", "d2", "d7", "d8", "d9"], 0)
GRADES = {"1": POOLED | {"d0": 1, "d2": 2}, "2": {"d8": 1, "d9": 0}}


@pytest.fixture
def qrels(tmp_path):
    return write_qrels(tmp_path / "grades.qrels", GRADES)


@pytest.fixture
def graded(small, location, qrels):
    small.qrels.add(qrels, assessor="Ann")
    return location


def records(printed):
    assert not printed.code, printed.err
    return list(csv.DictReader(printed.out.splitlines()))


def test_evaluate_prints_a_table_and_says_apart_what_it_covers(cli, graded):
    printed = cli("evaluate", graded)
    assert printed.out.split()[:7] == ["run", "P@10", "MAP", "nDCG", "nDCG@10", "R@100", "Judged@10"]
    assert printed.err.startswith("2 topics, 1 unfinished (8 of 12 pooled pairs graded); pool depth 3; relevance level")


@pytest.mark.parametrize(
    ("options", "expected"),
    [([], 17 / 36), (["-l", 2], 1 / 6), (["-M", 2], 1 / 4), (["-J"], 11 / 12), (["--topics", "2"], 1 / 9)],
)
def test_evaluate_and_score_take_the_same_options(cli, graded, qrels, tmp_path, options, expected):
    for command in (["evaluate", graded], ["score", qrels, tmp_path / "up.run"]):
        rows = records(cli(*command, "-m", "map", "--format", "csv", *options))
        (row,) = (row for row in rows if row["run"] == "up")
        assert (row["topic"], row["measure"], float(row["value"])) == ("all", "map", pytest.approx(expected))


def test_finished_only_leaves_out_the_unfinished_topic(cli, graded):
    rows = records(cli("evaluate", graded, "--finished-only", "-q", "--format", "csv"))
    assert {row["topic"] for row in rows} == {"1", "all"}


def test_the_output_files_suffix_chooses_the_format(cli, graded, tmp_path):
    for name in ("scores.json", "scores.tex", "scores.md"):
        assert cli("evaluate", graded, "-m", "P@10", "-o", tmp_path / name).out == ""
    assert [row["value"] for row in json.loads((tmp_path / "scores.json").read_text())] == pytest.approx([0.15, 0.15])
    assert (tmp_path / "scores.tex").read_text().startswith(r"\begin{tabular}")
    assert (tmp_path / "scores.md").read_text().startswith("| run")


@pytest.mark.parametrize("options", [[], ["-q"], ["-q", "-J"], ["-q", "-M20"], ["-l2"]])
def test_the_trec_format_is_byte_for_byte_what_trec_eval_prints(cli, data, tmp_path, options):
    need(shutil.which("trec_eval"), "trec_eval is not on the PATH")
    (packed,) = (data / "dl19" / "runs").glob("*bm25base_p.*")
    run, qrels = tmp_path / "bm25base_p", data / "dl19" / "qrels.txt"
    run.write_bytes(gzip.decompress(packed.read_bytes()))
    names = "ndcg_cut.5,10 P runid map gm_map num_q num_ret num_rel_ret recip_rank bpref Rprec recall.100 ndcg set_F"
    arguments = [*options, *(word for name in names.split() for word in ("-m", name)), qrels, run]
    theirs = subprocess.run(["trec_eval", "-c", *arguments], capture_output=True, text=True, check=True).stdout
    assert cli("score", "--format", "trec", *arguments).out == theirs


@pytest.mark.parametrize("command", ["evaluate", "score", "compare"])
def test_the_help_defines_every_measure(cli, command):
    squeezed = "".join(cli(command, "--help").out.split())
    assert all("".join(family.definition.split()) in squeezed for family in CATALOGUE)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "-m", "nDGC@10"], "Did you mean nDCG@10?"),
        (["evaluate", "--topics", "1,3"], 'Topic "3" is not in the campaign'),
        (["evaluate", "--level", 0], "relevance level must be from 1"),
        (["evaluate", "--forecast"], "Too little is judged"),
        (["evaluate", "--forecast", "-J"], "whole runs over all topics"),
        (["evaluate", "--before-after"], "no base qrels"),
        (["evaluate", "--before-after", "--format", "trec"], "Choose another format"),
        (["compare", "--baseline", "sideways"], "Use one of: down, up"),
        (["compare", "--finished-only"], "two or more topics"),
    ],
)
def test_a_mistake_gets_a_short_message_and_no_scores(cli, graded, arguments, message):
    printed = cli(*arguments, graded)
    assert (printed.code, printed.out) == (1, "")
    assert message in printed.err


def test_a_models_grades_are_offered_but_not_used_unasked(cli, small, location, qrels):
    small.qrels.add(qrels, assessor="a robot", model=True)
    refused = cli("evaluate", location)
    assert (refused.code, refused.out) == (1, "")
    assert "add --assessor 'a robot'" in refused.err
    assert "a model's grades (a robot)" in cli("evaluate", location, "--assessor", "a robot").err


def test_score_reads_qrels_and_runs_each_by_its_own_options(cli, tmp_path):
    qrels = write(tmp_path / "grades.csv", "need,page,stars\n1,a,5\n1,b,1\n")
    run = write(tmp_path / "run.csv", "ask,hit,weight\n1,a,1\n1,b,2\n")
    of_qrels = "--qrels-topic-column need --qrels-document-column page --grade-column stars --map-grades 1=0"
    of_run = "--topic-column ask --document-column hit --score-column weight"
    (row,) = records(cli("score", qrels, run, "-m", "RR", "--format", "csv", *of_qrels.split(), *of_run.split()))
    assert row["value"] == "0.5"


def test_score_notes_the_topics_that_a_run_lacks(cli, qrels, tmp_path):
    printed = cli("score", qrels, write_run(tmp_path / "half.run", {"1": ["d0"]}), "-m", "RR")
    assert printed.out.split()[-1] == "0.5000"
    assert "half: no lines for 1 topic (2)" in printed.err


def test_before_and_after_are_side_by_side(cli, small, location, tmp_path):
    small.qrels.add(write_qrels(tmp_path / "base", {"1": {"d1": 1}}), assessor="NIST", base=True)
    small.desk("Ann").grade(1, pair=("1", "d0"))
    printed = cli("evaluate", location, "--before-after", "-m", "RR", "--format", "csv")
    assert "up,all,RR,0.5,1.0,0.5" in printed.out.splitlines()
    assert "with the 1 grade that this campaign adds" in printed.err


@pytest.fixture
def twenty_topics(campaign, location, tmp_path):
    """Runs that have the one relevant document first on every topic, on every second and on every third."""
    topics = [str(number) for number in range(20)]
    campaign.topics.add(write(tmp_path / "topics.tsv", "".join(f"{topic}\tponds {topic}\n" for topic in topics)))
    for step in (1, 2, 3):
        rankings = {topic: ["b", "a", "c"] if int(topic) % step else ["a", "b", "c"] for topic in topics}
        campaign.runs.add(write_run(tmp_path / f"every{step}.run", rankings))
    campaign.pool.add_depth(3)
    campaign.qrels.add(write_qrels(tmp_path / "q", {topic: {"a": 1, "b": 0} for topic in topics}), assessor="Ann")
    return location


@pytest.mark.parametrize("test", ["t", "randomization", "tukey"])
def test_compare_counts_wins_ties_and_losses_and_finds_the_clear_difference(cli, twenty_topics, test):
    printed = cli("compare", twenty_topics, "--test", test, "--format", "csv")
    found = [
        (row["run"], row["other"], row["wins"], row["ties"], row["losses"], float(row["adjusted_p"]) < 0.05)
        for row in records(printed)
    ]
    assert found == [
        ("every1", "every2", "10", "10", "0", True),
        ("every1", "every3", "13", "7", "0", True),
        ("every2", "every3", "6", "11", "3", False),
    ]
    assert "below 0.05 in 2 of 3 comparisons" in printed.err


def test_compare_says_so_when_there_are_very_many_pairs_and_leaves_none_out(cli, twenty_topics, monkeypatch):
    monkeypatch.setattr("assessor.campaign.results.paper.LISTED_RUNS", 2)
    printed = cli("compare", twenty_topics, "--format", "csv")
    assert "all 3 pairs of 3 runs" in printed.err
    assert len(records(printed)) == 3
    assert "pairs of" not in cli("compare", twenty_topics, "--baseline", "every1").err


def test_the_seed_fixes_the_random_trials(cli, twenty_topics):
    def compared(seed):
        return cli("compare", twenty_topics, "--test", "randomization", "--baseline", "every2", "--seed", seed).out

    assert compared(1) == compared(1) != compared(2)


def test_a_forecast_has_its_own_columns_and_says_that_it_is_no_score(cli, twenty_topics):
    printed = cli("evaluate", twenty_topics, "--forecast", "-m", "P@3", "--format", "csv")
    rows = records(printed)
    assert list(rows[0]) == ["run", "measure", "forecast", "low", "high"]
    assert all(1 / 3 - 1e-9 <= float(row["low"]) < float(row["high"]) <= 2 / 3 + 1e-9 for row in rows)
    assert "Estimates, not scores" in printed.err
