import numpy as np
import pytest

from assessor.scoring.curves import precision_at_k, recall_at_k, recall_precision
from assessor.scoring.evaluate import ScoreOptions
from tests.scoring.cases import graded_set, qrels_of, run_of

QRELS = qrels_of("a:1 b:2 | c:2 d:0")
RUNS = [run_of("a x b | d c", "one"), run_of("b", "two")]


def test_precision_and_recall_are_averaged_at_every_cutoff():
    precision, recall = (curves(*graded_set(QRELS, RUNS)) for curves in (precision_at_k, recall_at_k))
    assert precision.x.tolist() == [1, 2, 3]
    np.testing.assert_allclose(precision.values, [[0.5, 0.5, 0.5], [0.5, 0.25, 1 / 6]])
    np.testing.assert_allclose(recall.values, [[0.25, 0.75, 1], [0.25, 0.25, 0.25]])


def test_curves_follow_the_options():
    options = ScoreOptions(level=2, judged_only=True, topics=frozenset("1"))
    assert recall_at_k(*graded_set(QRELS, RUNS), options).values.tolist() == [[0, 1], [1, 1]]


def test_interpolated_precision_has_eleven_points():
    curves = recall_precision(*graded_set(QRELS, RUNS))
    assert curves.values[0] == pytest.approx([0.75] * 8 + [(2 / 3 + 0.5) / 2] * 3)


@pytest.mark.parametrize("curves", [recall_precision, precision_at_k, recall_at_k])
def test_curves_of_nothing_are_empty_or_undefined(curves):
    assert len(curves(*graded_set(QRELS, [])).values) == 0
    assert np.isnan(curves(*graded_set({}, RUNS)).values).all()
