"""A matplotlib chart as a widget."""

from collections.abc import Callable
from pathlib import Path

from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from assessor.gui.dialogs import choose_save_path
from assessor.gui.theme import is_dark
from assessor.gui.widgets import column, named
from assessor.reports.chart_style import DARK, LIGHT, Palette, save_chart

Draw = Callable[[Figure, Palette], object]
"""Draws on an empty figure, as the functions in reports/charts.py do."""


class Chart(QWidget):
    """Follows the theme, and saves in the light palette that papers need."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._draw: Draw | None = None
        self._drawn_dark = False
        self.figure = Figure(layout="constrained")
        self.canvas = named(FigureCanvasQTAgg(self.figure), name)  # type: ignore[no-untyped-call]
        self.setLayout(column(self.canvas))

    def show_chart(self, draw: Draw) -> None:
        self._draw, self._drawn_dark = draw, is_dark()
        self.figure.clear()
        draw(self.figure, DARK if self._drawn_dark else LIGHT)
        self.figure.canvas.draw_idle()

    def save(self, inches: tuple[float, float] | None = None) -> Path | None:
        """At this size, or else as large as it is shown. Returns where it went."""
        kinds = "PNG image (*.png);;SVG drawing (*.svg);;PDF (*.pdf)"
        if self._draw and (path := choose_save_path(self, "Save chart", "chart.png", kinds)):
            width, height = self.figure.get_size_inches()
            figure = Figure(inches or (width, height), layout="constrained")
            self._draw(figure, LIGHT)
            save_chart(figure, path)
            return path
        return None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._draw and self._drawn_dark != is_dark():
            self.show_chart(self._draw)
        super().changeEvent(event)
