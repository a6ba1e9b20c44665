"""The list of one's own answers: filter, search, regrade, add notes, judge again. Also what is left."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from assessor.campaign.judging.desk import Desk
from assessor.campaign.judging.notes import TopicNotes
from assessor.campaign.judging.pace import Stopwatch
from assessor.campaign.judging.review import MOST_LEFT, ReviewRow
from assessor.campaign.judging.session import answer_text, report
from assessor.campaign.state.answers import CANNOT_JUDGE, GRADE, LATER, WITHDRAWN, Answer, Entry
from assessor.gui.desk.controls import action_button, fit_to_lines
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.grade_lines import StatusLine
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.notes_panel import NotesPanel
from assessor.gui.desk.reader import Reader
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.desk.writer import WAIT_SECONDS, Writer
from assessor.gui.table import Table
from assessor.gui.widgets import column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Document, Scale, counted

_HEADER = ("#", "topic", "answer", "document", "note")
_TOPIC, _ANSWER, _NOTE = map(_HEADER.index, ("topic", "answer", "note"))
_ANY, _LEFT = "All answers", "Left to judge"
_WIDEST_ANSWER = 160
_TALLEST_TOPIC = 170


class ReviewScreen(QWidget):
    def __init__(self, writer: Writer, notes: NotesPanel, back: Callable[[], object]) -> None:
        """`notes` is the desk's own panel, so that an edit that is not saved yet is the same on both screens."""
        super().__init__()
        self._writer = writer
        self._back = back
        self._notes, self.stopwatch = notes, Stopwatch()
        self._answers: dict[int, ReviewRow] = {}
        self._on_screen: ReviewRow | None = None
        self._scale: Scale | None = None
        self._lists_what_is_left = False
        self.loader, self._document_loader = Loader(self), Loader(self)
        self._document_loader.failed.connect(self.loader.failed)
        self._table = Table(
            "My answers",
            stretch="document",
            formats={"#": "d"},
            grade_columns=["answer"],
            empty="You have no answers yet.",
        )
        self._table.selection_changed.connect(self._follow_selection)
        self._scope, self._kind = named(QComboBox(), "Topics to review"), named(QComboBox(), "Answers to review")
        self._scope.addItems(["This topic", "All my topics"])
        self._scope.activated.connect(self.show_state)
        self._kind.setMaximumWidth(_WIDEST_ANSWER)
        self._kind.activated.connect(self._change_kind)
        self._words = named(QLineEdit(placeholderText="Search their text (F)", clearButtonEnabled=True), "Search")
        self._words.textChanged.connect(self.show_state)
        self._words.returnPressed.connect(self._table.setFocus)
        self._topic, self._reader, self._grades = TopicPanel(guidelines=False), Reader(), GradeBar()
        self._grades.graded.connect(self._regrade)
        self._history = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "History of this answer")
        self._count, self._last = label(role="muted"), StatusLine()
        self._note = named(QLineEdit(placeholderText="A note on this answer (N)"), "Note on this answer")
        self._note.returnPressed.connect(self._table.setFocus)
        self._note.editingFinished.connect(self._save_note)
        self._grades.hinted.connect(self._last.setText)
        self._again = action_button("judge_again", "Judge again", self._judge_again, "quiet", once=True)
        self._reader.scrolled.connect(self.stopwatch.touch)
        notes.finished.connect(lambda: self._table.setFocus() if self.isVisible() else None)
        notes.terms_changed.connect(lambda: self._follow_selection() if self.isVisible() else None)
        self._lay_out()

    def available_actions(self) -> tuple[Handlers, GradeBar]:
        own: Handlers = {"judge_again": self._judge_again, "undo": self._writer.undo, "redo": self._writer.redo}
        moving: Handlers = {"review": self._back, "back": self._escape, "note": self._note.setFocus}
        searching = {} if self._reader.view.hasFocus() else {"find": self._words.setFocus}
        notes: Handlers = {
            "topic_notes": self._notes.write_notes,
            "add_term": lambda: self._notes.add_term(self._reader.take_selected()),
        }
        return {**self._reader.handlers(), **own, **moving, **searching, **notes}, self._grades

    def showEvent(self, event: QShowEvent) -> None:
        self.stopwatch.run(True)
        if not self.isAncestorOf(self._notes):
            self._listing.addWidget(self._notes)

    def hideEvent(self, event: QHideEvent) -> None:
        self.stopwatch.run(False)

    def take_focus(self) -> None:
        """On entering, the list starts afresh at the last answer."""
        self._answers = {}
        self._words.clear()
        self._kind.setCurrentIndex(0)
        self._lists_what_is_left = False
        self._list()
        self._table.setFocus()

    def show_state(self) -> None:
        state = self._writer.state
        scale = state.settings.scale
        if scale != self._scale:
            self._scale = self._last.scale = scale
            self._grades.set_scale(scale)
            # Later, when the new buttons have been laid out.
            QTimer.singleShot(0, self, self._share_width)
            self._kind.clear()
            grades = [answer_text(scale, "", grade) for grade in scale.values]
            self._kind.addItems([_ANY, *grades, answer_text(scale, LATER), answer_text(scale, CANNOT_JUDGE), _LEFT])
        self._last.setText(state.last)
        topic = state.topic.id if state.topic and self._scope.currentIndex() == 0 else None
        review = self._writer.session.desk.review
        self._lists_what_is_left = self._kind.currentText() == _LEFT
        read = review.left if self._lists_what_is_left else review.answers
        self.loader.load(partial(read, topic=topic, words=self._words.text()), self._take)

    def _lay_out(self) -> None:
        self._topic.fit_to_text(_TALLEST_TOPIC)
        fit_to_lines(self._history, 4)
        self._listing = column(row(self._scope, self._kind, self._words), self._table, self._count, self._history)
        undo, back = (
            action_button("undo", "Undo", self._writer.undo, "quiet"),
            action_button("back", "Back", self._back, "quiet"),
        )
        buttons = row(self._note, self._again, undo, back, spacing=4)
        reading = column(self._topic, self._reader, self._last, self._grades, buttons, spacing=4)
        reading.setStretch(1, 1)
        self._halves = side_by_side(panel(self._listing), panel(reading))
        self.setLayout(column(self._halves))

    def _share_width(self) -> None:
        """The document gets about half, or up to two thirds if the grades' labels below it need that."""
        whole = self.width()
        reading = min(max(self._grades.sizeHint().width() + 20, round(whole * 0.53)), round(whole * 0.65))
        self._halves.setSizes([whole - reading, reading])

    def _change_kind(self) -> None:
        if self._lists_what_is_left != (self._kind.currentText() == _LEFT):
            # The two lists are numbered differently, so no selection carries over.
            self._take([])
            self.show_state()
        else:
            self._list()

    def _take(self, answers: list[ReviewRow]) -> None:
        self._answers = {each.number: each for each in answers}
        self._list()

    def _list(self) -> None:
        scale, place = self._writer.state.settings.scale, max(self._table.currentIndex().row(), 0)
        rows = [
            (
                each.number,
                each.topic.id,
                text + " (stale)" * self._is_stale(each.answer),
                each.headline,
                each.answer.note,
            )
            for each in self._answers.values()
            for text in [
                "" if each.answer.kind == WITHDRAWN else answer_text(scale, each.answer.kind, each.answer.grade)
            ]
            if self._kind.currentText() in (_ANY, _LEFT, text)
        ]
        is_filtered = self._words.text().strip() or self._kind.currentText() not in (_ANY, _LEFT)
        unfiltered = "Nothing is left to judge." if self._lists_what_is_left else "You have no answers here yet."
        self._table.empty = "Nothing matches the choices above." if is_filtered else unfiltered
        self._table.set_rows(_HEADER, rows)
        self._table.setColumnHidden(_TOPIC, self._scope.currentIndex() == 0)
        self._table.setColumnHidden(_NOTE, not any(each[_NOTE] for each in rows))
        # By shares, or a long title would leave nothing to the document's column.
        for number, share in ((_TOPIC, 0.22), (_ANSWER, 0.24), (_NOTE, 0.14)):
            self._table.setColumnWidth(number, round(self._table.width() * share))
        if rows and not self._selected():
            self._table.selectRow(min(place, len(rows) - 1))

    def _is_stale(self, answer: Answer) -> bool:
        return self._writer.session.desk.is_stale(answer)

    def _selected(self) -> list[ReviewRow]:
        return [self._answers[each["#"]] for each in self._table.selected() if each["#"] in self._answers]

    def _follow_selection(self) -> None:
        selected, listed = self._selected(), self._table.content.rowCount()
        advice = f"{len(selected):,} selected" if len(selected) > 1 else "Shift and the arrow keys select several"
        if self._lists_what_is_left:
            more = " or more" * (listed >= MOST_LEFT)
            self._count.setText(f"{listed:,}{more} left  ·  Grade them in any order" if listed else "")
        else:
            self._count.setText(f"{counted(listed, 'answer')}  ·  {advice}" if listed else "")
        self._again.setEnabled(any(each.answer.kind != WITHDRAWN for each in selected))
        self._note.setEnabled(len(selected) == 1)
        self._grades.setEnabled(len(selected) == 1)
        self._document_loader.load(partial(self._read, selected[0] if selected else None), self._show)

    def _read(self, one: ReviewRow | None) -> tuple[ReviewRow | None, Document | None, list[Entry], TopicNotes]:
        if one is None:
            return None, None, [], TopicNotes()
        desk = self._writer.session.desk
        document = desk.review.document(one.document_id) or Document(one.document_id)
        return one, document, desk.review.history(one.pair), desk.notes.get(one.topic.id)

    def _show(self, found: tuple[ReviewRow | None, Document | None, list[Entry], TopicNotes]) -> None:
        if found[0] != self._on_screen and self._grades.typed:
            self._grades.stop_typing()
        stored = found[0].answer.note if found[0] else ""
        is_same_pair = found[0] and self._on_screen and found[0].pair == self._on_screen.pair
        if not (is_same_pair and self._note.isModified() and self._note.text().strip() != stored):
            self._note.setText(stored)
        if not is_same_pair:
            self.stopwatch.reset()
        self._on_screen, document, history, notes = found
        settings, topic = self._writer.state.settings, self._on_screen.topic if self._on_screen else None
        self._topic.show_topic(topic, settings)
        # A reading that ends after the way back to the desk must leave the desk its own topic's notes.
        if topic and self.isAncestorOf(self._notes):
            self._notes.show_notes(topic.id, notes)
        self._reader.show_document(document, topic, settings, self._notes.terms())
        self._history.setVisible(bool(history))
        self._history.setPlainText("\n".join(_history_line(settings.scale, entry) for entry in reversed(history)))

    def _regrade(self, grade: int) -> None:
        selected = self._selected()
        if len(selected) != 1:
            self._last.setText("Select one answer to regrade it.")
            return
        one, answer = selected[0], selected[0].answer
        if self._on_screen is None or self._on_screen.pair != one.pair or not self._reader.is_drawn:
            self._last.setText("That was not regraded, because its document was not on the screen yet. Answer again.")
            return
        note = (
            self._note.text().strip() if self._note.isModified() else "" if answer.kind == CANNOT_JUDGE else answer.note
        )
        evidence = self._reader.view.selected_text() or answer.evidence
        text = answer_text(self._writer.state.settings.scale, "", grade)
        # While the list is reloading, `answer` may be out of date, so the grade is then written anyway.
        stands = (grade, note, evidence) == (answer.grade, answer.note, answer.evidence) and not self._is_stale(answer)
        if stands and not self.loader.busy:
            self._last.setText(f"That answer is already {text}.")
            return
        last = report("Last" if answer.is_open else "Regraded", text, one.headline)
        # A second look is quick, and would make the pace look better than it is.
        seconds = self.stopwatch.touch() if answer.is_open else 0.0
        self._writer.write(
            lambda desk: desk.grade(grade, pair=one.pair, note=note, evidence=evidence, seconds=seconds), last
        )

    def _save_note(self) -> None:
        # The answer is given again with the note, so it must be the newest.
        self.loader.finish(WAIT_SECONDS)
        self._document_loader.finish(WAIT_SECONDS)
        one, note = self._on_screen, self._note.text().strip()
        if one is None or not self._note.isModified() or note == one.answer.note:
            return
        answer, pair = one.answer, one.pair
        # Giving a stale answer again would pass it off as checked.
        if answer.kind not in (GRADE, LATER, CANNOT_JUDGE) or self._is_stale(answer):
            self._last.setText("Now give a grade, and the note is saved with it.")
            return

        def write(desk: Desk) -> None:
            if answer.grade is not None:
                desk.grade(answer.grade, pair=pair, note=note, evidence=answer.evidence)
            elif answer.kind == LATER:
                desk.later(pair=pair, note=note, evidence=answer.evidence)
            else:
                desk.cannot_judge(note, pair=pair)

        text = answer_text(self._writer.state.settings.scale, answer.kind, answer.grade)
        self._writer.write(write, report("Noted", text, note or one.headline))

    def _judge_again(self) -> None:
        if pairs := [each.pair for each in self._selected() if each.answer.kind != WITHDRAWN]:
            answer = answer_text(self._writer.state.settings.scale, WITHDRAWN)
            self._writer.write(
                lambda desk: desk.send_back(pairs), report("Last", answer, counted(len(pairs), "document"))
            )

    def _escape(self) -> None:
        if self._table.hasFocus():
            self._back()
        else:
            self._reader.close_find()
            self._table.setFocus()


def _history_line(scale: Scale, entry: Entry) -> str:
    when = datetime.fromisoformat(entry.created_at).astimezone().strftime("%Y-%m-%d %H:%M")
    remarks = entry.note, entry.evidence and f"Evidence: “{entry.evidence[:1000]}”"
    return "  ·  ".join(filter(None, (when, answer_text(scale, entry.answer, entry.grade), *remarks)))
