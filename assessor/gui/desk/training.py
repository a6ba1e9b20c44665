"""The screen on which a newcomer practises."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from assessor.campaign.judging.session import answer_text
from assessor.campaign.judging.training import Exercise
from assessor.gui.desk.columns import Columns
from assessor.gui.desk.controls import Line, action_button, fit_to_lines
from assessor.gui.desk.document_pane import NOT_DRAWN
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.grade_lines import GradeSentence
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.reader import Reader
from assessor.gui.desk.writer import Writer
from assessor.gui.widgets import button, column, named, panel, row
from assessor.model import Pair, Scale

_ADVICE = "Press a grade to see the organizer's. Training answers count for nothing else."


class TrainingScreen(QWidget):
    def __init__(self, writer: Writer, leave: Callable[[], object]) -> None:
        super().__init__()
        self._writer, self._leave = writer, leave
        self._pair: Pair | None = None
        self._reader, self._grades = Reader(), GradeBar()
        self._verdict = GradeSentence("verdict")
        self._explanation = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Explanation")
        fit_to_lines(self._explanation, 7)
        self._feedback = panel(column(self._verdict, self._explanation, margin=10), "notice")
        self._hint = Line("hint", "strong")
        self._previous = button("Previous", self._go_back, "quiet")
        self._previous.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._next = action_button("go_on", "Go on", self._go_on, "primary", once=True)
        self._close = action_button("back", "Back to judging", leave, "quiet")
        buttons = row(self._previous, self._close, None, self._next)
        middle = column(self._reader, self._feedback, self._hint, self._grades, buttons, spacing=4)
        middle.setStretch(0, 1)
        self._columns = Columns(panel(middle), self._reader.text)
        self.setLayout(column(self._columns))
        self._grades.graded.connect(self._grade)
        self._grades.hinted.connect(lambda hint: self._hint.setText(hint or _ADVICE))

    def available_actions(self) -> tuple[Handlers, GradeBar | None]:
        handlers = {**self._reader.handlers(), "back": self._back}
        if (exercise := self._exercise) and exercise.given is None:
            return handlers, self._grades
        return {**handlers, "go_on": self._go_on}, None

    def begin(self) -> None:
        """At the first pair that has no answer, or at the start to read them again."""
        self._pair = next((each.pair for each in self._exercises if each.given is None), None)

    def show_state(self) -> None:
        if self._exercise is None:
            self.begin()
            self._pair = self._pair or next((each.pair for each in self._exercises), None)
        if (exercise := self._exercise) is None:
            self._leave()
            return
        state, is_answered = self._writer.state, exercise.given is not None
        self._columns.show_topic(exercise.topic, state.settings)
        self._reader.show_document(exercise.document, exercise.topic, state.settings)
        self._grades.set_scale(state.settings.scale)
        self._grades.setEnabled(not is_answered)
        self._next.setEnabled(is_answered)
        self._previous.setEnabled(self._place > 0)
        self._close.setVisible(not state.training.is_newcomer)
        self._feedback.setVisible(is_answered)
        if is_answered:
            self._verdict.show_pieces(state.settings.scale, *_verdict(exercise, state.settings.scale))
        if self._explanation.toPlainText() != exercise.explanation:
            self._explanation.setPlainText(exercise.explanation)
        self._hint.setText(self._what_follows() if is_answered else _ADVICE)

    def take_focus(self) -> None:
        self._reader.setFocus()

    @property
    def _exercises(self) -> tuple[Exercise, ...]:
        return self._writer.state.training.exercises

    @property
    def _exercise(self) -> Exercise | None:
        return next((each for each in self._exercises if each.pair == self._pair), None)

    @property
    def _place(self) -> int:
        return next(place for place, each in enumerate(self._exercises) if each.pair == self._pair)

    def _what_follows(self) -> str:
        exercises = self._exercises
        if self._writer.state.training.left or self._place < len(exercises) - 1:
            return "Read the explanation, then press Enter."
        same = sum(each.given == each.expected for each in exercises)
        return f"Training is done: you gave the organizer's grade for {same} of {len(exercises)}."

    def _grade(self, grade: int) -> None:
        if not self._reader.is_drawn:
            self._hint.setText(NOT_DRAWN)
        elif pair := self._pair:
            self._writer.write(lambda desk: desk.training.answer(pair, grade))

    def _go_on(self) -> None:
        following = [*self._exercises[self._place + 1 :], *(each for each in self._exercises if each.given is None)]
        self._show(following[0]) if following else self._leave()

    def _go_back(self) -> None:
        self._show(self._exercises[self._place - 1])

    def _show(self, exercise: Exercise) -> None:
        self._pair = exercise.pair
        self._reader.close_find()
        self.show_state()
        self.take_focus()

    def _back(self) -> None:
        if self._reader.view.hasFocus() and not self._writer.state.training.is_due:
            self._leave()
        else:
            self._reader.close_find()
            self.take_focus()


def _verdict(exercise: Exercise, scale: Scale) -> list[str]:
    given, expected = (
        answer_text(scale, "", grade) if grade in scale.values else str(grade)
        for grade in (exercise.given, exercise.expected)
    )
    rest = [", as the organizer did."] if given == expected else [". The organizer gave ", expected, "."]
    return ["You gave ", given, *rest]
