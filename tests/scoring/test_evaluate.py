import math
from math import log2

import numpy as np
import pytest

from assessor import ranking
from assessor.errors import AssessorError
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import CATALOGUE, parse_measures
from tests.pooling.cases import synthetic
from tests.scoring.cases import overall, qrels_of, run_of, scored

FIVE = "a:1 b:1 c:1 d:1 e:1", "n1 a b c n5 n6 n7 n8 d n10 e"
FOUR = "a:1 b:1 c:1 d:1", "a x b y c"
EVERY_MEASURE = [family.example for family in CATALOGUE]


@pytest.mark.parametrize(
    ("qrels", "run", "expected"),
    [
        ("d10:1 d9:0", "d10=5 d9=5", {"AP": 0.5, "nDCG": 0.6309}),
        ("a:1 b:0", "a=0.70000001 b=0.7", {"AP": 1}),
        ("a:1 b:0", "a=0.2 b=0.9", {"AP": 0.5}),
        ("a:1 b:0", "a=0 b=-3.5", {"NumRet": 2, "AP": 1}),
        ("a:1 | b:1", "a", {"MAP": 0.5, "NumQ": 2, "NumRel": 2, "GMAP": math.sqrt(0.00001)}),
        ("a:1", "a | b", {"MAP": 1, "NumQ": 1, "NumRet": 1}),
        ("a:1 | b:0", "a | b", {"MAP": 0.5, "nDCG": 0.5}),
        ("a:1 | b:-1", "a | b", {"MAP": 0.5, "nDCG": 0.5, "bpref": 0.5, "infAP": 0.5}),
        ("a:-2 b:1 c:0", "a b c", {"AP": 0.5, "nDCG": 0.6309, "bpref": 1, "infAP": 0.75, "AP(judged_only=True)": 1}),
        ("a:1 b:2", "a b", {"AP": 1, "AP(rel=2)": 0.5, "nDCG": 0.8597, "NumRet(rel=2)": 1}),
        ("a:1 b:3", "a b", {"nDCG": 0.7967, "nDCG_exp": 0.7098, "nDCG(dcg='exp-log2')": 0.7098, "nDCG_jk": 1}),
        ("a:1 b:1 c:1", "a", {"nDCG": 0.4693, "nDCG@1": 1, "AP": 0.3333, "P@10": 0.1, "AP@1": 0.3333, "R@1": 0.3333}),
        ("a:1 b:1", "x a", {"bpref": 0.5}),
        ("a:1 b:1 c:1", "a x y b", {"11pt_avg": 0.6364}),
        (*FIVE, {"P@3": 0.6667, "P@5": 0.6, "P@10": 0.4, "AP": 0.5631, "RR": 0.5, "RR@1": 0, "Success@2": 1}),
        (*FIVE, {"IPrec@0.7": 5 / 11, "IPrec@0.5": 0.75, "F@10": 2 * 0.4 * 0.8 / 1.2, "Rprec": 0.6}),
        (*FOUR, {"SetP": 0.6, "SetR": 0.75, "SetF": 0.6667, "SetF(beta=0)": 0.6, "SetF(beta=1000)": 0.75}),
        (*FOUR, {"SetF(beta=2)": 5 * 0.45 / 3.15, "set_F.4": 5 * 0.45 / 3.15, "F(beta=2)@5": 5 * 0.45 / 3.15}),
        ("a:3 b:-1 c:2", "a b c", {"CG": 5, "CG@2": 3, "DCG": 4, "DCG_exp": 8.5, "DCG_jk": 3 + 2 / log2(3)}),
        ("a:2 b:1 c:0", "a x b c", {"RBP(p=0.5)": 0.5625, "RBP(p=0.5,rel=1)": 0.625, "RBP(p=0.5,rel=2)": 0.5}),
        ("a:2 b:1 c:0", "a x b c", {"RBP_resid(p=0.5)": 0.25 + 0.0625, "RBP": 0.1 + 0.081 / 2, "RBP(p=0)": 1}),
        ("a:1 b:0", "a b", {"RBP_resid": 0}),
        ("a:-1 b:0 | c:1 | d:1", "a x b y | c", {"Judged@10": 0.75, "Judged@3": (2 / 3 + 1) / 2, "NumNonrelRet": 1}),
    ],
)
def test_worked_cases(qrels, run, expected):
    assert {name: overall(qrels, run, name) for name in expected} == pytest.approx(expected, abs=5e-5)


def test_the_level_changes_what_is_relevant_but_not_ndcg():
    assert overall("a:1 b:2", "a b", "AP", level=2) == 0.5
    assert overall("a:1 b:2", "a b", "AP(rel=1)", level=2) == 1
    assert overall("a:1 b:2", "a b", "nDCG", level=2) == pytest.approx(0.8597, abs=5e-5)


def test_the_maximum_depth_applies_before_unjudged_documents_are_dropped():
    case = "a:1 b:1", "x a y b"
    assert overall(*case, "AP", judged_only=True) == 1
    assert overall(*case, "AP", max_depth=2) == 0.25
    assert overall(*case, "AP", judged_only=True, max_depth=2) == 0.5
    assert overall(*case, "P@2", judged_only=True) == 1


def test_judged_still_shows_what_judged_only_scoring_left_out():
    assert overall("a:1", "x a", "Judged@10", judged_only=True) == 0.5


def test_a_subset_of_topics_is_averaged_alone():
    scores = scored(qrels_of("a:1 | b:1 | c:1"), [run_of("a | x b | c")], ["MAP"], topics=frozenset({"2", "3", "9"}))
    assert (scores.topics, scores.overall.item()) == (("2", "3"), 0.75)


def test_a_topic_without_grades_is_left_out():
    assert scored({"1": {"a": 1}, "2": {}}, [run_of("a | b")], ["MAP"]).topics == ("1",)


@pytest.mark.parametrize("judged_only", [False, True])
def test_nothing_to_score_gives_empty_results(judged_only):
    no_runs = scored(qrels_of("a:1"), [], EVERY_MEASURE, judged_only=judged_only)
    assert no_runs.values.shape == (len(CATALOGUE), 0, 1)
    assert list(no_runs.frame().columns) == ["run", "topic", "measure", "value"]
    for qrels in ({}, {"1": {}}):
        no_topics = scored(qrels, [run_of("a")], EVERY_MEASURE, judged_only=judged_only)
        assert no_topics.topics == ()
        assert np.isnan(no_topics.overall[no_topics.measure_index("MAP")]).all()


def test_a_run_without_lines_scores_zero():
    scores = scored(qrels_of("a:1"), [run_of("")], EVERY_MEASURE)
    assert {name for _, _, name, value in scores.rows() if value != 0} == {"GMAP", "Judged@10", "NumQ", "NumRel"}


def test_rows_give_each_topic_and_then_the_overall_value():
    scores = scored(qrels_of("a:1 | b:1"), [run_of("a x | x y b z")], ["P@2", "NumRet"])
    expected = [("1", "P@2", 0.5), ("1", "NumRet", 2), ("2", "P@2", 0), ("2", "NumRet", 4)]
    expected = [("run", *row) for row in (*expected, ("all", "P@2", 0.25), ("all", "NumRet", 6))]
    assert list(scores.rows(per_topic=True)) == expected
    assert list(scores.frame(per_topic=True).itertuples(index=False, name=None)) == expected
    assert list(scores.rows()) == expected[-2:]


def test_a_scored_measure_is_found_under_any_of_its_names():
    scores = scored(qrels_of("a:1"), [run_of("a")], ["P@10", "MAP"])
    assert [scores.measure_index(name) for name in ("P_10", "AP", "MAP")] == [0, 1, 1]
    with pytest.raises(AssessorError, match="P@10, MAP"):
        scores.measure_index("AP(rel=2)")


@pytest.mark.parametrize("options", [{"level": 0}, {"level": 10**6}, {"max_depth": 0}])
def test_impossible_options_are_refused(options):
    with pytest.raises(AssessorError, match="must be"):
        ScoreOptions(**options)


@pytest.mark.parametrize("runs_at_once", [1, 4])
def test_runs_score_the_same_in_parts_as_each_alone(runs_at_once, monkeypatch):
    (runs, grades), measures = synthetic(topic_count=3), parse_measures(EVERY_MEASURE)
    alone = [evaluate(runs.select([name]), grades, measures) for name in runs.names]
    monkeypatch.setattr(ranking, "_LINES_AT_ONCE", runs_at_once * len(runs.lines) // len(runs.names))
    assert len(list(runs.parts())) > 1
    together = evaluate(runs, grades, measures)
    assert together.runs == runs.names
    np.testing.assert_array_equal(together.values, np.concatenate([each.values for each in alone], axis=1))
    np.testing.assert_array_equal(together.overall, np.hstack([each.overall for each in alone]))
