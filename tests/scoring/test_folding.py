import random
import shutil
import subprocess

import pytest

import assessor
from assessor import AssessorError
from tests.building import write, write_documents, write_qrels, write_run
from tests.needs import need

GRADES = {"1": {"a": 0, "b": 1, "c": 1}}
PASSAGES = {"1": ["a#1", "a#2", "b#10", "a#3", "x#1", "b#2", "c"]}
"""Folded: a, b, x, c."""


def means(frame):
    return dict(zip(frame.measure, frame.value, strict=True))


def test_folded_scores_equal_trec_evals_on_a_run_folded_by_hand(tmp_path, cli):
    need(shutil.which("trec_eval"), "trec_eval is not on the PATH")
    chance, best = random.Random(5), {}
    lines = [(t, f"d_{d}", p, chance.randrange(30)) for t in "123" for d in range(40) for p in range(d % 4 * 4)]
    for topic, document, _, score in lines:
        best[topic, document] = max(score, best.get((topic, document), 0))
    run = write(tmp_path / "run", "".join(f"{t} Q0 {d}_{p} 0 {score} x\n" for t, d, p, score in lines))
    folded = write(tmp_path / "folded", "".join(f"{t} Q0 {d} 0 {score} x\n" for (t, d), score in best.items()))
    qrels = write_qrels(tmp_path / "qrels", {t: {f"d_{d}": chance.randrange(3) for d in range(35)} for t in "1234"})
    flags = ["-q", "-M", "12", "-m", "map", "-m", "P.10", "-m", "ndcg_cut.5", "-m", "recip_rank"]
    theirs = subprocess.run(["trec_eval", "-c", *flags, qrels, folded], capture_output=True, text=True, check=True)
    ours = cli("score", qrels, run, "--parent-pattern", "_", "--format", "trec", *flags)
    expected = {tuple(line.split()) for line in theirs.stdout.splitlines()}
    assert len(expected) >= 16
    assert expected <= {tuple(line.split()) for line in ours.out.splitlines()}
    assert "use --parent-pattern _." in cli("score", qrels, run).err


def test_files_of_passages_are_noticed_and_a_run_of_documents_beside_them_is_left_alone(tmp_path):
    runs = [
        write_run(tmp_path / "parts", {"1": ["d_2_1", "d_2_7", "d_1_3"]}),
        write_run(tmp_path / "whole", {"1": ["d_3", "d_4", "d_1"]}),
    ]
    with pytest.warns(UserWarning, match="best passage's rank|scored as given"):
        scores = assessor.score({"1": {"d_1": 1}}, runs, ["RR"], parent_pattern="_")
    assert dict(zip(scores.run, scores.value, strict=True)) == {"parts": 1 / 2, "whole": 1 / 3}
    with pytest.raises(AssessorError, match="no run ranks passages"):
        assessor.score({"1": {"d_1": 1}}, runs, parent_pattern="#")
    assessor.score({"1": {"Apollo": 1, "Moon": 0}}, {"1": {"Apollo_11": 3, "Apollo": 2, "Moon": 1}})  # No warning.


def test_a_campaign_scores_by_a_pattern_or_by_its_passages_parents(campaign, tmp_path, cli):
    campaign.topics.add(write(tmp_path / "topics.tsv", "1\tponds\n"))
    campaign.runs.add(write_run(tmp_path / "parts", PASSAGES))
    campaign.qrels.add(write_qrels(tmp_path / "qrels", GRADES), assessor="NIST")
    expected = {"MAP": (1 / 2 + 2 / 4) / 2, "P@2": 1 / 2}
    with pytest.warns(UserWarning, match="parts: passages are ranked.*parent_pattern='#'"):
        assert means(campaign.results.table(["P@2"])) == {"P@2": 0}
    assert "1 run of passages, for which documents' grades do not count" in str(campaign.results.coverage())
    assert means(campaign.results.table(list(expected), parent_pattern="#")) == expected
    assert means(campaign.results.table(["MAP"], parent_pattern="#", max_depth=2)) == {"MAP": 1 / 4}
    with pytest.raises(AssessorError, match="knows no passages"):
        campaign.results.table(by_parent=True)

    campaign.documents.add(write_documents(tmp_path / "texts.jsonl", {key: f"Of {key}" for key in PASSAGES["1"]}))
    campaign.documents.find_parents(parent_pattern="#")
    campaign.pool.add_depth(3)
    campaign.desk("Ann").grade(2, pair=("1", "a#2"))
    assert "use --by-parent." in cli("evaluate", campaign.location).err
    printed = cli("evaluate", campaign.location, "--by-parent", "-m", "MAP", "--format", "csv")
    assert printed.out.splitlines()[1] == "parts,all,MAP,0.5"
    assert "0 unfinished" in printed.err
    assert "best passage's rank, without the 1 grade of passages" in printed.err
    ranking = campaign.results.evaluation(by_parent=True).ranking("parts", "1")
    assert [(each.document, each.opening) for each in ranking[:2]] == [("a", "Of a#1"), ("b", "Of b#2")]
    assert campaign.documents.get_whole("b").text == "Of b#2\n\nOf b#10"
