"""The screen on which an assessor spends the day."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from assessor.campaign.judging.pace import Stopwatch
from assessor.campaign.judging.review import headline
from assessor.campaign.judging.session import Step, answer_text, report
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, LATER, Entry
from assessor.gui.desk.ahead import Ahead
from assessor.gui.desk.changes import ChangesPanel
from assessor.gui.desk.columns import Columns
from assessor.gui.desk.controls import Line, action_button
from assessor.gui.desk.dialogs import ask_reason
from assessor.gui.desk.document_pane import NOT_DRAWN
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.grade_lines import StatusLine
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.notes_panel import NotesPanel
from assessor.gui.desk.pause import Pause
from assessor.gui.desk.reader import Reader
from assessor.gui.desk.writer import Writer
from assessor.gui.widgets import column, label, named, panel, row
from assessor.model import Pair

BLOCK_MILLISECONDS = 600
"""Answers are refused this long after a document comes up unexpectedly: they were meant for the one before."""
_SHORT_IN_LINES = 25
"""A document that fits this height needs no more of a tall window."""
_TALL = 0.6
"""The window is tall if those lines take less than this share of it."""


class JudgingScreen(QWidget):
    def __init__(
        self,
        writer: Writer,
        review: Callable[[], object],
        search: Callable[[], object],
        write: Callable[[], object],
        *,
        in_packet: bool,
    ) -> None:
        super().__init__()
        self._writer = writer
        self._in_packet = in_packet
        self._pair: Pair | None = None
        self._earlier: Entry | None = None
        self._kept_evidence = ""
        self._last_text: str | None = None
        self.stopwatch = Stopwatch()
        self.notes, self.reader, self.grades = NotesPanel(), Reader(), GradeBar()
        self._ahead = Ahead(self.reader, writer)
        self._changes = ChangesPanel()
        self._pause = Pause(self._go_on, review, search, write)
        self._note = named(QLineEdit(placeholderText="A note to go with this answer"), "Note on this answer")
        self._last, self._evidence = StatusLine(), Line("evidence", "muted", at_right=True)
        self._reason = label(wrap=True)
        self._sent_back = panel(column(self._reason, margin=8), "notice")
        self._answers_blocked = QTimer(self, singleShot=True, interval=BLOCK_MILLISECONDS)
        self._after_resizing = QTimer(self, singleShot=True, interval=0)
        self._answer_buttons = [
            action_button("later", "Later", self._later, "quiet", once=True),
            action_button("cannot_judge", "Cannot judge", self._cannot_judge, "quiet"),
            action_button("note", "Note", self._write_note, "quiet"),
        ]
        self._lay_out()
        self._connect()
        self._reading: Handlers = {
            "later": self._later,
            "cannot_judge": self._cannot_judge,
            "note": self._write_note,
            "evidence": self.reader.select_sentence,
        }
        self._always: Handlers = {
            "undo": writer.undo,
            "redo": writer.redo,
            "add_term": lambda: self.notes.add_term(self.reader.take_selected()),
            "topic_notes": self.notes.write_notes,
            "back": self._back,
        }

    def available_actions(self) -> tuple[Handlers, GradeBar | None]:
        if self._pair:
            return {**self._always, **self.reader.handlers(), **self._reading}, self.grades
        return {**self._always, "go_on": self._go_on}, None

    def show_state(self) -> None:
        state = self._writer.state
        if state.topic is None or state.progress is None:
            self._pair = None
            return
        self._last.scale = state.settings.scale
        self._columns.show_topic(state.topic, state.settings)
        self._changes.show_changes(state.changes)
        self.notes.show_notes(state.topic.id, state.notes)
        self.grades.set_scale(state.settings.scale)
        self._show_document()
        self._show_reason(state.sent_back)
        if (state.last, state.pair) != (self._last_text, self._pair):
            self._last_text, self.grades.typed = state.last, ""
            self._show_hint("")
        if state.document is None:
            self._pause.show_state(state, state.progress, in_packet=self._in_packet)
        if state.pair != self._pair or self._stack.currentIndex() != (state.pair is None):
            self._begin_document()
        elif state.earlier != self._earlier:
            # The only document left was put off, and is up again at once.
            self.stopwatch.reset()
            self._show_evidence()
        self._earlier = state.earlier

    def note_activity(self) -> None:
        self.stopwatch.touch()

    def take_focus(self) -> None:
        (self.reader if self._pair else self._pause).setFocus()

    def follow_preferences(self) -> None:
        self._columns.arrange()
        self._after_resizing.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._after_resizing.start()

    def showEvent(self, event: QShowEvent) -> None:
        self.stopwatch.run(True)
        self._columns.put_below(self.notes)  # The review borrows them.

    def hideEvent(self, event: QHideEvent) -> None:
        self.stopwatch.run(False)

    def _lay_out(self) -> None:
        self._note.hide()
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(column(self._sent_back, self.reader, self._note, spacing=6)))
        self._stack.addWidget(self._pause)
        others = row(*self._answer_buttons, action_button("undo", "Undo", self._writer.undo, "quiet"), spacing=0)
        others.addWidget(self._evidence, 1)
        middle = column(self._stack, self._last, self.grades, others, spacing=4)
        middle.setStretch(0, 1)
        middle.addStretch(0)
        self._columns = Columns(panel(middle), self.reader.text, above=[self._changes], below=[self.notes])
        self.setLayout(column(self._columns))

    def _shorten(self) -> None:
        """In a tall window, keep the grades close below short documents."""
        short = _SHORT_IN_LINES * self.reader.text.fontMetrics().lineSpacing()
        self._stack.setMaximumHeight(short if short < _TALL * self.height() else self.height())
        self._lengthen_if_needed()

    def _lengthen_if_needed(self) -> None:
        """The first long document takes the whole height for good, so that the buttons do not keep moving."""
        if self._stack.maximumHeight() < self.height() and not self.reader.fits(self._stack.maximumHeight()):
            self._stack.setMaximumHeight(self.height())

    def _connect(self) -> None:
        self.grades.graded.connect(self._grade)
        self.grades.hinted.connect(self._show_hint)
        self.notes.save = self._writer.session.save_notes
        self.notes.terms_changed.connect(self._show_document)
        self.notes.finished.connect(lambda: self.take_focus() if self.isVisible() else None)
        self._note.returnPressed.connect(self.take_focus)
        self._writer.saved_late.connect(self._answers_blocked.start)
        self._writer.interrupted.connect(self._explain_interruption)
        self._after_resizing.timeout.connect(self._shorten)
        self.reader.selection_changed.connect(self._show_evidence)
        self.reader.scrolled.connect(self.note_activity)
        for side in (self._columns.topic, self._columns.guidelines):
            side.verticalScrollBar().actionTriggered.connect(self.note_activity)

    def _show_document(self) -> None:
        state = self._writer.state
        self.reader.show_document(state.document, state.topic, state.settings, self.notes.terms())
        self._lengthen_if_needed()

    def _show_reason(self, sent_back: Entry | None) -> None:
        if sent_back:
            ending = f": {sent_back.note}" if sent_back.note else "."
            self._reason.setText(f"The organizer asks you to judge this again{ending}")
        self._sent_back.setVisible(sent_back is not None)

    def _begin_document(self) -> None:
        state = self._writer.state
        was_typing = self.notes.isAncestorOf(self.window().focusWidget())
        self._pair, earlier = state.pair, state.earlier
        self._kept_evidence = earlier.evidence if earlier else ""
        self._stack.setCurrentIndex(state.pair is None)
        if self.isVisible() and not was_typing:
            self.take_focus()
        self._note.setText(earlier.note if earlier else "")
        self._note.setVisible(bool(self._note.text()))
        self.reader.close_find()
        self._ahead.look()
        for control in (self.grades, *self._answer_buttons):
            control.setEnabled(state.pair is not None)
        self._show_evidence()
        self.stopwatch.reset()

    def _show_hint(self, hint: str) -> None:
        self._last.setText(hint or self._last_text or "Press a grade's number to answer. ? shows all keys.")

    def _chosen_evidence(self) -> str:
        return self.reader.view.selected_text() or self._kept_evidence

    def _show_evidence(self) -> None:
        state, evidence = self._writer.state, self._chosen_evidence()
        self.stopwatch.touch()
        again = "Put off earlier  ·  " if state.earlier and state.earlier.answer == LATER else ""
        about = f"{again}Document {state.document.id}" if state.document else ""
        self._evidence.setText(f"Evidence: “{evidence[:200]}”" if evidence else about)

    def _explain_interruption(self) -> None:
        self._answers_blocked.start()
        self._show_hint("That document was answered in another window, or is no longer yours.")

    def _grade(self, grade: int) -> None:
        pair, note, evidence, seconds = self._details()
        self._answer(
            lambda desk: desk.grade(grade, pair=pair, note=note, evidence=evidence, seconds=seconds), GRADE, grade
        )

    def _later(self) -> None:
        pair, note, evidence, seconds = self._details()
        self._answer(lambda desk: desk.later(pair=pair, note=note, evidence=evidence, seconds=seconds), LATER)

    def _cannot_judge(self) -> None:
        pair = self._pair
        reason = None if self._writer.is_writing else ask_reason(self, self._note.text().strip())
        if reason and pair == self._pair:
            seconds = self.stopwatch.touch()
            self._answer(lambda desk: desk.cannot_judge(reason, pair=pair, seconds=seconds), CANNOT_JUDGE)

    def _details(self) -> tuple[Pair | None, str, str, float]:
        """The answer's pair, note, evidence and seconds. They are read here, since a worker must not touch widgets."""
        return self._writer.state.pair, self._note.text().strip(), self._chosen_evidence(), self.stopwatch.touch()

    def _answer(self, step: Step, kind: str, grade: int | None = None) -> None:
        state = self._writer.state
        if self._answers_blocked.isActive():
            self._show_hint("That was not taken, because this document has only just come up. Answer again.")
        elif kind == GRADE and not self.reader.is_drawn:
            self._show_hint(NOT_DRAWN)
        elif state.document:
            subject = headline(state.document, state.settings.shown_fields)
            self._writer.write(step, report("Last", answer_text(state.settings.scale, kind, grade), subject))

    def _write_note(self) -> None:
        self._note.show()
        self._note.setFocus()

    def _back(self) -> None:
        if self.reader.view.hasFocus() and self._changes.isVisible() and not self._chosen_evidence():
            self._changes.dismiss()
        elif self.reader.view.hasFocus():
            self._kept_evidence = ""
            self.reader.view.clear_selection()
            self._show_evidence()
        self.reader.close_find()
        self.take_focus()
        self._note.setVisible(bool(self._note.text()))

    def _go_on(self) -> None:
        if upcoming := self._writer.state.upcoming:
            self._writer.open_topic(upcoming.id)
