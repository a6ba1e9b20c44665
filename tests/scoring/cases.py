"""Runs and qrels written as `t1 a:1 b:0 | t2 c:1`, scored by both routes."""

import numpy as np

from assessor.arrays import to_strings
from assessor.model import id_order
from assessor.ranking import Run, RunSet
from assessor.scoring.evaluate import ScoreOptions, Scores, evaluate
from assessor.scoring.measures import parse_measures
from assessor.scoring.scorer import Scorer


def _by_topic(text):
    return {str(topic): part.split() for topic, part in enumerate(text.split("|"), 1) if part.split()}


def qrels_of(text):
    """`a:1 b:0 | c:2` grades topics 1 and 2."""
    return {
        topic: {word.split(":")[0]: int(word.split(":")[1]) for word in words}
        for topic, words in _by_topic(text).items()
    }


def run_from(scores, name="run"):
    """A run from scores by topic and document."""
    lines = [(topic, document, score) for topic in scores for document, score in scores[topic].items()]
    topics, documents = (to_strings(line[column] for line in lines) for column in (0, 1))
    return Run.from_lines(name, name, topics, documents, np.array([line[2] for line in lines], float))


def run_of(text, name="run"):
    """`a=5 b=2 | c d`: scores, or bare ids in ranked order."""
    scores = {
        topic: {word.partition("=")[0]: float(word.partition("=")[2] or -rank) for rank, word in enumerate(words)}
        for topic, words in _by_topic(text).items()
    }
    return run_from(scores, name)


def graded_set(qrels, runs):
    return RunSet.build(runs, sorted(qrels, key=id_order)).graded(qrels)


def scored(qrels, runs, names, **options):
    """The scores of a `RunSet`, having checked that scoring the runs one at a time gives the very same."""
    measures, options = parse_measures(names), ScoreOptions(**options)
    together = evaluate(*graded_set(qrels, runs), measures, options)
    scorer = Scorer(qrels, measures, options)
    in_turn = scorer.score((run.name, scorer.grades_of(run)) for run in runs)
    assert (in_turn.runs, in_turn.topics) == (together.runs, together.topics)
    np.testing.assert_array_equal(in_turn.values, together.values)
    np.testing.assert_array_equal(in_turn.overall, together.overall)
    return together


def overall(qrels, run, name, **options):
    return scored(qrels_of(qrels), [run_of(run)], [name], **options).overall.item()


def scores_of(name="MAP", **values):
    """Given values of one averaged measure, by run."""
    table = np.array([list(values.values())], float)
    topics = tuple(str(topic + 1) for topic in range(table.shape[2]))
    return Scores(tuple(values), topics, parse_measures([name]), table, np.nanmean(table, axis=2))
