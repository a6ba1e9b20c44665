"""The chart of a model against people."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from assessor.reports.chart_style import LIGHT, NAME_POINTS, Palette, draw_message, literal, new_axes
from assessor.reports.fonts import families_for

if TYPE_CHECKING:
    from pandas import DataFrame

_MARKERS = "D^s"


def draw_against_people(figure: Figure, runs: "DataFrame", model: str, measure: str, palette: Palette = LIGHT) -> None:
    """A point for each row of `ModelReport.runs`. The three that gain the most places are named."""
    if runs.empty:
        draw_message(figure, "This needs runs, and pairs that both graded.", palette)
        return
    axes = new_axes(figure, palette, f"{literal(measure)} by people", f"{literal(measure)} by {literal(model)}")
    axes.yaxis.label.set_fontfamily(families_for([model]))
    favoured = runs[runs["places_gained"] > 0].head(len(_MARKERS))
    rest = runs.drop(favoured.index)
    axes.plot(rest["people"], rest["model"], "o", color=palette.series[0], markersize=5, alpha=0.7)
    corner = float(runs["people"].fillna(0).max())
    handles: list[Line2D] = [axes.axline((corner, corner), slope=1, color=palette.muted, linewidth=1, zorder=1)]
    names = ["The same score"]
    for marker, (_, run) in zip(_MARKERS, favoured.iterrows(), strict=False):
        handles += axes.plot(run["people"], run["model"], marker, color=palette.series[1], markersize=6)
        names.append(f"{literal(run['run'])}: rank {run['people_rank']} → {run['model_rank']}")
    font = {"size": NAME_POINTS, "family": families_for(names)}
    axes.legend(handles, names, frameon=False, labelcolor=palette.text, prop=font)
    axes.grid(visible=True)
