"""A ranking's rows as cards."""

from collections.abc import Mapping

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
    """Paints the column `text` of a ranking in which some documents have cards."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._table, self._thumbnails = table, Thumbnails(table.viewport())
        self._cards: Mapping[str, Card] = {}
        self._plain_height = table.verticalHeader().defaultSectionSize()
        table.content.spoken = self._spoken

    def show_cards(self, cards: Mapping[str, Card]) -> None:
        self._cards, table, columns = cards, self._table, self._table.content.header
        height = (_TITLE_LINES + 2) * table.fontMetrics().lineSpacing() + 2 * _MARGIN
        table.verticalHeader().setDefaultSectionSize(height if cards else self._plain_height)
        table.horizontalHeader().setVisible(not cards)
        table.setItemDelegateForColumn(columns.index("text"), self)
        for name in _ON_THE_CARD:
            table.setColumnHidden(columns.index(name), bool(cards))

    def _spoken(self, row: int, column: int) -> str | None:
        """All that is on the card, since a screen reader does not reach the hidden columns."""
        if not self._cards or self._table.content.header[column] != "text":
            return None
        record = self._table.record(row)
        card = self._cards.get(record["document"])
        grade = f"grade {record['grade']}" if record["grade"][-1].isdigit() else record["grade"]
        about = (card.title, card.details) if card else (record["text"],)
        return ". ".join(filter(None, (*about, grade, record["moved"])))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if not self._cards:
            super().paint(painter, option, index)
            return
        record = self._table.record(index.row())
        card = self._cards.get(record["document"])
        self._table.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._table)
        box = option.rect.adjusted(0, _MARGIN, -_MARGIN, -_MARGIN)
        if card:
            self._thumbnails.draw(painter, QRect(box.topLeft(), QSize(box.height(), box.height())), card.picture)
            box.adjust(box.height() + _MARGIN, 0, 0, 0)
        is_selected, line = option.state & QStyle.StateFlag.State_Selected, option.fontMetrics.lineSpacing()
        ink = option.palette.color(QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Text)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.save()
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
        painter.restore()
