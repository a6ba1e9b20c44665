"""The sample that people check."""

from collections.abc import Collection, Sequence

import numpy as np

from assessor.campaign.pool.evidence import load_evidence
from assessor.campaign.pool.pooled_runs import mask_of, on_topics, pairs_of, pool_mask
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.errors import AssessorError, Message, Option
from assessor.forecast.check import check_round
from assessor.forecast.features import Features
from assessor.model import Pair
from assessor.pooling.depth import NOT_RETRIEVED, depth_pool
from assessor.ranking import UNJUDGED
from assessor.store.queries.pool import load_rounds


def draw_sample(
    context: Context,
    snapshot: Snapshot,
    names: Sequence[str],
    topics: Collection[str],
    budget: int,
    depth: int | None,
    with_model: str | None,
) -> dict[Pair, float]:
    """`budget` pairs per topic on average, with their chances: of those for models only, or else of the runs' tops."""
    with context.database.read() as transaction:
        for_models = any(each.models_only for each in load_rounds(transaction, with_models_only=True))
    if depth is None and not for_models:
        cause = "Nothing is pooled for models only, so the sample comes from the runs' tops. Say how deep with "
        raise AssessorError(Message(cause, Option("depth"), "."))
    evidence = load_evidence(context, snapshot, with_model=with_model)
    runs, chosen = evidence.runs, evidence.runs.select(names)
    offered = depth_pool(on_topics(chosen, topics), depth or NOT_RETRIEVED)
    if for_models:
        offered &= mask_of(runs, {topic: state.models_only for topic, state in snapshot.states.items()})
    available = offered & ~pool_mask(runs, snapshot) & (evidence.grades == UNJUDGED)
    if not available.any():
        return {}
    size = budget * len(np.unique(runs.pair_topics[offered]))
    features = Features.of(chosen, evidence.candidates | offered, evidence.model)
    level, seed = snapshot.setup.settings.scale.level, context.identity.seed
    sample = check_round(features, evidence.grades, available, size, level=level, seed=seed)
    return dict(zip(pairs_of(runs, sample.pairs), sample.chances.tolist(), strict=True))
