"""The runs' scores under a campaign's judgments."""

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Unpack

from assessor.campaign.results import paper, tables
from assessor.campaign.results.coverage import Coverage
from assessor.campaign.results.evaluation import Evaluation, Options
from assessor.campaign.results.forecasts import Forecasts
from assessor.campaign.results.side_by_side import topic_changes
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.scoring.evaluate import Scores

if TYPE_CHECKING:
    from pandas import DataFrame


class Results:
    """The options are `assessor`, `fill_from`, `level`, `judged_only`, `max_depth`, `topics`, `finished_only`, and for
    runs of passages `by_parent` or `parent_pattern`.
    """

    def __init__(self, context: Context) -> None:
        self._context = context

    def evaluation(self, **options: Unpack[Options]) -> Evaluation:
        """For a page or a report, whose figures must all be of one moment while judging goes on."""
        return Evaluation(self._context, **options)

    def scores(self, measures: Sequence[str] | None = None, **options: Unpack[Options]) -> Scores:
        """As arrays, by measure, run and topic."""
        return self._warned(options).scores(measures)

    def table(
        self, measures: Sequence[str] | None = None, *, per_topic: bool = False, **options: Unpack[Options]
    ) -> "DataFrame":
        """Columns run, topic, measure and value; topic `all` is the mean."""
        return self.scores(measures, **options).frame(per_topic)

    def coverage(self, **options: Unpack[Options]) -> Coverage:
        """How many topics the scores cover, how many of those are unfinished, the pool's depth and the level."""
        return self.evaluation(**options).coverage

    def leaderboard(
        self, measures: Sequence[str] | None = None, *, best_per_group: bool = False, **options: Unpack[Options]
    ) -> "DataFrame":
        """A row for each run, best first by the first measure, with its 95% interval and the unjudged share."""
        evaluation = self._warned(options)
        scores = evaluation.scores(measures or evaluation.official_measures or [evaluation.main_measure])
        return frame(*tables.leaderboard(evaluation, scores, scores.measures[0].name, best_per_group=best_per_group))

    def significance(
        self,
        measure: str | None = None,
        *,
        test: str = "t",
        best: int = paper.MATRIX_RUNS,
        best_per_group: bool = False,
        seed: int = 0,
        trials: int | None = None,
        **options: Unpack[Options],
    ) -> "DataFrame":
        """The adjusted p between every two of the `best` runs, whose names are the index and the columns."""
        from pandas import DataFrame

        evaluation = self._warned(options)
        measure = measure or evaluation.main_measure
        matrix = paper.significance_matrix(
            evaluation, measure, test=test, best=best, best_per_group=best_per_group, seed=seed, trials=trials
        )
        return DataFrame(matrix.adjusted_p, matrix.runs, matrix.runs)

    def difficulty(self, measure: str | None = None, **options: Unpack[Options]) -> "DataFrame":
        """Each topic's pairs by grade, and the runs' best, median and worst score. The hardest comes first."""
        evaluation = self._warned(options)
        scores = evaluation.scores([measure or evaluation.main_measure])
        return frame(*paper.difficulty(evaluation, scores, scores.measures[0].name)[0])

    def compare(
        self,
        measures: Sequence[str] | None = None,
        *,
        test: str = "t",
        baseline: str | None = None,
        seed: int = 0,
        trials: int | None = None,
        **options: Unpack[Options],
    ) -> "DataFrame":
        """Test every pair of runs, or every run against a baseline. The tests are t, randomization and tukey."""
        evaluation = self._warned(options)
        scores = evaluation.scores(measures or [evaluation.main_measure])
        return frame(*tables.comparisons(scores, test, baseline, seed, trials)[0])

    def side_by_side(
        self, run: str, baseline: str, measure: str | None = None, **options: Unpack[Options]
    ) -> "DataFrame":
        """For each topic: the baseline's score (`before`), the run's, and the rankings' rank-biased overlap."""
        evaluation = self._warned(options)
        return frame(*topic_changes(evaluation, run, baseline, measure or evaluation.main_measure))

    def before_and_after(
        self, measures: Sequence[str] | None = None, *, per_topic: bool = False, **options: Unpack[Options]
    ) -> "DataFrame":
        """The scores under the base qrels alone, and with the campaign's additions."""
        return frame(*tables.before_and_after(self._warned(options), measures, per_topic=per_topic))

    def forecast(
        self,
        measures: Sequence[str] | None = None,
        *,
        assessor: str | None = None,
        level: int | None = None,
        with_model: str | None = None,
    ) -> "DataFrame":
        """Estimates, with intervals, of the scores if people graded the whole pool. They are not scores.

        The grades of the model `with_model` are evidence, whose errors are learnt from people's.
        """
        return frame(*Forecasts(self.evaluation(assessor=assessor, level=level), measures, with_model).scores())

    def forecast_differences(
        self,
        measures: Sequence[str] | None = None,
        *,
        baseline: str | None = None,
        assessor: str | None = None,
        level: int | None = None,
        with_model: str | None = None,
    ) -> "DataFrame":
        """The forecast of each difference between two runs, and roughly how much more judging would decide it."""
        forecasts = Forecasts(self.evaluation(assessor=assessor, level=level), measures, with_model)
        return frame(*forecasts.differences(baseline))

    def _warned(self, options: Options) -> Evaluation:
        evaluation = self.evaluation(**options)
        if found := evaluation.passage_runs:
            warnings.warn(found.caution.worded(lambda each: f"{each.name}={each.value or True!r}"), stacklevel=3)
        return evaluation
