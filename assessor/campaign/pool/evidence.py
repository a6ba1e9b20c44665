"""A campaign's pool and grades, as the forecast and the strategy `check` need them."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np

from assessor.campaign.pool.pooled_runs import mask_of, on_topics
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError
from assessor.forecast.evidence import Evidence
from assessor.pooling.depth import depth_pool
from assessor.pooling.strategies import CHECK, STRATEGIES
from assessor.ranking import UNJUDGED, Floats, Grades, Mask, RunSet
from assessor.store.queries.pool import DrawnPair, Round, load_drawn, load_rounds


def load_evidence(
    context: Context, snapshot: Snapshot, *, assessor: str | None = None, with_model: str | None = None
) -> Evidence:
    """The candidates are the whole pool, and the runs' tops from which a sample was drawn."""
    with context.database.read() as transaction:
        rounds, drawn = load_rounds(transaction, with_models_only=True), load_drawn(transaction)
    states = snapshot.states
    pool = {topic: state.whole_pool for topic, state in states.items()}
    runs, grades, pooled = context.run_cache.graded_with_pool(list(states), snapshot.qrels(assessor), pool)
    candidates = pooled | _sampled_tops(runs, rounds)
    handpicked = {topic: [*state.base_grades, *state.finders] for topic, state in states.items()}
    return Evidence(
        runs,
        grades,
        candidates,
        None if with_model is None else _model_grades(runs, snapshot, with_model),
        _chances(runs, drawn),
        any(STRATEGIES[each.strategy].greedy for each in rounds if each.strategy in STRATEGIES),
        None if assessor else mask_of(runs, handpicked),
    )


def _sampled_tops(runs: RunSet, rounds: Sequence[Round]) -> Mask:
    """Once there are pairs for models only, samples are drawn from those instead."""
    tops = np.zeros(runs.pair_count, np.bool_)
    for each in rounds:
        if each.models_only:
            break
        if each.strategy == CHECK and each.depth:
            sampled = runs.select([name for name in each.runs if name in runs.names])
            tops |= depth_pool(on_topics(sampled, each.topics), each.depth)
    return tops


def _model_grades(runs: RunSet, snapshot: Snapshot, name: str) -> Grades:
    model = snapshot.model(name)
    grades = runs.graded(snapshot.qrels(name))[1][: runs.pair_count]
    if (grades == UNJUDGED).all():
        raise AssessorError(f"{model.name} has graded none of the pool yet. Let it judge first, or go without it.")
    return grades


def _chances(runs: RunSet, drawn: Sequence[DrawnPair]) -> Floats:
    """A drawn pair is in the pool, so it has a number if its topic is in use."""
    of_topics = {topic: list(pairs) for topic, pairs in groupby(drawn, attrgetter("topic"))}
    in_use = {index: of_topics[topic] for index, topic in enumerate(runs.topics) if topic in of_topics}
    documents = {index: [pair.document for pair in pairs] for index, pairs in in_use.items()}
    chances = np.ones(runs.pair_count)
    for index, numbers in runs.with_pairs_of(documents)[1].items():
        chances[numbers] = [pair.chance for pair in in_use[index]]
    return chances
