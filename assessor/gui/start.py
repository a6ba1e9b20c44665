"""The start screen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QSizePolicy, QWidget

from assessor.gui.preferences import recent_campaigns
from assessor.gui.widgets import button, column, label, named, panel, row

STARTS = {
    "runs": ("Runs from search systems", "Pool them, have the pool judged, and get qrels and scores."),
    "documents": ("Only documents", "Search them, write topics, and compare the built-in rankers."),
    "engine": ("A search engine", "Send it your queries, judge the hits, and see if a change helped."),
    "qrels": ("Qrels to extend", "Judge only what new runs found and the old qrels lack."),
}
_PACKET = "A packet to judge", "Open the file that an organizer sent you."


class StartScreen(QWidget):
    new_wanted = Signal(str)
    """With a key of `STARTS`."""
    open_wanted = Signal()
    sample_wanted = Signal()
    recent_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        choices = [_choice(*texts, partial(self.new_wanted.emit, start)) for start, texts in STARTS.items()]
        beginning = column(label("What do you have?", "heading"), *choices)
        beginning.addSpacing(10)
        beginning.addWidget(_choice(*_PACKET, self.open_wanted.emit))
        opener, sample = button("Open…", self.open_wanted.emit), button("Try the sample", self.sample_wanted.emit)
        going_on = column(label("Recent", "heading"))
        if recent := [each for each in recent_campaigns() if "://" in each or Path(each).parent.is_dir()]:
            going_on.addWidget(first := self._recent_list(recent), 1)
        else:
            advice = label(
                "Nothing yet. To look around, try the sample: five topics, ready to judge.", "muted", wrap=True
            )
            advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
            going_on.addWidget(panel(column(advice, margin=40), "card"), 1)
        going_on.addLayout(row(opener, sample))
        for each in (opener, sample):
            each.setAutoDefault(True)
        halves = row(beginning, going_on, spacing=36)
        halves.setStretch(0, 5)
        halves.setStretch(1, 4)
        content = column(
            label("Assessor", "title"), label("Build a test collection, and score searches on it.", "muted")
        )
        content.addSpacing(22)
        content.addLayout(halves)
        middle = panel(content)
        middle.setFixedWidth(940)
        self.setLayout(column(None, row(None, middle, None), None, margin=18))
        self.setFocusProxy(first if recent else choices[0])

    def _recent_list(self, locations: list[str]) -> QListWidget:
        recent = named(QListWidget(), "Recent campaigns")
        recent.setSpacing(4)
        recent.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        recent.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for location in locations:
            item = QListWidgetItem(location if "://" in location else f"{Path(location).name}\n{Path(location).parent}")
            item.setData(Qt.ItemDataRole.UserRole, location)
            recent.addItem(item)
        recent.setCurrentRow(0)
        # On macOS, Qt does not activate an item on Enter.
        enter = QShortcut(recent)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.setKeys([QKeySequence("Return"), QKeySequence("Enter")])
        enter.activated.connect(lambda: recent.itemActivated.emit(recent.currentItem() or recent.item(0)))
        recent.itemActivated.connect(lambda item: self.recent_chosen.emit(item.data(Qt.ItemDataRole.UserRole)))
        return recent


def _choice(text: str, explanation: str, clicked: Callable[[], object]) -> QPushButton:
    choice = named(button("", clicked), text)
    choice.setAccessibleDescription(explanation)
    choice.setAutoDefault(True)
    layout = row(column(label(text, "strong"), label(explanation, "muted"), spacing=2), None, label("›", "heading"))
    layout.setContentsMargins(16, 12, 16, 12)
    choice.setLayout(layout)
    choice.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    choice.setMinimumSize(layout.sizeHint())
    return choice
