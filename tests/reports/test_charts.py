from itertools import pairwise

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from assessor.errors import AssessorError
from assessor.reports import charts
from assessor.reports.charts import Spot
from assessor.scoring.curves import Curves, precision_at_k
from tests.needs import need
from tests.scoring.cases import graded_set, qrels_of, run_of, scored, scores_of

SCORES = scores_of(low=[0.1, 0.3, 0.2], high=[0.2, 0.2, 0.9])
HUNDRED = scores_of(**{f"run{run}": [1 - run / 100, 0.5] for run in range(100)})


@pytest.fixture
def figure():
    return FigureCanvasAgg(Figure((8, 4.5))).figure


def click(figure, chart, x, y):
    figure.draw_without_rendering()
    return chart.at(MouseEvent("button_press_event", figure.canvas, *chart.axes.transData.transform((x, y))))


def draw_each(figure, scores, curves):
    """Draw the charts one after another on the same figure, pausing after each."""
    run, other = (*scores.runs, "", "")[:2]
    yield charts.draw_leaderboard(figure, scores, scores.measures[0], charts.DARK)
    yield charts.draw_heat_map(figure, scores, scores.measures[0], highlight=[run])
    yield charts.draw_differences(figure, scores, scores.measures[0], run, other or run)
    yield charts.draw_curves(figure, curves)


def test_a_click_on_the_heat_map_finds_its_run_and_topic(figure):
    chart = charts.draw_heat_map(figure, SCORES, "MAP")
    assert chart.axes.images[0].get_array().tolist() == [[0.9, 0.2, 0.2], [0.2, 0.3, 0.1]]
    assert [click(figure, chart, *at) for at in ((0, 0), (2.3, 0.7), (9, 0))] == [
        Spot("high", "3"),
        Spot("low", "1"),
        None,
    ]


def test_difference_bars_are_sorted_and_a_click_finds_the_topic(figure):
    chart = charts.draw_differences(figure, SCORES, "MAP", "high", "low")
    assert [bar.vertices[1, 1] for bar in chart.axes.collections[0].get_paths()] == pytest.approx([0.7, 0.1, -0.1])
    assert click(figure, chart, 2, -0.6) == Spot("high", "2")
    assert [text.get_text() for text in chart.axes.texts] == ["↑ high is higher on 2 of 3", "↓ low is higher on 1 of 3"]


def test_a_leaderboard_of_a_hundred_runs_names_the_highlighted_and_as_many_others_as_fit(figure):
    chart = charts.draw_leaderboard(figure, HUNDRED, "MAP", highlight=["run37"])
    assert click(figure, chart, 0.5, 37) == Spot("run37", None)
    labels = chart.axes.get_yticklabels()
    assert "run37" in [label.get_text() for label in labels]
    assert not any(one.get_window_extent().overlaps(other.get_window_extent()) for one, other in pairwise(labels))
    figure.set_size_inches(charts.size_for(runs=100))
    figure.draw_without_rendering()
    assert 10 < len(labels) < len(chart.axes.get_yticklabels()) == 100


def test_a_few_curves_are_named_and_told_apart_without_colour(figure):
    curves = Curves(HUNDRED.runs, np.array([0.0, 1]), HUNDRED.values[0], "Recall", "Precision")
    charts.draw_curves(figure, curves)
    assert [text.get_text() for text in figure.legends[0].texts] == [*HUNDRED.runs[:6], "94 more"]
    assert len({line.get_marker() for line in figure.axes[0].lines}) == 6
    charts.draw_curves(figure, curves, highlight=["run50", "gone"])
    assert [text.get_text() for text in figure.legends[0].texts] == ["run50", "99 more"]


def test_names_are_drawn_as_they_are_written(figure):
    name = r"_a$\frac$b"
    qrels, runs = {"$\\x$": {"a": 1}, "1": {"a": 1}}, [run_of("a", name), run_of("x a", "b" * 300)]
    for _ in draw_each(figure, scored(qrels, runs, ["MAP"]), precision_at_k(*graded_set(qrels, runs))):
        figure.draw_without_rendering()
        assert any(
            r"_a\$\frac\$b" in text.get_text() for text in figure.findobj(lambda part: hasattr(part, "get_text"))
        )


@pytest.mark.parametrize(("qrels", "runs"), [("a:1", []), ("", ["a"]), ("a:0", ["a"]), ("a:1", [""])])
def test_charts_of_little_or_nothing_show_a_message_or_plain_axes(figure, qrels, runs):
    qrels, runs = qrels_of(qrels), [run_of(run) for run in runs]
    for _ in draw_each(figure, scored(qrels, runs, ["Judged@5"]), precision_at_k(*graded_set(qrels, runs))):
        figure.draw_without_rendering()
        assert figure.axes[0].axison == bool(qrels and runs)


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")])
def test_a_chart_is_saved_as_its_suffix_says(figure, tmp_path, name, start):
    charts.draw_leaderboard(figure, SCORES, "MAP")
    charts.save_chart(figure, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_another_suffix_is_refused(figure, tmp_path):
    with pytest.raises(AssessorError, match="PNG, SVG or PDF"):
        charts.save_chart(figure, tmp_path / "a.txt")


def test_names_in_scripts_that_the_default_font_lacks_are_drawn_with_another(figure, tmp_path):
    need(any("CJK" in font.name for font in fontManager.ttflist), "no CJK font is installed")
    qrels, runs = {"话题": {"a": 1}, "1": {"a": 1}}, [run_of("a", "检索系统"), run_of("x a", "한국어")]
    for _ in draw_each(figure, scored(qrels, runs, ["MAP"]), precision_at_k(*graded_set(qrels, runs))):
        # matplotlib warns of each character that it draws as a box, and a warning fails the test.
        charts.save_chart(figure, tmp_path / "chart.pdf")
        assert any("检索系统" in text.get_text() for text in figure.findobj(Text))
