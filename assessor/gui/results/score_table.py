"""A table whose scores can be clicked, and sizing and saving the tables of the Results page."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from assessor.errors import AssessorError
from assessor.formats.io.output import write_text
from assessor.gui.dialogs import choose_save_path
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.topic_names import topic_names
from assessor.gui.work import run_task
from assessor.reports.tables import SUFFIXES, format_of, table_text

_MARGIN = 20
_WIDEST = 360
_KINDS = "CSV (*.csv);;JSON (*.json);;Markdown (*.md);;LaTeX (*.tex)"


def widen_to_fit(table: Table, *names: str) -> None:
    """A table sizes its columns by its first rows. This makes room for these columns' longest text in any row."""
    for place, name in enumerate(table.content.header):
        if name in names:
            longest = max((row[place] for row in table.content.all_rows), key=len, default="")
            needed = min(table.fontMetrics().horizontalAdvance(longest) + _MARGIN, _WIDEST)
            table.setColumnWidth(place, max(table.columnWidth(place), needed))


class ScoreTable(Table):
    """A click on a figure, or Enter, opens its row. A click on a name only selects it."""

    opened = Signal(object, str)
    """The row's record and the column's name."""

    def __init__(self, name: str, *, key_columns: int = 1) -> None:
        super().__init__(name, key_columns=key_columns)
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
        over_figure = self._is_figure(self.indexAt(event.position().toPoint()))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if over_figure else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def _is_figure(self, index: QModelIndex) -> bool:
        return index.isValid() and isinstance(self.content.rows[index.row()][index.column()], int | float)

    def _open_figure(self, index: QModelIndex) -> None:
        if self._is_figure(index) and QApplication.keyboardModifiers() == Qt.KeyboardModifier.NoModifier:
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        if index.isValid():
            self.opened.emit(self.record(index.row()), self.content.header[index.column()])


def save_table(page: Page, table: Table) -> None:
    """Save the rows as they are now filtered and sorted, in the format that the file's suffix stands for."""
    header, rows, name = table.content.header, table.content.rows, table.accessibleName().lower().replace(" ", "-")
    with page.acting():
        if path := choose_save_path(page, "Save table", f"{name}.csv", _KINDS):
            if path.suffix.lower() not in SUFFIXES:
                raise AssessorError(f"{path.name} was not saved. End the name with one of {', '.join(SUFFIXES)}.")
            text = partial(table_text, header, rows, format_of(path), topic_names=topic_names(page))
            run_task(page, "Saving the table", lambda _: write_text(path, [text()]))
            page.notice.tell(f"Saved {path}.")
