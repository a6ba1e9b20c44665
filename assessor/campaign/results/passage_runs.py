"""Noticing that runs rank passages where the grades are their parents', which would silently score too low."""

from dataclasses import dataclass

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
    tops: dict[str, list[Pair]] = {
        name: [
            (runs.topics[topic], each)
            for topic in topics
            for each in runs.pair_documents.take(to_arrow(runs.ranking(run, topic)[:SAMPLED_DEPTH])).to_pylist()
        ]
        for run, name in stoppable(enumerate(runs.names))
    }
    with context.database.read() as transaction:
        ids = {each for pairs in tops.values() for _, each in pairs} if any_passage(transaction) else ()
        parents = load_parents(transaction, ids)
    if names := [name for name, pairs in tops.items() if any(parents.get(d) in qrels[t] for t, d in pairs)]:
        return PassageRuns(names, None)
    patterns = {name: pattern for name, pairs in stoppable(tops.items()) if (pattern := likely_pattern(pairs, qrels))}
    return PassageRuns(list(patterns), next(iter(patterns.values()))) if patterns else None
