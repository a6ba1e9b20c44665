"""Which answers look doubtful, and why."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from assessor.campaign.state.assessors import ADJUDICATION, PERSON
from assessor.campaign.state.context import Context
from assessor.campaign.state.snapshots import Snapshot
from assessor.campaign.state.stale import stale_in
from assessor.campaign.state.topic_state import TopicState
from assessor.errors import AssessorError
from assessor.model import counted
from assessor.stopping import checkpoint
from assessor.store.bulk import BATCH_SIZE, BatchSize
from assessor.store.queries import documents

Doubt = Literal["quick", "ranked-high", "near-duplicate", "stale"]

DOUBTS: Mapping[Doubt, str] = {
    "quick": "Given in under two seconds",
    "ranked-high": "Graded 0, though most runs rank it high",
    "near-duplicate": "Unlike a near-duplicate’s grade",
    "stale": "Stale: the meaning has changed since",
}

QUICK_SECONDS = 2
HIGH_RANK = 10
_FIRST_TEXTS = 200

Doubted = Iterator[tuple[str, str, str]]
"""Of one topic: an assessor's id, a document, and the reason in words."""

_NearPairs = list[tuple[str, str, float]]


class Doubts:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._near: dict[str, tuple[object, _NearPairs]] = {}
        """By topic, with what they were found from. Reading the documents is slow, and a new grade changes nothing."""
        self._batch_size = BatchSize(_FIRST_TEXTS, BATCH_SIZE)

    def by_topic(self, doubt: Doubt, snapshot: Snapshot, states: Sequence[TopicState]) -> Iterator[Doubted]:
        match doubt:
            case "quick":
                return map(_quick, states)
            case "stale":
                return map(_stale, states)
            case "ranked-high":
                high = self._ranked_high(snapshot.setup.topics_in_use)
                return (_graded_zero(state, high.get(state.id, {})) for state in states)
            case "near-duplicate":
                return map(_unlike, states, self._near_pairs(states, snapshot.setup.settings.shown_fields))
        raise AssessorError(f'"{doubt}" is not a doubt. Choose one of {", ".join(DOUBTS)}.')

    def _ranked_high(self, topics: Sequence[str]) -> dict[str, dict[str, str]]:
        """By topic, the documents that are high in more than half of the runs that have the topic."""
        import numpy as np

        runs = self._context.run_cache.run_set(topics).top(HIGH_RANK)
        ranking = (np.diff(runs.offsets) > 0).reshape(len(runs.names), len(topics)).sum(axis=0)
        votes = np.bincount(runs.lines, minlength=runs.pair_count)
        high: dict[str, dict[str, str]] = {}
        for pair in np.flatnonzero(2 * votes > ranking[runs.pair_topics]).tolist():
            topic = runs.pair_topics[pair]
            reason = f"Top {HIGH_RANK} in {votes[pair]:,} of {counted(ranking[topic], 'run')}"
            high.setdefault(topics[topic], {})[runs.pair_documents[pair].as_py()] = reason
        return high

    def _near_pairs(self, states: Sequence[TopicState], shown: Sequence[str]) -> Iterator[_NearPairs]:
        """For each topic. The texts of small topics are read together."""
        from assessor.quality.near_duplicates import near_duplicates

        with self._context.database.read() as transaction:
            revision = documents.load_revision(transaction)
        for answered in _answered_in_groups(states):
            sources = {topic: (revision, shown, ids) for topic, ids in answered.items()}
            stale = [topic for topic in answered if self._near.get(topic, (None,))[0] != sources[topic]]
            texts = self._texts(sorted({document for topic in stale for document in answered[topic]}), shown)
            for topic in stale:
                ids = [document for document in answered[topic] if document in texts]
                found = near_duplicates([texts[document] for document in ids])
                self._near[topic] = sources[topic], [(ids[one], ids[other], share) for one, other, share in found]
            yield from (self._near[topic][1] for topic in answered)

    def _texts(self, ids: Sequence[str], shown: Sequence[str]) -> dict[str, str]:
        """In short reads, because nobody can commit to a file while it is being read."""
        texts: dict[str, str] = {}
        start, size = 0, self._batch_size
        while batch := ids[start : start + size.now]:
            checkpoint()
            with self._context.database.read() as transaction, size.timed():
                columns = documents.contents_of(transaction, batch, shown)
            texts |= {key: " ".join(contents) for key, *contents in zip(*columns, strict=True)}
            start += len(batch)
        return texts


def _answered_in_groups(states: Sequence[TopicState]) -> Iterator[dict[str, list[str]]]:
    """The answered documents by topic, for as many topics at a time as fill one batch."""
    group, count = {}, 0
    for state in states:
        group[state.id] = sorted(set[str]().union(*state.by_assessor.values()))
        if (count := count + len(group[state.id])) >= BATCH_SIZE or state is states[-1]:
            yield group
            group, count = {}, 0


def _quick(state: TopicState) -> Doubted:
    """An answer of no seconds was not timed: it was imported, or given in the review or a search."""
    for who, answers in state.by_assessor.items():
        if state.setup.assessors[who].kind == PERSON:
            for document, answer in answers.items():
                if answer.grade is not None and 0 < (seconds := answer.entries[0].seconds) < QUICK_SECONDS:
                    yield who, document, f"Given in {seconds:.2g} s"


def _stale(state: TopicState) -> Doubted:
    for (who, document), changed in stale_in(state).items():
        yield who, document, f"The {changed} changed"


def _graded_zero(state: TopicState, high: Mapping[str, str]) -> Doubted:
    """Or below 0; and on a scale that starts above 0, with its lowest grade."""
    zero = max(0, state.setup.settings.scale.values[0])
    for who, answers in state.by_assessor.items():
        for document, reason in high.items():
            if document in answers and (grade := answers[document].grade) is not None and grade <= zero:
                yield who, document, reason


def _unlike(state: TopicState, pairs: _NearPairs) -> Doubted:
    """The near-duplicate's grade is the decided one, else the same assessor's, else that in the qrels."""
    if not pairs:
        return
    decided, closest_first = state.own_grades(ADJUDICATION.id), sorted(pairs, key=lambda pair: -pair[2])
    for who in state.by_assessor:
        own = state.own_grades(who)
        standing, doubted = state.qrels | own | decided, set()
        for first, second, share in closest_first:
            for document, other in ((first, second), (second, first)):
                if document in own and document not in doubted and standing.get(other) not in (None, own[document]):
                    doubted.add(document)
                    yield who, document, f"{share:.0%} like {other}, graded {standing[other]}"
