import pytest

from assessor.campaign.results import paper
from assessor.gui.results import tables
from tests.building import write_qrels


@pytest.mark.engines("file")
def test_too_many_rows_show_a_part_and_say_so(user, graded, tab, choose, monkeypatch, tmp_path):
    def shown(table, *columns):
        return [tuple(each[column] for column in columns) for each in user.find(table).records()]

    monkeypatch.setattr(tables, "_MOST_ROWS", 5)
    monkeypatch.setattr(paper, "LISTED_RUNS", 2)
    (tmp_path / "poor").write_text("1 Q0 d9 1 1 poor\n2 Q0 d9 1 1 poor\n")
    graded.runs.add(tmp_path / "poor")
    graded.qrels.add(write_qrels(tmp_path / "base", {"1": {"d2": 2}, "2": {"d8": 1}}), assessor="NIST", base=True)
    user.open(graded, "Results")
    tab("By topic")
    assert shown("Scores by topic", "run", "topic") == [("up", "1"), ("up", "2")]
    assert "One run at a time: all would make 6 rows." in user.text()
    choose("Run shown", "down")
    assert shown("Scores by topic", "MAP") == [pytest.approx((13 / 80,)), (1 / 2,)]
    tab("Before and after")
    assert len(shown("Before and after", "run")) == 3
    user.click("By topic")
    assert shown("Before and after", "run", "topic") == [("up", "1"), ("up", "2"), ("up", "all")]
    tab("Compare")
    assert shown("Comparisons", "run", "other") == [("up", "down")]
    assert "only the best 2 of 3 runs, and leaves 1 run out of the tests and the correction" in user.text()
    choose("Baseline", "poor")
    assert shown("Comparisons", "run") == [("up",), ("down",)]
