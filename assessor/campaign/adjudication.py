"""Settling disagreements: the one mode in which grades are seen side by side."""

from dataclasses import replace
from typing import TYPE_CHECKING

from assessor.campaign.answers import GRADE, WITHDRAWN
from assessor.campaign.assessors import ADJUDICATION
from assessor.campaign.context import Context
from assessor.campaign.disputes import Dispute, disputes_in
from assessor.campaign.frames import frame
from assessor.campaign.ledger import Snapshot
from assessor.campaign.recording import Reply, check_grade, record, reverse
from assessor.model import Pair
from assessor.store.desk import next_step

if TYPE_CHECKING:
    from pandas import DataFrame


class Adjudication:
    def __init__(self, context: Context) -> None:
        self._context = context

    def open_count(self) -> int:
        states = self._context.ledger.snapshot().states.values()
        return sum(dispute.is_open for state in states for dispute in disputes_in(state))

    def disputes(self, *, decided: bool = False) -> list[Dispute]:
        """The open ones, or with `decided` all. Those that move the runs' scores most come first."""
        snapshot = self._context.ledger.snapshot()
        found = [each for state in snapshot.states.values() for each in disputes_in(state) if decided or each.is_open]
        weighed = self._with_impact(snapshot, found) if found else []
        return sorted(weighed, key=lambda each: (-each.impact, each.span[0] - each.span[1]))

    def table(self, *, decided: bool = False) -> "DataFrame":
        rows = [
            (*each.pair, each.answers, each.grade, each.impact, each.status) for each in self.disputes(decided=decided)
        ]
        return frame(("topic", "document", "answers", "grade", "impact", "status"), rows)

    def decide(self, dispute: Dispute, grade: int, *, note: str = "") -> None:
        """Give the pair its grade. The decision names the entries in `dispute`, so one that came since reopens it."""
        saw = tuple(sorted(opinion.entry.id for opinion in dispute.opinions))
        self._record(dispute.pair, Reply(GRADE, int(grade), note, saw=saw))

    def withdraw(self, dispute: Dispute) -> None:
        """Take a decision back, so that the assessors' grades count again."""
        self._record(dispute.pair, Reply(WITHDRAWN))

    def undo(self) -> Pair | None:
        """Take back the last decision or withdrawal. Returns its pair, or None if there was none."""
        with self._context.database.write() as transaction:
            step = next_step(transaction, ADJUDICATION.id, undone=False)
            changes = reverse(transaction, ADJUDICATION.id, step) if step else []
        return changes[0][1].pair if changes else None

    def _record(self, pair: Pair, reply: Reply) -> None:
        self._context.refuse_packet()
        with self._context.database.write() as transaction:
            if reply.grade is not None:
                check_grade(transaction, reply.grade)
            record(transaction, ADJUDICATION.id, [(pair, reply)])

    def _with_impact(self, snapshot: Snapshot, disputes: list[Dispute]) -> list[Dispute]:
        # Imported late: counting, which every export does, needs neither runs nor arrays.
        import numpy as np

        from assessor.quality.impact import impact

        runs, grades, numbers = self._context.run_cache.graded_with_numbers(
            snapshot.setup.topics_in_use, snapshot.qrels(), [each.pair for each in disputes]
        )
        lowest, highest = np.array([each.span for each in disputes]).T
        moves = impact(runs, grades, numbers, lowest, highest, level=snapshot.setup.settings.scale.level)
        return [replace(each, impact=move) for each, move in zip(disputes, moves.tolist(), strict=True)]
