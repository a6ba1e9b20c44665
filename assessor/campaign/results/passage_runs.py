"""Noticing that runs rank passages where the grades are their parents', which would silently score too low."""

from dataclasses import dataclass

import numpy as np

from assessor.arrays import to_arrow
from assessor.campaign.state.context import Context
from assessor.errors import Message, Option
from assessor.model import Pair, Qrels
from assessor.ranking import RunSet
from assessor.scoring.folding import SAMPLED_DEPTH, SAMPLED_TOPICS, likely_pattern, passage_caution
from assessor.stopping import stoppable
from assessor.store.queries.passages import any_passage, load_parents


@dataclass(frozen=True)
class PassageRuns:
    names: list[str]
    pattern: str | None
    """None where the campaign knows the passages' parents."""

    @property
    def caution(self) -> Message:
        option = Option("by_parent") if self.pattern is None else Option("parent_pattern", self.pattern)
        return passage_caution(self.names, option)


def passage_runs(context: Context, runs: RunSet, qrels: Qrels) -> PassageRuns | None:
    """Going by the top of some rankings."""
    topics = [index for index, topic in enumerate(runs.topics) if topic in qrels][:SAMPLED_TOPICS]
    numbers = {
        name: [number for topic in topics for number in runs.ranking(run, topic)[:SAMPLED_DEPTH].tolist()]
        for run, name in stoppable(enumerate(runs.names))
    }
    distinct = np.array(list(set[int]().union(*numbers.values())), np.int64)
    ids = runs.pair_documents.take(to_arrow(distinct)).to_pylist()
    of_topics = [runs.topics[topic] for topic in runs.pair_topics[distinct].tolist()]
    pairs: dict[int, Pair] = dict(zip(distinct.tolist(), zip(of_topics, ids, strict=True), strict=True))
    tops = {name: list(map(pairs.__getitem__, each)) for name, each in numbers.items()}
    with context.database.read() as transaction:
        parents = load_parents(transaction, set(ids) if any_passage(transaction) else ())
    in_graded = {(topic, each) for topic, each in pairs.values() if parents.get(each) in qrels[topic]}
    if names := [name for name, top in tops.items() if not in_graded.isdisjoint(top)]:
        return PassageRuns(names, None)
    patterns = {name: pattern for name, top in stoppable(tops.items()) if (pattern := likely_pattern(top, qrels))}
    return PassageRuns(list(patterns), next(iter(patterns.values()))) if patterns else None
