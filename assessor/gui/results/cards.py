"""A ranking's rows as cards."""

from collections.abc import Mapping

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPalette
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from assessor.campaign.collection.pictures import Card
from assessor.gui import theme
from assessor.gui.pictures import Thumbnails
from assessor.gui.table import Index, Table

_MARGIN = 6
_LINES = 3


class CardPainter(QStyledItemDelegate):
    """Paints a table's last column as the cards of the documents in its first, while there are cards."""

    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._table, self._thumbnails = table, Thumbnails(table.viewport())
        self._cards: Mapping[str, Card] = {}
        self._plain_height = table.verticalHeader().defaultSectionSize()

    def show_cards(self, cards: Mapping[str, Card]) -> None:
        self._cards, table = cards, self._table
        height = _LINES * table.fontMetrics().lineSpacing() + 2 * _MARGIN + 4
        table.verticalHeader().setDefaultSectionSize(height if cards else self._plain_height)
        table.setItemDelegateForColumn(len(table.content.header) - 1, self)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (card := self._cards.get(self._table.content.rows[index.row()][0])) is None:
            super().paint(painter, option, index)
            return
        self._table.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, self._table)
        box = option.rect.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        painter.save()
        self._thumbnails.draw(painter, QRect(box.topLeft(), QSize(box.height(), box.height())), card.picture)
        box.adjust(box.height() + _MARGIN, 0, 0, 0)
        is_selected, line = option.state & QStyle.StateFlag.State_Selected, option.fontMetrics.lineSpacing()
        painter.setPen(
            option.palette.color(QPalette.ColorRole.HighlightedText if is_selected else QPalette.ColorRole.Text)
        )
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        title_box = QRect(box.topLeft(), QSize(box.width(), line * (_LINES - bool(card.details))))
        painter.drawText(title_box, Qt.TextFlag.TextWordWrap, card.title)
        painter.setFont(option.font)
        if not is_selected:
            painter.setPen(QColor(theme.colors().muted))
        details = option.fontMetrics.elidedText(card.details, Qt.TextElideMode.ElideRight, box.width())
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom, details)
        painter.restore()
