"""Mean curves of many runs, for charts."""

from dataclasses import dataclass

import numpy as np

from assessor.ranking import Floats, Grades, RunSet
from assessor.scoring.evaluate import DEFAULT_OPTIONS, ScoreOptions, evaluate, scored_topics
from assessor.scoring.formulas import RECALL_LEVELS, share
from assessor.scoring.join import Join, TopicGrades
from assessor.scoring.measures import parse_measures

DEEPEST_CUTOFF = 1000


@dataclass(frozen=True, eq=False)
class Curves:
    runs: tuple[str, ...]
    x: Floats
    values: Floats
    """By run and x: the mean over the scored topics."""
    x_label: str
    y_label: str
    by_cutoff: bool = False


def recall_precision(runs: RunSet, grades: Grades, options: ScoreOptions = DEFAULT_OPTIONS) -> Curves:
    """Interpolated precision at the 11 recall levels."""
    scores = evaluate(runs, grades, parse_measures(["iprec_at_recall"]), options)
    return Curves(runs.names, np.array(RECALL_LEVELS), scores.overall.T, "Recall", "Interpolated precision")


def precision_at_k(runs: RunSet, grades: Grades, options: ScoreOptions = DEFAULT_OPTIONS) -> Curves:
    cutoffs, found = _found_by_cutoff(runs, grades, options, as_share=False)
    return Curves(runs.names, cutoffs, found / cutoffs, "k", "P@k", by_cutoff=True)


def recall_at_k(runs: RunSet, grades: Grades, options: ScoreOptions = DEFAULT_OPTIONS) -> Curves:
    cutoffs, found = _found_by_cutoff(runs, grades, options, as_share=True)
    return Curves(runs.names, cutoffs, found, "k", "R@k", by_cutoff=True)


def _found_by_cutoff(runs: RunSet, grades: Grades, options: ScoreOptions, *, as_share: bool) -> tuple[Floats, Floats]:
    """Every cutoff down to the longest ranking, and each run's mean number or share of relevant documents found."""
    join = Join(runs, TopicGrades.of(runs, grades)).top(options.max_depth)
    join = (join.judged_only if options.judged_only else join).top(DEEPEST_CUTOFF)
    depth, scored = int(join.retrieved.max(initial=1)), scored_topics(join, options)
    weights = np.zeros(len(runs.topics))
    weights[scored] = 1
    if as_share:
        weights = share(weights, join.qrels.count(options.level))
    hits = join.hits(options.level)
    run_of, topic_of = np.divmod(hits.spread(np.arange(len(hits.counts))), max(len(runs.topics), 1))
    at_rank = np.bincount(run_of * depth + hits.ranks - 1, weights[topic_of], len(runs.names) * depth)
    return np.arange(1.0, depth + 1), at_rank.reshape(len(runs.names), depth).cumsum(axis=1) / (len(scored) or np.nan)
