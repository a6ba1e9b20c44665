"""Charts of scores. Each function clears a matplotlib figure and draws on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import LocationEvent
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from assessor.model import counted
from assessor.ranking import Floats
from assessor.reports.chart_style import (
    CHART_FORMATS,
    DARK,
    FONT_POINTS,
    LIGHT,
    Palette,
    draw_message,
    literal,
    name_ticks,
    new_axes,
    save_chart,
    size_for,
)
from assessor.reports.fonts import families_for
from assessor.scoring.correlation import TIE
from assessor.scoring.curves import Curves
from assessor.scoring.evaluate import Scores
from assessor.scoring.measures import Measure
from assessor.scoring.significance import intervals

__all__ = [
    "CHART_FORMATS",
    "DARK",
    "LIGHT",
    "MOST_HIGHLIGHTED",
    "AgainstMedian",
    "ChartMap",
    "Palette",
    "Spot",
    "draw_against_time",
    "draw_curves",
    "draw_differences",
    "draw_heat_map",
    "draw_leaderboard",
    "draw_message",
    "save_chart",
    "size_for",
]

MOST_HIGHLIGHTED = 6
_MARKERS = "osD^vP"
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 3)))
_LONGEST_TOPIC = 22
_NOTHING = "No scores yet: they need a run and a graded topic."


@dataclass(frozen=True)
class Spot:
    run: str
    topic: str | None
    """None on a chart of overall values."""


@dataclass(frozen=True)
class ChartMap:
    """Finds the run and topic under the mouse."""

    axes: Axes
    runs: tuple[str, ...] = ()
    """From the top down; a single one stands for the whole height."""
    topics: tuple[str, ...] = ()
    """From left to right."""

    def at(self, event: LocationEvent) -> Spot | None:
        """Where a mouse event is, as matplotlib's `button_press_event` and `motion_notify_event` give it."""
        if event.inaxes is not self.axes or event.xdata is None or event.ydata is None:
            return None
        row, column = 0 if len(self.runs) == 1 else round(event.ydata), round(event.xdata)
        if not 0 <= row < len(self.runs) or (self.topics and not 0 <= column < len(self.topics)):
            return None
        return Spot(self.runs[row], self.topics[column] if self.topics else None)


def draw_leaderboard(
    figure: Figure, scores: Scores, measure: Measure | str, palette: Palette = LIGHT, highlight: Sequence[str] = ()
) -> ChartMap:
    """Each run's overall value with its 95% interval, best at the top."""
    if not scores.values.size:
        return ChartMap(draw_message(figure, _NOTHING, palette))
    index, order = scores.measure_index(measure), scores.best_first(measure)
    runs, rows = tuple(scores.runs[run] for run in order), np.arange(len(order))
    values, (low, high) = scores.overall[index, order], intervals(scores, measure)
    label = f"{literal(scores.measures[index].name)} with 95% interval"
    axes = new_axes(figure, palette, label, f"{len(runs):,} runs, best first" if len(runs) > 20 else "")
    marked = np.array([run in highlight for run in runs])
    colour, size = palette.muted if marked.any() else palette.series[0], 5.5 if len(runs) <= 40 else 3
    for chosen, shade, marker, points in ((~marked, colour, "o", size), (marked, palette.series[1], "D", 6)):
        axes.hlines(rows[chosen], low[order][chosen], high[order][chosen], colors=shade, linewidth=points / 4)
        axes.plot(values[chosen], rows[chosen], marker, color=shade, markersize=points)
    axes.set_ylim(len(runs) - 0.4, -0.6)
    axes.grid(visible=True)
    # A tall chart is read from the top.
    axes.tick_params(labeltop=len(runs) > 20)
    name_ticks(axes.yaxis, runs, np.flatnonzero(marked).tolist())
    return ChartMap(axes, runs)


def draw_against_time(
    figure: Figure,
    scores: Scores,
    measure: Measure | str,
    milliseconds: Mapping[str, float],
    palette: Palette = LIGHT,
    highlight: Sequence[str] = (),
) -> None:
    """A point for each run with a mean response time. Up to six are named: those to highlight, else the best."""
    index = scores.measure_index(measure)
    timed = [run for run in scores.best_first(measure) if scores.runs[run] in milliseconds]
    if not (timed and scores.values.size):
        draw_message(figure, "No scored run has response times.", palette)
        return
    axes = new_axes(figure, palette, "Mean response time in milliseconds", literal(scores.measures[index].name))
    times = {run: milliseconds[scores.runs[run]] for run in timed}
    named = ([run for run in timed if scores.runs[run] in highlight] or timed)[:MOST_HIGHLIGHTED]
    for place, run in enumerate(named):
        axes.plot(times[run], scores.overall[index, run], _MARKERS[place], color=palette.series[place], markersize=8)
    if rest := [run for run in timed if run not in named]:
        axes.plot([times[run] for run in rest], scores.overall[index, rest], ".", color=palette.muted, markersize=9)
    _legend(figure, list(axes.lines), [scores.runs[run] for run in named], len(rest), palette, 1)
    # An engine over a network can take a thousand times as long as a ranker here.
    if 0 < 20 * min(times.values()) < max(times.values()):
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
    else:
        axes.set_xlim(0, 1.1 * max(times.values()) or 1)
    axes.grid(visible=True)


def _legend(
    figure: Figure, marks: Sequence[Artist], runs: Sequence[str], others: int, palette: Palette, length: float
) -> None:
    names = [*map(literal, runs), *([f"{others:,} more"] if others else [])]
    font = {"size": FONT_POINTS, "family": families_for(names)}
    figure.legend(
        marks, names, loc="outside right upper", frameon=False, labelcolor=palette.text, prop=font, handlelength=length
    )


def draw_curves(figure: Figure, curves: Curves, palette: Palette = LIGHT, highlight: Sequence[str] = ()) -> None:
    """A line for each run. Up to six are named: those to highlight, else the highest. The rest are grey."""
    if np.isnan(curves.values).all():
        draw_message(figure, _NOTHING, palette)
        return
    axes = new_axes(figure, palette, curves.x_label, curves.y_label)
    # On a logarithmic axis the early cutoffs take most of the width, so they count for more in "highest".
    heights = curves.values @ (1 / curves.x if curves.by_cutoff else np.ones(len(curves.x)))
    chosen = [curves.runs.index(run) for run in dict.fromkeys(highlight) if run in curves.runs]
    named = (chosen or np.argsort(-heights, kind="stable").tolist())[:MOST_HIGHLIGHTED]
    if not chosen:
        # In the order of the runs, so that a few runs each keep their colour from one chart to the next.
        named.sort()
    rest = [np.column_stack([curves.x, values]) for run, values in enumerate(curves.values) if run not in named]
    grey = axes.add_collection(LineCollection(rest, colors=palette.muted, linewidths=0.7, alpha=0.6))
    marks = np.unique(np.geomspace(1, len(curves.x), 10).round().astype(int) - 1).tolist() if curves.by_cutoff else 1
    for place, run in enumerate(named):
        (line,) = axes.plot(curves.x, curves.values[run], color=palette.series[place], linestyle=_DASHES[place])
        line.set(marker=_MARKERS[place], markevery=marks, markersize=4.5, zorder=9 - place, clip_on=False)
    lines = [*axes.lines, *([grey] if rest else [])]
    _legend(figure, lines, [curves.runs[run] for run in named], len(rest), palette, 3.5)
    if curves.by_cutoff:
        axes.set_xscale("log")
        axes.set_xticks([k for k in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000) if k <= curves.x[-1]])
        axes.xaxis.set(major_formatter=StrMethodFormatter("{x:.0f}"), minor_formatter=NullFormatter())
    axes.set_xlim(curves.x[0], max(curves.x[-1], curves.x[0] + 1))
    axes.set_ylim(0, min(curves.values.max() * 1.05, 1) or 1)
    axes.grid(visible=True)


def draw_heat_map(
    figure: Figure, scores: Scores, measure: Measure | str, palette: Palette = LIGHT, highlight: Sequence[str] = ()
) -> ChartMap:
    """Runs by topics, the best run at the top and the topic with the highest scores at the left."""
    if not scores.values.size:
        return ChartMap(draw_message(figure, _NOTHING, palette))
    index, order = scores.measure_index(measure), scores.best_first(measure)
    by_topic = np.argsort(-np.nansum(scores.values[index], axis=0), kind="stable")
    values = scores.values[index][order][:, by_topic]
    runs, topics = tuple(scores.runs[run] for run in order), tuple(scores.topics[topic] for topic in by_topic)
    axes = new_axes(figure, palette, "Topics, highest scores first", "Runs, best first")
    # The colour maps run evenly from light to dark, so the values also read in grey.
    highest = np.nan_to_num(values).max() or 1
    image = axes.imshow(values, palette.heat, aspect="auto", interpolation="nearest", vmin=0, vmax=highest)
    bar = figure.colorbar(image, ax=axes, fraction=0.04, pad=0.015, aspect=35)
    bar.set_label(literal(scores.measures[index].name), color=palette.text, fontsize=FONT_POINTS + 1)
    bar.ax.tick_params(color=palette.muted, labelcolor=palette.text, labelsize=FONT_POINTS)
    bar.ax.spines[:].set_visible(False)
    marked = [row for row, run in enumerate(runs) if run in highlight]
    edge = axes.get_yaxis_transform()
    axes.plot(np.zeros(len(marked)), marked, ">", color=palette.series[1], transform=edge, clip_on=False, scalex=False)
    name_ticks(axes.yaxis, runs, marked)
    name_ticks(axes.xaxis, _short_names(scores, topics))
    return ChartMap(axes, runs, topics)


def draw_differences(
    figure: Figure, scores: Scores, measure: Measure | str, run: str, other: str, palette: Palette = LIGHT
) -> ChartMap:
    """A bar for each topic: `run` minus `other`, largest first. Every spot on it names `run`."""
    if not scores.values.size:
        return ChartMap(draw_message(figure, _NOTHING, palette))
    index = scores.measure_index(measure)
    values = scores.values[index]
    differences = np.nan_to_num(values[scores.run_index(run)] - values[scores.run_index(other)])
    differences[np.abs(differences) <= TIE] = 0
    order = np.argsort(-differences, kind="stable")
    differences, topics = differences[order], tuple(scores.topics[topic] for topic in order)
    axes = new_axes(figure, palette, "Topics", f"Difference in {literal(scores.measures[index].name)}")
    # One collection draws thousands of topics at once, where `bar` makes an object of each.
    bars = [[(x - 0.4, 0), (x - 0.4, y), (x + 0.4, y), (x + 0.4, 0)] for x, y in enumerate(differences)]
    axes.add_collection(PolyCollection(bars, facecolors=[palette.series[int(y < 0)] for y in differences]))
    axes.axhline(0, color=palette.text, linewidth=0.8)
    for name, wins, arrow, x, y, side in (
        (run, differences > 0, "↑", 0.99, 0.96, "right"),
        (other, differences < 0, "↓", 0.01, 0.04, "left"),
    ):
        text = f"{arrow} {literal(name)} is higher on {wins.sum():,} of {len(topics):,}"
        placed = axes.text(x, y, text, transform=axes.transAxes, ha=side, va="center", color=palette.text)
        placed.set(fontsize=FONT_POINTS, fontfamily=families_for([name]))
    reach = np.abs(differences).max() * 1.2 or 1
    axes.set(xlim=(-0.6, len(topics) - 0.4), ylim=(-reach, reach))
    axes.grid(visible=True, axis="y")
    name_ticks(axes.xaxis, _short_names(scores, topics), (0, len(topics) - 1))
    return ChartMap(axes, (run,), topics)


class AgainstMedian:
    """One run's scores at a time, over `spread`: the topics' best, median and worst. The highest median is first.

    The runs share one figure, because making and laying out the topics' labels takes most of the time.
    """

    def __init__(self, figure: Figure, scores: Scores, measure: Measure | str, spread: Floats) -> None:
        self._scores, self._index = scores, scores.measure_index(measure)
        self._order = order = np.argsort(-spread[1], kind="stable")
        best, self._median, worst = spread[:, order]
        self._axes = axes = new_axes(
            figure, LIGHT, "Topics, highest median first", literal(scores.measures[self._index].name)
        )
        places, size = np.arange(len(order)), float(np.clip(300 / len(order), 0.7, 6))
        (self._own,) = axes.plot(places, best, "o", color=LIGHT.series[1], markersize=size, zorder=3, clip_on=False)
        marks = [
            self._own,
            *axes.plot(places, self._median, "_", color=LIGHT.text, markersize=1.6 * size, markeredgewidth=1.5),
            axes.vlines(places, worst, best, colors=LIGHT.grid, linewidth=size, zorder=1),
        ]
        names, font = ["Run", "Median", "Worst to best"], {"size": FONT_POINTS}
        self._name = figure.legend(
            marks, names, loc="outside lower center", ncols=3, frameon=False, labelcolor=LIGHT.text, prop=font
        ).get_texts()[0]
        axes.set(xlim=(-0.6, len(order) - 0.4), ylim=(0, None))
        name_ticks(axes.xaxis, _short_names(scores, [scores.topics[topic] for topic in order]))
        self.show(scores.runs[0])
        figure.draw_without_rendering()
        figure.set_layout_engine(None)

    def show(self, run: str) -> None:
        own = self._scores.values[self._index, self._scores.run_index(run), self._order]
        self._own.set_ydata(own)
        self._name.set(text=literal(run), fontfamily=families_for([run]))
        above, below = np.count_nonzero(own - self._median > TIE), np.count_nonzero(self._median - own > TIE)
        title = f"Above the median on {above:,} of {counted(len(own), 'topic')}, and below it on {below:,}"
        self._axes.set_title(title, color=LIGHT.text, fontsize=FONT_POINTS + 1, y=1)


def _short_names(scores: Scores, topics: Sequence[str]) -> list[str]:
    """Long titles would leave the chart itself no room."""
    names = map(scores.topic_name, topics)
    return [name if len(name) <= _LONGEST_TOPIC else name[: _LONGEST_TOPIC - 1] + "…" for name in names]
