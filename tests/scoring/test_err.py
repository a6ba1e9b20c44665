import random
import shutil

import ir_measures
import pytest

from assessor import AssessorError, score
from tests.needs import need


def test_err_equals_gdevals():
    need(shutil.which("perl"), "gdeval needs Perl")
    chance, documents = random.Random(1), [f"d{number}" for number in range(30)]
    qrels = {str(t): {each: chance.choice([-2, 0, 0, 1, 2, 3, 4]) for each in documents[:20]} for t in range(1, 9)}
    run = {topic: {each: chance.random() for each in documents} for topic in qrels}
    expected = {each.query_id: each.value for each in ir_measures.iter_calc([ir_measures.ERR @ 10], qrels, run)}
    found = score(qrels, run, ["ERR@10"], per_topic=True).set_index("topic")["value"].drop("all")
    assert found.to_dict() == pytest.approx(expected, abs=6e-6)


def test_the_highest_grade_can_be_named_and_is_never_exceeded():
    qrels, run = {"1": {"a": 1, "b": 2}}, {"1": {"x": 3, "a": 2, "b": 1}}
    assert score(qrels, run, ["ERR(max=2)@10"])["value"].item() == pytest.approx(1 / 4 / 2 + 3 / 4 * 3 / 4 / 3)
    with pytest.raises(AssessorError, match=r"ERR\(max=2\)"):
        score(qrels, run, ["ERR(max=1)@10"])
