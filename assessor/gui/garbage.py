"""Python's cycle collector runs in whichever thread allocates, but only the GUI thread may destroy Qt's objects."""

import gc

from PySide6.QtCore import QObject, QTimer

POLL_MILLISECONDS = 250


def collect_in_gui_thread(owner: QObject) -> None:
    """Turn automatic collection off, and collect from a timer for as long as the owner lives."""
    gc.disable()
    timer = QTimer(owner, interval=POLL_MILLISECONDS)
    timer.timeout.connect(collect_if_due)
    timer.start()


def collect_if_due() -> None:
    counts, limits = gc.get_count(), gc.get_threshold()
    if counts[0] > limits[0]:
        gc.collect(max(generation for generation, limit in enumerate(limits) if counts[generation] > limit))
