"""The tables of an overview paper beyond the leaderboard: the significance matrix, and how hard each topic is."""

import math
from dataclasses import dataclass

import numpy as np

from assessor.campaign.results.evaluation import Evaluation
from assessor.campaign.results.tables import Rows, best_of_groups, comparisons, defined, method_note, significant_note
from assessor.errors import AssessorError
from assessor.model import Progress, counted, no_progress
from assessor.ranking import Floats
from assessor.scoring import significance
from assessor.scoring.evaluate import Scores
from assessor.scoring.significance import ALPHA
from assessor.stopping import stoppable

MATRIX_RUNS = 40
"""As many columns as a page holds. The work also grows with the square of this."""
LISTED_RUNS = 200
"""A window lists the pairs of no more runs: these make 19,900 rows."""
BETTER, WORSE, UNDECIDED = ">", "<", "·"
SPREAD = ("best", "median", "worst")


@dataclass(frozen=True, eq=False)
class Matrix:
    runs: list[str]
    """Best first."""
    adjusted_p: Floats
    """By run and run; NaN on the diagonal."""
    table: Rows
    """The runs are numbered, and each has a column of marks under its number."""
    note: str


def significance_matrix(
    evaluation: Evaluation,
    measure: str,
    *,
    test: str = "t",
    best: int = MATRIX_RUNS,
    best_per_group: bool = False,
    seed: int = 0,
    trials: int | None = None,
    progress: Progress = no_progress,
) -> Matrix:
    """Every pair among the `best` runs, which may be chosen from each group's best."""
    if best < 2:
        raise AssessorError(f"A matrix needs two or more runs, not {best}.")
    scores = evaluation.scores([measure])
    measure = scores.measures[0].name
    ranked = best_of_groups(evaluation, scores, measure) if best_per_group else scores.best_first(measure)
    runs = [scores.runs[run] for run in ranked[:best]]
    # In the campaign's order, so that a seed gives the same p here as in the list of comparisons.
    tested = scores.of_runs([scores.runs[run] for run in sorted(ranked[:best])])
    compared = significance.compare(tested, measure, test, None, seed, trials, progress)
    place = {run: index for index, run in enumerate(runs)}
    p, marks = np.full((len(runs), len(runs)), np.nan), [[""] * len(runs) for _ in runs]
    for each in compared:
        row, column = place[each.run], place[each.other]
        p[row, column] = p[column, row] = each.adjusted_p
        lead = each.difference if math.isnan(each.effect_size) else each.effect_size
        decided = (BETTER, WORSE) if lead > 0 else (WORSE, BETTER)
        marks[row][column], marks[column][row] = decided if each.adjusted_p < ALPHA else (UNDECIDED, UNDECIDED)
    means = scores.overall[0, ranked[:best]].tolist()
    rows = [
        (row + 1, run, *([evaluation.groups[run]] if best_per_group else []), defined(means[row]), *marks[row])
        for row, run in enumerate(runs)
    ]
    header = ("#", "run", *(["group"] if best_per_group else []), measure, *(str(row[0]) for row in rows))
    notes = [
        f"{BETTER} means that the row's run is significantly better by {measure} than the run with the column's "
        f"number, and {WORSE} worse.",
        method_note(compared, test, seed, trials),
        f"The adjusted p is below {ALPHA} in {sum(each.adjusted_p < ALPHA for each in compared):,} of "
        f"{counted(len(compared), 'comparison')}.",
    ]
    if left_out := len(scores.runs) - len(runs):
        kept = "each group's best run" if best_per_group else ""
        if len(runs) < len(ranked):
            kept = f"the best {len(runs):,} of {len(ranked):,} " + ("groups' best runs" if best_per_group else "runs")
        notes.append(_left_out_note(kept, left_out))
    return Matrix(runs, p, Rows(header, rows), " ".join(notes))


def listed_comparisons(
    scores: Scores, test: str, baseline: str | None, seed: int, trials: int | None, progress: Progress
) -> tuple[Rows, str]:
    """`comparisons` by one measure, with a note. With no baseline, they are among the best runs only."""
    measure, cut = scores.measures[0].name, ""
    if baseline is None and (left_out := len(scores.runs) - LISTED_RUNS) > 0:
        cut = " " + _left_out_note(f"the best {LISTED_RUNS:,} of {len(scores.runs):,} runs", left_out)
        scores = scores.of_runs([scores.runs[run] for run in sorted(scores.best_first(measure)[:LISTED_RUNS])])
    rows, note = comparisons(scores, test, baseline, seed, trials, progress)
    return rows, f"{measure}. {note} {significant_note(rows)}{cut}"


def _left_out_note(kept: str, runs: int) -> str:
    return f"This has only {kept}, and leaves {counted(runs, 'run')} out of the tests and the correction."


def spread(values: Floats) -> Floats:
    """From scores by run and topic: each topic's best, median and worst, over the runs that have a score."""
    figures, scored = np.full((len(SPREAD), values.shape[1]), np.nan), ~np.isnan(values).all(axis=0)
    figures[:, scored] = [pick(values[:, scored], axis=0) for pick in (np.nanmax, np.nanmedian, np.nanmin)]
    return figures


def difficulty(evaluation: Evaluation, scores: Scores, measure: str) -> tuple[Rows, str]:
    """A row for each scored topic, the hardest first, and a note on how to read them."""
    if not scores.runs:
        raise AssessorError("There are no runs to score. Import some first.")
    index, grades = scores.measure_index(measure), evaluation.scale.values
    figures, rows = spread(scores.values[index]), []
    for place in stoppable(np.lexsort((figures[0], figures[1])).tolist()):
        topic = scores.topics[place]
        given = evaluation.grade_counts(topic)
        counts = given.total(), *(given[grade] for grade in grades), evaluation.relevant_count(topic)
        rows.append((topic, evaluation.title(topic), *counts, *map(defined, figures[:, place].tolist())))
    header = ("topic", "title", "graded", *(f"grade_{grade}" for grade in grades), "relevant", *SPREAD)
    note = (
        f"Each topic's pairs by grade, relevant from {evaluation.options.level} up, and the best, median and worst "
        f"{scores.measures[index].name} of {counted(len(scores.runs), 'run')}. The lowest median comes first."
    )
    return Rows(header, rows), note
