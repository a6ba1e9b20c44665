"""The answers to a disputed pair, side by side."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QSizePolicy, QWidget

from assessor.campaign.state.answers import Entry
from assessor.campaign.state.disputes import Dispute
from assessor.gui.widgets import button, column, label, panel, row
from assessor.model import Scale

_NARROWEST_CARD = 84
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
        content = panel(row(*cards, spacing=6))
        self.setWidget(content)
        width = max(self.width(), content.minimumSizeHint().width())
        bar = self.horizontalScrollBar().sizeHint().height() if width > self.width() else 0
        self.setFixedHeight(min(max(content.heightForWidth(width), 0) + bar, _TALLEST))

    def _card(self, name: str, role: str, entry: Entry, scale: Scale) -> QWidget:
        said = entry.answer.capitalize() if entry.grade is None else f"{entry.grade} {scale.label(entry.grade)}"
        lines: list[QWidget] = [_text(f"{name} ({role})" if role else name, "muted"), _text(said, "strong")]
        if entry.note:
            lines.append(_text(entry.note))
        if entry.evidence:
            show = button("Show in the text", partial(self.evidence_wanted.emit, entry.evidence), "quiet")
            show.setAccessibleName(f"Show the evidence of {name}")
            show.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            lines += [_text(f"“{entry.evidence}”"), show]
        card = panel(column(*lines, None, spacing=2, margin=8), "card")
        card.setMinimumWidth(_NARROWEST_CARD)
        card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        return card


def _text(text: str, role: str = "") -> QLabel:
    return label(text, role, wrap=True)
