"""The sortable, filterable table that every page uses."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from numbers import Real
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTableView

from assessor.formats.io.output import spreadsheet_safe
from assessor.gui.grade_cells import GradeCells
from assessor.gui.theme import colors
from assessor.gui.topic_names import topic_names
from assessor.gui.widgets import named, tooltip
from assessor.model import is_made_up
from assessor.reports.headings import column_heading
from assessor.text.ordering import natural_order

if TYPE_CHECKING:
    from pandas import DataFrame

Index = QModelIndex | QPersistentModelIndex
Row = Sequence[Any]

_NO_PARENT = QModelIndex()
_LONGEST_CELL = 300
_WIDEST_COLUMN = 360
_HEADING_PADDING = 20
_GRADE_COLUMNS = ("grade", "their_grade", "decided")


class TableModel(QAbstractTableModel):
    """Sorts and filters in Python, on values rather than on their text."""

    def __init__(self) -> None:
        super().__init__()
        self.header: Sequence[str] = ()
        self.as_written: Collection[str] = ()
        """The columns that the user named, whose headings are not reworded."""
        self.formats: Mapping[str, str | Callable[[Any], str]] = {}
        self.topic_names: Mapping[str, str] = {}
        """Shown in the column `topic`, in place of the ids."""
        self.grade_columns: Collection[str] = _GRADE_COLUMNS
        self.by_ids: Sequence[str] = ()
        self.spoken: Callable[[int, int], str | None] = lambda row, column: None
        """What a screen reader says for a cell that shows more than its text."""
        self.all_rows: Sequence[Row] = ()
        self.rows: list[Row] = []
        self.words = ""
        self.order = (-1, Qt.SortOrder.AscendingOrder)
        self._numeric: list[bool] = []

    def arrange(self) -> None:
        self.beginResetModel()
        words, (key, order) = self.words.casefold(), self.order
        rows = list(self.all_rows)
        if words:
            rows = [row for row in rows if any(words in text for text in self._words_of(row))]
        if 0 <= key < len(self.header):
            gaps = [row for row in rows if row[key] is None]
            filled = (row for row in rows if row[key] is not None)
            rows = sorted(filled, key=self.sort_key(key), reverse=order == Qt.SortOrder.DescendingOrder) + gaps
        else:
            for name in filter(self.header.__contains__, reversed(self.by_ids)):
                rows.sort(key=self.sort_key(self.header.index(name)))
        self.rows = rows
        self._numeric = [any(_is_number(row[i]) for row in self.all_rows[:200]) for i in range(len(self.header))]
        self.endResetModel()

    def sort_key(self, column: int) -> Callable[[Row], Any]:
        key = cache(_sort_key)
        if self.header[column] == "topic" and "title" in self.header:
            # A made-up id is not shown, and its order would look like none.
            title = self.header.index("title")
            return lambda row: key(row[title] if is_made_up(str(row[column])) else self._shown(row, column))
        return lambda row: key(self._shown(row, column))

    def text(self, row: int, column: int) -> str:
        value = self._shown(self.rows[row], column)
        if value is None or isinstance(value, bool):
            return "yes" if value else ""
        default = ".4f" if isinstance(value, float) else "," if isinstance(value, int) else ""
        spec = self.formats.get(self.header[column], default)
        return format(value, spec) if isinstance(spec, str) else spec(value)

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(self.text(index.row(), index.column())[:_LONGEST_CELL].split())
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return self.spoken(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole and len(text := self.text(index.row(), index.column())) > 30:
            return tooltip(text[: 3 * _LONGEST_CELL])
        return self.alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return column_heading(self.header[section], self.as_written)
        return self.alignment(section) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def _shown(self, row: Row, column: int) -> Any:
        value = row[column]
        return self.topic_names.get(value, value) if self.header[column] == "topic" else value

    def _words_of(self, row: Row) -> Iterator[str]:
        return (str(self._shown(row, column) or "").casefold() for column in range(len(row)))

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        is_figure = self._numeric[column] and self.header[column] not in self.grade_columns
        side = Qt.AlignmentFlag.AlignRight if is_figure else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class Table(QTableView):
    """Keeps its order, selection and scroll position when given new rows. The first `key_columns` tell rows apart."""

    selection_changed = Signal()

    def __init__(
        self,
        name: str,
        *,
        empty: str,
        stretch: str = "",
        formats: Mapping[str, str] | None = None,
        key_columns: int = 1,
        by_ids: Sequence[str] = (),
        grade_columns: Collection[str] = _GRADE_COLUMNS,
        model: TableModel | None = None,
    ) -> None:
        """`empty` says why there are no rows. `stretch` names the column that takes the spare width.

        `formats` has format specs by column. Until the user sorts, the rows go by the ids in the columns `by_ids`.
        """
        super().__init__()
        self.setAccessibleName(name)
        self.empty = empty
        self._is_loaded = False
        self._grade_cells = GradeCells(self)
        self._stretch = stretch
        self._key_columns = key_columns
        self.is_narrow = False
        """Its columns then fit each new set of rows, and keep no room for the mark of sorting."""
        self.content = model or TableModel()
        self.content.formats = formats or {}
        self.content.by_ids, self.content.grade_columns = by_ids, grade_columns
        self.setModel(self.content)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        # With the table's own, each painting of the header would ask every selected row whether it is selectable.
        header.setSelectionModel(QItemSelectionModel(self.content, self))
        header.setResizeContentsPrecision(100)
        header.setSectionsClickable(True)
        header.setSortIndicatorShown(True)
        header.setSortIndicator(*self.content.order)
        header.sortIndicatorChanged.connect(self._sort)
        self.selectionModel().selectionChanged.connect(self.selection_changed)

    def set_rows(self, header: Sequence[str], rows: Sequence[Row]) -> None:
        new_columns = tuple(header) != self.content.header or not self.content.all_rows
        self.content.header, self.content.all_rows = tuple(header), rows
        self._is_loaded = True
        self._mark_grade_columns()
        has_titles = {"topic", "title"} <= set(header) and "document" not in header
        self.content.topic_names = {} if has_titles else topic_names(self)
        self._rearrange()
        if "topic" in header:
            place = self.content.header.index("topic")
            self.setColumnHidden(place, has_titles and bool(rows) and all(is_made_up(str(row[place])) for row in rows))
        if new_columns or self.is_narrow:
            self._fit_columns()

    def set_frame(self, frame: "DataFrame") -> None:
        rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
        self.set_rows([str(name) for name in frame.columns], rows)

    def filter_box(self, hint: str = "Filter") -> QLineEdit:
        box = named(QLineEdit(placeholderText=hint, clearButtonEnabled=True), f"Filter {self.accessibleName()}")
        box.setFixedWidth(220)
        box.textChanged.connect(self._filter)
        return box

    def sort_by(self, name: str, *, descending: bool = False) -> None:
        order = Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(self.content.header.index(name), order)

    def record(self, row: int) -> dict[str, Any]:
        return dict(zip(self.content.header, self.content.rows[row], strict=True))

    def records(self) -> list[dict[str, Any]]:
        """The rows as they are now filtered and sorted."""
        return [self.record(row) for row in range(len(self.content.rows))]

    def selected(self) -> list[dict[str, Any]]:
        return [self.record(row) for row in self.selected_rows()]

    def ensure_selection(self) -> None:
        if not self.selectionModel().hasSelection():
            self.selectRow(0)

    def why_empty(self) -> str:
        if self.content.rows:
            return ""
        if self.content.all_rows:
            return f"No row matches the filter “{self.content.words}”."
        return self.empty if self._is_loaded else "Not loaded yet."

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if reason := self.why_empty():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colors().muted))
                room = self.viewport().rect().adjusted(_HEADING_PADDING, 0, -_HEADING_PADDING, 0)
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, reason)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        super().scrollContentsBy(dx, dy)
        if not self.content.rows:
            self.viewport().update()  # The reason stays in the middle.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            rows = ([_copied(cell) for cell in self.content.rows[row]] for row in self.selected_rows())
            QApplication.clipboard().setText("\n".join("\t".join(cells) for cells in rows))
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentIndex().isValid():
            # Qt itself does this everywhere but on macOS.
            self.activated.emit(self.currentIndex())
            event.ignore()
        elif event.key() == Qt.Key.Key_S and event.modifiers() == Qt.KeyboardModifier.AltModifier:
            name = self.content.header[max(self.currentIndex().column(), 0)] if self.content.header else None
            if name:
                self.sort_by(name, descending=self.content.order[1] == Qt.SortOrder.AscendingOrder)
        else:
            super().keyPressEvent(event)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection()
        return sorted({row for span in spans.toList() for row in range(span.top(), span.bottom() + 1)})

    def _mark_grade_columns(self) -> None:
        """A column with a painter of its own keeps it."""
        for place, name in enumerate(self.content.header):
            if self.itemDelegateForColumn(place) in (None, self._grade_cells):
                painter = self._grade_cells if name in self.content.grade_columns else None
                self.setItemDelegateForColumn(place, painter)  # type: ignore[arg-type]

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self.content.order = column, order
        self._rearrange()

    def _filter(self, words: str) -> None:
        self.content.words = words.strip()
        self._rearrange()

    def _rearrange(self) -> None:
        key = itemgetter(*range(self._key_columns))
        keys = {key(self.content.rows[row]) for row in self.selected_rows()}
        scrolled, column = self.verticalScrollBar().value(), max(self.currentIndex().column(), 0)
        selection = self.selectionModel()
        self.blockSignals(True)
        self.content.arrange()
        # By stretches, because Qt takes longer for each further one.
        stretches, end, last = QItemSelection(), 0, None
        for is_selected, rows in groupby(map(keys.__contains__, map(key, self.content.rows if keys else ()))):
            start, end = end, end + len(list(rows))
            if is_selected:
                stretches.select(self.content.index(start, column), last := self.content.index(end - 1, column))
        if last is not None:
            selection.select(stretches, selection.SelectionFlag.Select | selection.SelectionFlag.Rows)
            selection.setCurrentIndex(last, selection.SelectionFlag.NoUpdate)
        self.blockSignals(False)
        self.verticalScrollBar().setValue(scrolled)
        self.setAccessibleDescription(self.why_empty())
        self.selection_changed.emit()

    def _fit_columns(self) -> None:
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        # A hidden column measures nothing, and would stay that narrow once it is shown.
        hidden = list(filter(self.isColumnHidden, range(header.count())))
        for column in hidden:
            self.showColumn(column)
        self.resizeColumnsToContents()
        for column, name in enumerate(self.content.header):
            width = header.sectionSize(column)
            if self.is_narrow:
                heading = header.fontMetrics().horizontalAdvance(column_heading(name, self.content.as_written))
                width = max(heading + _HEADING_PADDING, self.sizeHintForColumn(column))
            header.resizeSection(column, min(width, _WIDEST_COLUMN))
            if name == self._stretch:
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        for column in hidden:
            self.hideColumn(column)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _sort_key(value: object) -> tuple[bool, Any]:
    return (False, value) if isinstance(value, Real) else (True, natural_order(str(value)[:_LONGEST_CELL]))


def _copied(cell: object) -> str:
    return spreadsheet_safe(" ".join(cell.split())) if isinstance(cell, str) else "" if cell is None else str(cell)
