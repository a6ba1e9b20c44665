"""The list of disagreements, with their grades as chips."""

from collections import Counter
from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from assessor.campaign.state.disputes import Dispute
from assessor.gui import theme
from assessor.gui.column_widths import FlexibleColumns
from assessor.gui.grades import chip_size, paint_chip
from assessor.gui.table import Index, Table
from assessor.model import Pair, Scale

_COLUMNS = ("topic", "document", "answers", "impact", "status")
_GAP = 5


class DisputeList(Table):
    """The assessors' names and the document's id stand beside the document. The filter still finds them."""

    def __init__(self) -> None:
        super().__init__("Disagreements", formats={"impact": ".3f"}, key_columns=2, empty="No disagreement is left.")
        self.is_narrow = True
        self.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._answers = _Answers(self)
        self.setItemDelegateForColumn(_COLUMNS.index("answers"), self._answers)
        FlexibleColumns(self, "topic", fill=True)

    def show_disputes(self, disputes: Mapping[Pair, Dispute], scale: Scale) -> None:
        self._answers.disputes, self._answers.scale = dict(disputes), scale
        listed = disputes.values()
        self.set_rows(_COLUMNS, [(*each.pair, each.answers, each.impact, each.status) for each in listed])
        self.hideColumn(_COLUMNS.index("document"))
        self.setColumnHidden(_COLUMNS.index("status"), all(each.status == "open" for each in listed))

    def pairs(self) -> list[Pair]:
        """As they are now filtered and sorted."""
        return [(each[0], each[1]) for each in self.content.rows]


class _Answers(QStyledItemDelegate):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self._content = table.content
        self.disputes: Mapping[Pair, Dispute] = {}
        self.scale: Scale | None = None

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.text = ""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = option.fontMetrics
        widths = (
            metrics.horizontalAdvance(part) if isinstance(part, str) else chip_size(metrics, part).width()
            for part in self._parts(index)
        )
        return QSize(sum(width + _GAP for width in widths) + 2 * _GAP, super().sizeHint(option, index).height())

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        box = option.rect.adjusted(_GAP, 0, 0, 0)
        painter.save()
        painter.setClipRect(option.rect)
        painter.setPen(QColor(theme.colors().text))
        for part in self._parts(index):
            if isinstance(part, str):
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, part)
                box.setLeft(box.left() + option.fontMetrics.horizontalAdvance(part) + _GAP)
            elif self.scale:
                box.setLeft(paint_chip(painter, box, self.scale, part).right() + _GAP)
        painter.restore()

    def _parts(self, index: Index) -> list[int | str]:
        """Each answer once, so that a whole class's fit too, and how often it was given."""
        topic, document, *_ = self._content.rows[index.row()]
        entries = (each.entry for each in self.disputes[topic, document].opinions)
        given = Counter[int | str](each.answer if each.grade is None else each.grade for each in entries)
        return [part for answer, times in given.items() for part in ([answer, f"×{times}"] if times > 1 else [answer])]
