"""The answers to a pair, side by side."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QSizePolicy, QWidget

from assessor.campaign.quality.judgments import SENT_BACK, History
from assessor.campaign.state.answers import Entry
from assessor.campaign.state.assessors import ADJUDICATION
from assessor.campaign.state.disputes import Dispute
from assessor.campaign.state.recording import is_from_search
from assessor.gui.grades import GradeChip
from assessor.gui.widgets import Item, button, column, label, panel, row
from assessor.model import Scale
from assessor.text.display import local_time

_NARROWEST_CARD, _NARROWEST_HISTORY = 104, 130
_TALLEST = 170


class AnswerCards(QScrollArea):
    evidence_wanted = Signal(str)

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self._shown: object = None
        self.setAccessibleName("Answers")
        self.setFrameShape(QFrame.Shape.NoFrame)

    def show_dispute(self, dispute: Dispute, scale: Scale) -> None:
        if (shown := (dispute.opinions, dispute.decision, scale)) == self._shown:
            return
        self._shown = shown
        cards = [self._card(each.assessor, each.role, each.entry, scale) for each in dispute.opinions]
        cards += [
            self._card("Decision", "", entry, scale) for entry in dispute.decision.entries if entry.grade is not None
        ]
        self._show_cards(cards)

    def show_histories(self, histories: Sequence[History], scale: Scale) -> None:
        """Also when each answer was given, and what it replaced."""
        if (shown := (histories, scale)) == self._shown:
            return
        self._shown, cards = shown, []
        for each in histories:
            name = "Decision" if each.assessor == ADJUDICATION.name else each.assessor
            earlier = [f"Before: {_past(entry, scale)}" for entry in each.earlier]
            remarks = " · in a search" * is_from_search(each.answer) + " · stale" * each.is_stale
            for entry in each.answer.entries:
                details = [_when(entry) + remarks, *earlier]
                cards.append(self._card(name, each.role, entry, scale, "\n".join(details)))
        self._show_cards(cards or [label("Nobody has judged this pair.", "muted")], _NARROWEST_HISTORY)

    def _show_cards(self, cards: Sequence[QWidget], narrowest: int = _NARROWEST_CARD) -> None:
        layout = row(spacing=6)
        for card in cards:
            card.setMinimumWidth(narrowest)
            # One with a note or a history takes more of the spare room.
            layout.addWidget(card, sum(len(each.text()) for each in card.findChildren(QLabel)))
        content = panel(layout)
        self.setWidget(content)
        frame = 2 * self.frameWidth()
        room = self.width() - frame
        width = max(room, content.minimumSizeHint().width())
        bar = self.horizontalScrollBar().sizeHint().height() if width > room else 0
        self.setFixedHeight(min(max(content.heightForWidth(width), 0) + bar + frame, _TALLEST))

    def _card(self, name: str, role: str, entry: Entry, scale: Scale, details: str = "") -> QWidget:
        said = _text(_said(entry, scale) if entry.grade is None else scale.label(entry.grade), "strong")
        answer = row(GradeChip(scale, entry.grade), said, spacing=5)
        lines: list[Item] = [_text(f"{name} ({role})" if role else name, "muted"), answer]
        if entry.note:
            lines.append(_text(entry.note))
        if entry.evidence:
            show = button("Show in the text", partial(self.evidence_wanted.emit, entry.evidence), "quiet")
            show.setAccessibleName(f"Show the evidence of {name}")
            show.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            lines += [_text(f"“{entry.evidence}”"), show]
        if details:
            lines.append(_text(details, "muted"))
        card = panel(column(*lines, None, spacing=2, margin=8), "card")
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return card


def _said(entry: Entry, scale: Scale) -> str:
    if entry.grade is None:
        return (SENT_BACK if entry.is_sent_back else entry.answer).capitalize()
    return f"{entry.grade} {scale.label(entry.grade)}"


def _when(entry: Entry) -> str:
    took = f" · {entry.seconds:,.1f} s" if entry.seconds else ""
    return local_time(entry.created_at) + took


def _past(entry: Entry, scale: Scale) -> str:
    return " · ".join(
        filter(None, (_said(entry, scale), _when(entry), entry.note, entry.evidence and f"“{entry.evidence}”"))
    )


def _text(text: str, role: str = "") -> QLabel:
    return label(text, role, wrap=True)
