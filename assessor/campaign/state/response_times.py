"""How quickly the runs' queries were answered."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from assessor.model import id_order
from assessor.store.database import Transaction
from assessor.store.queries.runs import load_times

TIME_COLUMNS = ("run", "topic", "milliseconds")


class Speed(NamedTuple):
    mean_ms: float
    p95_ms: float
    queries_per_second: float | None
    """When they are asked one after another."""


def time_rows(transaction: Transaction) -> list[tuple[str, str, float]]:
    times = load_times(transaction)
    return [(run, topic, times[run][topic]) for run in sorted(times) for topic in sorted(times[run], key=id_order)]


def load_speeds(transaction: Transaction, topics: Collection[str]) -> dict[str, Speed]:
    """Of the runs that have a time for any of these topics."""
    speeds = {}
    for run, milliseconds in load_times(transaction).items():
        if times := [milliseconds[topic] for topic in topics if topic in milliseconds]:
            mean = float(np.mean(times))
            speeds[run] = Speed(mean, float(np.percentile(times, 95)), 1000 / mean if mean else None)
    return speeds


def speed_columns(speeds: Mapping[str, Speed]) -> tuple[str, ...]:
    """A table has them only if some run has times."""
    return Speed._fields if speeds else ()


def speed_cells(speeds: Mapping[str, Speed], run: str) -> tuple[float | None, ...]:
    return speeds.get(run) or (None,) * len(speed_columns(speeds))
