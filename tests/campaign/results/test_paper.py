import csv
import gzip
from itertools import combinations
from statistics import median

import pytest
from scipy import stats

from assessor.campaign.results.paper import significance_matrix
from assessor.reports.latex import paper_latex
from tests.tracks import RR, fill_track

pytestmark = pytest.mark.engines("file")


def holm_t_tests(scores):
    p = {pair: stats.ttest_rel(*map(scores.get, pair)).pvalue for pair in combinations(scores, 2)}
    adjusted, highest = {}, 0
    for place, pair in enumerate(sorted(p, key=p.get)):
        adjusted[pair] = highest = min(max(highest, p[pair] * (len(p) - place)), 1)
    return adjusted


def test_groups_the_matrix_and_difficulty(campaign, tmp_path, cli, no_charts):
    results = fill_track(campaign, tmp_path, {"ace": "R&D", "bee": "R&D", "cob": "south", "elk": "south"}).results
    campaign.runs.describe("doe", type="baseline", description="<b>Plain</b>")
    best = results.leaderboard(best_per_group=True)
    assert list(best)[-2:] == ["group", "type"]
    assert best[["run", "rank", "group", "type"]].to_numpy().tolist() == [
        ["ace", 1, "R&D", ""],
        ["cob", 3, "south", ""],
        ["doe", 4, "doe", "baseline"],
    ]

    p, matrix = results.significance(), significance_matrix(results.evaluation(), "RR")
    marks = {(row[1], other): mark for row in matrix.table.rows for other, mark in zip(RR, row[3:], strict=True)}
    assert set(marks.values()) == {"", ">", "<", "·"}
    for (run, other), expected in holm_t_tests(RR).items():
        assert p.loc[run, other] == p.loc[other, run] == pytest.approx(expected)
        assert marks[run, other] + marks[other, run] == ("><" if expected < 0.05 else "··")
    cut = significance_matrix(results.evaluation(), "RR", best=2, best_per_group=True)
    assert cut.adjusted_p[0, 1] == pytest.approx(stats.ttest_rel(RR["ace"], RR["cob"]).pvalue)
    assert "only the best 2 of 3 groups' best runs, and leaves 3 runs out" in cut.note
    (listed, *_) = results.compare(test="tukey", trials=99).itertuples()
    assert results.significance(test="tukey", trials=99).loc[listed.run, listed.other] == listed.adjusted_p

    topics = results.difficulty()
    assert topics["median"].tolist() == sorted(map(median, zip(*RR.values(), strict=True)))
    assert topics.iloc[0].tolist() == ["6", "need 6", 3, 2, 0, 0, 1, 1, 1 / 2, 1 / 4, 1 / 5]

    latex = cli("table", "leaderboard", campaign.path, "--best-per-group", "--format", "latex").out
    assert r"ace & R\&D & & 1 & 0.9167" in " ".join(latex.split())
    assert "only 3 of the 5 runs" in latex
    assert cli("table", "leaderboard", campaign.path, "--format", "csv").out.startswith("run,rank,RR,")
    assert "one measure" in cli("table", "significance", campaign.path, "-m", "MAP,RR").err
    campaign.release.write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    places = [page.index(f"<h2>{name}") for name in ("Leaderboard", "Significance", "Topics", "Pool", "Soundness")]
    assert places == sorted(places)
    assert "&lt;b&gt;Plain" in page
    assert page.count('class="mark better"') == list(marks.values()).count(">")


def test_a_long_table_is_split_into_pages_without_losing_a_row():
    latex = paper_latex(("topic", "title", "map"), [(f"t{n}", "x" * 99, 0.5) for n in range(100)], "A\nnote", ["map"])
    assert latex.startswith("% A note\n")
    assert (latex.count(r"\begin{tabular}"), latex.count("& 0.5000"), latex.count(" map ")) == (3, 100, 3)
    assert "x" * 40 not in latex


def test_the_figures_of_a_track_are_trec_evals_and_scipys(campaign, data):
    track, scores = data / "dl19", {}
    campaign.topics.add(track / "topics.tsv")
    campaign.runs.add(track / "runs")
    campaign.qrels.add(track / "qrels.txt", assessor="NIST")
    for row in csv.DictReader(gzip.decompress((track / "expected" / "scores.csv.gz").read_bytes()).decode().split()):
        if row["measure"] == "ndcg_cut_10" and row["topic"] != "all":
            scores.setdefault(row["run"], {})[row["topic"]] = float(row["value"])
    topics = campaign.results.difficulty("nDCG@10")
    assert (len(topics), topics["graded"].sum()) == (43, 9260)
    for row in topics.itertuples():
        values = [of_run[row.topic] for of_run in scores.values()]
        assert (row.best, row.median, row.worst) == pytest.approx((max(values), median(values), min(values)), abs=6e-5)
    p = campaign.results.significance("nDCG@10")
    expected = holm_t_tests({run: [own[topic] for topic in sorted(own)] for run, own in scores.items()})
    # trec_eval's scores have four decimals.
    assert {pair: p.loc[pair] for pair in expected} == pytest.approx(expected, rel=0.02)
