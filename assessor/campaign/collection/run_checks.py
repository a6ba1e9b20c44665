"""One report over all runs: what an organizer should know before pooling them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from assessor.campaign.collection.document_ids import notes_on_runs, top_documents
from assessor.campaign.state.context import Context
from assessor.campaign.state.frames import frame
from assessor.campaign.state.pool_depth import PoolDepth
from assessor.campaign.state.response_times import Speed, load_speeds, speed_cells, speed_columns
from assessor.campaign.state.topic_state import Setup
from assessor.model import counted, examples, id_order
from assessor.ranking import Run
from assessor.stopping import checkpoint, stoppable
from assessor.store.queries.documents import pooled_and_empty, pooled_without_text
from assessor.store.queries.pool import load_rounds
from assessor.store.queries.run_lines import ranking_digest
from assessor.store.queries.runs import RunRecord, load_records

if TYPE_CHECKING:
    from pandas import DataFrame

DEPTH_BEFORE_POOLING = 10


@dataclass(frozen=True, eq=False)
class Intake:
    table: "DataFrame"
    """A row per run. Its counts are of topics."""
    findings: list[str]


@dataclass(frozen=True)
class _Shape:
    lengths: Mapping[str, int]
    tied_topics: frozenset[str]
    """Where the last document inside the cutoff has the same score as the first outside."""
    ranking_digest: str
    top_documents: list[str]

    @classmethod
    def of(cls, run: Run, depth: int) -> "_Shape":
        lengths = np.diff(run.offsets)
        deeper = np.flatnonzero(lengths > depth)
        first_outside = run.offsets[deeper] + depth
        tied = deeper[run.scores[first_outside - 1] == run.scores[first_outside]]
        by_topic = dict(zip(run.topics, lengths.tolist(), strict=True))
        tied_topics = frozenset(run.topics[index] for index in tied.tolist())
        return cls(by_topic, tied_topics, ranking_digest(run), top_documents(run))


@dataclass(frozen=True)
class _Checked:
    record: RunRecord
    missing: list[str]
    unknown: list[str]
    depths: list[int]
    tied: int
    same_as: list[str]


class RunChecker:
    """Reads each run once per depth, however often the report is asked for."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._shapes: dict[tuple[str, int], _Shape] = {}

    def report(self, depth: int | None) -> Intake:
        setup = self._context.setup()
        with self._context.database.read() as transaction:
            records, rounds = load_records(transaction), load_rounds(transaction)
            speeds = load_speeds(transaction, setup.topics_in_use)
        with self._context.database.read() as transaction:
            without_text = pooled_without_text(transaction)
        checkpoint()
        with self._context.database.read() as transaction:
            empty = pooled_and_empty(transaction)
        cutoff = depth or PoolDepth.of(rounds, setup.topics_in_use).usual or DEPTH_BEFORE_POOLING
        shapes = {name: self._shape(record, cutoff) for name, record in stoppable(records.items())}
        alike = defaultdict(list)
        for name, shape in shapes.items():
            alike[shape.ranking_digest].append(name)
        checked = [_check(records[name], shape, alike[shape.ranking_digest], setup) for name, shape in shapes.items()]
        findings = notes_on_runs(self._context.database, {name: shape.top_documents for name, shape in shapes.items()})
        findings += [*_run_findings(checked, cutoff, setup), *_text_findings(without_text, empty)]
        findings += [f"These runs rank identically: {examples(names, 6)}." for names in alike.values() if names[1:]]
        return Intake(_table(checked, cutoff, speeds), findings)

    def _shape(self, record: RunRecord, depth: int) -> _Shape:
        key = record.digest, depth
        if key not in self._shapes:
            self._shapes[key] = _Shape.of(self._context.run_cache.load(record.name), depth)
        return self._shapes[key]


def _check(record: RunRecord, shape: _Shape, alike: Collection[str], setup: Setup) -> _Checked:
    return _Checked(
        record,
        missing=[topic for topic in setup.topics_in_use if topic not in shape.lengths],
        unknown=[topic for topic in shape.lengths if topic not in setup.topics],
        depths=[shape.lengths[topic] for topic in setup.topics_in_use if topic in shape.lengths],
        tied=len(shape.tied_topics.intersection(setup.topics_in_use)),
        same_as=[name for name in alike if name != record.name],
    )


def _table(checked: Collection[_Checked], cutoff: int, speeds: Mapping[str, Speed]) -> "DataFrame":
    columns = ("run", "group", "priority", "topics", "missing", "unknown", "min_depth", "max_depth")
    rows = [
        (
            *(run.record.name, run.record.group_name, run.record.priority),
            *(len(run.depths), len(run.missing), len(run.unknown)),
            *(min(run.depths, default=None), max(run.depths, default=None)),
            *(run.tied, run.record.misranked_topics, examples(run.same_as)),
            *speed_cells(speeds, run.record.name),
        )
        for run in checked
    ]
    return frame((*columns, f"tied_at_{cutoff}", "misranked", "same_as", *speed_columns(speeds)), rows)


def _run_findings(checked: Collection[_Checked], cutoff: int, setup: Setup) -> Iterator[str]:
    def topics(ids: Iterator[str]) -> str:
        distinct = sorted(set(ids), key=id_order)
        return f"{counted(len(distinct), 'topic')} ({setup.listed(distinct)})"

    missing = topics(topic for run in checked for topic in run.missing)
    unknown = topics(topic for run in checked for topic in run.unknown)
    for what, runs in (
        (f"No lines for some of {missing}, which score 0", [run for run in checked if run.missing]),
        (f"Lines for {unknown} that the campaign lacks", [run for run in checked if run.unknown]),
        (
            f"Fewer than {cutoff} documents for a topic",
            [run for run in checked if min(run.depths, default=cutoff) < cutoff],
        ),
        (f"Ties across rank {cutoff}, where document ids decide", [run for run in checked if run.tied]),
        ("Ranks that disagree with the scores, which decide", [run for run in checked if run.record.misranked_topics]),
    ):
        if runs:
            yield f"{what}: {examples(run.record.name for run in runs)}."


def _text_findings(without_text: Collection[str], empty: Collection[str]) -> Iterator[str]:
    if without_text:
        waiting = counted(len(without_text), "pooled document")
        yield f"{waiting} without text, waiting outside the queue: {examples(without_text)}."
    if empty:
        yield f"{counted(len(empty), 'pooled document')} with nothing to show: {examples(empty)}."
