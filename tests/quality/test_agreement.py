import csv
import math

import krippendorff
import numpy as np
import pytest
from sklearn import metrics
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from assessor.formats.options import ReadOptions
from assessor.formats.readers.qrels import read_qrels
from assessor.quality.agreement import agreement, agreement_by_topic

SCALE = (-1, 0, 1, 2, 5)


def by_assessor(table):
    """Grades from one row per assessor, with NaN for a pair that they did not grade."""
    return {
        name: {("1", str(document)): int(grade) for document, grade in enumerate(row) if not math.isnan(grade)}
        for name, row in zip("abcd", table, strict=False)
    }


def panel(seed, copying=0.5):
    random = np.random.default_rng(seed)
    own = random.choice(SCALE, (4, 300), p=[0.1, 0.5, 0, 0.3, 0.1])
    return np.where(random.random(own.shape) < copying, own[0], own)


@pytest.mark.parametrize("name", ["pairs", "panel"])
def test_the_first_rows_are_those_expected_for_dl19(data, name):
    grades = {}
    for file in sorted((data / "dl19" / "assessors" / name).iterdir()):
        qrels = read_qrels(file, ReadOptions(), [])
        grades[file.stem] = {(topic, document): grade for topic in qrels for document, grade in qrels[topic].items()}
    lines = csv.reader((data / "dl19" / "expected" / "agreement.csv").read_text().splitlines())
    expected = [line[1:] for line in lines if line[0] == name]
    rows = agreement(grades, range(4), 1).rows()
    printed = [[row.assessors, str(row.pairs), row.statistic, f"{row.value:.6f}"] for row in rows]
    assert printed[: len(expected)] == expected
    assert [row.statistic for row in rows[-4:]] == ["raw_agreement", "precision", "recall", "f1"]


@pytest.mark.parametrize(("seed", "level"), [(0, 1), (1, 2), (2, 5)])
def test_two_assessors_figures_equal_scikit_learns(seed, level):
    first, second = panel(seed)[:2]
    (two,) = agreement(by_assessor([first, second]), SCALE, level).between
    assert two.confusion.tolist() == metrics.confusion_matrix(first, second, labels=SCALE).tolist()
    assert two.raw_agreement == pytest.approx(metrics.accuracy_score(first, second))
    kappas = [metrics.cohen_kappa_score(first, second, labels=SCALE, weights=w) for w in (None, "linear", "quadratic")]
    assert [two.cohen_kappa, two.linear_kappa, two.quadratic_kappa] == pytest.approx(kappas)
    binary = metrics.precision_score, metrics.recall_score, metrics.f1_score, metrics.jaccard_score
    expected = [statistic(first >= level, second >= level) for statistic in binary]
    assert [two.precision, two.recall, two.f1, two.overlap] == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(3))
def test_alpha_with_missing_grades_and_fleiss_kappa_equal_the_references(seed):
    table = panel(seed)
    expected = fleiss_kappa(aggregate_raters(table.T)[0])
    assert agreement(by_assessor(table), SCALE, 1).fleiss_kappa == pytest.approx(expected)
    holed = np.where(np.random.default_rng(9).random(table.shape) < 0.4, np.nan, table)
    expected = krippendorff.alpha(holed, level_of_measurement="ordinal")
    assert agreement(by_assessor(holed), SCALE, 1).ordinal_alpha == pytest.approx(expected)


def test_what_cannot_be_known_is_nan_and_not_near_chance():
    found = agreement(by_assessor(np.zeros((2, 50))), (0, 1), 1)
    assert [row.statistic for row in found.rows() if not math.isnan(row.value)] == ["raw_agreement"]
    assert not found.near_chance


@pytest.mark.parametrize("table", [[], [[]], [[0, 1]], [[1, math.nan], [math.nan, 1]]])
def test_with_no_pair_graded_twice_there_is_nothing_to_report(table):
    found = agreement(by_assessor(table), (0, 1), 1)
    assert (found.between, found.rows(), found.pairs) == ((), [], 0)
    assert math.isnan(found.ordinal_alpha)


@pytest.mark.parametrize(("copying", "pairs", "warned"), [(0, 300, True), (0, 20, False), (0.5, 300, False)])
def test_only_chance_agreement_on_enough_pairs_is_flagged(copying, pairs, warned):
    found = agreement(by_assessor(panel(0, copying)[:2, :pairs]), SCALE, 1)
    assert found.near_chance == found.between[0].near_chance == warned


def test_a_grade_outside_the_scale_gets_its_own_row():
    found = agreement(by_assessor([[0, 3], [0, 1]]), (0, 1), 1)
    assert (found.values, found.between[0].confusion.tolist()) == ((0, 1, 3), [[1, 0, 0], [0, 0, 0], [0, 1, 0]])


def test_topics_are_compared_apart_in_reading_order():
    grades = {"a": {("10", "x"): 1, ("9", "x"): 1, ("8", "x"): 1}, "b": {("10", "x"): 1, ("9", "x"): 0}}
    for given in grades.values():
        given.update({("10", "y"): 0, ("9", "y"): 0})
    found = agreement_by_topic(grades, (0, 1), 1)
    assert [(topic, within.between[0].raw_agreement) for topic, within in found.items()] == [("9", 0.5), ("10", 1)]
