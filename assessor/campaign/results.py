"""The runs' scores under a campaign's judgments."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from assessor.campaign.context import Context
from assessor.scoring.evaluate import ScoreOptions, Scores, evaluate
from assessor.scoring.measures import parse_measures

if TYPE_CHECKING:
    from pandas import DataFrame


class Results:
    def __init__(self, context: Context) -> None:
        self._context = context

    def scores(
        self,
        measures: Sequence[str] | None = None,
        *,
        assessor: str | None = None,
        level: int | None = None,
        judged_only: bool = False,
        max_depth: int | None = None,
        topics: Collection[str] | None = None,
        finished_only: bool = False,
    ) -> Scores:
        snapshot = self._context.ledger.snapshot()
        states = snapshot.states.values() if topics is None else map(snapshot.state, topics)
        covered = frozenset(state.id for state in states if not (finished_only and state.ungraded))
        options = ScoreOptions(
            snapshot.setup.settings.scale.level if level is None else level, judged_only, max_depth, covered
        )
        runs, grades = self._context.run_cache.graded(snapshot.setup.topics_in_use, snapshot.qrels(assessor))
        return evaluate(runs, grades, parse_measures(measures), options)

    def table(
        self, measures: Sequence[str] | None = None, *, per_topic: bool = False, assessor: str | None = None
    ) -> "DataFrame":
        """Columns run, topic, measure and value; topic `all` is the mean."""
        return self.scores(measures, assessor=assessor).frame(per_topic)
