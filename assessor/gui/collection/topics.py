"""Browsing, writing and editing topics."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from assessor.campaign.state.status import Status
from assessor.gui.collection.reader import Reader
from assessor.gui.importing.dialog import import_files
from assessor.gui.importing.wording import naming_controls
from assessor.gui.page import OrEmpty, Page
from assessor.gui.rewording import ask_meaning
from assessor.gui.settings import choose_topic_fields
from assessor.gui.table import Table
from assessor.gui.topic_form import NEW_TOPIC, TopicForm
from assessor.gui.widgets import button, column, label, row, side_by_side
from assessor.gui.work import Loader, run_task
from assessor.model import Topic

if TYPE_CHECKING:
    from pandas import DataFrame

_LAST_EDIT = "The previous edit changed the meaning, so answers from before it are stale"


class TopicsTab(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._texts: dict[str, list[tuple[str, str]]] = {}
        self._name: str | None = None
        self._wanted: str | None = None
        """A topic that was just written, and is selected once it is listed."""
        self._table = Table("Topics", stretch="title", empty="No topics yet.", by_ids=("topic",))
        self._table.selection_changed.connect(self._show_selected)
        self._table.activated.connect(self._edit)
        self._reader = Reader("Topic", "Select a topic to read it.")
        self._edit_button = button("Edit…", self._edit)
        self._try_button = button("Try it…", self._try)
        self._try_button.setToolTip("Search for the topic's relevant documents, grade them, and keep or drop it")
        self._aside = button("Set aside", lambda: self._set_aside(True))
        self._restore = button("Restore", lambda: self._set_aside(False))
        self._fields = button("Fields that assessors see…", self._choose_fields)
        self._caveats = label(role="warning", wrap=True)
        self._filter = self._table.filter_box()
        self._body = OrEmpty(halves := side_by_side(self._table, self._reader))
        halves.setSizes([740, 360])
        actions = (
            self._try_button,
            self._edit_button,
            self._aside,
            self._restore,
            button("Write a topic…", self._write),
        )
        self.setLayout(column(row(self._filter, None, self._fields, *actions), self._caveats, self._body))
        self._fields.hide()
        self._caveats.hide()
        self.setContentsMargins(0, 10, 0, 0)
        self._show_selected()

    def refresh(self) -> None:
        campaign = self._page.campaign
        topics = campaign.topics

        def load() -> tuple["DataFrame", Status, dict[str, list[tuple[str, str]]], bool, list[str]]:
            whole, shown = topics.all(), campaign.settings.shown_topic_fields
            texts = {topic.id: _sections(topic, shown) for topic in whole}
            return topics.table(), campaign.status(), texts, any(topic.fields for topic in whole), topics.caveats()

        self._loader.load(load, lambda loaded: self._show(*loaded))

    def _show(
        self,
        topics: "DataFrame",
        status: Status,
        texts: dict[str, list[tuple[str, str]]],
        has_fields: bool,
        caveats: list[str],
    ) -> None:
        self._texts = texts
        self._fields.setVisible(bool(caveats) or has_fields)
        self._caveats.setText("\n".join(map(naming_controls, caveats)))
        self._caveats.setVisible(bool(caveats))
        authors = ["author"] if topics["author"].notna().any() else []
        self._table.set_frame(topics[["topic", "title", *authors, "pooled", "graded", "relevant", "set_aside"]])
        for number, name in enumerate(self._table.content.header[1:], 1):  # The table hides made-up ids itself.
            self._table.setColumnHidden(number, name == "set_aside" and not topics[name].any())
        if self._wanted in (listed := [each["topic"] for each in self._table.records()]):
            self._table.selectRow(listed.index(self._wanted))
            self._wanted = None
        self._table.ensure_selection()
        self._try_button.setVisible(status.documents > 0 and not topics.empty)
        for control in (self._filter, self._edit_button, self._aside):
            control.setVisible(not topics.empty)
        self._restore.setVisible(bool(topics["set_aside"].any()))
        if topics.empty:
            advice = "Import them from a TREC topic file or a spreadsheet, or drop files anywhere on this window."
            if status.documents:
                advice += " Or write them here, or let assessors write them: see Permissions on the Team page."
            self._body.show_empty(
                "Begin with the topics", advice, "Import topics…", lambda: import_files(self._page, "topics")
            )
        else:
            self._body.show_content()

    def _show_selected(self) -> None:
        selected = self._table.selected()
        self._reader.show_sections(self._texts.get(selected[0]["topic"], []) if selected else [])
        self._edit_button.setEnabled(len(selected) == 1)
        self._try_button.setEnabled(len(selected) == 1 and not selected[0]["set_aside"])
        self._aside.setEnabled(any(not topic["set_aside"] for topic in selected))
        self._restore.setEnabled(any(topic["set_aside"] for topic in selected))

    def _set_aside(self, aside: bool) -> None:
        topics = self._page.campaign.topics
        with self._page.acting():
            (topics.set_aside if aside else topics.restore)(*(topic["topic"] for topic in self._table.selected()))

    def _choose_fields(self) -> None:
        with self._page.acting():
            choose_topic_fields(self, self._page.campaign)

    def _write(self) -> None:
        topics, written = self._page.campaign.topics, list[Topic]()

        def save(topic: Topic) -> None:
            topics.write(topic)
            written.append(topic)

        with self._page.acting():
            if TopicForm(self, replace(NEW_TOPIC, id=topics.next_id()), save, with_id=True).ask():
                self._wanted = written[0].id

    def _edit(self) -> None:
        for selected in self._table.selected()[:1]:
            self._edit_topic(selected["topic"], self)

    def _edit_topic(self, topic_id: str, parent: QWidget) -> None:
        topics, correction = self._page.campaign.topics, QCheckBox(_LAST_EDIT)

        def save(topic: Topic) -> None:
            concern = run_task(form, "Counting the answers", lambda _: topics.concern(topic))
            changed = concern.asks_meaning and ask_meaning(form, concern.consequence)
            if was_changed is not None and was_changed != correction.isChecked():
                topics.reconsider(topic_id, meaning_changed=not was_changed)
            if notes := run_task(form, "Saving the topic", lambda _: topics.edit(topic, meaning_changed=changed)):
                self._page.notice.warn(*notes)

        with self._page.acting():
            form = TopicForm(parent, topics.get(topic_id), save, with_id=True)
            if (was_changed := topics.meaning_changed(topic_id)) is not None:
                correction.setChecked(was_changed)
                form.add_field("", correction)
            form.ask()

    def _try(self) -> None:
        from assessor.gui.collection.developing import ask_name, try_topic

        topic_id = self._table.selected()[0]["topic"]
        with self._page.acting():
            self._name = self._name or ask_name(self._page)
            if self._name:
                try_topic(self._page, topic_id, self._name, partial(self._edit_topic, topic_id))


def _sections(topic: Topic, shown: tuple[str, ...]) -> list[tuple[str, str]]:
    others = [
        (name if name in shown else f"{name} (hidden from assessors)", text) for name, text in topic.fields.items()
    ]
    return [("Title", topic.title), ("Description", topic.description), ("Narrative", topic.narrative), *others]
