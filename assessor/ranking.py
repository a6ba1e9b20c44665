"""Runs as arrays, in the one ranking order that pooling and scoring share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assessor.arrays import (
    Hashes,
    PairTable,
    hash_pairs,
    offsets_of,
    positions_in,
    ranges,
    to_arrow,
    to_numpy,
    to_strings,
)
from assessor.model import Qrels
from assessor.stopping import checkpoint, stoppable

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
PairNumbers = NDArray[np.int32]
Grades = NDArray[np.int16]
"""One grade per pair number."""

UNJUDGED = np.iinfo(np.int16).min

_LINES_AT_ONCE = 1 << 21


@dataclass(frozen=True, eq=False)
class Run:
    """One system's lines. Topics are sorted as text; `topics[t]` has lines `offsets[t]:offsets[t + 1]`, best first."""

    name: str
    tag: str
    topics: tuple[str, ...]
    offsets: Ints
    documents: pa.StringArray
    scores: Floats
    misranked_topics: int = 0
    """In how many topics the file's rank column contradicts its scores."""
    method: str = ""
    """How it was made, in words, if it was made here."""
    milliseconds: Mapping[str, float] = field(default_factory=dict)
    """The response time of each topic's query, where it is known. A query may have a time and no lines."""

    @classmethod
    def from_lines(
        cls, name: str, tag: str, topics: pa.Array, documents: pa.Array, scores: Floats, ranks: Ints | None = None
    ) -> "Run":
        """Order lines by score descending, then document id descending by bytes. Pairs must be distinct."""
        topic_ids, offsets, order = _by_topic(topics)
        continues = np.ones(len(order), bool)
        continues[offsets[:-1]] = False
        ordered = scores.take(order)
        # Most files list each topic best first already, which leaves only their ties to sort.
        for topic in _topics_of(np.flatnonzero((ordered[1:] > ordered[:-1]) & continues[1:]), offsets):
            span = slice(offsets[topic], offsets[topic + 1])
            best_first = np.argsort(-ordered[span])
            order[span], ordered[span] = order[span][best_first], ordered[span][best_first]
        tied = continues.copy()
        tied[1:] &= ordered[1:] == ordered[:-1]
        misranked = 0 if ranks is None else _misranked_topics(ranks.take(order), offsets, continues, tied)
        _break_ties(order, tied, documents)
        return cls(name, tag, topic_ids, offsets, _take(documents, order), ordered, misranked)

    @classmethod
    def of_parts(cls, name: str, parts: list["Run"]) -> "Run":
        """The parts share no topic. The list is emptied, so that they are freed as they are copied."""
        if len(parts) == 1:
            return replace(parts[0], name=name)
        tag = parts[0].tag
        misranked, documents, scores = sum(part.misranked_topics for part in parts), {}, {}
        while parts:
            part = parts.pop()
            for topic, (start, end) in zip(part.topics, pairwise(part.offsets.tolist()), strict=True):
                documents[topic], scores[topic] = part.documents[start:end], part.scores[start:end]
        topics = tuple(sorted(documents))
        offsets = offsets_of(np.array([len(scores[topic]) for topic in topics]))
        all_scores = np.concatenate([scores.pop(topic) for topic in topics])
        all_documents = pa.concat_arrays([documents.pop(topic) for topic in topics])
        return cls(name, tag, topics, offsets, all_documents, all_scores, misranked)

    @cached_property
    def pair_hashes(self) -> Hashes:
        return hash_pairs(self.topics, self.offsets, self.documents)

    def spans(self, topics: Sequence[str]) -> tuple[Ints, Ints]:
        """For each of these topics, its first line and its number of lines, which is 0 if the run lacks it."""
        places = {topic: index for index, topic in enumerate(self.topics)}
        indexes = np.array([places.get(topic, -1) for topic in topics], np.int64)
        return self.offsets[indexes], np.append(np.diff(self.offsets), 0)[indexes]


def _by_topic(topics: pa.Array) -> tuple[tuple[str, ...], Ints, Ints]:
    """The sorted topic ids, their offsets, and the order of lines that brings each topic's together."""
    stretches = topics if pa.types.is_run_end_encoded(topics.type) else pc.run_end_encode(topics)
    bounds = np.concatenate([[0], to_numpy(stretches.run_ends, np.int64)])
    ids = stretches.values.unique().sort()
    _, topic_of = positions_in(stretches.values, ids)
    by_topic, lengths = np.argsort(topic_of, kind="stable"), np.diff(bounds)
    sizes = np.bincount(topic_of, lengths, len(ids)).astype(np.int64)
    return tuple(ids.to_pylist()), offsets_of(sizes), ranges(bounds[by_topic], lengths[by_topic])


def _topics_of(lines: Ints, offsets: Ints) -> list[int]:
    """The topics that hold any of these sorted lines."""
    topics: list[int] = np.flatnonzero(np.diff(np.searchsorted(lines, offsets))).tolist()
    return topics


def _in_ties(tied: Mask) -> Ints:
    return np.flatnonzero(tied | np.roll(tied, -1))


def _take(documents: pa.Array, lines: Ints) -> pa.StringArray:
    taken = documents.take(to_arrow(lines))
    return taken.dictionary_decode() if pa.types.is_dictionary(taken.type) else taken


def _break_ties(order: Ints, tied: Mask, documents: pa.Array) -> None:
    """Sort by document id each stretch of lines with one score. `tied` marks all of a stretch but its first line."""
    places = _in_ties(tied)
    lines = order[places]
    columns = [to_arrow(np.cumsum(~tied[places])), _take(documents, lines)]
    ties = pa.RecordBatch.from_arrays(columns, names=["stretch", "document"])
    by_document = pc.sort_indices(ties, [("stretch", "ascending"), ("document", "descending")])
    order[places] = lines[to_numpy(by_document, np.int64)]


def _misranked_topics(ranks: Ints, offsets: Ints, continues: Mask, tied: Mask) -> int:
    """Count the topics in which a line has a better rank than one with a higher score."""
    if not ((ranks[1:] < ranks[:-1]) & continues[1:]).any():
        return 0
    # Among lines with one score, the first stands for their best rank and the last for their worst.
    best, worst = ranks.copy(), ranks.copy()
    if len(places := _in_ties(tied)):
        starts = np.flatnonzero(~tied[places])
        best[places[starts]] = np.minimum.reduceat(ranks[places], starts)
        worst[places[np.append(starts[1:], 0) - 1]] = np.maximum.reduceat(ranks[places], starts)
    overtakes = (best[1:] < worst[:-1]) & continues[1:] & ~tied[1:]
    return len(_topics_of(np.flatnonzero(overtakes) + 1, offsets))


@dataclass(frozen=True, eq=False)
class RunSet:
    """Many runs over the same topics, with each pair known by a number. Grades and pools are arrays over those."""

    names: tuple[str, ...]
    topics: tuple[str, ...]
    lines: PairNumbers
    """Every ranking, one after another: run by run, and within a run topic by topic."""
    offsets: Ints
    """Run `r` ranks `lines[offsets[i]:offsets[i + 1]]` for topic `t`, where `i = r * len(topics) + t`."""
    pair_topics: PairNumbers
    """The topic index of each pair."""
    pair_documents: pa.StringArray

    @classmethod
    def build(cls, runs: Iterable[Run], topics: Sequence[str]) -> "RunSet":
        """Number the runs' pairs. Lines for other topics are left out."""
        kept = [(run.name, run.documents, *run.spans(topics)) for run in stoppable(runs)]
        shape, all_ids = (len(kept), len(topics)), [ids for _, ids, *_ in kept]
        starts, lengths = (np.array([each[column] for each in kept], np.int64).reshape(shape) for column in (2, 3))
        offsets = offsets_of(lengths.ravel())
        lines = np.empty(offsets[-1], np.int32)
        nothing = to_strings([])
        documents, first = [], 0
        # Topic by topic, so that the table of ids is small enough for the processor's cache.
        for topic in stoppable(range(len(topics))):
            sizes = lengths[:, topic].tolist()
            rankings = map(pa.Array.slice, all_ids, starts[:, topic].tolist(), sizes)
            encoded = pa.concat_arrays([nothing, *rankings]).dictionary_encode()
            numbers, done = to_numpy(encoded.indices, np.int32) + first, 0
            for start, size in zip(offsets[topic : -1 : len(topics)].tolist(), sizes, strict=True):
                lines[start : start + size] = numbers[done : done + size]
                done += size
            documents.append(encoded.dictionary)
            first += len(encoded.dictionary)
        pair_topics = np.repeat(np.arange(len(topics), dtype=np.int32), [len(ids) for ids in documents])
        names = tuple(name for name, *_ in kept)
        return cls(names, tuple(topics), lines, offsets, pair_topics, pa.concat_arrays([nothing, *documents]))

    @property
    def pair_count(self) -> int:
        return len(self.pair_topics)

    def ranking(self, run: int, topic: int) -> PairNumbers:
        index = run * len(self.topics) + topic
        return self.lines[self.offsets[index] : self.offsets[index + 1]]

    def numbers(self, topic: int, documents: Sequence[str]) -> PairNumbers:
        """The numbers of a topic's pairs; -1 for a pair that has none."""
        table = PairTable(np.full(len(documents), topic), to_strings(documents))
        return self._look_up(table, [topic])

    def _look_up(self, table: PairTable, topics: Sequence[int]) -> PairNumbers:
        checkpoint()
        known = np.flatnonzero(np.isin(self.pair_topics, topics))
        found, places = table.find(self.pair_topics[known], self.pair_documents.take(to_arrow(known)))
        checkpoint()
        numbers = np.full(len(table.first_places), -1, np.int32)
        numbers[places] = known[found]
        return numbers[table.first_places]

    def with_pairs_of(self, documents: Mapping[int, Sequence[str]]) -> tuple["RunSet", dict[int, PairNumbers]]:
        """A set in which these pairs have numbers too, retrieved or not, and those numbers. Old numbers stay."""
        sizes = np.array([len(ids) for ids in documents.values()], np.int64)
        topics, ids = np.repeat(np.array(list(documents), np.int32), sizes), to_strings(chain(*documents.values()))
        table = PairTable(topics, ids)
        numbers, first = self._look_up(table, list(documents)), table.first_places
        added = np.flatnonzero((numbers < 0) & (first == np.arange(len(first))))
        numbers[added] = self.pair_count + np.arange(len(added))
        by_topic = dict(zip(documents, np.split(numbers[first], sizes.cumsum()), strict=False))
        if not len(added):
            return self, by_topic
        pair_topics = np.append(self.pair_topics, topics[added])
        pair_documents = pa.concat_arrays([self.pair_documents, ids.take(to_arrow(added))])
        return RunSet(self.names, self.topics, self.lines, self.offsets, pair_topics, pair_documents), by_topic

    def graded(self, qrels: Qrels) -> tuple["RunSet", Grades]:
        """A set that numbers every graded pair of its topics, and the grade of each pair or `UNJUDGED`."""
        of_topics = {index: qrels[topic] for index, topic in enumerate(self.topics) if qrels.get(topic)}
        runs, numbers = self.with_pairs_of({index: list(of_topic) for index, of_topic in of_topics.items()})
        grades = np.full(runs.pair_count, UNJUDGED, np.int16)
        for index, of_topic in of_topics.items():
            grades[numbers[index]] = list(of_topic.values())
        return runs, grades

    def select(self, names: Sequence[str]) -> "RunSet":
        """Only these runs, in this order, with the same pair numbers."""
        width = len(self.topics)
        starts = [self.names.index(name) * width for name in names]
        lines = np.concatenate(
            [self.lines[:0], *(self.lines[self.offsets[i] : self.offsets[i + width]] for i in starts)]
        )
        offsets = np.concatenate([[0], *(np.diff(self.offsets[i : i + width + 1]) for i in starts)]).cumsum()
        return RunSet(tuple(names), self.topics, lines, offsets, self.pair_topics, self.pair_documents)

    def parts(self) -> Iterator["RunSet"]:
        """A few runs at a time, with the same pair numbers. There is always one part, if only of no runs.

        Arrays over all the lines would each be fresh memory, which is slow, and work on one cannot be stopped.
        """
        width, size = len(self.topics), max(_LINES_AT_ONCE * len(self.names) // max(len(self.lines), 1), 1)
        for first in stoppable(range(0, len(self.names) or 1, size)):
            offsets = self.offsets[first * width : (first + size) * width + 1]
            lines = self.lines[offsets[0] : offsets[-1]]
            yield replace(self, names=self.names[first : first + size], lines=lines, offsets=offsets - offsets[0])

    def top(self, depth: int) -> "RunSet":
        """Each ranking cut off below this rank, with the same pair numbers."""
        lengths = np.minimum(np.diff(self.offsets), min(depth, len(self.lines)))
        return self.with_rankings(self.lines.take(ranges(self.offsets[:-1], lengths)), offsets_of(lengths))

    def with_rankings(self, lines: PairNumbers, offsets: Ints) -> "RunSet":
        """Other rankings for the same runs, topics and pair numbers."""
        checkpoint()
        return RunSet(self.names, self.topics, lines, offsets, self.pair_topics, self.pair_documents)
