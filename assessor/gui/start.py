"""The start screen."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QWidget

from assessor.gui.preferences import recent_campaigns
from assessor.gui.widgets import button, column, label, named, panel, row


class StartScreen(QWidget):
    new_wanted = Signal()
    open_wanted = Signal()
    sample_wanted = Signal()
    recent_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        choices = column(
            _choice("Open…", self.open_wanted.emit, "A campaign, or a packet that you were sent to judge.", "primary"),
            _choice("New campaign…", self.new_wanted.emit, "Pool runs, have them judged, and get qrels and scores."),
            _choice("Try the sample", self.sample_wanted.emit, "Five topics, ready to judge, with results to explore."),
            spacing=14,
            margin=22,
        )
        content = column(
            label("Assessor", "title"),
            label("Build a test collection, from submitted runs to released qrels.", "muted"),
            panel(choices, "card"),
            spacing=12,
        )
        if recent := [each for each in recent_campaigns() if "://" in each or Path(each).parent.is_dir()]:
            content.addSpacing(8)
            content.addWidget(label("Recent", "heading"))
            content.addWidget(self._recent_list(recent))
        middle = panel(content)
        middle.setFixedWidth(660)
        self.setLayout(column(None, row(None, middle, None), None, margin=18))

    def _recent_list(self, locations: list[str]) -> QListWidget:
        recent = named(QListWidget(), "Recent campaigns")
        recent.setSpacing(3)
        recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for location in locations:
            item = QListWidgetItem(
                location if "://" in location else f"{Path(location).name}  —  {Path(location).parent}"
            )
            item.setData(Qt.ItemDataRole.UserRole, location)
            recent.addItem(item)
        recent.setFixedHeight(len(locations) * (recent.sizeHintForRow(0) + 6) + 6)
        # On macOS, Qt does not activate an item on Enter.
        enter = QShortcut(recent)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.setKeys([QKeySequence("Return"), QKeySequence("Enter")])
        enter.activated.connect(lambda: recent.itemActivated.emit(recent.currentItem() or recent.item(0)))
        recent.itemActivated.connect(lambda item: self.recent_chosen.emit(item.data(Qt.ItemDataRole.UserRole)))
        return recent


def _choice(text: str, clicked: Callable[[], object], explanation: str, role: str = "") -> QHBoxLayout:
    chooser = button(text, clicked, role)
    chooser.setFixedWidth(170)
    return row(chooser, label(explanation), None, spacing=16)
