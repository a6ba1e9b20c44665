"""The steps of the job, each with its state."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from assessor.campaign.state.status import Status
from assessor.gui.icons import ICON_SIZE, icon
from assessor.gui.table import Index
from assessor.gui.theme import colors
from assessor.model import counted

_STATE = Qt.ItemDataRole.AccessibleDescriptionRole


class Sidebar(QListWidget):
    def __init__(self, steps: Sequence[str]) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self.setAccessibleName("Steps")
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0,000 of 0,000 graded") + ICON_SIZE + 42)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_StepDelegate(self))
        self.addItems(list(steps))

    def show_status(self, status: Status) -> None:
        states = _states(status)
        for item in map(self.item, range(self.count())):
            item.setData(_STATE, states[item.text()])


def _states(status: Status) -> dict[str, str]:
    waiting = f"{status.held_up:,} without text" if status.held_up else ""
    pooled = status.pooled + status.models_only
    scored = f"on {counted(status.graded_topics, 'topic')}" if status.graded_topics else ""
    team = [counted(count, noun) for count, noun in ((status.people, "assessor"), (status.models, "model")) if count]
    unpooled = "No pairs for people" if status.models_only else "Needs a pool"
    return {
        "Overview": "What to do next",
        "Collection": counted(status.topics, "topic") if status.topics else "No topics yet",
        "Runs": counted(status.runs, "run") if status.runs else "None yet",
        "Pool": (waiting or counted(pooled, "pair")) if pooled else "Not built yet",
        "Team": ", ".join(team) or "Nobody yet",
        "Judge": f"{status.pooled_graded:,} of {status.pooled:,} graded" if status.pooled else unpooled,
        "Quality": f"{status.finished_topics:,} of {status.topics:,} finished" if status.grades else "Needs grades",
        "Results": (scored.capitalize() or ("A model's grades only" if status.models else "Needs grades"))
        if status.runs
        else "Needs runs",
    }


class _StepDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * option.fontMetrics.height() + 22)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        theme, box = colors(), option.rect.adjusted(8, 2, -8, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if is_selected := option.state & QStyle.StateFlag.State_Selected:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(QColor(theme.accent if focused else theme.accent_wash)))
            painter.setBrush(QColor(theme.accent_wash))
            painter.drawRoundedRect(box, 6, 6)
        picture = icon(
            index.data().lower(), theme.accent if is_selected else theme.muted, option.widget.devicePixelRatio()
        )
        painter.drawPixmap(box.left() + 8, box.center().y() - ICON_SIZE // 2 + 1, picture)
        box.adjust(ICON_SIZE + 17, 8, -2, -8)
        state = option.fontMetrics.elidedText(index.data(_STATE) or "", Qt.TextElideMode.ElideRight, box.width())
        painter.setPen(QColor(theme.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom, state)
        bold = QFont(option.font)
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(QColor(theme.text))
        painter.drawText(box, Qt.AlignmentFlag.AlignTop, index.data())
        painter.restore()
