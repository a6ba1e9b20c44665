"""Runs as arrays, in the one ranking order that pooling and scoring share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from assessor.model import Qrels

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
PairNumbers = NDArray[np.int32]
Grades = NDArray[np.int16]
"""One grade per pair number."""

UNJUDGED = np.iinfo(np.int16).min


@dataclass(frozen=True, eq=False)
class Run:
    """One system's lines. Topics are in id order; `topics[t]` has the lines `offsets[t]:offsets[t + 1]`, best first."""

    name: str
    tag: str
    topics: tuple[str, ...]
    offsets: Ints
    documents: pa.StringArray
    scores: Floats
    misranked_topics: int = 0
    """In how many topics the file's rank column contradicts its scores."""

    @classmethod
    def from_lines(
        cls, name: str, tag: str, topics: pa.Array, documents: pa.Array, scores: Floats, ranks: Ints | None = None
    ) -> "Run":
        """Order lines by score descending, then document id descending by bytes. Pairs must be distinct."""
        lines = pa.table({"topic": topics, "document": documents, "score": scores})
        order = pc.sort_indices(lines, [("topic", "ascending"), ("score", "descending"), ("document", "descending")])
        spans = pc.run_end_encode(topics.take(order))
        offsets = np.concatenate([[0], spans.run_ends.to_numpy()]).astype(np.int64)
        positions = order.to_numpy()
        scores = scores[positions]
        misranked = 0
        if ranks is not None:
            topic_of = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
            contradicts = (np.diff(ranks[positions]) < 0) & (np.diff(scores) < 0) & (np.diff(topic_of) == 0)
            misranked = len(np.unique(topic_of[1:][contradicts]))
        return cls(name, tag, tuple(spans.values.to_pylist()), offsets, documents.take(order), scores, misranked)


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
        names: list[str] = []
        rankings: list[list[pa.Array]] = [[] for _ in topics]
        for run in runs:
            names.append(run.name)
            spans = dict(zip(run.topics, zip(run.offsets, run.offsets[1:], strict=False), strict=True))
            for of_topic, topic in zip(rankings, topics, strict=True):
                start, end = spans.get(topic, (0, 0))
                of_topic.append(run.documents[start:end])
        lengths = np.array([[len(ranking) for ranking in of_topic] for of_topic in rankings], np.int64)
        lengths = lengths.reshape(len(topics), len(names))
        offsets = np.concatenate([[0], lengths.T.ravel().cumsum()])
        lines = np.empty(offsets[-1], np.int32)
        documents, first = [], 0
        for topic_index, of_topic in enumerate(rankings):
            encoded = pa.concat_arrays([pa.array([], pa.string()), *of_topic]).dictionary_encode()
            parts = np.split(encoded.indices.to_numpy() + first, lengths[topic_index].cumsum())
            for start, part in zip(offsets[topic_index : -1 : len(topics)], parts, strict=False):
                lines[start : start + len(part)] = part
            documents.append(encoded.dictionary)
            first += len(encoded.dictionary)
        pair_topics = np.repeat(np.arange(len(topics), dtype=np.int32), [len(ids) for ids in documents])
        pair_documents = pa.concat_arrays([pa.array([], pa.string()), *documents])
        return cls(tuple(names), tuple(topics), lines, offsets, pair_topics, pair_documents)

    @property
    def pair_count(self) -> int:
        return len(self.pair_topics)

    def ranking(self, run: int, topic: int) -> PairNumbers:
        index = run * len(self.topics) + topic
        return self.lines[self.offsets[index] : self.offsets[index + 1]]

    def numbers(self, topic: int, documents: Sequence[str]) -> PairNumbers:
        """The numbers of a topic's pairs; -1 for a pair that has none."""
        known = np.flatnonzero(self.pair_topics == topic)
        found = pc.index_in(pa.array(documents, pa.string()), self.pair_documents.take(known))
        numbers: PairNumbers = np.append(known, -1)[found.fill_null(-1).to_numpy()].astype(np.int32)
        return numbers

    def with_pairs(self, topic: int, documents: Sequence[str]) -> tuple["RunSet", PairNumbers]:
        """A set in which these pairs have numbers too, retrieved or not, and those numbers. Old numbers stay."""
        numbers = self.numbers(topic, documents)
        unknown = np.flatnonzero(numbers < 0)
        if not len(unknown):
            return self, numbers
        numbers[unknown] = self.pair_count + np.arange(len(unknown))
        pair_topics = np.append(self.pair_topics, np.full(len(unknown), topic, np.int32))
        added = pa.array([documents[index] for index in unknown.tolist()], pa.string())
        pair_documents = pa.concat_arrays([self.pair_documents, added])
        return RunSet(self.names, self.topics, self.lines, self.offsets, pair_topics, pair_documents), numbers

    def graded(self, qrels: Qrels) -> tuple["RunSet", Grades]:
        """A set that numbers every graded pair of its topics, and the grade of each pair or `UNJUDGED`."""
        runs, found = self, []
        for topic_index, topic in enumerate(self.topics):
            of_topic = qrels.get(topic, {})
            runs, numbers = runs.with_pairs(topic_index, list(of_topic))
            found.append((numbers, list(of_topic.values())))
        grades = np.full(runs.pair_count, UNJUDGED, np.int16)
        for numbers, values in found:
            grades[numbers] = values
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

    def top(self, depth: int) -> "RunSet":
        """Each ranking cut off below this rank, with the same pair numbers."""
        lengths = np.minimum(np.diff(self.offsets), min(depth, len(self.lines)))
        return self.with_rankings(self.lines.take(_ranges(self.offsets[:-1], lengths)), _offsets(lengths))

    def with_rankings(self, lines: PairNumbers, offsets: Ints) -> "RunSet":
        """Other rankings for the same runs, topics and pair numbers."""
        return RunSet(self.names, self.topics, lines, offsets, self.pair_topics, self.pair_documents)


def _offsets(lengths: Ints) -> Ints:
    return np.concatenate([[0], lengths.cumsum()])


def _ranges(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each, one after another."""
    offsets = _offsets(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
