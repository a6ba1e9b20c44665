from threading import Event, Lock

import pytest

from assessor.errors import AssessorError, Cancelled
from assessor.formats.io.output import write_text
from assessor.stopping import checkpoint, holding, run_until, stoppable


def test_work_ends_at_the_next_checkpoint_even_if_it_puts_up_with_errors_and_then_cleans_up():
    stop, done = Event(), []

    def work():
        try:
            for number in stoppable(range(5)):
                done.append(number)
                if number == 1:
                    stop.set()
        except AssessorError:
            done.append("went on")
        finally:
            checkpoint()
            done.append("cleaned up")

    with pytest.raises(Cancelled):
        run_until(stop, work)
    assert done == [0, 1, "cleaned up"]
    assert list(stoppable("ab")) == ["a", "b"]


def test_the_wait_for_a_lock_can_be_stopped():
    stop, lock = Event(), Lock()
    stop.set()
    with lock, pytest.raises(Cancelled):
        run_until(stop, holding(lock).__enter__)


@pytest.mark.engines("file")
def test_work_that_has_changed_something_is_not_reported_as_cancelled(campaign, tmp_path):
    stop = Event()

    def after(change):
        change()
        stop.set()
        return list(stoppable("a"))

    for change in (lambda: campaign.configure(guidelines="Be kind."), lambda: write_text(tmp_path / "a", ["b"])):
        stop.clear()
        assert run_until(stop, lambda change=change: after(change)) == ["a"]
