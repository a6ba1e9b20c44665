"""Names and titles give way, so that a table's figures stay in view."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from assessor.gui.table import Table


class FlexibleColumns(QObject):
    """These columns share the width that the others leave, until the user drags one."""

    def __init__(self, table: Table, *names: str, fill: bool = False, least: int = 12) -> None:
        """With `fill`, the first that is shown takes what is spare. None is cut to fewer than `least` characters."""
        super().__init__(table)
        self._table, self._names, self._fill, self._least = table, names, fill, least
        self._is_dragged = False
        # Later, because pages hide columns after they have set the rows.
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._fit)
        table.content.modelReset.connect(self._timer.start)
        table.horizontalHeader().sectionResized.connect(self._resized)
        table.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Show):
            self._timer.start()
        return False

    def _resized(self) -> None:
        if QApplication.mouseButtons() & Qt.MouseButton.LeftButton and self._table.horizontalHeader().underMouse():
            self._is_dragged = True
            self._table.is_narrow = False

    def _fit(self) -> None:
        table, header, columns = self._table, self._table.horizontalHeader(), self._table.content.header
        places = [columns.index(name) for name in self._names if name in columns]
        places = [place for place in places if not table.isColumnHidden(place)]
        if self._is_dragged or not places or not table.isVisible():
            return
        wanted = {place: max(table.sizeHintForColumn(place), header.sectionSizeHint(place)) for place in places}
        room = table.viewport().width() - header.length() + sum(map(header.sectionSize, places))
        widths = _shared_out(room, wanted, table.fontMetrics().averageCharWidth() * self._least)
        if self._fill:
            widths[places[0]] += max(room - sum(widths.values()), 0)
        # Not blocking the header's signals, by which the table learns to repaint.
        header.sectionResized.disconnect(self._resized)
        for place, width in widths.items():
            header.resizeSection(place, width)
        header.sectionResized.connect(self._resized)


def _shared_out(room: int, wanted: Mapping[int, int], least: int) -> dict[int, int]:
    """The widest are cut first."""
    widths: dict[int, int] = {}
    for place in sorted(wanted, key=wanted.__getitem__):
        even = (room - sum(widths.values())) // (len(wanted) - len(widths))
        widths[place] = min(wanted[place], max(even, least))
    return widths
