"""Searching for a topic's relevant documents, and grading what turns up."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.judging.review import headline
from assessor.campaign.judging.session import answer_text, report
from assessor.campaign.state.answers import Entry
from assessor.errors import AssessorError, Cancelled
from assessor.gui.desk.controls import action_button
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.grade_lines import StatusLine
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.reader import Reader
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.desk.writer import WAIT_SECONDS, Writer
from assessor.gui.hits import HitList
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader, run_task
from assessor.model import Document, Topic

_MOST_HITS = 200
_TALLEST_TOPIC = 170
_HINT = "Press Enter to search, a grade's number to answer, and S to search again."
_HINT_WITHOUT_TOPIC = "See what the documents are about. To grade them you need a topic."


class SearchScreen(QWidget):
    """For the topic that the desk is in. It shows no grades but the assessor's own.

    At a desk with no topic yet, the documents can be searched and read, but not graded.
    """

    def __init__(
        self, campaign: Campaign, writer: Writer, back: Callable[[], object], topic_actions: Callable[[], Handlers]
    ) -> None:
        """`topic_actions` gives `edit_topic` and `drop_topic`, if the topic is this person's to change."""
        super().__init__()
        self._campaign, self._writer, self._back, self._topic_actions = campaign, writer, back, topic_actions
        self._topic: Topic | None = None
        self._document: Document | None = None
        self._searched = ""
        self.loader = Loader(self)
        self._query = named(QLineEdit(placeholderText='Words, or a "phrase in quotation marks"'), "Query")
        self._query.returnPressed.connect(self._search)
        self._hits, self._nothing = HitList("Results", scores=False), label(role="warning", wrap=True)
        self._hits.current_changed.connect(self._follow_selection)
        self._panel, self._reader, self._grades = TopicPanel(guidelines=False), Reader(), GradeBar()
        self._tally, self._last = label(role="strong"), StatusLine()
        self._grades.graded.connect(self._grade)
        self._grades.hinted.connect(self._last.setText)
        self._leave = action_button("back", "Back", back, "quiet")
        self._undo_button = action_button("undo", "Undo", partial(self._reverse, undone=False), "quiet")
        self._for_author = [
            action_button("edit_topic", "Edit", lambda: topic_actions()["edit_topic"](), "quiet"),
            action_button("drop_topic", "Drop the topic", lambda: topic_actions()["drop_topic"](), "quiet"),
            action_button("back", "Keep the topic", back, "primary"),
        ]
        self._lay_out()

    def available_actions(self) -> tuple[Handlers, GradeBar | None]:
        own: Handlers = {
            "search": self._edit_query,
            "back": self._escape,
            "undo": partial(self._reverse, undone=False),
            "redo": partial(self._reverse, undone=True),
        }
        if self._document is None:
            return {**self._topic_actions(), **own}, None
        reading = {**self._reader.handlers(), "evidence": self._reader.select_sentence}
        return {**self._topic_actions(), **reading, **own}, self._grades if self._topic else None

    def take_focus(self) -> None:
        """On entering. A topic's first search is for its title, once Enter is pressed."""
        topic = self._writer.state.topic
        if not self._is_for(topic):
            self._topic = topic
            self._query.setText(topic.title if topic else "")
            self._hits.set_hits([])
            self._nothing.hide()
        self._edit_query()

    def show_state(self) -> None:
        state = self._writer.state
        if not self._is_for(state.topic):
            # The results were found for another topic, and must not be graded for this one.
            self._back()
            return
        self._topic, scale = state.topic, state.settings.scale
        self._last.scale = scale
        self._panel.show_topic(state.topic, state.settings)
        self._grades.set_scale(scale)
        for needs_topic in (self._panel, self._tally, self._grades, self._undo_button):
            needs_topic.setVisible(state.topic is not None)
        self._grades.setEnabled(self._document is not None)
        self._hits.set_badges({document: answer_text(scale, "", grade) for document, grade in state.grades.items()})
        self._tally.setText(f"{state.relevant:,} relevant of {len(state.grades):,} graded")
        self._last.setText((state.last or _HINT) if state.topic else _HINT_WITHOUT_TOPIC)
        for each in self._for_author:
            each.setVisible(bool(self._topic_actions()))
        self._leave.setVisible(not self._topic_actions())

    def _is_for(self, topic: Topic | None) -> bool:
        return (topic and topic.id) == (self._topic and self._topic.id)

    def _lay_out(self) -> None:
        self._panel.fit_to_text(_TALLEST_TOPIC)
        listing = column(row(self._query, button("Search", self._search)), self._nothing, self._hits, self._tally)
        buttons = row(self._undo_button, None, self._leave, *self._for_author, spacing=4)
        reading = column(self._panel, self._reader, self._last, self._grades, buttons, spacing=4)
        reading.setStretch(1, 1)
        halves = side_by_side(panel(listing), panel(reading))
        halves.setSizes([520, 820])
        self.setLayout(column(halves))

    def _edit_query(self) -> None:
        self._query.setFocus()
        self._query.selectAll()

    def _search(self) -> None:
        query = self._query.text()
        try:
            found = run_task(
                self, "Searching", lambda progress: self._campaign.find(query, k=_MOST_HITS, progress=progress)
            )
        except Cancelled:
            return
        except AssessorError as error:
            self.loader.failed.emit(str(error))
            return
        self._searched = query
        self._nothing.setText(found.message)
        self._nothing.setVisible(not found.hits)
        self._hits.set_hits(found.hits)
        self._follow_selection()
        if found.hits:
            self._hits.setFocus()

    def _follow_selection(self) -> None:
        hit, read = self._hits.current(), self._writer.session.desk.review.document
        self.loader.load(lambda: read(hit.document) if hit else None, self._show)
        # So that the document is up before the next key press, as in the queue.
        self.loader.finish(WAIT_SECONDS)

    def _show(self, document: Document | None) -> None:
        if document != self._document and self._grades.typed:
            self._grades.stop_typing()
        self._document, state = document, self._writer.state
        topic = self._topic or Topic("", "")
        marked = replace(topic, title=f"{topic.title} {self._searched}")
        self._reader.show_document(document, marked, state.settings, state.notes.terms)
        self._reader.setEnabled(document is not None)
        self._grades.setEnabled(document is not None)

    def _grade(self, grade: int) -> None:
        hit, document, settings = self._hits.current(), self._document, self._writer.state.settings
        if self._writer.is_writing:
            return
        if not (self._topic and hit and document and document.id == hit.document and self._reader.is_drawn):
            self._last.setText("That was not taken, because its document was not on the screen yet. Answer again.")
            return
        pair, evidence = (self._topic.id, document.id), self._reader.view.selected_text()
        last = report("Last", answer_text(settings.scale, "", grade), headline(document, settings.shown_fields))
        self._writer.write(lambda desk: desk.grade_found(pair, grade, evidence=evidence), last)
        # Not after a write that failed or is late: the next key would then meet a document that nobody has read.
        if self._writer.state.grades.get(document.id) == grade and not self._writer.is_writing:
            grades, later = self._writer.state.grades, self._hits.hits[hit.rank :]
            self._hits.select(next((each.rank for each in later if each.document not in grades), hit.rank) - 1)

    def _reverse(self, *, undone: bool) -> None:
        """Only within this topic: what else was last done is not in view."""
        self.loader.load(
            partial(self._writer.session.desk.review.last_step, undone=undone), partial(self._undo, undone)
        )
        self.loader.finish(WAIT_SECONDS)

    def _undo(self, undone: bool, step: list[Entry]) -> None:
        if not (step and self._topic and all(entry.topic_id == self._topic.id for entry in step)):
            self._last.setText(f"Nothing to {'redo' if undone else 'undo'} in this topic.")
            return
        self._writer.redo() if undone else self._writer.undo()
        self._hits.select(next((hit.rank for hit in self._hits.hits if hit.document == step[0].document_id), 0) - 1)

    def _escape(self) -> None:
        if self._hits.hasFocus() or not self._hits.hits:
            self._back()
        else:
            self._reader.close_find()
            self._hits.setFocus()
