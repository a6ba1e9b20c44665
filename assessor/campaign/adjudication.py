"""Settling disagreements."""

from assessor.campaign.context import Context
from assessor.campaign.disputes import disputes_in


class Adjudication:
    def __init__(self, context: Context) -> None:
        self._context = context

    def open_count(self) -> int:
        states = self._context.ledger.snapshot().states.values()
        return sum(dispute.is_open for state in states for dispute in disputes_in(state))
