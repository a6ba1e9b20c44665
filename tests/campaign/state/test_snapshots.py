from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from assessor.campaign.state import snapshots


def test_readers_that_meet_a_change_together_load_the_campaign_once(small, monkeypatch):
    together, loads = Barrier(2, timeout=30), []
    load_version, load_states = snapshots.load_version, snapshots.load_states
    small.topics.set_aside("2")
    monkeypatch.setattr(snapshots, "load_version", lambda *given: (load_version(*given), together.wait())[0])
    monkeypatch.setattr(snapshots, "load_states", lambda *given: loads.append(1) or load_states(*given))
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(lambda _: small.pool.pairs(), range(2))
    assert (len(loads), len(first), first) == (1, 6, second)
