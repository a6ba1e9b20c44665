import csv

import numpy as np
import pytest

from assessor.formats.options import ReadOptions
from assessor.formats.readers.groups import read_groups
from assessor.pooling.depth import depth_pool
from assessor.quality.reusability import LeftOut, depth_yield, leave_group_out
from assessor.ranking import UNJUDGED
from assessor.scoring.evaluate import evaluate
from assessor.scoring.measures import parse_measure
from tests.pooling.cases import graded, run_set, synthetic, track


@pytest.mark.parametrize(("name", "depth", "measure"), [("dl19", 10, "nDCG@10"), ("robust03", 100, "MAP")])
def test_leaving_a_group_out_equals_trec_eval(data, name, depth, measure):
    runs, grades = track(data / name)
    groups = {run: label.group for run, label in read_groups(data / name / "groups.tsv", ReadOptions()).items()}
    rows = leave_group_out(
        runs, grades, [groups[run] for run in runs.names], parse_measure(measure), pooled=runs.top(depth), level=1
    )
    printed = [
        [row.run, row.group, str(row.unique_relevant), row.measure, f"{row.with_group:.4f}", f"{row.without_group:.4f}"]
        for row in rows
    ]
    _, *expected = csv.reader((data / name / "expected" / "leave-group-out.csv").read_text().splitlines())
    assert sorted(printed) == sorted(expected)


def test_a_run_that_alone_found_its_relevant_documents_falls():
    runs = run_set(x="a b", y="c d", z="d c")
    rows = leave_group_out(
        runs, graded(runs, "a:1 b:1 c:1 d:0"), list("ghi"), parse_measure("P@2"), pooled=runs, level=1
    )
    assert rows[:2] == [LeftOut("x", "g", 2, "P@2", 1, 0, 1, 3), LeftOut("y", "h", 0, "P@2", 0.5, 0.5, 2, 2)]


@pytest.mark.parametrize("name", ["bpref", "infAP", "Judged@10", "Rprec", "GMAP", "P(judged_only=True)@5", "nDCG"])
def test_any_measure_equals_scoring_afresh_without_the_groups_grades(name):
    (runs, truth), measure = synthetic(), parse_measure(name)
    rows = leave_group_out(runs, truth, list("aaabbccc"), measure, pooled=runs.top(5), level=1)
    own = depth_pool(runs, 5) & ~depth_pool(runs.select(runs.names[3:]), 5)
    expected = evaluate(runs, np.where(own, UNJUDGED, truth), [measure]).overall[0, :3]
    assert [row.without_group for row in rows[:3]] == expected.tolist()


def test_a_document_is_new_at_its_best_rank_only():
    runs = run_set(x="a b c z", y="b d e")
    found = depth_yield(runs, graded(runs, "a:1 b:2 c:2 d:0 z:2"), depth=3, level=2)
    assert np.array([found.new_pairs, found.new_judged, found.new_relevant]).tolist() == [
        [2, 1, 2],
        [2, 1, 1],
        [1, 0, 1],
    ]
