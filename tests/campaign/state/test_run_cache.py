from threading import Event

import pytest

from assessor.campaign.state.run_cache import RunCache
from assessor.errors import Cancelled
from assessor.stopping import run_until

pytestmark = pytest.mark.engines("file")


def between_the_runs(monkeypatch, act):
    """Acts once, when the first run has been read."""
    read, acts = RunCache._parquet, [act]

    def read_and_act(cache, record):
        parquet = read(cache, record)
        while acts:
            acts.pop()()
        return parquet

    monkeypatch.setattr(RunCache, "_parquet", read_and_act)


def test_others_can_write_while_the_runs_are_read_and_a_removed_run_is_noticed(small, monkeypatch):
    between_the_runs(monkeypatch, lambda: small.runs.remove("up"))
    assert small._context.run_cache.run_set(["2"]).names == ("down",)


def test_reading_the_runs_can_be_stopped_and_begun_again(small, monkeypatch):
    stop, cache = Event(), small._context.run_cache
    between_the_runs(monkeypatch, stop.set)
    with pytest.raises(Cancelled):
        run_until(stop, lambda: cache.run_set(["2"]))
    assert cache.run_set(["2"]).names == ("down", "up")
