from threading import Event

import pytest
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from assessor.errors import Cancelled
from assessor.gui.work import Loader, run_task
from assessor.stopping import checkpoint


def busy(ended, rounds=1000):
    for _ in range(rounds):
        checkpoint()
        Event().wait(0.005)
    ended.append(True)


def test_stopping_a_loader_ends_its_job_unless_that_writes_and_it_can_load_again(qtbot):
    parent, ended, shown = QObject(), [], []
    reader, writer = Loader(parent), Loader(parent, writes=True)
    reader.load(lambda: busy(ended), shown.append)
    reader.stop()
    assert not ended
    writer.load(lambda: busy(ended, 5), shown.append)
    writer.stop()
    assert (ended, shown) == ([True], [])
    reader.load(lambda: busy(ended, 2), shown.append)
    reader.finish()
    assert (ended, shown) == ([True, True], [None])


def test_cancel_stops_a_task_that_reports_no_progress(qtbot):
    timer, ended = QTimer(interval=10), []
    timer.timeout.connect(lambda: (dialog := QApplication.activeModalWidget()) and dialog.reject())
    timer.start()
    with pytest.raises(Cancelled):
        run_task(None, "Working", lambda _: busy(ended))
    timer.stop()
    assert not ended
