"""The tables of results that the window, the commands and scripts share, as a header and plain rows."""

import math
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from assessor.campaign.results.evaluation import Evaluation
from assessor.campaign.state.response_times import speed_cells, speed_columns
from assessor.model import Progress, counted, no_progress
from assessor.reports.headings import p_text
from assessor.scoring import significance
from assessor.scoring.correlation import run_ranks
from assessor.scoring.evaluate import Scores
from assessor.stopping import stoppable

_UNJUDGED_CUTOFF = 10


class Rows(NamedTuple):
    header: tuple[str, ...]
    rows: list[tuple[Any, ...]]
    """None stands where a value is undefined."""

    def with_columns(self, *names: str) -> "Rows":
        places = list(map(self.header.index, names))
        return Rows(names, [tuple(row[place] for place in places) for row in self.rows])


def leaderboard(evaluation: Evaluation, scores: Scores, measure: str, *, best_per_group: bool = False) -> Rows:
    """Best first by `measure`, with its 95% interval and the unjudged share down to its cutoff or the pool's depth.

    The groups and types come last, where there are any.
    """
    index = scores.measure_index(measure)
    others = [other for other in range(len(scores.measures)) if other != index]
    cutoff = scores.measures[index].cutoff or evaluation.pool_depth or _UNJUDGED_CUTOFF
    unjudged = (1 - evaluation.scores([f"Judged@{cutoff}"]).overall[0]).tolist()
    low, high = (end.tolist() for end in significance.intervals(scores, measure))
    ranks, rows = run_ranks(scores.overall[index]).tolist(), []
    types = {name: record.type for name, record in evaluation.records.items() if record.type}
    labels = {"group": evaluation.groups} if best_per_group or evaluation.has_groups else {}
    labels |= {"type": types} if types else {}
    for run in best_of_groups(evaluation, scores, measure) if best_per_group else scores.best_first(measure):
        ((_, values),) = scores.of_run(run, per_topic=False)
        figures = (values[index], low[run], high[run], unjudged[run], *(values[other] for other in others))
        figures += speed_cells(evaluation.speeds, scores.runs[run])
        figures += tuple(label.get(scores.runs[run], "") for label in labels.values())
        rows.append((scores.runs[run], None if math.isnan(values[index]) else ranks[run], *map(defined, figures)))
    names = [scores.measures[each].name for each in (index, *others)]
    header = ("run", "rank", names[0], "95% low", "95% high", f"Unjudged@{cutoff}", *names[1:])
    return Rows((*header, *speed_columns(evaluation.speeds), *labels), rows)


def interval_note(measure: str) -> str:
    return f"The interval is that of {measure} over the topics."


def for_reading(board: Rows) -> Rows:
    """A leaderboard with the group and type beside the run. Scripts rely on their coming last."""
    return board.with_columns(*sorted(board.header, key=lambda name: name not in ("run", "group", "type")))


def best_of_groups(evaluation: Evaluation, scores: Scores, measure: str) -> list[int]:
    """The index of each group's best run, best first."""
    best: dict[str, int] = {}
    for run in scores.best_first(measure):
        best.setdefault(evaluation.groups[scores.runs[run]], run)
    return list(best.values())


def by_topic(scores: Scores) -> Rows:
    """A row for each run and topic, and a column for each measure."""
    rows = [
        (name, topic, *map(defined, values))
        for run, name in stoppable(enumerate(scores.runs))
        for topic, values in list(scores.of_run(run, per_topic=True))[:-1]
    ]
    return Rows(("run", "topic", *(measure.name for measure in scores.measures)), rows)


def before_and_after(
    evaluation: Evaluation,
    measures: Sequence[str] | None,
    *,
    per_topic: bool = False,
    runs: Sequence[str] | None = None,
) -> Rows:
    """Under the base qrels alone, and with the additions. A topic that the base qrels lack has no score before."""
    both = evaluation.base_scores(measures), evaluation.scores(measures)
    base, now = (scores if runs is None else scores.of_runs(runs) for scores in both)
    before = {row[:3]: row[3] for row in stoppable(base.rows(per_topic))}
    rows = []
    for run, topic, measure, after in stoppable(now.rows(per_topic)):
        earlier = before.get((run, topic, measure), math.nan)
        rows.append((run, topic, measure, *map(defined, (earlier, after, after - earlier))))
    return Rows(("run", "topic", "measure", "before", "after", "change"), rows)


def base_note(evaluation: Evaluation) -> str:
    grades, topics = evaluation.additions
    note = f"Before: the base qrels alone. After: with the {counted(grades, 'grade')} that this campaign adds."
    lacking = f" The base qrels lack {counted(topics, 'topic')}, so the two means are over different topics."
    return note + lacking if topics else note


def comparisons(
    scores: Scores, test: str, baseline: str | None, seed: int, trials: int | None, progress: Progress = no_progress
) -> tuple[Rows, str]:
    """The tests of each measure, corrected within that measure, and a note on how they were made."""
    fields, rows = attrgetter(*significance.COMPARISON_COLUMNS), []
    for measure in scores.measures:
        compared = significance.compare(scores, measure, test, baseline, seed, trials, progress)
        rows += [(measure.name, *map(defined, fields(each))) for each in stoppable(compared)]
    return Rows(("measure", *significance.COMPARISON_COLUMNS), rows), method_note(compared, test, seed, trials)


def method_note(compared: Sequence[significance.Comparison], test: str, seed: int, trials: int | None) -> str:
    note = f"{significance.TESTS[test]}, two-sided{'' if test == 't' else f', seed {seed}'}."
    warning = significance.trials_note(compared, test, trials)
    return f"{note} {warning}" if warning else note


def significant_note(compared: Rows) -> str:
    place = compared.header.index("adjusted_p")
    below = sum(row[place] < significance.ALPHA for row in compared.rows)
    return f"The adjusted p is below {significance.ALPHA} in {below:,} of {counted(len(compared.rows), 'comparison')}."


def worse_than_baseline(compared: Rows) -> list[str]:
    """A sentence for each run that scores significantly lower."""
    return [
        f"{run} is significantly worse than {baseline} by {measure}: {difference:+.4f}, adjusted p {p_text(p)}."
        for measure, run, baseline, difference, p in compared.with_columns(
            "measure", "run", "other", "difference", "adjusted_p"
        ).rows
        if difference < 0 and p < significance.ALPHA
    ]


def defined(value: object) -> object:
    return None if isinstance(value, float) and math.isnan(value) else value
