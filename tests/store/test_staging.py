"""Writes that are prepared beforehand, while others go on writing."""

from contextlib import contextmanager
from threading import Event

import pytest

from assessor import Campaign
from assessor.campaign.backups import back_up
from assessor.campaign.pool import adding
from assessor.campaign.team import handing_out
from assessor.errors import Cancelled
from assessor.stopping import run_until
from assessor.store import staging
from assessor.store.queries.team import load_assignments


@pytest.fixture
def meanwhile(monkeypatch):
    """Functions to call once, when a write has been prepared and is about to begin."""
    pending, staged_write = [], staging.staged_write
    monkeypatch.setattr(staging, "_ROWS_AT_ONCE", 1)

    @contextmanager
    def interrupted(database, *staged):
        def take_turn(connection):
            del database.take_turn
            while pending:
                pending.pop(0)()
            database.take_turn(connection)

        database.take_turn = take_turn
        with staged_write(database, *staged) as transaction:
            yield transaction

    for module in (adding, handing_out):
        monkeypatch.setattr(module, "staged_write", interrupted)
    return pending


def primaries(campaign):
    with campaign._context.database.read() as transaction:
        names = {each.id: each.name for each in campaign.assessors()}
        return {each[:2]: names[each.primary_id] for each in load_assignments(transaction, ["1", "2"])}


def pairs(topics, numbers):
    return [(topic, f"d{number}") for topic in topics for number in numbers]


def check_sums(campaign):
    if campaign.path:
        back_up(campaign)


def test_a_pair_that_is_graded_meanwhile_stays_with_its_assessor(small, meanwhile):
    desk = small.desk("ben")
    meanwhile.append(lambda: desk.grade(2, pair=("1", "d0")))
    assert small.team.assign("ana").gained == {"ana": 11}
    assert primaries(small) == dict.fromkeys(pairs("12", "012789"), "ana") | {("1", "d0"): "ben"}
    small.team.hand_on("ana", to="ben")
    meanwhile.append(lambda: desk.grade(1, pair=("2", "d9")))
    small.team.clear_assignments()
    assert primaries(small) == {("1", "d0"): "ben", ("2", "d9"): "ben"}
    check_sums(small)


def test_a_round_takes_account_of_a_grade_and_of_another_round_that_come_meanwhile(small, location, meanwhile):
    small.team.assign("ana")
    desk = small.desk("ben")
    meanwhile.append(lambda: desk.grade(2, pair=("1", "d3")))
    summary = small.pool.add_depth(4)
    assert (summary.number, summary.new_pairs, summary.to_judge) == (2, 4, 3)
    with Campaign.open(location) as other:
        meanwhile.append(lambda: other.pool.add_depth(5, topics=["1"]))
        summary = small.pool.add_depth(5)
        assert (summary.number, summary.new_by_topic) == (4, {"1": 0, "2": 2})
        assert primaries(small) == dict.fromkeys(pairs("12", range(10)), "ana") | {("1", "d3"): "ben"}
        meanwhile.append(other.pool.withdraw_last_round)
        small.pool.withdraw_last_round()
    assert small.pool.pairs() == pairs("12", "01236789")
    check_sums(small)


def test_a_write_that_fails_or_is_cancelled_changes_nothing_and_later_ones_are_summed(small, monkeypatch):
    def fail(transaction):
        raise Cancelled

    stop = Event()
    with monkeypatch.context() as patch:
        patch.setattr(adding, "advance_revision", fail)
        with pytest.raises(Cancelled):
            small.pool.add_depth(5)
    stop.set()
    with pytest.raises(Cancelled):
        run_until(stop, lambda: small.pool.add_depth(5))
    assert small.pool.pairs() == pairs("12", "012789")
    assert small.pool.add_depth(4).pool_size == 16
    check_sums(small)
