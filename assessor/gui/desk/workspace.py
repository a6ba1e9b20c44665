"""One assessor's desk: its screens under one header."""

from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from assessor.gui.desk import dialogs
from assessor.gui.desk.controls import action_button
from assessor.gui.desk.document_view import TEXT_SIZES, USUAL_TEXT_SIZE, DocumentView, is_marking, text_size
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.header import Header
from assessor.gui.desk.judging import JudgingScreen
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.review import ReviewScreen
from assessor.gui.desk.topic_list import TopicList
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.desk.writer import Writer
from assessor.gui.page import OrEmpty
from assessor.gui.preferences import preferences
from assessor.gui.widgets import column

Screen = JudgingScreen | ReviewScreen | TopicList


class Workspace(QWidget):
    failed = Signal(str)

    def __init__(self, writer: Writer, send_back_button: QWidget | None) -> None:
        super().__init__()
        self.writer = writer
        writer.setParent(self)
        self.judging = JudgingScreen(writer, self._open_review, in_packet=send_back_button is not None)
        self._screen: Screen = self.judging
        self._stack = QStackedWidget()
        self._stack.addWidget(self.judging)
        self.body = OrEmpty(self._stack)
        self._handlers: Handlers = {
            "topics": self._open_topics,
            "review": self._open_review,
            "guidelines": lambda: dialogs.show_guidelines(self, writer.state.settings),
            "keys": lambda: dialogs.show_keys(self, writer.state.settings.scale),
            "marking": lambda: self._prefer("marking", not is_marking()),
            "larger": lambda: self._prefer("text_size", min(text_size() + 1, TEXT_SIZES[-1])),
            "smaller": lambda: self._prefer("text_size", max(text_size() - 1, TEXT_SIZES[0])),
            "usual_size": partial(self._prefer, "text_size", USUAL_TEXT_SIZE),
        }
        texts = {"topics": "Topics", "review": "Review", "guidelines": "Guidelines", "keys": "Keys"}
        buttons: list[QWidget] = [action_button(name, texts[name], self._handlers[name], "quiet") for name in texts]
        self._header = Header(writer.session.desk.assessor.name, *buttons, *filter(None, [send_back_button]))
        layout = column(self._header, self.body)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        writer.state_changed.connect(self.show_state)
        self.judging.notes.failed.connect(self.failed)

    def available_actions(self) -> tuple[Handlers, GradeBar | None]:
        """What can be done now, and the grades if they can be typed."""
        if self.writer.state.topic is None:
            return self._handlers, None
        handlers, grades = self._screen.available_actions()
        return {**self._handlers, **handlers}, grades

    def show_state(self) -> None:
        self._header.show_state(self.writer.state)
        self._screen.show_state()
        if self.writer.state.topic and self.body.currentIndex():
            self.body.show_content()
            self.take_focus()

    def take_focus(self) -> None:
        if self.isVisible():
            self._screen.take_focus()

    @cached_property
    def _topics(self) -> TopicList:
        screen = TopicList(self.writer, partial(self._open, self.judging))
        screen.loader.failed.connect(self.failed)
        return screen

    @cached_property
    def _review(self) -> ReviewScreen:
        screen = ReviewScreen(self.writer, partial(self._open, self.judging))
        screen.loader.failed.connect(self.failed)
        return screen

    def _open_topics(self) -> None:
        self._open(self._topics)

    def _open_review(self) -> None:
        self._open(self._review)

    def _open(self, screen: Screen) -> None:
        if self.writer.state.topic is None:
            return
        if self._stack.indexOf(screen) < 0:
            self._stack.addWidget(screen)
        self._screen = screen
        self._stack.setCurrentWidget(screen)
        screen.take_focus()
        screen.show_state()

    def _prefer(self, name: str, value: object) -> None:
        preferences().setValue(f"desk/{name}", value)
        for view in self.findChildren(DocumentView):
            view.follow_preferences()
        for panel in self.findChildren(TopicPanel):
            panel.follow_preferences()
