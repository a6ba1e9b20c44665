"""The list of one's own answers: filter, search, regrade, judge again."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from assessor.campaign.judging.notes import TopicNotes
from assessor.campaign.judging.review import ReviewRow
from assessor.campaign.judging.session import answer_text, report
from assessor.campaign.state.answers import CANNOT_JUDGE, LATER, WITHDRAWN, Answer, Entry
from assessor.gui.desk.controls import Line, action_button
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.reader import Reader
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.desk.writer import Writer
from assessor.gui.table import Table
from assessor.gui.widgets import column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Document, Scale, counted

_HEADER = ("#", "topic", "answer", "document", "note")
_ANY = "All answers"
_WIDEST_ANSWER = 160


class ReviewScreen(QWidget):
    def __init__(self, writer: Writer, back: Callable[[], object]) -> None:
        super().__init__()
        self._writer = writer
        self._back = back
        self._answers: dict[int, ReviewRow] = {}
        self._on_screen: ReviewRow | None = None
        self._scale: Scale | None = None
        self.loader, self._document_loader = Loader(self), Loader(self)
        self._document_loader.failed.connect(self.loader.failed)
        self._table = Table("My answers", stretch="document", formats={"#": "d"})
        self._table.selection_changed.connect(self._follow_selection)
        self._scope, self._kind = named(QComboBox(), "Topics to review"), named(QComboBox(), "Answers to review")
        self._scope.addItems(["This topic", "All my topics"])
        self._scope.activated.connect(self.show_state)
        self._kind.setMaximumWidth(_WIDEST_ANSWER)
        self._kind.activated.connect(self._list)
        self._words = named(QLineEdit(placeholderText="Search their text (F)", clearButtonEnabled=True), "Search")
        self._words.textChanged.connect(self.show_state)
        self._words.returnPressed.connect(self._table.setFocus)
        self._topic, self._reader, self._grades = TopicPanel(), Reader(), GradeBar()
        self._grades.graded.connect(self._regrade)
        self._history = named(QPlainTextEdit(readOnly=True), "History of this answer")
        self._count, self._last = label(role="muted"), Line("last", "strong")
        self._grades.hinted.connect(self._last.setText)
        self._again = action_button("judge_again", "Judge again", self._judge_again, once=True)
        self._lay_out()

    def available_actions(self) -> tuple[Handlers, GradeBar]:
        own: Handlers = {"judge_again": self._judge_again, "undo": self._writer.undo, "redo": self._writer.redo}
        moving: Handlers = {"review": self._back, "back": self._escape}
        searching = {} if self._reader.view.hasFocus() else {"find": self._words.setFocus}
        return {**self._reader.handlers(), **own, **moving, **searching}, self._grades

    def take_focus(self) -> None:
        """On entering, the list starts afresh at the last answer."""
        self._answers = {}
        self._words.clear()
        self._kind.setCurrentIndex(0)
        self._list()
        self._table.setFocus()

    def show_state(self) -> None:
        state = self._writer.state
        scale = state.settings.scale
        if scale != self._scale:
            self._scale = scale
            self._grades.set_scale(scale)
            self._kind.clear()
            grades = [answer_text(scale, "", grade) for grade in scale.values]
            self._kind.addItems([_ANY, *grades, answer_text(scale, LATER), answer_text(scale, CANNOT_JUDGE)])
        self._last.setText(state.last)
        topic = state.topic.id if state.topic and self._scope.currentIndex() == 0 else None
        self.loader.load(
            partial(self._writer.session.desk.review.answers, topic=topic, words=self._words.text()), self._take
        )

    def _lay_out(self) -> None:
        self._topic.setMaximumHeight(150)
        self._history.setFixedHeight(4 * self._history.fontMetrics().lineSpacing() + 14)
        listing = column(row(self._scope, self._kind, self._words), self._table, self._count, self._topic)
        listing.setStretchFactor(self._table, 1)
        halves = side_by_side(panel(listing), panel(column(self._reader, self._history)))
        halves.setSizes([620, 700])
        undo = action_button("undo", "Undo", self._writer.undo)
        buttons = row(self._grades, self._again, undo, action_button("back", "Back", self._back))
        buttons.setStretch(0, 1)
        layout = column(halves, self._last, buttons, spacing=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)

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
            for text in [answer_text(scale, each.answer.kind, each.answer.grade)]
            if self._kind.currentText() in (_ANY, text)
        ]
        self._table.set_rows(_HEADER, rows)
        self._table.setColumnHidden(1, self._scope.currentIndex() == 0)
        self._table.setColumnWidth(2, min(self._table.columnWidth(2), _WIDEST_ANSWER))
        self._table.setColumnWidth(4, 110)
        if rows and not self._selected():
            self._table.selectRow(min(place, len(rows) - 1))

    def _is_stale(self, answer: Answer) -> bool:
        return self._writer.session.desk.is_stale(answer)

    def _selected(self) -> list[ReviewRow]:
        return [self._answers[each["#"]] for each in self._table.selected() if each["#"] in self._answers]

    def _follow_selection(self) -> None:
        selected, listed = self._selected(), self._table.content.rowCount()
        advice = f"{len(selected):,} selected" if len(selected) > 1 else "Shift and the arrow keys select several"
        self._count.setText(f"{counted(listed, 'answer')}  ·  {advice}" if listed else "No answers to show.")
        self._again.setEnabled(bool(selected))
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
        self._on_screen, document, history, notes = found
        settings, topic = self._writer.state.settings, self._on_screen.topic if self._on_screen else None
        self._topic.show_topic(topic)
        self._reader.show_document(document, topic, settings, notes.terms)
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
        note = "" if answer.kind == CANNOT_JUDGE else answer.note
        evidence = self._reader.view.selected_text() or answer.evidence
        text = answer_text(self._writer.state.settings.scale, "", grade)
        # While the list is reloading, `answer` may be out of date, so the grade is then written anyway.
        stands = (grade, evidence) == (answer.grade, answer.evidence) and not self._is_stale(answer)
        if stands and not self.loader.busy:
            self._last.setText(f"That answer is already {text}.")
            return
        last = report("Regraded", text, one.headline)
        self._writer.write(lambda desk: desk.grade(grade, pair=one.pair, note=note, evidence=evidence), last)

    def _judge_again(self) -> None:
        if pairs := [each.pair for each in self._selected()]:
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
