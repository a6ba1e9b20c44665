"""Browsing, writing and editing topics."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from assessor.errors import Cancelled, ReplaceNeeded
from assessor.gui.collection.reader import Reader
from assessor.gui.dialogs import Form, confirm
from assessor.gui.importing.dialog import import_files
from assessor.gui.page import OrEmpty, Page
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Topic

if TYPE_CHECKING:
    from pandas import DataFrame


class TopicsTab(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._texts: dict[str, list[tuple[str, str]]] = {}
        self._table = Table("Topics", stretch="title")
        self._table.selection_changed.connect(self._show_selected)
        self._table.activated.connect(self._edit)
        self._reader = Reader("Topic", "Select a topic to read it.")
        self._edit_button = button("Edit…", self._edit)
        self._aside = button("Set aside", lambda: self._set_aside(True))
        self._restore = button("Restore", lambda: self._set_aside(False))
        self._filter = self._table.filter_box()
        self._body = OrEmpty(side_by_side(self._table, self._reader))
        actions = (self._edit_button, self._aside, self._restore, button("Write a topic…", self._write))
        self.setLayout(column(row(self._filter, None, *actions), self._body))
        self.setContentsMargins(0, 10, 0, 0)
        self._show_selected()

    def refresh(self) -> None:
        self._loader.load(self._page.campaign.topics.table, self._show)

    def _show(self, topics: "DataFrame") -> None:
        parts = ["title", "description", "narrative"]
        self._texts = {
            topic["topic"]: [(part.capitalize(), topic[part]) for part in parts] for topic in topics.to_dict("records")
        }
        self._table.set_frame(topics.drop(columns=parts[1:]))
        self._table.ensure_selection()
        for control in (self._filter, self._edit_button, self._aside, self._restore):
            control.setVisible(not topics.empty)
        if topics.empty:
            advice = "Import them from a TREC topic file or a spreadsheet, or drop files anywhere on this window."
            self._body.show_empty(
                "Begin with the topics", advice, "Import topics…", lambda: import_files(self._page, "topics")
            )
        else:
            self._body.show_content()

    def _show_selected(self) -> None:
        selected = self._table.selected()
        self._reader.show_sections(self._texts[selected[0]["topic"]] if selected else [])
        self._edit_button.setEnabled(len(selected) == 1)
        self._aside.setEnabled(any(not topic["set_aside"] for topic in selected))
        self._restore.setEnabled(any(topic["set_aside"] for topic in selected))

    def _set_aside(self, aside: bool) -> None:
        topics = self._page.campaign.topics
        with self._page.acting():
            (topics.set_aside if aside else topics.restore)(*(topic["topic"] for topic in self._table.selected()))

    def _write(self) -> None:
        with self._page.acting():
            _TopicForm(self._page, None).ask()

    def _edit(self) -> None:
        with self._page.acting():
            for selected in self._table.selected()[:1]:
                _TopicForm(self._page, self._page.campaign.topics.get(selected["topic"])).ask()


class _TopicForm(Form):
    def __init__(self, page: Page, topic: Topic | None) -> None:
        super().__init__(page, "Edit the topic" if topic else "Write a topic", "Save", self._save)
        self.resize(680, 460)
        self._topics, self._is_new = page.campaign.topics, topic is None
        self._topic = topic = topic or Topic("", "")
        self._id = QLineEdit(topic.id, readOnly=not self._is_new)
        self._title = QLineEdit(topic.title, placeholderText="The query, as somebody would type it")
        self._description = QPlainTextEdit(topic.description, tabChangesFocus=True)
        self._description.setPlaceholderText("What they want to know, in a sentence")
        self._description.setMaximumHeight(90)
        self._narrative = QPlainTextEdit(topic.narrative, tabChangesFocus=True)
        self._narrative.setPlaceholderText("What makes a document relevant, and what does not")
        self.add_field("Id", self._id)
        self.add_field("Title", self._title)
        self.add_field("Description", self._description)
        self.add_field("Narrative", self._narrative)
        (self._id if self._is_new else self._title).setFocus()

    def _save(self) -> None:
        topic = replace(
            self._topic,
            id=self._id.text().strip(),
            title=self._title.text().strip(),
            description=self._description.toPlainText().strip(),
            narrative=self._narrative.toPlainText().strip(),
        )
        try:
            self._topics.write(topic) if self._is_new else self._topics.edit(topic)
        except ReplaceNeeded as needed:
            if not confirm(self, needed.consequence, "Change the topic"):
                raise Cancelled from None
            self._topics.edit(topic, replace=True)
