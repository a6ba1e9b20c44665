"""The Adjudication tab of the Quality page: one key settles each disagreement."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSplitter

from assessor.campaign.campaign import Settings
from assessor.campaign.state.disputes import Dispute
from assessor.gui.desk.document_pane import NOT_DRAWN, DocumentPane
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.keys import Handlers, Keys
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.page import OrEmpty, Page, Tab
from assessor.gui.quality.answer_cards import AnswerCards
from assessor.gui.quality.dispute_list import DisputeList
from assessor.gui.widgets import button, column, label, named, panel, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Pair, counted

_KEYS = "A grade's number decides. L leaves it for later, U undoes, and N is for a note."


class AdjudicationTab(Tab):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._adjudication = page, page.campaign.adjudication
        self._disputes: dict[Pair, Dispute] = {}
        self._settings = page.campaign.settings
        self._writes = 0
        self._wanted: Pair | None = None
        self.dispute: Dispute | None = None
        """The dispute on the screen."""
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._list = DisputeList()
        self._list.selection_changed.connect(self._follow_selection)
        self._filter = self._list.filter_box("Topic, assessor or document")
        self._filter.textChanged.connect(lambda: self._go_to(self.dispute.pair if self.dispute else None))
        self._count, self._heading, self._hint = (
            label(role="strong"),
            label(role="strong", wrap=True),
            label(_KEYS, "muted"),
        )
        self._decided = QCheckBox("Show decided ones too")
        self._decided.toggled.connect(self.refresh)
        self._topic, self._document, self._cards, self._grades = TopicPanel(), DocumentPane(), AnswerCards(), GradeBar()
        self._note = named(QLineEdit(placeholderText="A note on your decision, if you like"), "Note")
        self._note.returnPressed.connect(self._document.setFocus)
        self._filter.returnPressed.connect(self._document.setFocus)
        self._cards.evidence_wanted.connect(self._point_at)
        self._grades.graded.connect(self._decide)
        self._grades.hinted.connect(self._hint.setText)
        self._withdraw = button("Withdraw", self._withdraw_decision)
        self._keys = Keys(self, self._available_actions)
        self._lay_out()

    def refresh(self) -> None:
        campaign, decided = self._page.campaign, self._decided.isChecked()
        self._loader.load(
            lambda: (self._adjudication.disputes(decided=decided), campaign.settings), partial(self._show, self._writes)
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._keys.follow_focus()

    def _lay_out(self) -> None:
        left = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=10)
        left.addWidget(self._list)
        left.addWidget(self._topic)
        left.setSizes([500, 500])
        actions = row(self._note, self._withdraw, button("Later", self._skip), button("Undo", self._undo))
        desk = column(self._heading, self._document, self._cards, self._grades, actions, self._hint, spacing=6)
        desk.setStretchFactor(self._document, 1)
        halves = side_by_side(panel(column(left)), panel(desk))
        halves.setSizes([400, 740])
        self._body = OrEmpty(halves)
        self._body.show_empty("Looking for disagreements…", "")
        layout = column(row(self._filter, self._count, None, self._decided), self._body)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

    def _available_actions(self) -> tuple[Handlers, GradeBar | None]:
        """Those of the judging desk's keys that apply here."""
        if self.dispute is None:
            return {"undo": self._undo} if self._wanted is None else {}, None
        return {
            "undo": self._undo,
            "later": self._skip,
            "note": self._note.setFocus,
            "back": self._document.setFocus,
            **self._document.handlers(),
        }, self._grades

    def _show(self, writes: int, loaded: tuple[list[Dispute], Settings]) -> None:
        if writes != self._writes:
            # This list was read before the last decision was saved, so it would show that pair as still open.
            self.refresh()
            return
        disputes, self._settings = loaded
        self._disputes = {each.pair: each for each in disputes}
        wanted, self._wanted = self._wanted, None
        self._grades.set_scale(self._settings.scale)
        was_up = self.dispute
        self._fill_list()
        if wanted in self._disputes and wanted not in self._list.pairs():
            self._filter.clear()
        if wanted in self._disputes or was_up is None or not disputes:
            self._go_to(wanted)
        elif was_up.pair not in self._disputes:
            # The pair stays on the screen, or a key pressed just now would decide a document that nobody has read.
            self._hint.setText("This pair is no longer open. L goes on to the next.")

    def _fill_list(self) -> None:
        self._list.show_disputes(self._disputes, self._settings.scale)
        self._filter.setVisible(bool(self._disputes or self._filter.text()))
        still_open = sum(each.is_open for each in self._disputes.values())
        self._count.setText(f"{counted(still_open, 'open disagreement')}, those that move the runs' scores most first")
        self._count.setVisible(bool(still_open))

    def _go_to(self, pair: Pair | None) -> None:
        """Show this pair if it is listed, else the first one."""
        pairs, was_empty = self._list.pairs(), self.dispute is None
        if not pairs:
            self.dispute = None
            if self._disputes:
                self._body.show_empty("No such disagreements", "None fits the filter.", "Show all", self._filter.clear)
                return
            advice = (
                "Pairs appear here when assessors give different grades, or one answers differently on two machines."
            )
            self._body.show_empty("No open disagreements", advice, *(("Undo", self._undo) if self._writes else ()))
            return
        self._body.show_content()
        self._list.selectRow(pairs.index(pair) if pair in pairs else 0)
        self._follow_selection()
        # A digit that was meant for the filter must not decide a pair.
        if was_empty and self.isVisible() and not self._filter.hasFocus():
            self._document.setFocus()

    def _follow_selection(self) -> None:
        for chosen in self._list.selected():
            dispute, campaign = self._disputes[chosen["topic"], chosen["document"]], self._page.campaign
            if dispute == self.dispute:
                return
            with self._page.acting():
                topic, document = campaign.topics.get(dispute.topic), campaign.documents.get(dispute.document)
                if self.dispute is None or self.dispute.pair != dispute.pair:
                    self._note.clear()
                    self._grades.stop_typing()
                    self._hint.setText(_KEYS)
                self.dispute = dispute
                self._topic.show_topic(topic, self._settings)
                self._document.show_document(document, topic, self._settings)
                self._document.text.setPlaceholderText(
                    "" if document else "This document's text has not been imported."
                )
                self._cards.show_dispute(dispute, self._settings.scale)
                self._withdraw.setVisible(not dispute.decision.is_open)
                changed = " The answers have changed since it was decided." if dispute.status == "open again" else ""
                self._heading.setText(f"Document {dispute.document}.{changed}")

    def _following(self) -> Pair | None:
        pairs = self._list.pairs()
        if self.dispute and self.dispute.pair in pairs:
            return pairs[(pairs.index(self.dispute.pair) + 1) % len(pairs)]
        return None

    def _decide(self, grade: int) -> None:
        if (dispute := self.dispute) is None:
            return
        if not self._document.is_drawn:
            self._hint.setText(NOT_DRAWN)
            return
        with self._page.acting():
            self._adjudication.decide(dispute, grade, note=self._note.text().strip())
            self._writes += 1
            self._page.notice.hide()
            following = self._following()
            if not self._decided.isChecked():
                self._disputes.pop(dispute.pair, None)
                self._fill_list()
            self._go_to(following)
            self._hint.setText(f"Decided {grade} for {dispute.document}. {_KEYS}")

    def _skip(self) -> None:
        self._go_to(self._following())

    def _undo(self) -> None:
        with self._page.acting():
            self._changed(self._adjudication.undo())

    def _withdraw_decision(self) -> None:
        if self.dispute:
            with self._page.acting():
                self._adjudication.withdraw(self.dispute)
                self._changed(self.dispute.pair)

    def _changed(self, pair: Pair | None) -> None:
        if pair is None:
            self._hint.setText("There is nothing to undo.")
            return
        self._writes += 1
        # No key decides until the pair is back on screen.
        self._wanted, self.dispute = pair, None
        self._list.clearSelection()
        self.refresh()

    def _point_at(self, evidence: str) -> None:
        if found := self._document.matches(evidence):
            self._document.view.point_at(found[0].start, found[0].end)
        else:
            self._hint.setText("That passage is not in the text as it is shown now.")
        self._document.setFocus()
