"""The assessor's topics, and how far each is."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from assessor.campaign.judging.desk import Desk
from assessor.campaign.judging.pace import time_left
from assessor.campaign.judging.queue import TopicProgress
from assessor.gui.desk.controls import action_button
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.writer import Writer
from assessor.gui.table import Table
from assessor.gui.widgets import column, label, row
from assessor.gui.work import Loader
from assessor.model import Topic, counted

_HEADER = ("topic", "title", "state", "answered", "left", "later", "cannot_judge", "waiting_for_text")
_DROPPED = "Dropped; Enter brings it back"


class TopicList(QWidget):
    def __init__(self, writer: Writer, back: Callable[[], object]) -> None:
        super().__init__()
        self._writer = writer
        self._back = back
        self.loader = Loader(self)
        self._table = Table("My topics", stretch="title", empty="You have no topics yet.")
        self._table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._table.doubleClicked.connect(self._open)
        self._filter = self._table.filter_box()
        self._filter.returnPressed.connect(self._table.setFocus)
        self._summary = label("Counting…", "muted")
        buttons = action_button("back", "Back", back), action_button("go_on", "Judge this topic", self._open, "primary")
        self.setLayout(column(row(self._summary, None, self._filter), self._table, row(None, *buttons)))

    def available_actions(self) -> tuple[Handlers, None]:
        return {"go_on": self._open, "back": self._back, "topics": self._back, "find": self._filter.setFocus}, None

    def take_focus(self) -> None:
        self._table.setFocus()
        self._select_current()

    def show_state(self) -> None:
        desk = self._writer.session.desk
        self.loader.load(lambda: (desk.topics(), desk.own_topics.dropped()), lambda loaded: self._show(*loaded))

    def _show(self, topics: list[TopicProgress], dropped: list[Topic]) -> None:
        rows: list[tuple[object, ...]] = [
            (each.topic.id, each.topic.title, _state(each), each.answered, each.left, *_unusual_counts(each))
            for each in topics
        ]
        self._table.set_rows(_HEADER, rows + [(each.id, each.title, _DROPPED, *[None] * 5) for each in dropped])
        answered, left = sum(each.answered for each in topics), sum(each.left for each in topics)
        waiting = sum(each.waiting for each in topics)
        facts = [
            f"{answered:,} of {counted(answered + left, 'document')} answered",
            time_left(left, self._writer.state.pace),
            f"{waiting:,} waiting for text" if waiting else "",
        ]
        self._summary.setText("  ·  ".join(filter(None, facts)))
        if not self._table.selected():
            self._select_current()

    def _select_current(self) -> None:
        topic = self._writer.state.topic
        for number, each in enumerate(self._table.records()):
            if topic and each["topic"] == topic.id:
                self._table.selectRow(number)

    def _open(self) -> None:
        if chosen := self._table.selected() or self._table.records()[:1]:
            self._back()
            topic = chosen[0]["topic"]

            def open_topic(desk: Desk) -> None:
                if chosen[0]["state"] == _DROPPED:
                    desk.own_topics.keep(topic)
                desk.open_topic(topic)

            self._writer.write(open_topic)


def _state(progress: TopicProgress) -> str:
    if progress.left:
        return f"{progress.answered * 100 // progress.total}% done" if progress.answered else "Not begun"
    return "Waiting" if progress.waiting else "Your own" if progress.is_own else "Done"


def _unusual_counts(progress: TopicProgress) -> list[int | None]:
    """Blank where there are none, so that the others stand out."""
    return [count or None for count in (progress.later, progress.cannot_judge, progress.waiting)]
