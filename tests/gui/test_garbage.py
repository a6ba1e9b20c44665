import gc
import subprocess
import sys
import threading
import weakref

from PySide6.QtCore import QObject

from assessor.gui.garbage import collect_if_due

LAUNCH = """
import gc
from assessor.gui.launch import launch
from assessor.gui.window import Window

Window.open_campaign = lambda window, *_: (print(gc.isenabled()), window.close())
launch("any")
"""


def in_a_cycle():
    cycle = QObject()
    cycle.itself = cycle
    return cycle


def allocate():
    return [[] for _ in range(2 * gc.get_threshold()[0])]


def test_a_worker_that_allocates_leaves_qt_garbage_to_the_gui_thread(qtbot):
    freed_in, kept = [], []
    weakref.finalize(in_a_cycle(), lambda: freed_in.append(threading.current_thread()))

    def is_freed():
        # Again and again, since whatever earlier tests let go of counts against these allocations.
        worker = threading.Thread(target=lambda: kept.append(allocate()))
        worker.start()
        worker.join()
        return bool(freed_in)

    qtbot.waitUntil(is_freed)
    assert freed_in == [threading.main_thread()]


def test_what_lived_long_is_collected_too():
    cycle = in_a_cycle()
    gc.collect()
    alive = weakref.ref(cycle)
    del cycle
    _, young, old = gc.get_threshold()
    for _ in range((young + 2) * (old + 2)):
        kept = allocate()
        collect_if_due()
        del kept
    assert alive() is None


def test_the_program_turns_automatic_collection_off(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    done = subprocess.run([sys.executable, "-c", LAUNCH], capture_output=True, text=True, timeout=60, check=True)
    assert done.stdout == "False\n"
