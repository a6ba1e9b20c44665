"""Run sets for tests: spelled out, or made up from a seed."""

from functools import cache

import numpy as np
import pyarrow as pa

from assessor.ranking import UNJUDGED, Run, RunSet
from benchmarks.replay import load


def run_set(**rankings):
    """`run_set(x="a b | c")`: run x ranks a, b for topic 1 and c for topic 2."""
    runs, width = [], 0
    for name, text in rankings.items():
        parts = text.split("|")
        width = max(width, len(parts))
        lines = [(str(topic), document) for topic, part in enumerate(parts, 1) for document in part.split()]
        topics, documents = (pa.array(column, pa.string()) for column in zip(*lines, strict=True))
        runs.append(Run.from_lines(name, name, topics, documents, -np.arange(len(lines), dtype=float)))
    return RunSet.build(runs, [str(topic) for topic in range(1, width + 1)])


def ids(runs, pairs):
    """The document ids of pair numbers or of a mask."""
    return runs.pair_documents.take(np.arange(runs.pair_count)[pairs]).to_pylist()


def mask(runs, documents):
    return np.isin(runs.pair_documents.to_pylist(), documents.split())


def synthetic(seed=0, run_count=8, topic_count=12, documents=150, length=40):
    """Runs that see each document's merit through more or less noise, and a grade from 0 to 2 for every pair."""
    random = np.random.default_rng(seed)
    merit = random.normal(size=(topic_count, documents)) + random.normal(0, 0.4, (topic_count, 1))
    rankings = {}
    for run, noise in enumerate(np.linspace(0.6, 2.5, run_count)):
        tops = np.argsort(-merit + random.normal(0, noise, merit.shape))[:, :length]
        rankings[f"run{run}"] = "|".join(" ".join(map(str, top)) for top in tops)
    runs = run_set(**rankings)
    truth = np.digitize(merit + random.normal(0, 0.5, merit.shape), [1.3, 2.0]).astype(np.int16)
    return runs, truth[runs.pair_topics, list(map(int, runs.pair_documents.to_pylist()))]


def graded(runs, text):
    """Grades from `a:1 b:0`."""
    given = dict(entry.split(":") for entry in text.split())
    return np.array([int(given.get(document, UNJUDGED)) for document in runs.pair_documents.to_pylist()], np.int16)


@cache
def track(folder):
    """A real track's runs and grades."""
    return load(folder)
