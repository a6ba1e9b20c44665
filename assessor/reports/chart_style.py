"""What the charts have in common: colours, axes that name as many runs or topics as fit, and saving."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, Locator

from assessor.errors import AssessorError
from assessor.formats.io.output import atomic_path
from assessor.formats.options import Source
from assessor.reports.fonts import families_for
from assessor.stopping import checkpoint

CHART_FORMATS = ("png", "svg", "pdf")
FONT_POINTS = 9
NAME_POINTS = 8
ROW_POINTS = NAME_POINTS * 1.3

_LONGEST_NAME = 32
_CHARACTERS_ACROSS = 60


@dataclass(frozen=True)
class Palette:
    background: str
    text: str
    grid: str
    muted: str
    series: tuple[str, ...]
    """After Okabe and Ito, whose colours stay apart under the common kinds of colour blindness."""
    heat: str


LIGHT = Palette(
    "#ffffff", "#1f2328", "#e4e7eb", "#a9b0b8", ("#0072b2", "#d55e00", "#009e73", "#b0568e", "#a87400", "#1f2328"),
    "YlGnBu",
)  # fmt: skip
DARK = Palette(
    "#1e2126", "#e6e8eb", "#33383f", "#69717b", ("#56b4e9", "#ff8f4d", "#2fcf9f", "#e39ac4", "#f0e442", "#e6e8eb"),
    "viridis",
)  # fmt: skip


def literal(text: str) -> str:
    """A user's text, shortened to fit an axis, in a form that matplotlib will not read as a formula."""
    text = "".join(character if character.isprintable() else " " for character in text)
    if len(text) > _LONGEST_NAME:
        text = f"{text[: _LONGEST_NAME // 2]}…{text[1 - _LONGEST_NAME // 2 :]}"
    return text.replace("$", r"\$")


def new_axes(figure: Figure, palette: Palette, x_label: str = "", y_label: str = "") -> Axes:
    """Clear the figure and give it one pair of axes. The labels are used as they are."""
    figure.clear()
    figure.set_layout_engine("constrained")
    figure.set_facecolor(palette.background)
    axes = figure.add_subplot(facecolor=palette.background, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(palette.muted)
    axes.tick_params(which="both", color=palette.muted, labelcolor=palette.text, labelsize=FONT_POINTS)
    axes.tick_params(grid_color=palette.grid)
    axes.set_xlabel(x_label, color=palette.text, fontsize=FONT_POINTS + 1)
    axes.set_ylabel(y_label, color=palette.text, fontsize=FONT_POINTS + 1)
    return axes


def draw_message(figure: Figure, message: str, palette: Palette = LIGHT) -> Axes:
    axes = new_axes(figure, palette)
    axes.set_axis_off()
    axes.text(0.5, 0.5, message, color=palette.text, ha="center", va="center", parse_math=False)
    return axes


class _FittingNames(Locator):
    """Ticks for as many names as have room, the favoured ones first. It chooses again when the figure is resized."""

    def __init__(self, axis: Axis, count: int, favoured: Sequence[int]) -> None:
        self._axis, self._count, self._favoured = axis, count, favoured

    def __call__(self) -> list[int]:
        checkpoint()  # Drawing is one long call, which comes here again and again.
        axes = self._axis.axes
        pixels = axes.bbox.height if self._axis is axes.yaxis else axes.bbox.width
        gap = self._count * ROW_POINTS / max(pixels * 72 / axes.figure.dpi, 1)
        chosen: list[int] = []
        for index in (*self._favoured, *range(0, self._count, int(gap) + 1)):
            if all(abs(index - other) >= gap and index != other for other in chosen):
                chosen.append(index)
        return sorted(chosen)


def name_ticks(axis: Axis, names: Sequence[str], favoured: Sequence[int] = ()) -> None:
    """Label the positions 0, 1, 2... with these names."""
    axis.set_major_locator(_FittingNames(axis, len(names), favoured))
    axis.set_major_formatter(FuncFormatter(lambda at, _: literal(names[min(max(round(at), 0), len(names) - 1)])))
    crowded = axis is axis.axes.xaxis and len(names) * (max(map(len, names), default=0) + 1) > _CHARACTERS_ACROSS
    axis.set_tick_params(labelsize=NAME_POINTS, labelrotation=90 if crowded else 0, labelfontfamily=families_for(names))


def size_for(runs: int = 0, topics: int = 0) -> tuple[float, float]:
    """A figure size in inches with room to name this many runs down the side and topics along the bottom."""
    return min(max(8, topics * ROW_POINTS / 72 * 1.1 + 3.5), 24), min(max(4.5, runs * ROW_POINTS / 72 * 1.1 + 1.5), 36)


def chart_bytes(draw: Callable[[Figure], object], inches: tuple[float, float], kind: str) -> bytes:
    """The content of a file in one of `CHART_FORMATS`."""
    figure, drawing = Figure(inches), io.BytesIO()
    checkpoint()
    draw(figure)
    figure.savefig(drawing, format=kind)
    return drawing.getvalue()


def save_chart(figure: Figure, path: Source) -> None:
    """Save as PNG, SVG or PDF, as the suffix says."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in CHART_FORMATS:
        raise AssessorError(f"{path}: a chart is saved as PNG, SVG or PDF. End the name with .png, .svg or .pdf.")
    with atomic_path(path) as temporary:
        figure.savefig(temporary, format=kind, dpi=200)
