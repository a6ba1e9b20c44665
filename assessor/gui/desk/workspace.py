"""One assessor's desk: its screens under one header."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.gui.desk import dialogs, own_topics
from assessor.gui.desk.controls import action_button
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.document_view import TEXT_SIZES, is_marking, text_size
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.header import Header
from assessor.gui.desk.judging import JudgingScreen
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.review import ReviewScreen
from assessor.gui.desk.topic_list import TopicList
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.desk.training import TrainingScreen
from assessor.gui.desk.writer import Writer
from assessor.gui.page import OrEmpty
from assessor.gui.preferences import preferences
from assessor.gui.widgets import button, column

if TYPE_CHECKING:
    from assessor.gui.desk.searching import SearchScreen

    Screen = JudgingScreen | ReviewScreen | TopicList | SearchScreen | TrainingScreen


_AFTER_TRAINING = "topics", "review", "search", "write_topic"
_WIDEST = 2100
"""More would only carry the topic and the buttons away from the document."""


class Workspace(QWidget):
    failed = Signal(str)

    def __init__(self, campaign: Campaign, writer: Writer, save_button: QWidget | None) -> None:
        super().__init__()
        self._campaign, self.writer = campaign, writer
        writer.setParent(self)
        self.judging = JudgingScreen(
            writer, self._open_review, self._open_search, self.write_topic, in_packet=save_button is not None
        )
        self._screen: Screen = self.judging
        self._stack = QStackedWidget()
        self._stack.addWidget(self.judging)
        self.body = OrEmpty(self._stack)
        self._handlers: Handlers = {
            "topics": self._open_topics,
            "review": self._open_review,
            "guidelines": lambda: dialogs.show_guidelines(self, writer.state.settings),
            "keys": lambda: dialogs.show_keys(self, writer.state.settings),
            "marking": lambda: self._prefer("marking", not is_marking()),
            "larger": lambda: self._prefer("text_size", min(text_size() + 1, TEXT_SIZES[-1])),
            "smaller": lambda: self._prefer("text_size", max(text_size() - 1, TEXT_SIZES[0])),
            "usual_size": partial(self._prefer, "text_size", ""),
        }
        texts = {"topics": "Topics", "review": "Review", "guidelines": "Guidelines", "keys": "Keys"}
        buttons: list[QWidget] = [action_button(name, texts[name], self._handlers[name], "quiet") for name in texts]
        self._search_button = action_button("search", "Search", self._open_search, "quiet")
        self._write_button = action_button("write_topic", "New topic", self.write_topic, "quiet")
        self._training_button = button("Training", self._open_training, "quiet")
        self._training_button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._not_in_training = buttons[:2]
        buttons[:0] = self._training_button, self._search_button, self._write_button
        self._header = Header(writer.session.desk.assessor.name, *buttons, *filter(None, [save_button]))
        layout = column(self._header, self.body, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        writer.state_changed.connect(self.show_state)
        self.judging.notes.failed.connect(self.failed)

    def available_actions(self) -> tuple[Handlers, GradeBar | None]:
        """What can be done now, and the grades if they can be typed."""
        state, allowed = self.writer.state, dict(self._handlers)
        if state.settings.allow_topics:
            allowed["write_topic"] = self.write_topic
        if state.settings.allow_search:
            allowed["search"] = self._open_search
        if state.training.exercises:
            allowed["training"] = self._open_training
        if state.training.is_due:
            allowed = {name: act for name, act in allowed.items() if name not in _AFTER_TRAINING}
        if self.is_idle:
            return allowed, None
        handlers, grades = self._screen.available_actions()
        return {**allowed, **(self._topic_actions() if self._screen is self.judging else {}), **handlers}, grades

    @property
    def is_idle(self) -> bool:
        """Whether there is nothing to show. With no topic, one may still search, or bring back a dropped one."""
        return self.writer.state.topic is None and isinstance(self._screen, JudgingScreen | ReviewScreen)

    def write_topic(self) -> None:
        if own_topics.write_topic(self, self.writer):
            self._open_search() if self.writer.state.settings.allow_search else self._open(self.judging)

    def show_state(self) -> None:
        state = self.writer.state
        if state.training.is_due and not isinstance(self._screen, TrainingScreen):
            self._open_training()
        self._show_header()
        self._screen.show_state()
        if self.writer.state.topic and self.body.currentIndex():
            self.body.show_content()
            self.take_focus()

    def take_focus(self) -> None:
        if self.isVisible():
            self._screen.take_focus()

    def note_activity(self) -> None:
        if isinstance(self._screen, JudgingScreen | ReviewScreen):
            self._screen.stopwatch.touch()

    def follow_activation(self, active: bool) -> None:
        if isinstance(self._screen, JudgingScreen | ReviewScreen):
            self._screen.stopwatch.run(active and self._screen.isVisible())

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = max(self.width() - _WIDEST, 0) // 2
        self.setContentsMargins(side, 0, side, 0)

    def _show_header(self) -> None:
        state, in_training = self.writer.state, isinstance(self._screen, TrainingScreen)
        if in_training:
            self._header.show_training(state.training)
        elif isinstance(self._screen, ReviewScreen | TopicList):
            # These are not about the topic that the desk is in.
            self._header.show_place("My topics" if isinstance(self._screen, TopicList) else "Review")
        else:
            self._header.show_state(state)
        is_free = not state.training.is_due
        self._training_button.setVisible(state.training.left > 0 and not in_training)
        self._search_button.setVisible(is_free and state.settings.allow_search)
        self._write_button.setVisible(is_free and state.settings.allow_topics)
        for each in self._not_in_training:
            each.setVisible(is_free)

    @cached_property
    def _training(self) -> TrainingScreen:
        return TrainingScreen(self.writer, partial(self._open, self.judging))

    @cached_property
    def _topics(self) -> TopicList:
        screen = TopicList(self.writer, partial(self._open, self.judging))
        screen.loader.failed.connect(self.failed)
        return screen

    @cached_property
    def _review(self) -> ReviewScreen:
        screen = ReviewScreen(self.writer, self.judging.notes, partial(self._open, self.judging))
        screen.loader.failed.connect(self.failed)
        return screen

    @cached_property
    def _search(self) -> "SearchScreen":
        # Imported late, because a desk that may not search must not wait for the array libraries.
        from assessor.gui.desk.searching import SearchScreen

        screen = SearchScreen(self._campaign, self.writer, partial(self._open, self.judging), self._topic_actions)
        screen.loader.failed.connect(self.failed)
        return screen

    def _topic_actions(self) -> Handlers:
        state = self.writer.state
        if not (state.settings.allow_topics and state.topic and state.progress and state.progress.is_own):
            return {}
        return {
            "edit_topic": partial(own_topics.edit_topic, self, self.writer, state.topic),
            "drop_topic": partial(own_topics.drop_topic, self, self.writer, state.topic),
        }

    def _open_training(self) -> None:
        self._training.begin()
        self._open(self._training)

    def _open_search(self) -> None:
        self._open(self._search)

    def _open_topics(self) -> None:
        if self.writer.state.topic or self.writer.state.settings.allow_topics:
            self._open(self._topics)

    def _open_review(self) -> None:
        if self.writer.state.topic:
            self._open(self._review)

    def _open(self, screen: "Screen") -> None:
        if self._stack.indexOf(screen) < 0:
            self._stack.addWidget(screen)
        self._screen = screen
        self._stack.setCurrentWidget(screen)
        self._show_header()
        if self.is_idle:
            self.writer.state_changed.emit()
            return
        self.body.show_content()
        screen.take_focus()
        screen.show_state()

    def _prefer(self, name: str, value: object) -> None:
        preferences().setValue(f"desk/{name}", value)
        for view in self.findChildren(DocumentPane):
            view.follow_preferences()
        for panel in self.findChildren(TopicPanel):
            panel.follow_preferences()
        self.judging.follow_preferences()
