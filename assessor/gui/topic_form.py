"""The form in which an organizer or an assessor writes a topic."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from assessor.gui.dialogs import Form
from assessor.gui.widgets import edited_text
from assessor.model import Topic

NEW_TOPIC = Topic("", "")


class TopicForm(Form):
    def __init__(self, parent: QWidget, topic: Topic, save: Callable[[Topic], object], *, with_id: bool) -> None:
        """A topic with no title is a new one."""
        heading = "Edit the topic" if topic.title else "Write a topic"
        super().__init__(parent, heading, "Save", lambda: save(self._edited()))
        self.resize(680, 460)
        self._topic = topic
        self._id = QLineEdit(topic.id, self, readOnly=bool(topic.title))
        self._title = QLineEdit(topic.title, placeholderText="The query, as somebody would type it")
        self._description = QPlainTextEdit(topic.description, tabChangesFocus=True)
        self._description.setPlaceholderText("What they want to know, in a sentence")
        self._description.setMaximumHeight(90)
        self._narrative = QPlainTextEdit(topic.narrative, tabChangesFocus=True)
        self._narrative.setPlaceholderText("What makes a document relevant, and what does not")
        self.add_field("Id", self._id) if with_id else self._id.hide()
        self.add_field("Title", self._title)
        self.add_field("Description", self._description)
        self.add_field("Narrative", self._narrative)
        (self._id if with_id and not topic.id else self._title).setFocus()

    def _edited(self) -> Topic:
        return replace(
            self._topic,
            id=self._id.text().strip(),
            title=self._title.text().strip(),
            description=edited_text(self._description, self._topic.description),
            narrative=edited_text(self._narrative, self._topic.narrative),
        )
