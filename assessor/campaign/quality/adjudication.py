"""The organizer's own decisions, which settle disagreements and override any grade."""

from dataclasses import replace
from typing import TYPE_CHECKING

from assessor.campaign.state.answers import GRADE, WITHDRAWN
from assessor.campaign.state.assessors import ADJUDICATION
from assessor.campaign.state.context import Context
from assessor.campaign.state.disputes import Dispute, count_open, dispute_of, disputes_in
from assessor.campaign.state.frames import frame
from assessor.campaign.state.recording import NewEntry, check_grade, record, reverse
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError
from assessor.model import Pair
from assessor.stopping import stoppable
from assessor.store.queries.desk import next_step
from assessor.store.queries.documents import load_fingerprints
from assessor.store.queries.log import IN_ORGANIZERS_PAGE

if TYPE_CHECKING:
    from pandas import DataFrame


class Adjudication:
    def __init__(self, context: Context) -> None:
        self._context = context

    def open_count(self) -> int:
        return count_open(stoppable(self._context.snapshots.current().states.values()))

    def disputes(self, *, decided: bool = False) -> list[Dispute]:
        """The open ones, or with `decided` all. Those that move the runs' scores most come first."""
        snapshot = self._context.snapshots.current()
        states = stoppable(snapshot.states.values())
        found = [each for state in states for each in disputes_in(state) if decided or each.is_open]
        weighed = self._with_impact(snapshot, found) if found else []
        return sorted(weighed, key=lambda each: (-each.impact, each.span[0] - each.span[1]))

    def dispute(self, topic: str, document: str) -> Dispute:
        """Any pair, to `decide`: nobody need disagree, or have judged it at all."""
        snapshot = self._context.snapshots.current()
        state = snapshot.state(topic)
        is_answered = any(document in answers for answers in state.by_assessor.values())
        if not (is_answered or document in state.whole_pool or self._is_known(snapshot, state.id, document)):
            raise AssessorError(
                f'Document "{document}" is not in this campaign, and no run has it for topic {topic}. '
                "Ids are case-sensitive."
            )
        return dispute_of(state, document)

    def table(self, *, decided: bool = False) -> "DataFrame":
        rows = [
            (*each.pair, each.answers, each.grade, each.impact, each.status) for each in self.disputes(decided=decided)
        ]
        return frame(("topic", "document", "answers", "grade", "impact", "status"), rows)

    def decide(self, dispute: Dispute, grade: int, *, note: str = "") -> None:
        """Give the pair its grade. The decision names the entries in `dispute`, so one that came since reopens it."""
        saw = tuple(sorted(each.entry.id for each in dispute.opinions))
        self._record(dispute.pair, NewEntry(GRADE, int(grade), note, saw=saw, made_in=IN_ORGANIZERS_PAGE))

    def withdraw(self, dispute: Dispute) -> None:
        """Take a decision back, so that the assessors' grades count again."""
        self._record(dispute.pair, NewEntry(WITHDRAWN))

    def undo(self) -> Pair | None:
        """Take back the last decision or withdrawal. Returns its pair, or None if there was none."""
        with self._context.database.write() as transaction:
            step = next_step(transaction, ADJUDICATION.id, undone=False)
            changes = reverse(transaction, ADJUDICATION.id, step) if step else []
        return changes[0][1].pair if changes else None

    def _record(self, pair: Pair, new: NewEntry) -> None:
        self._context.refuse_packet()
        with self._context.database.write() as transaction:
            if new.grade is not None:
                check_grade(transaction, new.grade)
            record(transaction, ADJUDICATION.id, [(pair, new)])

    def _is_known(self, snapshot: Snapshot, topic: str, document: str) -> bool:
        with self._context.database.read() as transaction:
            if load_fingerprints(transaction, [document]):
                return True
        runs = self._context.run_cache.run_set(snapshot.setup.topics_in_use)
        return bool(runs.numbers(runs.topics.index(topic), [document])[0] >= 0)

    def _with_impact(self, snapshot: Snapshot, disputes: list[Dispute]) -> list[Dispute]:
        # Imported late, so that counting disputes does not load NumPy.
        import numpy as np

        from assessor.quality.impact import impact

        runs, grades, numbers = self._context.run_cache.graded_with_numbers(
            snapshot.setup.topics_in_use, snapshot.qrels(), [each.pair for each in disputes]
        )
        lowest, highest = np.array([each.span for each in disputes]).T
        moves = impact(runs, grades, numbers, lowest, highest, level=snapshot.setup.settings.scale.level)
        return [replace(each, impact=move) for each, move in zip(disputes, moves.tolist(), strict=True)]
