"""One pair's document and all its answers, where the organizer decides its grade or sends answers back."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QWidget

from assessor.campaign.quality.judgments import PairJudgments
from assessor.campaign.state.assessors import ADJUDICATION
from assessor.errors import AssessorError
from assessor.gui.desk.controls import Line
from assessor.gui.desk.document_pane import NOT_DRAWN, DocumentPane
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.keys import Handlers, Keys
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.page import Page
from assessor.gui.quality.answer_cards import AnswerCards
from assessor.gui.quality.sending_back import ask_to_send_back
from assessor.gui.widgets import button, column, label, named, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Pair

_HINT = "A grade’s number decides the pair, and changes nobody’s answer."


class PairPanel(QWidget):
    loaded = Signal()

    def __init__(self, page: Page, *actions: QWidget) -> None:
        super().__init__()
        self._page = page
        self._wanted: tuple[Pair, str] | None = None
        self._can_decide = True
        self.shown: PairJudgments | None = None
        self.topic = TopicPanel()
        """For the owner to lay out."""
        self._loader = Loader(self)
        self._heading, self._hint = Line("heading", "strong"), label(_HINT, "muted", wrap=True)
        self._doubt = label(role="warning", wrap=True)
        self.document, self._cards, self._grades = DocumentPane(), AnswerCards(), GradeBar()
        self._note = named(QLineEdit(placeholderText="A note on your decision, if you like"), "Note")
        self._withdraw = button("Withdraw the decision", self._withdraw_decision)
        self._withdraw.hide()
        self._loader.failed.connect(self._warn)
        self._note.returnPressed.connect(self.document.setFocus)
        self._cards.evidence_wanted.connect(self._point_at)
        self._grades.graded.connect(self._decide)
        self._grades.hinted.connect(lambda hint: self._tell(hint or _HINT))
        self._keys = Keys(self, self._available_actions)
        last = row(self._note, self._withdraw, *actions)
        layout = column(
            self._heading, self._doubt, self.document, self._cards, self._grades, last, self._hint, spacing=6
        )
        layout.setStretchFactor(self.document, 1)
        self.setLayout(layout)

    def show_pair(self, pair: Pair, assessor: str = "", doubt: str = "", *, can_decide: bool = True) -> None:
        """This assessor's answer comes first, and its evidence is lit up."""
        self._wanted, self._can_decide = (pair, assessor), can_decide
        self._grades.setEnabled(can_decide)
        self._doubt.setText(doubt)
        self._doubt.setVisible(bool(doubt))
        self._reload()

    def stop(self) -> None:
        self._loader.stop()

    def showEvent(self, event: QShowEvent) -> None:
        self._keys.follow_focus()

    def _available_actions(self) -> tuple[Handlers, GradeBar | None]:
        # In a drop-down list, digits and letters look for an item.
        if isinstance(self.window().focusWidget(), QComboBox):
            return {}, None
        return {"note": self._note.setFocus, **self.document.handlers()}, self._grades if self._can_decide else None

    def _reload(self) -> None:
        if self._wanted:
            pair, assessor = self._wanted
            self._loader.load(partial(self._page.campaign.judgments.of_pair, *pair), partial(self._show, assessor))

    def _show(self, assessor: str, loaded: PairJudgments) -> None:
        dispute, scale = loaded.dispute, loaded.settings.scale
        is_new, self.shown = self.shown is None or self.shown.dispute.pair != dispute.pair, loaded
        if is_new:
            self._note.clear()
            self._grades.stop_typing()
        grade = "no grade" if dispute.grade is None else f"{dispute.grade} {scale.label(dispute.grade)}"
        self._heading.setText(f"In the qrels: {grade}  ·  Document {dispute.document}")
        self.topic.show_topic(loaded.topic, loaded.settings)
        self.document.show_document(loaded.document, loaded.topic, loaded.settings)
        self.document.text.setPlaceholderText("" if loaded.document else "This document's text has not been imported.")
        self._grades.set_scale(scale)
        self._withdraw.setVisible(not dispute.decision.is_open)
        histories = sorted(loaded.histories, key=lambda each: each.assessor not in (ADJUDICATION.name, assessor))
        self._cards.show_histories(histories, scale)
        evidence = next((each.answer.evidence for each in histories if each.assessor == assessor), "")
        if is_new and evidence:
            self._light_up(evidence)
        self.loaded.emit()

    def _decide(self, grade: int) -> None:
        # The key may have been meant for a row whose document is still on its way.
        if not (self.shown and self._wanted and self.shown.dispute.pair == self._wanted[0] and self.document.is_drawn):
            self._tell(NOT_DRAWN)
            return
        with self._writing():
            self._page.campaign.adjudication.decide(self.shown.dispute, grade, note=self._note.text().strip())
            self._tell(f"Decided {grade} for {self.shown.dispute.document}.")

    def _withdraw_decision(self) -> None:
        if self.shown:
            with self._writing():
                self._page.campaign.adjudication.withdraw(self.shown.dispute)
                self._tell("Withdrawn. The assessors’ grades count again.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """As `Page.acting`, whose notice a dialog would hide."""
        try:
            yield
        except AssessorError as error:
            self._warn(str(error))
        self._reload()
        self._page.changed.emit()

    def _light_up(self, evidence: str) -> bool:
        if found := self.document.matches(evidence):
            self.document.view.point_at(found[0].start, found[0].end)
        return bool(found)

    def _point_at(self, evidence: str) -> None:
        if not self._light_up(evidence):
            self._tell("That passage is not in the text as it is shown now.")
        self.document.setFocus()

    def _tell(self, text: str, role: str = "muted") -> None:
        self._hint.setText(text)
        self._hint.setProperty("role", role)
        self.style().polish(self._hint)

    def _warn(self, text: str) -> None:
        self._tell(text, "warning")


class PairDialog(QDialog):
    def __init__(self, page: Page, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Judgments")
        self.resize(1040, 620)
        self._page = page
        self._send = button("Send back…", self._send_back)
        self._send.setEnabled(False)
        self.pair = PairPanel(page, self._send, button("Close", self.accept))
        self.pair.loaded.connect(lambda: self._send.setEnabled(bool(self._answers())))
        halves = side_by_side(self.pair.topic, self.pair)
        halves.setSizes([300, 740])
        self.setLayout(column(halves, margin=14))
        self.pair.document.setFocus()

    def _answers(self) -> list[tuple[str, str, str]]:
        if (shown := self.pair.shown) is None:
            return []
        return [(*shown.dispute.pair, each.assessor) for each in shown.histories if each.can_go_back]

    def _send_back(self) -> None:
        if ask_to_send_back(self._page, self, self._answers(), choose=True):
            self.accept()


def open_pair(page: Page, pair: Pair, assessor: str = "", *, parent: QWidget | None = None) -> None:
    """Show a pair's judgments in a dialog, until it is closed."""
    dialog = PairDialog(page, parent or page)
    dialog.pair.show_pair(pair, assessor)
    dialog.exec()
    dialog.pair.stop()
    dialog.deleteLater()
