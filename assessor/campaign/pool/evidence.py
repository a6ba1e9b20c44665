"""A campaign's pool and grades, as the forecast and the strategy `check` need them."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np

from assessor.campaign.pool.pooled_runs import mask_of, on_topics
from assessor.campaign.state.answers import CANNOT_JUDGE, LATER
from assessor.campaign.state.assessors import PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError
from assessor.forecast.evidence import Evidence
from assessor.forecast.gaps import gap_shares
from assessor.model import Qrels
from assessor.pooling.depth import depth_pool
from assessor.pooling.strategies import CHECK, STRATEGIES
from assessor.ranking import UNJUDGED, Floats, Grades, Mask, RunSet
from assessor.stopping import stoppable
from assessor.store.queries.pool import DrawnPair, PooledPair, Round, load_drawn, load_rounds

_Pairs = Mapping[str, PooledPair]


def load_evidence(
    context: Context, snapshot: Snapshot, *, assessor: str | None = None, with_model: str | None = None
) -> Evidence:
    """The candidates are the whole pool, and the runs' tops from which a sample was drawn."""
    with context.database.read() as transaction:
        rounds, drawn = load_rounds(transaction, with_models_only=True), load_drawn(transaction)
    states = snapshot.states
    pool = {topic: state.whole_pool for topic, state in states.items()}
    qrels = snapshot.qrels(assessor)
    runs, grades, pooled = context.run_cache.graded_with_pool(list(states), qrels, pool)
    candidates = pooled | _sampled_tops(runs, rounds)
    handpicked = {topic: [*state.base_grades, *state.finders] for topic, state in states.items()}
    chances = _chances(runs, drawn)
    who = [snapshot.assessor(assessor).id] if assessor else snapshot.setup.counting(PERSON)
    asked = {topic: state.pool_of(*who) if assessor else state.pooled for topic, state in states.items()}
    unbegun = [pool[topic].keys().isdisjoint(qrels.get(topic, ())) for topic in runs.topics]
    return Evidence(
        runs,
        grades,
        candidates,
        None if with_model is None else _model_grades(runs, snapshot, with_model),
        chances,
        any(STRATEGIES[each.strategy].greedy for each in rounds if each.strategy in STRATEGIES),
        None if assessor else mask_of(runs, handpicked),
        _gaps(runs, snapshot, who, asked, qrels, chances),
        np.array(unbegun, np.bool_)[runs.pair_topics],
    )


def _gaps(
    runs: RunSet, snapshot: Snapshot, who: Collection[str], asked: Mapping[str, _Pairs], qrels: Qrels, chances: Floats
) -> Floats:
    """A pair is skipped if it was put off or cannot be judged, or lacks its text in a round that is being judged."""
    states = snapshot.states
    graded = {topic: pairs.keys() & qrels.get(topic, {}).keys() for topic, pairs in asked.items()}
    # Where no graded pair has its text, the judging is done elsewhere.
    begun = {asked[topic][d].round for topic in asked for d in graded[topic] if asked[topic][d].has_text}

    present = {topic: state.by_assessor.keys() & who for topic, state in states.items()}

    def is_skipped(pair: PooledPair) -> bool:
        answers = (states[pair.topic].answer(pair.document, each).kind for each in present[pair.topic])
        return (pair.round in begun and not pair.has_text) or not {CANNOT_JUDGE, LATER}.isdisjoint(answers)

    skipped = {t: [d for d in asked[t].keys() - graded[t] if is_skipped(asked[t][d])] for t in stoppable(asked)}
    kinds = np.full(runs.pair_count, -1)
    if any(skipped.values()):
        for has_text in (False, True):
            alike = {t: [d for d, pair in s.whole_pool.items() if pair.has_text == has_text] for t, s in states.items()}
            kinds[mask_of(runs, alike)] = has_text
    return gap_shares(mask_of(runs, skipped), mask_of(runs, graded), kinds, chances)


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
