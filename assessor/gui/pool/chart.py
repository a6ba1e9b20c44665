"""The chart of what each depth costs, with a marker that follows the slider."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from assessor.campaign.pool.planning import Plan
from assessor.gui.figure import Chart
from assessor.reports.chart_style import Palette
from assessor.reports.pool_charts import draw_plan


class PlanChart(Chart):
    """Moving the marker repaints it over a saved picture of the rest, which takes far longer to draw."""

    def __init__(self) -> None:
        super().__init__("Pairs and hours by depth")
        self.marker: Line2D | None = None
        self._depth = 1
        self._background: Any = None
        self.canvas.mpl_connect("draw_event", self._drawn)

    def show_plan(self, plan: Plan) -> None:
        pooled, to_judge = plan.pooled + plan.new.overall[1:], plan.waiting + plan.to_judge.overall[1:]

        def draw(figure: Figure, palette: Palette) -> None:
            axes = draw_plan(figure, pooled, to_judge, plan.rate.hours(1), palette)
            self._background = self.marker = None
            if axes.axison:
                self.marker = axes.axvline(1, color=palette.text, linewidth=1.2, animated=True)

        self.show_chart(draw)

    def mark(self, depth: int) -> None:
        self._depth = depth
        if self._background is not None:
            self.canvas.restore_region(self._background)  # type: ignore[no-untyped-call]
            self._draw_marker()
            self.canvas.update()

    def _drawn(self, event: object) -> None:
        self._background = self.canvas.copy_from_bbox(self.figure.bbox)  # type: ignore[no-untyped-call]
        self._draw_marker()

    def _draw_marker(self) -> None:
        if self.marker:
            self.marker.set_xdata([self._depth] * 2)
            self.figure.draw_artist(self.marker)
