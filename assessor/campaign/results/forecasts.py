"""The tables of a forecast, and what must be said with them."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations, pairwise

import numpy as np

from assessor.campaign.results.evaluation import Evaluation
from assessor.campaign.results.tables import Rows, defined
from assessor.errors import AssessorError
from assessor.forecast.evidence import Evidence
from assessor.forecast.forecast import Forecast, forecast
from assessor.model import Progress, counted, examples, no_progress
from assessor.ranking import UNJUDGED
from assessor.scoring.measures import Measure, parse_measures
from assessor.stopping import stoppable

_FILLED = "A forecast estimates the grades that are missing, so it cannot fill them too."


def forecast_obstacle(evaluation: Evaluation) -> str | None:
    """Why a forecast would not be of the scores that this evaluation gives, or would add nothing to them."""
    if evaluation.fill_from:
        return f"{_FILLED} Choose the plain qrels."
    if not evaluation.ungraded_pairs and not evaluation.unasked_pairs:
        return "No pooled pair is waiting for a grade, so there is nothing to estimate."
    if evaluation.is_narrowed:
        return "A forecast is of whole runs over all topics. Of the options, it takes only the relevance level."
    return None


class Forecasts:
    """What the runs would score if the whole pool were graded. Of the evaluation's options, only the level applies."""

    def __init__(self, evaluation: Evaluation, measures: Sequence[str] | None, with_model: str | None = None) -> None:
        if evaluation.fill_from:
            raise AssessorError(_FILLED)
        self._evaluation, self._model = evaluation, with_model
        self._measures = parse_measures(measures or [evaluation.main_measure])
        self._made: dict[Measure, Forecast] = {}

    def scores(self, progress: Progress = no_progress) -> Rows:
        """For each measure, the runs from the highest forecast down."""
        names, rows = self._evidence.runs.names, []
        for measure, made in self._forecasts(progress).items():
            figures = np.column_stack([made.estimate, made.low, made.high]).tolist()
            rows += [(names[run], measure.name, *map(defined, figures[run])) for run in _best_first(made)]
        return Rows(("run", "measure", "forecast", "low", "high"), rows)

    def differences(
        self, baseline: str | None = None, progress: Progress = no_progress, *, neighbours: bool = False
    ) -> Rows:
        """Every run against a baseline, or else against each run below it, or only against the next."""
        names, rows = self._evidence.runs.names, []
        if baseline is not None and baseline not in names:
            raise AssessorError(f'There is no run named "{baseline}". Use one of: {examples(names, 10)}.')
        if len(names) < 2:
            raise AssessorError("A difference needs two runs. Import another.")
        rate = self._evaluation.rate
        for measure, made in self._forecasts(progress).items():
            order = _best_first(made)
            if baseline is None:
                compared = list(pairwise(order) if neighbours else combinations(order, 2))
            else:
                compared = [(run, names.index(baseline)) for run in order if names[run] != baseline]
            for run, other in stoppable(compared):
                *figures, more = made.difference(run, other)
                hours = None if more is None else round(rate.hours(more), 1)
                rows.append((measure.name, names[run], names[other], *map(defined, figures), more, hours))
        return Rows(("measure", "run", "other", "difference", "low", "high", "more_pairs", "more_hours"), rows)

    def note(self, *, of_differences: bool = False) -> str:
        evidence = self._evidence
        if not evidence.open.any():
            return "Every pooled pair has a grade, so the forecast equals the scores."
        sentences = [
            f"Estimates, not scores: what each run may get over all pooled topics if the remaining "
            f"{counted(int(evidence.open.sum()), 'pair')} of the pool were graded."
        ]
        if evidence.model is not None:
            seen = (evidence.model != UNJUDGED) & evidence.candidates
            sentences.append(
                f"The model {self._model} has graded {(seen & evidence.open).sum():,} of them, and its errors are "
                f"learnt from the {counted(int((seen & ~evidence.open).sum()), 'pair')} with both grades."
            )
        sentences.append("Low to high is a 95% interval for these very topics, and no test of significance.")
        if of_differences:
            sentences.append(
                "The last columns say roughly how much more judging would leave 0 outside it, if the estimate stayed."
            )
        if evidence.gaps is not None and (left_out := round(evidence.gaps[evidence.open].sum())):
            sentences.append(
                f"About {counted(left_out, 'pair')} would be left out, for want of text or as “cannot judge” or "
                "“later”. The estimates take those to be like the rest, and may be far off. The intervals allow them "
                "any grade, and judging other pairs will not narrow that part."
            )
        sentences += dict.fromkeys(made.withheld for made in self._made.values() if made.withheld)
        return " ".join([*sentences, "Nothing here enters the qrels."])

    @cached_property
    def _evidence(self) -> Evidence:
        evidence = self._evaluation.evidence(self._model)
        if not evidence.runs.names:
            raise AssessorError("There are no runs to forecast. Import some first.")
        if not evidence.candidates.any():
            raise AssessorError("A forecast is of the scores when the pool is graded, and nothing is pooled yet.")
        return evidence

    def _forecasts(self, progress: Progress) -> dict[Measure, Forecast]:
        level, seed = self._evaluation.options.level, self._evaluation.seed
        for measure in self._measures:
            if measure not in self._made:
                self._made[measure] = forecast(self._evidence, measure, level=level, seed=seed, progress=progress)
        return self._made


def _best_first(made: Forecast) -> list[int]:
    order: list[int] = np.argsort(-made.estimate, kind="stable").tolist()
    return order
