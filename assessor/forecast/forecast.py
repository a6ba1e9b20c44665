"""An early estimate of the scores that the runs will have when judging is finished."""

from dataclasses import dataclass

import numpy as np

from assessor.errors import AssessorError
from assessor.forecast.relevance import draw_grades
from assessor.model import Progress, counted, no_progress
from assessor.pooling.depth import best_ranks, scored_part
from assessor.pooling.order import keyed_hash
from assessor.ranking import UNJUDGED, Floats, Grades, Mask, RunSet
from assessor.scoring.evaluate import ScoreOptions, evaluate
from assessor.scoring.measures import Measure

FEWEST_OF_EACH = 5
"""How many relevant pairs, and how many others, must be judged before there is a forecast."""

_MANY_LINES = 3_000_000


class TooLittleJudged(AssessorError):
    """There are not yet enough grades to learn from."""


@dataclass(frozen=True, eq=False)
class Forecast:
    """Per run, the expected score and the ends of an interval that holds 95% of the model's outcomes."""

    estimate: Floats
    low: Floats
    high: Floats


def forecast(
    runs: RunSet,
    grades: Grades,
    measure: Measure,
    *,
    level: int,
    candidates: Mask,
    seed: int,
    progress: Progress = no_progress,
) -> Forecast:
    """Finish the judging many times over with made-up grades for the ungraded candidates, and score each outcome."""
    options = ScoreOptions(level=level)
    unknown = candidates & (grades == UNJUDGED)
    if not unknown.any():
        final = evaluate(runs, grades, [measure], options).overall[0]
        return Forecast(final, final, final)
    # Pairs below the candidates' depth were judged because some other system liked them: they are no fair sample.
    best = best_ranks(runs)
    known = (grades != UNJUDGED) & (best <= best[candidates].max())
    _check_enough(grades[known], level)
    random = np.random.default_rng(keyed_hash(seed, "forecast"))
    tops = scored_part(runs, measure)
    # A further draw falls within the extremes of 39, or the second from each end of 79, with a chance of 95%.
    tail = 1 if len(tops.lines) > _MANY_LINES else 2
    count = 40 * tail - 1
    progress("Learning from the judged pairs", None)
    pairs, draws = draw_grades(runs, grades, known, unknown, level, random, count)
    finished, scores = grades.copy(), []
    for done, drawn in enumerate(draws):
        progress("Scoring possible outcomes", done / count)
        finished[pairs] = drawn
        scores.append(evaluate(tops, finished, [measure], options).overall[0])
    outcomes = np.sort(scores, axis=0)
    low, high = outcomes[tail - 1], outcomes[-tail]
    return Forecast(outcomes.mean(axis=0).clip(low, high), low, high)


def _check_enough(grades: Grades, level: int) -> None:
    relevant = int(np.count_nonzero(grades >= level))
    if min(relevant, len(grades) - relevant) < FEWEST_OF_EACH:
        raise TooLittleJudged(
            f"Too little is judged for a forecast: {counted(len(grades), 'pair')}, {relevant:,} relevant. "
            f"Judge until at least {FEWEST_OF_EACH} pairs are relevant and {FEWEST_OF_EACH} are not."
        )
