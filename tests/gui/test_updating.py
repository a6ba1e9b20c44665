from threading import Event

import pytest

from assessor.campaign.state.run_cache import RunCache
from tests.building import write_qrels
from tests.gui.organizing import show_quality_tab

UPDATING = "Updating…"


@pytest.mark.parametrize(("step", "tab"), [("Results", None), ("Pool", None), ("Quality", "Soundness")])
def test_old_figures_are_marked_while_new_ones_are_worked_out(user, small, tmp_path, monkeypatch, step, tab):
    small.qrels.add(write_qrels(tmp_path / "qrels", {"1": {"d0": 1}, "2": {"d9": 1}}), assessor="ana")
    user.open(small, step)
    if tab:
        show_quality_tab(user, tab)
    assert UPDATING not in user.text()

    loaded, load = Event(), RunCache.run_set
    monkeypatch.setattr(RunCache, "run_set", lambda *given: loaded.wait() and load(*given))
    small.topics.set_aside("2")
    try:
        user.window.view.catch_up()
        user.qtbot.waitUntil(lambda: UPDATING in user.text(), timeout=10_000)
    finally:
        loaded.set()
    user.settle()
    assert UPDATING not in user.text()
