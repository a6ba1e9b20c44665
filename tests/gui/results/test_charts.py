import pytest
from PySide6.QtCore import QPoint, Qt

from tests.building import write_run


@pytest.fixture
def axes(user, graded, tab):
    user.open(graded, "Results")
    tab("Charts")

    def drawn():
        canvas = user.find("Chart of the scores")
        canvas.draw()
        return canvas.figure.axes[0]

    return drawn


def add_runs(user, campaign, folder, count):
    campaign.runs.add(*(write_run(folder / f"r{n:03}.run", {"1": [f"d{n % 10}"]}) for n in range(count)))
    user.go_to("Results")


@pytest.mark.parametrize(
    ("chart", "first_values"),
    [("Recall and precision", (1 + 1 / 9) / 2), ("P@k against k", 1 / 2), ("Recall@k against k", 1 / 4)],
)
def test_a_marked_runs_curve_is_drawn(user, axes, choose, chart, first_values):
    choose("Chart", chart)
    user.find("Runs to mark").item(1).setCheckState(Qt.CheckState.Checked)
    user.settle()
    (line,) = axes().lines
    assert line.get_ydata()[0] == pytest.approx(first_values)


@pytest.mark.parametrize(
    ("chart", "place", "reading", "ranking"),
    [
        ("Scores with 95% intervals", (0.3, 1), "MAP: down 0.331", "down, topic 1 “garden ponds”:"),
        (
            "Heat map of runs by topics",
            (1, 1),
            "MAP on topic 2 “bread ovens”: down 0.5000",
            "down, topic 2 “bread ovens”:",
        ),
        (
            "Differences by topic",
            (1, 0),
            "MAP on topic 2 “bread ovens”: up 0.1111, down 0.5000",
            "up, topic 2 “bread ovens”:",
        ),
    ],
)
def test_pointing_reads_a_score_and_a_click_opens_its_ranking(user, axes, choose, chart, place, reading, ranking):
    choose("Chart", chart)
    canvas = user.find("Chart of the scores")
    x, y = axes().transData.transform(place) / canvas.devicePixelRatioF()
    point = QPoint(round(x), canvas.height() - round(y))
    user.qtbot.mouseMove(canvas, point)
    user.wait_until(lambda: reading in user.text())
    user.qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point)
    user.settle()
    assert ranking in user.text()


@pytest.mark.slow
def test_a_hundred_runs_are_all_named_at_first_and_when_saved(user, graded, axes, tmp_path):
    add_runs(user, graded, tmp_path, 98)
    user.wait_until(lambda: len(axes().get_yticks()) == 100)
    user.click("Name every run")
    user.wait_until(lambda: len(axes().get_yticks()) < 50)
    user.will_choose(tmp_path / "chart.svg")
    user.click("Save chart…")
    saved = (tmp_path / "chart.svg").read_text()
    assert all(f"r{number:03}" in saved for number in range(98))


def test_marking_a_seventh_run_unmarks_the_first(user, graded, axes, choose, tmp_path):
    add_runs(user, graded, tmp_path, 6)
    choose("Chart", "P@k against k")
    for row in range(7):
        user.find("Runs to mark").item(row).setCheckState(Qt.CheckState.Checked)
    user.settle()
    legend = [text.get_text() for text in axes().figure.legends[0].texts]
    assert legend == ["r000", "r001", "r002", "r003", "r004", "r005", "2 more"]


@pytest.mark.parametrize(("name", "start"), [("chart.png", b"\x89PNG"), ("chart.pdf", b"%PDF")])
def test_a_chart_is_saved_in_the_format_of_its_suffix(user, axes, tmp_path, name, start):
    user.will_choose(tmp_path / name)
    user.click("Save chart…")
    assert (tmp_path / name).read_bytes().startswith(start)
