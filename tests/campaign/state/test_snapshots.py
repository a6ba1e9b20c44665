import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from threading import Barrier, Event

import pytest

from assessor import Campaign
from assessor.campaign.state import snapshots
from assessor.campaign.state.topic_state import load_setup, load_states
from assessor.errors import Cancelled
from assessor.stopping import run_until
from assessor.store.bulk import BatchSize
from assessor.store.database import Database
from tests.building import write, write_documents, write_qrels


@pytest.fixture
def loads(monkeypatch):
    """The topics that snapshots have loaded, a list for each transaction."""
    found = []

    def noting(transaction, setup, topics):
        found.extend([list(topics)] if topics else [])
        return load_states(transaction, setup, topics)

    monkeypatch.setattr(snapshots, "load_states", noting)
    return found


def told(states):
    return [
        (
            *(each.id, each.pooled, each.models_only, each.assignments, each.by_assessor, each.fingerprints),
            *(each.finders, each.qrels, each.to_judge, each.people, each.in_training),
            {who: each.share_of(who) for who in each.setup.assessors},
        )
        for each in states.values()
    ]


def read_at_once(campaign):
    with campaign._context.database.read() as transaction:
        setup = load_setup(transaction)
        return told(load_states(transaction, setup, setup.topics_in_use))


def current(campaign):
    return campaign._context.snapshots.current()


def test_readers_that_meet_a_change_together_load_the_campaign_once(small, location, loads):
    together = Barrier(2, timeout=30)
    with Campaign.open(location) as reader, ThreadPoolExecutor(2) as threads:
        loads.clear()
        first, second = threads.map(lambda _: (together.wait(), reader.pool.pairs())[1], range(2))
    assert (loads, len(first), first) == ([["1", "2"]], 12, second)


def test_another_window_loads_only_what_a_write_changed_and_misses_nothing(small, location, loads, tmp_path):
    same = write_documents(tmp_path / "same.jsonl", {"d1": "Text of d0."})

    def merge_a_grade():
        with Campaign.open(small.packets.write("ben", tmp_path / "ben.assessor").file) as packet:
            packet.desk("ben").grade(1, pair=("2", "d2"))
        small.packets.merge(tmp_path / "ben.assessor")

    writes = [
        ("1", lambda: small.desk("ana").grade(2, pair=("1", "d0"))),
        ("", lambda: small.runs.prioritize("up", 2)),
        ("", lambda: small.runs.remove("down")),
        ("", lambda: small.configure(name="Another", allow_search=True)),
        ("2", lambda: small.desk("ben").grade_found(("2", "d5"), 3)),
        ("2", lambda: small.team.set_aside("ben")),
        ("2", lambda: small.team.restore("ben")),
        ("2", lambda: small.team.set_aside("ana")),
        ("2", lambda: small.team.restore("ana")),
        ("", lambda: small.team.rename("ana", "anna")),
        ("1", lambda: small.team.assign_topics("ben", ["1"])),
        ("12", lambda: small.pool.add_depth(5, topics=["1"], models_only=True)),
        ("1", small.pool.withdraw_last_round),
        ("1", small.team.clear_assignments),
        ("", lambda: small.topics.edit(replace(small.topics.get("2"), title="kilns"), meaning_changed=True)),
        ("", lambda: small.topics.set_aside("2")),
        ("2", lambda: small.topics.restore("2")),
        ("3", lambda: small.topics.add(write(tmp_path / "more.tsv", "3\tkettles\n"))),
        ("12", lambda: small.qrels.add(write_qrels(tmp_path / "q", {"1": {"d7": 1, "d4": 2}}), assessor="carl")),
        ("1", lambda: small.adjudication.decide(small.adjudication.dispute("1", "d7"), 3)),
        ("1", lambda: small.training.add("1", "d0", "It is about ponds.", grade=1)),
        ("", lambda: small.training.remove([("1", "d0")])),
        ("1", lambda: small.qrels.add(write_qrels(tmp_path / "b", {"1": {"d8": 1}}), assessor="old", base=True)),
        ("", lambda: small.configure(base_sample=1.0)),
        ("", lambda: small.configure(guidelines="Be strict.", meaning_changed=True)),
        ("12", lambda: small.team.assign("anna")),
        ("12", lambda: small.team.hand_on("anna", to="ben")),
        ("12", lambda: small.pool.add_depth(4)),
        ("2", lambda: small.desk("ben").cannot_judge("Blurred.", pair=("2", "d1"))),
        ("2", lambda: small.team.reassign([("2", "d1")], "anna")),
        ("2", lambda: small.team.requeue([("2", "d1")])),
        ("2", merge_a_grade),
        ("2", lambda: small.desk("ben").later(pair=("2", "d2"))),
        ("2", lambda: small.desk("ben").undo()),
        ("123", lambda: small.configure(shown_fields=["title"])),
        ("123", lambda: small.configure(shown_fields=["text"])),
        ("123", lambda: small.documents.add(same, replace=True)),
        ("123", lambda: small.configure(judge_duplicates_once=False)),
        ("123", lambda: small.team.join("anna", "ben")),
    ]
    with Campaign.open(location) as window:
        told(current(window).states)
        for number, (changed, make) in enumerate(writes):
            make()
            loads.clear()
            assert told(current(window).states) == read_at_once(window), number
            assert "".join(topic for each in loads for topic in each) == changed, number


def test_loading_stops_when_nobody_waits_for_it(small, location, loads, monkeypatch):
    monkeypatch.setattr(snapshots, "topics_at_once", lambda: BatchSize(1, 1))
    stop = Event()
    stop.set()
    with Campaign.open(location) as window:
        loads.clear()
        with pytest.raises(Cancelled):
            run_until(stop, window.status)
        assert (loads, window.status().pooled) == ([["1"], ["1"], ["2"]], 12)


@pytest.mark.engines("file")
def test_what_is_derived_is_kept_and_a_reader_that_is_far_behind_loads_all(small, location, loads, monkeypatch):
    with Campaign.open(location) as window:
        before = current(window)
        small.runs.prioritize("up", 2)
        small.topics.edit(replace(small.topics.get("2"), title="kilns"))
        after = current(window)
        assert [after.states[each] is before.states[each] for each in "12"] == [True, False]
        monkeypatch.setattr("assessor.store.revisions._LONGEST", 80)
        small.pool.add_depth(4, topics=["1"])
        small.runs.prioritize("up", 3)
        loads.clear()
        assert (told(current(window).states), loads) == (read_at_once(window), [["1", "2"]])


@pytest.mark.parametrize("writes", [5, 1000])
def test_writes_get_in_between_the_short_reads_and_the_result_is_of_one_moment(
    small, location, loads, monkeypatch, writes
):
    desk, made, read = small.desk("ana"), [], Database.read
    monkeypatch.setattr(snapshots, "topics_at_once", lambda: BatchSize(1, 1))
    monkeypatch.setattr(snapshots, "ENTRIES_AT_ONCE", 1)

    @contextmanager
    def after_a_write(database):
        if database is window._context.database and len(made) < writes:
            made.append(number := len(made))
            desk.grade(number % 4, pair=("1", "d0"))
            if number == 2:
                small.pool.add_depth(4, topics=["1"])
            elif number == 1:
                small.topics.set_aside("2")
                small.topics.restore("2")
            else:
                desk.grade(number % 4, pair=("2", "d0"))
                desk.grade(number % 4, pair=("2", "d1"))
        with read(database) as transaction:
            yield transaction

    with Campaign.open(location) as window:
        window.export_lines("topics")
        monkeypatch.setattr(Database, "read", after_a_write)
        snapshot = current(window)
        writes = 0
        assert (snapshot.version, told(snapshot.states)) == (window.version(), read_at_once(window))
    assert 5 <= len(made) < 100


@pytest.mark.engines("file")
def test_a_copy_with_the_same_entries_in_another_order_is_loaded_anew(small, location, tmp_path):
    small.desk("ana"), small.desk("ben")
    copy = shutil.copy(location, tmp_path / "copy.assessor")
    with Campaign.open(copy) as other:
        other.desk("ben").grade(3, pair=("2", "d0"))
        small.desk("ana").grade(1, pair=("1", "d0"))
        other.packets.merge(location)
    assert small.qrels.grades() == {"1": {"d0": 1}}
    shutil.copy(copy, location)
    assert small.qrels.grades() == {"1": {"d0": 1}, "2": {"d0": 3}}
