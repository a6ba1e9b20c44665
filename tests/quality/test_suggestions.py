import numpy as np
import pytest

from assessor.pooling.depth import depth_pool
from assessor.quality.suggestions import TopicFigures, suggestions
from tests.pooling.cases import graded, run_set

RUNS = run_set(x="a b c", y="d e f", z="g h i")


@pytest.mark.parametrize(
    ("depth", "grades", "action", "reason"),
    [
        (2, "a:1 d:1 g:0 b:1 e:1 h:0", "deepen", "2 of 3 relevant at the last ranks"),
        (2, "a:0 d:0 g:0 b:1 e:1 h:0", "deepen", "over a third"),
        (2, "a:1 d:1 g:0 b:1 e:0 h:0", "keep", "3 relevant in 6 judged pairs, and 1 of 3"),
        (2, "a:1 d:1 g:0 b:0 e:0 h:0", "drop", "Only 2 relevant in 6"),
        (2, "a:0 d:0", "wait", "4 pairs still to judge"),
        (2, "", "wait", "Nothing is judged"),
        (3, "a:1 b:1 c:1 d:1 e:1 f:1 g:1 h:1 i:1", "keep", "no more to add"),
        (0, "a:1 b:1 c:1", "keep", "3 relevant in 3 judged pairs."),
    ],
)
def test_the_suggestion_follows_the_grades(depth, grades, action, reason):
    (found,) = suggestions(RUNS, graded(RUNS, grades), depth_pool(RUNS, depth), depth=depth, level=1)
    assert found.action == action
    assert reason in found.reason


def test_each_topic_can_have_its_own_depth():
    runs = run_set(x="a b c | d e f")
    grades = graded(runs, "a:2 d:2 e:1")
    found = suggestions(runs, grades, grades >= 0, depth=np.array([1, 2]), level=2)
    assert [one.figures for one in found] == [
        TopicFigures("1", 1, 1, 1, 0, 1, 1, 2),
        TopicFigures("2", 2, 2, 1, 0, 1, 0, 1),
    ]
