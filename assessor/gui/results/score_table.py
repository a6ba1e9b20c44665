"""A table whose scores can be clicked, and sizing and saving the tables of the Results page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from assessor.campaign.results.tables import Rows
from assessor.errors import AssessorError
from assessor.formats.io.output import write_text
from assessor.gui.dialogs import choose_save_path
from assessor.gui.grades import chip_size
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.topic_names import topic_names
from assessor.gui.work import run_task
from assessor.reports.latex import paper_latex
from assessor.reports.tables import SUFFIXES, format_of, table_text

_MARGIN = 20
_WIDEST = 360
_KINDS = "CSV (*.csv);;JSON (*.json);;Markdown (*.md);;LaTeX (*.tex)"


def widen_to_fit(table: Table, *names: str) -> None:
    """A table sizes its columns by its first rows. This makes room for these columns' longest text in any row."""
    for place, name in enumerate(table.content.header):
        if name in names:
            longest = max((row[place] for row in table.content.all_rows), key=len, default="")
            chip = chip_size(table.fontMetrics(), 0).width() if name in table.content.grade_columns else 0
            needed = min(table.fontMetrics().horizontalAdvance(longest) + chip + _MARGIN, _WIDEST)
            table.setColumnWidth(place, max(table.columnWidth(place), needed))


class ScoreTable(Table):
    """A click on a figure, or Enter, opens its row. A click on a name only selects it."""

    opened = Signal(object, str)
    """The row's record and the column's name."""

    def __init__(self, name: str, *, empty: str, **options: Any) -> None:
        super().__init__(name, empty=empty, **options)
        self.caption = ""
        """What a reader of a paper needs to know. A table that has one is saved as LaTeX that fits a page."""
        self.data_columns: Sequence[str] = ()
        """The order of the columns in CSV and JSON, where it is not the one shown."""
        self.setMouseTracking(True)
        self.horizontalHeader().setMinimumSectionSize(self.fontMetrics().horizontalAdvance("0.00054") + _MARGIN)
        self.clicked.connect(self._open_figure)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._open(self.indexAt(event.position().toPoint()))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_figure = self.is_figure(self.indexAt(event.position().toPoint()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over_figure else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def is_figure(self, index: QModelIndex) -> bool:
        return index.isValid() and isinstance(self.content.rows[index.row()][index.column()], int | float)

    def _open_figure(self, index: QModelIndex) -> None:
        if self.is_figure(index) and QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            self.opened.emit(self.record(index.row()), self.content.header[index.column()])


def save_table(page: Page, table: Table) -> None:
    """Save the rows as they are now filtered and sorted, in the format that the file's suffix stands for."""
    name = table.accessibleName().lower().replace(" ", "-")
    with page.acting():
        if path := choose_save_path(page, "Save table", f"{name}.csv", _KINDS):
            if path.suffix.lower() not in SUFFIXES:
                raise AssessorError(f"{path.name} was not saved. End the name with one of {', '.join(SUFFIXES)}.")
            text = _writer(table, format_of(path))
            run_task(page, "Saving the table", lambda _: write_text(path, [text()]))
            page.notice.tell(f"Saved {path}.")


def _writer(table: Table, format: str) -> Callable[[], str]:
    """Reads the table now, and returns a function that a worker can call for its text."""
    rows = Rows(tuple(table.content.header), list(map(tuple, table.content.rows)))
    if isinstance(table, ScoreTable):
        if format == "latex" and table.caption:
            return partial(paper_latex, *rows, table.caption, table.content.as_written)
        if format in ("csv", "json") and table.data_columns:
            rows = rows.with_columns(*table.data_columns)
    return partial(table_text, *rows, format, topic_names=topic_names(table))
