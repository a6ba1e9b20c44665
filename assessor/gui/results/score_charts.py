"""The charts of results, worked out apart from being drawn, which only the GUI thread may do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from assessor.gui.results.standings import Scored
from assessor.reports import charts
from assessor.reports.charts import ChartMap, Palette, Spot, size_for
from assessor.scoring import curves

INTERVALS, HEAT_MAP, DIFFERENCES = "Scores with 95% intervals", "Heat map of runs by topics", "Differences by topic"
_CURVES = {
    "Recall and precision": curves.recall_precision,
    "P@k against k": curves.precision_at_k,
    "Recall@k against k": curves.recall_at_k,
}
CHARTS = (INTERVALS, *_CURVES, HEAT_MAP, DIFFERENCES)


@dataclass(frozen=True)
class Drawing:
    draw: Callable[[Figure, Palette], ChartMap | None]
    size: tuple[float, float]
    """In inches, with room for every name."""
    hint: str = "Point at the chart to read a score. Click to see the ranking behind it."
    named_runs: int = 0
    """How many go down its side."""
    other: str | None = None
    """The run that is subtracted."""


def drawing(scored: Scored, kind: str, runs: Sequence[str]) -> Drawing:
    """`runs` are those to mark, or the two whose differences are drawn."""
    scores, measure = scored.scores, scored.measure
    height, width = len(scores.runs), len(scores.topics)
    if kind == INTERVALS:
        return Drawing(
            lambda figure, palette: charts.draw_leaderboard(figure, scores, measure, palette, runs),
            size_for(height),
            named_runs=height,
        )
    if kind == HEAT_MAP:
        return Drawing(
            lambda figure, palette: charts.draw_heat_map(figure, scores, measure, palette, runs),
            size_for(height, width),
            named_runs=height,
        )
    if kind == DIFFERENCES:
        run, other = runs
        return Drawing(
            lambda figure, palette: charts.draw_differences(figure, scores, measure, run, other, palette),
            size_for(topics=width),
            other=other,
        )
    lines = _CURVES[kind](*scored.evaluation.graded, scored.evaluation.options)
    hint = f"Means over the topics. Up to {charts.MOST_HIGHLIGHTED} runs are named: those you mark, or the highest."
    return Drawing(lambda figure, palette: charts.draw_curves(figure, lines, palette, runs), size_for(), hint)


def reading_at(scored: Scored, drawn: Drawing, spot: Spot | None) -> str:
    """The scores at a spot, in words."""
    if spot is None:
        return drawn.hint
    scores, index = scored.scores, scored.scores.measure_index(scored.measure)
    values = scores.overall[index] if spot.topic is None else scores.values[index, :, scores.topics.index(spot.topic)]
    figures = ", ".join(f"{run} {values[scores.run_index(run)]:.4f}" for run in filter(None, (spot.run, drawn.other)))
    return f"{scored.measure}{'' if spot.topic is None else f' on topic {spot.topic}'}: {figures}"
