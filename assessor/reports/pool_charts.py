"""Charts of a pool's cost and soundness. Each function clears a matplotlib figure and draws on it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from numpy.typing import ArrayLike

from assessor.ranking import Ints
from assessor.reports.chart_style import FONT_POINTS, LIGHT, Palette, draw_message, literal, name_ticks, new_axes

if TYPE_CHECKING:
    from pandas import DataFrame


def draw_plan(figure: Figure, pooled: Ints, to_judge: Ints, hours_per_pair: float, palette: Palette = LIGHT) -> Axes:
    """The pairs left to judge at each depth from 1 on, and their hours. With none left, the pool's size."""
    if not pooled.any():
        return draw_message(figure, "These runs have no documents for these topics.", palette)
    pairs, name = (to_judge, "Pairs to judge") if to_judge.any() else (pooled, "Pairs in the pool")
    axes, depths = new_axes(figure, palette, "Depth", name), np.arange(1, len(pairs) + 1)
    axes.plot(depths, np.where(pairs > 0, pairs, np.nan), color=palette.series[0])
    # Logarithmic, so that depths 5 and 500 can both be read without the axes moving under the slider.
    axes.set(xscale="log", yscale="log", xlim=(0.95, max(len(depths), 2) * 1.05))
    axes.set_ylim(pairs[pairs > 0].min() / 1.5, pairs.max() * 1.5)
    _plain_numbers(axes.xaxis, (1, 3) if len(depths) > 200 else (1, 2, 5))
    _plain_numbers(axes.yaxis, (1, 2, 5))
    axes.grid(visible=True)
    if to_judge.any():
        _add_hours(axes, hours_per_pair, palette)
    return axes


def _add_hours(axes: Axes, hours_per_pair: float, palette: Palette) -> None:
    hours = axes.secondary_yaxis(
        "right", functions=(lambda y: np.multiply(y, hours_per_pair), lambda y: np.divide(y, hours_per_pair))
    )
    hours.set_ylabel("Assessor hours", color=palette.text, fontsize=FONT_POINTS + 1)
    hours.tick_params(color=palette.muted, labelcolor=palette.text, labelsize=FONT_POINTS)
    hours.spines[:].set_color(palette.muted)
    _plain_numbers(hours.yaxis, (1, 2, 5))


def draw_check(figure: Figure, name: str, table: "DataFrame", palette: Palette = LIGHT) -> None:
    """From the table of the soundness check `leave_group_out`, `new_relevant` or `stability`."""
    if name == "leave_group_out":
        _draw_left_out(figure, table["with_group"], table["without_group"], table["measure"].iloc[0], palette)
    elif name == "new_relevant":
        _draw_new_relevant(figure, table["graded"], table["relevant"], palette)
    else:
        _draw_stability(figure, list(table["run"]), table["rank"], table["best_rank"], table["worst_rank"], palette)


def _draw_left_out(
    figure: Figure, with_group: ArrayLike, without_group: ArrayLike, measure: str, palette: Palette
) -> None:
    """A point for each run. The further below the diagonal, the more it would have lost by not being pooled."""
    name = literal(measure)
    axes = new_axes(figure, palette, f"{name} with all grades", f"{name} without its group's grades")
    axes.plot(with_group, without_group, "o", color=palette.series[0], markersize=5, alpha=0.8, label="A run")
    corner = float(np.nanmax(np.append(with_group, 0)))
    axes.axline((corner, corner), slope=1, color=palette.muted, linewidth=1, zorder=1, label="No loss")
    axes.grid(visible=True)
    _legend(figure, palette)


def _draw_new_relevant(figure: Figure, graded: ArrayLike, relevant: ArrayLike, palette: Palette) -> None:
    """What each rank from 1 on brought into the pool."""
    axes = new_axes(figure, palette, "Depth", "Pairs new at this depth")
    edges = np.arange(np.size(graded) + 1) + 0.5
    axes.stairs(graded, edges, color=palette.series[0], linewidth=1.5, baseline=None, label="Graded")
    axes.stairs(relevant, edges, color=palette.series[1], fill=True, label="Relevant")
    axes.set(xlim=(edges[0], edges[-1]), ylim=(0, None))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.grid(visible=True, axis="y")
    _legend(figure, palette)


def _draw_stability(
    figure: Figure, runs: Sequence[str], ranks: ArrayLike, best: ArrayLike, worst: ArrayLike, palette: Palette
) -> None:
    """Each run's rank, with the range that it moves in when the topics are resampled."""
    axes, rows = new_axes(figure, palette, "Rank, with the range of 95% of the resamples"), np.arange(len(runs))
    axes.hlines(rows, best, worst, colors=palette.series[0], linewidth=1.2)
    axes.plot(ranks, rows, "o", color=palette.series[0], markersize=5 if len(runs) <= 40 else 3)
    axes.set_ylim(len(runs) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.grid(visible=True)
    name_ticks(axes.yaxis, runs)


def _plain_numbers(axis: Axis, digits: Sequence[int]) -> None:
    axis.set_major_locator(LogLocator(subs=digits, numticks=30))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}" if value >= 1 else f"{value:g}"))


def _legend(figure: Figure, palette: Palette) -> None:
    figure.legend(loc="outside upper center", ncols=2, frameon=False, labelcolor=palette.text, fontsize=FONT_POINTS)
