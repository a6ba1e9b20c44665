"""The pause between topics."""

from collections.abc import Callable
from math import ceil

from PySide6.QtWidgets import QFrame, QGridLayout, QProgressBar, QWidget

from assessor.campaign.judging.queue import TopicProgress
from assessor.campaign.judging.session import DeskState
from assessor.gui.desk.controls import Line, action_button
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.grades import GradeChip, grade_color
from assessor.gui.widgets import column, label, named, row
from assessor.model import Scale, Topic, counted, is_made_up, topic_name

_MOST_LINES = 7


def _called(topic: Topic) -> str:
    return f"“{topic_name(topic)}”" if is_made_up(topic.id) else topic.id


class Pause(QFrame):
    def __init__(
        self,
        go_on: Callable[[], object],
        review: Callable[[], object],
        search: Callable[[], object],
        write: Callable[[], object],
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._heading = Line("ended", "title")
        self._counts = QWidget()
        self._waiting = label(role="warning", wrap=True)
        self._next = Line("next", "heading")
        self._upcoming = TopicPanel("Next topic")
        self._finished = label(role="muted", wrap=True)
        self._go_on = action_button("go_on", "Start the next topic", go_on, "primary")
        self._shown: object = None
        self._search = action_button("search", "Search for more", search)
        self._write = action_button("write_topic", "Write another topic", write)
        buttons = row(
            self._go_on, action_button("review", "Review this topic", review), self._search, self._write, None
        )
        self._column = column(
            self._heading, self._counts, self._waiting, self._next, self._upcoming, self._finished, buttons, None
        )
        self._column.setContentsMargins(36, 22, 36, 22)
        self._column.setSpacing(12)
        self._upcoming.fit_to_text(170)
        self.setLayout(self._column)

    def show_state(self, state: DeskState, progress: TopicProgress, *, in_packet: bool) -> None:
        shown = progress, state.settings, state.upcoming
        if shown == self._shown:
            return
        self._shown = shown
        status = (
            "is done" if not progress.waiting else "lacks some documents" if in_packet else "waits for its documents"
        )
        own = f"Your topic has {counted(state.relevant, 'relevant document')} so far"
        self._heading.setText(
            own if progress.is_own and not progress.waiting else f"Topic {_called(progress.topic)} {status}"
        )
        self._search.setVisible(state.settings.allow_search)
        self._write.setVisible(state.settings.allow_topics)
        old, self._counts = self._counts, _counts(progress, state.settings.scale)
        self._column.replaceWidget(old, self._counts)
        old.hide()
        old.deleteLater()
        documents = counted(progress.waiting, "document")
        self._waiting.setText(
            f"This packet lacks the text of {documents}. To judge those, you need a new packet from the organizer."
            if in_packet
            else f"The organizer has yet to import the text of {documents}. They join your queue when that is done."
        )
        self._waiting.setVisible(progress.waiting > 0)
        self._next.setText(
            f"Next: topic {_called(state.upcoming)}" if state.upcoming else "You have nothing left to judge"
        )
        self._upcoming.show_topic(state.upcoming)
        self._finished.setText(
            "Press “Save for the organizer”, and send them that file."
            if in_packet
            else "Everything is saved. If you are given more, it will appear here."
        )
        self._finished.setVisible(state.upcoming is None)
        for widget in (self._upcoming, self._go_on):
            widget.setVisible(state.upcoming is not None)


def _counts(progress: TopicProgress, scale: Scale) -> QWidget:
    counts: list[tuple[int | None, str, int]] = [
        (grade.value, grade.label, progress.grade_counts.get(grade.value, 0)) for grade in scale.grades
    ]
    if progress.cannot_judge:
        counts.append((None, "Cannot judge", progress.cannot_judge))
    widget = QWidget()
    widget.setMaximumWidth(620)
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 0, 0, 8)
    grid.setHorizontalSpacing(14)
    lines = ceil(len(counts) / ceil(len(counts) / _MOST_LINES))
    for number, (grade, name, count) in enumerate(counts):
        bar = named(QProgressBar(maximum=max(progress.total, 1), value=count, textVisible=False), name)
        if grade is not None:
            bar.setStyleSheet(f"QProgressBar::chunk {{ background: {grade_color(scale, grade).name()}; }}")
        block, line = divmod(number, lines)
        for place, cell in enumerate((GradeChip(scale, grade), label(name[:40]), label(f"{count:,}", "strong"), bar)):
            grid.addWidget(cell, line, 4 * block + place)
    return widget
