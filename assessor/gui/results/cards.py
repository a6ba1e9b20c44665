"""A ranking's rows as cards."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from assessor.campaign.collection.pictures import Card
from assessor.gui import theme
from assessor.gui.grade_cells import paint_answer, scale_above
from assessor.gui.pictures import Thumbnails
from assessor.gui.table import Index, Table

_MARGIN = 6
_TITLE_LINES = 2
_ON_THE_CARD = ("grade", "moved")
"""Columns that would leave a card too little room."""


class CardPainter(QStyledItemDelegate):
    """Paints a ranking's column `text`, with the grade and the move. If any document has a card, all get its room."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._table, self._thumbnails = table, Thumbnails(table.viewport())
        self._cards: Mapping[str, Card] = {}
        table.content.spoken = self._spoken

    def show_cards(self, cards: Mapping[str, Card]) -> None:
        self._cards, table, columns = cards, self._table, self._table.content.header
        line = table.fontMetrics().lineSpacing()
        height = (_TITLE_LINES + 2) * line + 2 * _MARGIN if cards else _TITLE_LINES * line + _MARGIN
        table.verticalHeader().setDefaultSectionSize(height)
        table.horizontalHeader().hide()
        table.setColumnWidth(columns.index("rank"), table.fontMetrics().horizontalAdvance("1,000") + _MARGIN)
        table.setItemDelegateForColumn(columns.index("text"), self)
        for name in _ON_THE_CARD:
            table.hideColumn(columns.index(name))

    def _spoken(self, row: int, column: int) -> str | None:
        """All that is on the card, since a screen reader does not reach the hidden columns."""
        if self._table.content.header[column] != "text":
            return None
        record = self._table.record(row)
        card = self._cards.get(record["document"])
        grade = f"grade {record['grade']}" if record["grade"][-1].isdigit() else record["grade"]
        about = (card.title, card.details) if card else (record["text"],)
        return ". ".join(filter(None, (*about, grade, record["moved"])))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._table.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._table)
        paint = self._paint_card if self._cards else self._paint_plain
        painter.save()
        paint(painter, option, self._table.record(index.row()))
        painter.restore()

    def _paint_plain(self, painter: QPainter, option: QStyleOptionViewItem, record: Mapping[str, Any]) -> None:
        metrics, box = option.fontMetrics, option.rect.adjusted(_MARGIN, _MARGIN // 2, -_MARGIN, -_MARGIN // 2)
        aside = QRect(box)
        aside.setLeft(box.right() - metrics.horizontalAdvance("at the desk") - _MARGIN // 2)
        box.setRight(aside.left() - _MARGIN)
        painter.setPen(_ink(option))
        painter.drawText(box, Qt.TextFlag.TextWordWrap, " ".join(record["text"].split()))
        grade = aside.adjusted(0, 0, 0, -metrics.lineSpacing())
        paint_answer(painter, grade, scale_above(self), record["grade"])
        painter.drawText(aside, Qt.AlignmentFlag.AlignBottom, record["moved"])

    def _paint_card(self, painter: QPainter, option: QStyleOptionViewItem, record: Mapping[str, Any]) -> None:
        card = self._cards.get(record["document"])
        box = option.rect.adjusted(0, _MARGIN, -_MARGIN, -_MARGIN)
        if card:
            self._thumbnails.draw(painter, QRect(box.topLeft(), QSize(box.height(), box.height())), card.picture)
            box.adjust(box.height() + _MARGIN, 0, 0, 0)
        is_selected, line = option.state & QStyle.StateFlag.State_Selected, option.fontMetrics.lineSpacing()
        ink, bold = _ink(option), QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setPen(ink)
        painter.setFont(bold)
        title = card.title if card else record["text"]
        painter.drawText(box.adjusted(0, 0, 0, -2 * line), Qt.TextFlag.TextWordWrap, title)
        painter.setFont(option.font)
        paint_answer(painter, box.adjusted(0, box.height() - line + 2, 0, 2), scale_above(self), record["grade"])
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, record["moved"])
        painter.setPen(ink if is_selected else QColor(theme.colors().muted))
        details = option.fontMetrics.elidedText(card.details if card else "", Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box.adjusted(0, 0, 0, -line), Qt.AlignmentFlag.AlignBottom, details)


def _ink(option: QStyleOptionViewItem) -> QColor:
    is_selected = option.state & QStyle.StateFlag.State_Selected
    return option.palette.color(QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Text)
