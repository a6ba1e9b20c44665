"""Choosing among the fields of documents or the columns of a file, of which there may be thousands."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from assessor.formats.field_uses import FieldUse

_DETAIL = Qt.ItemDataRole.AccessibleDescriptionRole
_MANY = 12
"""Fewer choices need no filter."""
_LIST_WIDTH = 640


def _detail(use: FieldUse | None) -> str:
    if not (use and use.share):
        return ""
    share = "<1%" if use.share < 0.01 else ">99%" if 0.99 < use.share < 1 else f"{use.share:.0%}"
    return f"{share}   {'  ·  '.join(use.examples)}"


class _WithDetail(QStyledItemDelegate):
    """The name on the left, and on the right how common it is and some values."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if not (detail := index.data(_DETAIL)):
            super().paint(painter, option, index)
            return
        left, split = QStyleOptionViewItem(option), option.rect.width() * 45 // 100
        left.rect = option.rect.adjusted(0, 0, split - option.rect.width(), 0)
        super().paint(painter, left, index)
        right = option.rect.adjusted(split + 8, 0, -4, 0)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setPen(option.palette.color(QPalette.ColorRole.Text))
        painter.setOpacity(1 if is_selected else 0.7)
        shortened = option.fontMetrics.elidedText(detail, Qt.TextElideMode.ElideRight, right.width())
        painter.drawText(right, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shortened)
        painter.restore()


class FieldList(QListWidget):
    """The shown fields come first, ticked. `filter` is for the caller to lay out."""

    def __init__(self, shown: Sequence[str], uses: Mapping[str, FieldUse]) -> None:
        super().__init__()
        self.setAccessibleName("Fields")
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_WithDetail(self))
        for name in dict.fromkeys([*shown, *uses]):
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Checked if name in shown else Qt.CheckState.Unchecked)
            item.setData(_DETAIL, _detail(uses.get(name)))
            self.addItem(item)
        self.filter = QLineEdit(placeholderText=f"Filter {self.count():,} fields by name or example")
        self.filter.setAccessibleName("Filter")
        self.filter.setClearButtonEnabled(True)
        self.filter.textChanged.connect(self._show_matching)
        self.filter.installEventFilter(self)
        if self.count() <= _MANY:
            self.filter.hide()

    def ticked(self) -> list[str]:
        return [item.text() for item in self._items() if item.checkState() == Qt.CheckState.Checked]

    def shift(self, places: int) -> None:
        """Past the next field in sight."""
        rows, current = [row for row in range(self.count()) if not self.isRowHidden(row)], self.currentRow()
        if current in rows and 0 <= (place := rows.index(current) + places) < len(rows):
            self.insertItem(rows[place], self.takeItem(current))
            self.setCurrentRow(rows[place])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter or Down leads from the filter to its first match, and does not close the dialog."""
        is_press = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and watched is not self
        if (
            is_press
            and isinstance(event, QKeyEvent)
            and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ):
            self.setFocus()
            return True
        return super().eventFilter(watched, event)

    def _items(self) -> list[QListWidgetItem]:
        return [self.item(row) for row in range(self.count())]

    def _show_matching(self, text: str) -> None:
        """Ticked fields stay in sight, so that a new one can be moved among them."""
        words, first = text.casefold().split(), None
        for row, item in enumerate(self._items()):
            said = f"{item.text()} {item.data(_DETAIL)}".casefold()
            matches = all(word in said for word in words)
            first = row if matches and first is None else first
            self.setRowHidden(row, not matches and item.checkState() != Qt.CheckState.Checked)
        self.setCurrentRow(-1 if first is None else first)


class ColumnChooser(QComboBox):
    """Its first item means that none is chosen. Where there are many, typing filters them."""

    def __init__(self, unchosen: str) -> None:
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._offered: tuple[Sequence[str], Mapping[str, FieldUse]] = (), {}
        self.addItem(unchosen)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setMaxVisibleItems(16)

    def chosen(self) -> str | None:
        return self.itemText(self.currentIndex()) if self.currentIndex() > 0 else None

    def offer(self, names: Sequence[str], uses: Mapping[str, FieldUse]) -> None:
        if (names, uses) == self._offered:
            return
        self._offered, unchosen, chosen = (names, uses), self.itemText(0), self.chosen()
        listed = sorted(
            dict.fromkeys([*names, *filter(None, [chosen])]), key=lambda name: -uses.get(name, FieldUse()).share
        )
        self.blockSignals(True)
        self.clear()
        self.addItems([unchosen, *listed])
        for place, name in enumerate(listed, 1):
            self.setItemData(place, _detail(uses.get(name)), _DETAIL)
        self.setCurrentIndex(listed.index(chosen) + 1 if chosen else 0)
        if len(listed) > _MANY and not self.isEditable():
            self._let_typing_filter()
        self.setItemDelegate(_WithDetail(self))
        self.view().setMinimumWidth(_LIST_WIDTH if uses else 0)
        self.blockSignals(False)

    def _let_typing_filter(self) -> None:
        self.setEditable(True)
        completer = QCompleter(self.model(), self)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        self.setToolTip("Type to filter")
        if (popup := completer.popup()) and (field := self.lineEdit()):
            popup.setItemDelegate(_WithDetail(self))
            popup.setMinimumWidth(_LIST_WIDTH)
            field.editingFinished.connect(self._settle)

    def _settle(self) -> None:
        """Half a name is no choice, so the field goes back to showing what is chosen."""
        place = self.findText(self.currentText()) if self.currentText() else 0
        self.setCurrentIndex(self.currentIndex() if place < 0 else place)
        self.setEditText(self.itemText(self.currentIndex()))
