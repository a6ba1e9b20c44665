"""The banner that floats over a page and says what happened."""

from collections import deque
from collections.abc import Iterator
from datetime import datetime
from operator import itemgetter

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QFrame,
    QGraphicsDropShadowEffect,
    QHeaderView,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)

from assessor.errors import Remark
from assessor.gui.dialogs import show_text
from assessor.gui.icons import ICON_SIZE, icon
from assessor.gui.theme import colors
from assessor.gui.widgets import button, label, row

LEAST_SECONDS = 5.0
_CHARACTERS_PER_SECOND = 15
_TICK_SECONDS = 0.25
_FIRST_LINES, _LAST_LINES = 3, 6
_KEPT_MESSAGES = 50
_WIDEST, _NARROWEST, _GAP, _PADDING = 760, 260, 12, 12
_SHADOW = QColor(0, 0, 0, 110)
_NOT_TO_COVER = (QAbstractButton, QAbstractSpinBox, QComboBox, QHeaderView, QLabel, QLineEdit, QTabBar)


class Notice(QFrame):
    """Good news goes once there was time to read it. A warning stays until it is dismissed or replaced."""

    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.history: deque[tuple[datetime, str]] = deque(maxlen=_KEPT_MESSAGES)
        self.keeps_clear_of: tuple[type[QWidget], ...] = ()
        """The kinds of widget that it must not cover, besides controls and labels. It gets narrow to fit by them."""
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._page, self._text, self._seconds_left = page, "", 0.0
        self._show_all = button("Show all", lambda: show_text(self, "The whole message", self._text), "quiet")
        dismiss = button("Dismiss", self.hide, "quiet")
        for each in (self._show_all, dismiss):
            # A click leaves the keyboard where the user was working.
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._row = row(self.message, self._show_all, dismiss)
        self._row.setContentsMargins(2 * _PADDING + ICON_SIZE, 6, 6, 6)
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.setGraphicsEffect(QGraphicsDropShadowEffect(self, blurRadius=18, xOffset=0, yOffset=3, color=_SHADOW))
        self._timer = QTimer(self, interval=round(1000 * _TICK_SECONDS))
        self._timer.timeout.connect(self._tick)
        page.installEventFilter(self)
        self.hide()

    @property
    def is_warning(self) -> bool:
        return bool(self.property("role") == "warning")

    def tell(self, result: object, *notes: object) -> None:
        """Say what was done. A note other than a `Remark`, or a summary that `has_warnings`, makes it a warning."""
        is_warning = not all(isinstance(each, Remark) for each in notes) or getattr(result, "has_warnings", False)
        self._say("warning" if is_warning else "done", result, *notes)

    def mention(self, text: object) -> None:
        """For what is neither good news nor bad."""
        self._say("note", text)

    def warn(self, *lines: object) -> None:
        self._say("warning", *lines)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._timer.isActive():
            self._place()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme, role = colors(), self.property("role")
        ink = {"warning": theme.warning, "done": theme.success}.get(role, theme.muted)
        with QPainter(self) as painter:
            painter.drawPixmap(_PADDING + 2, (self.height() - ICON_SIZE) // 2, icon(role, ink, self.devicePixelRatio()))

    def _say(self, role: str, *lines: object) -> None:
        self._text = "\n".join(map(str, lines))
        shown = self._text.split("\n")
        # A line for each of a whole class would cover the page. Warnings come last, and stay.
        left_out = len(shown) - _FIRST_LINES - _LAST_LINES
        if left_out > 1:
            shown[_FIRST_LINES:-_LAST_LINES] = [f"… {left_out:,} more lines …"]
        self._show_all.setVisible(left_out > 1)
        self.message.setText("\n".join(shown))
        self.setProperty("role", role)
        self.style().polish(self)
        self._seconds_left = LEAST_SECONDS + len(self.message.text()) / _CHARACTERS_PER_SECOND
        said = f"Warning: {self._text}" if self.is_warning else self._text
        if self.history and self.history[-1][1] == said:
            self.history.pop()
        self.history.append((datetime.now(), said))
        self.show()
        self._place()
        self._timer.start()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, said))

    def _tick(self) -> None:
        if self.isHidden():
            self._timer.stop()
        elif self.isVisible() and not self._is_in_use():
            # The page often changes just after the message, when it has loaded what was done.
            self._place()
            # Somebody who waited for long work in another program has not seen it yet.
            if self.isActiveWindow() and not self.is_warning:
                self._seconds_left -= _TICK_SECONDS
                self.setVisible(self._seconds_left > 0)

    def _is_in_use(self) -> bool:
        return self.underMouse() or any(each.hasFocus() for each in self.findChildren(QWidget))

    def _place(self) -> None:
        """As low as it can stand without covering a control or a label."""
        room, metrics = self._page.rect().adjusted(_GAP, _GAP, -_GAP, -_GAP), self.message.fontMetrics()
        around = self._row.sizeHint().width() - self.message.sizeHint().width()
        longest = max(map(metrics.horizontalAdvance, self.message.text().split("\n")))
        width = min(around + longest + _GAP, _WIDEST, room.width())
        kept_clear = list(self._boxes(self.keeps_clear_of))
        controls = [*self._boxes(_NOT_TO_COVER), *kept_clear]
        lefts = (room.center().x() - width // 2, room.left() + _GAP, room.right() - width - _GAP)
        columns = [(left, width) for left in lefts]
        beside = (each.left() - _GAP - room.left() for each in kept_clear)
        columns += [(room.left(), min(width, free)) for free in beside if free >= _NARROWEST]
        heights = {across: min(self.heightForWidth(across), room.height()) for _, across in columns}
        bottoms = {room.bottom() - _GAP, *(each.top() - _GAP for each in controls)}
        places = [
            QRect(left, bottom - heights[across], across, heights[across])
            for bottom in sorted(bottoms, reverse=True)
            for left, across in columns
            if bottom >= heights[across]
        ]
        best = min(places or [room], key=lambda place: (_covered(place, kept_clear), _covered(place, controls)))
        self.setGeometry(best)
        self.raise_()

    def _boxes(self, kinds: tuple[type[QWidget], ...]) -> Iterator[QRect]:
        for each in self._page.findChildren(QWidget):
            is_on_page = each.isVisible() and each.window() is self.window() and not self.isAncestorOf(each)
            if is_on_page and isinstance(each, kinds) and not (isinstance(each, QLabel) and not each.text()):
                yield QRect(each.mapTo(self._page, QPoint()), each.size())


def show_messages(parent: QWidget) -> None:
    """What the banners within `parent` have said, the latest first."""
    said = sorted((each for notice in parent.findChildren(Notice) for each in notice.history), key=itemgetter(0))[::-1]
    text = "\n\n".join(f"{time:%H:%M}  {message}" for time, message in said)
    show_text(parent, "Recent messages", text or "There has been no message since the campaign was opened.")


def _covered(place: QRect, boxes: list[QRect]) -> int:
    return sum(part.width() * part.height() for part in map(place.intersected, boxes))
