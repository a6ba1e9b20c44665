"""One process of benchmarks.scale: it does a piece of work, and writes down what each part of that cost."""

import json
import os
import resource
import shutil
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

FIRST_PAGE, OPENING = "Overview: first shown", "Overview: complete"
WINDOW, DESK, PACKETS, AFTER_WRITES = "Overview", "Desk", "Packets", "Refresh"
SOMEBODY = "person 5"
"""Who has work left at every size."""

_failures: list[str] = []


class Meter:
    """Each part is counted from the end of the one before."""

    def __init__(self, report: Path, clock: Callable[[], float]) -> None:
        from assessor.store.database import Database

        self._report, self._since, self._longest = report, 0.0, (0.0, "")
        transaction = Database._transaction

        @contextmanager
        def timed(database: Database, begin: Any) -> Iterator[Any]:
            with transaction(database, begin) as connection:
                began = clock()
                yield connection
                # Nobody else has a draft open, such as a packet that is being written.
                if (held := clock() - began) > self._longest[0] and database.watch:
                    self._longest = held, _caller()

        Database._transaction = timed  # type: ignore[method-assign, assignment]

    def start(self) -> None:
        self._since, self._longest = time.process_time(), (0.0, "")

    def note(self, work: str, *, goes_on: bool = False) -> None:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        with self._report.open("a", encoding="utf-8") as report:
            print(json.dumps([work, time.process_time() - self._since, peak, *self._longest]), file=report)
        if not goes_on:
            self.start()


def _caller() -> str:
    """The innermost function that is not part of the transaction's own machinery."""
    frames = ((Path(frame.f_code.co_filename), line) for frame, line in traceback.walk_stack(sys._getframe()))
    own = {"contextlib.py", "database.py", "short_reads.py", Path(__file__).name}
    return next((f"{path.parent.name}/{path.name}:{line}" for path, line in frames if path.name not in own), "")


def command(meter: Meter, work: str, arguments: list[str]) -> None:
    from assessor.cli.main import main

    sys.argv[1:] = arguments
    try:
        main()
    except SystemExit as ended:
        if ended.code:
            raise
    meter.note(work)


def packets(meter: Meter, path: Path) -> None:
    """As the Team page does it, with the campaign loaded. The packets bring a tenth of all judgments."""
    import gc

    from assessor import Campaign
    from benchmarks.scale_copies import LACKING_A_TENTH, turn_back

    gc.disable()
    with Campaign.open(path) as campaign:
        campaign.status()
        turn_back(earlier := Path(shutil.copy(path, "earlier.assessor")).resolve(), LACKING_A_TENTH)
        files = {each.name: path.with_name(f"{each.id}.assessor") for each in campaign.assessors()}
        meter.start()
        for name, file in files.items():
            campaign.packets.write(name, file)
        meter.note("Write every packet")
        campaign.packets.states()
        meter.note("Compare every packet")
    del campaign
    gc.collect()
    with Campaign.open(earlier) as campaign:
        campaign.status()
        meter.start()
        campaign.packets.merge(*files.values())
        meter.note("Merge every packet")


def window(meter: Meter, path: Path, work: str) -> None:
    """Open the window, then show one page and each of its tabs."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtCore import QSettings
    from PySide6.QtWidgets import QApplication

    from assessor import Campaign
    from assessor.gui import backups, theme
    from assessor.gui.garbage import collect_in_gui_thread
    from assessor.gui.window import Window

    # A backup has a row of its own.
    backups.FIRST_CHECK_MILLISECONDS = 2**31 - 1
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(Path.cwd()))
    application = QApplication(["scale"])
    collect_in_gui_thread(application)
    application.setStyle("Fusion")
    theme.apply_theme()
    _note_failures()
    shown = Window()
    shown.resize(1366, 730)
    shown.show()
    shown.show_campaign(campaign := Campaign.open(path), SOMEBODY if work == DESK else None)
    assert shown.view is not None
    if work == DESK:
        application.processEvents()
        meter.note("Desk: first document", goes_on=True)
        campaign.desk(SOMEBODY).topics()
        meter.note("Desk: with its list of topics")
    elif work == WINDOW:
        from assessor.gui.overview import OverviewPage

        overview = shown.view.page
        assert isinstance(overview, OverviewPage)
        _wait_until(lambda: overview.shown is not None)
        meter.note(FIRST_PAGE, goes_on=True)
        _settle(shown)
        meter.note(OPENING)
    elif work == AFTER_WRITES:
        shown.view.show_step("Team")
        _settle(shown)
        desk, run = campaign.desk(SOMEBODY), next(iter(campaign.runs.records()))
        writes: dict[str, Callable[[], object]] = {
            "a grade": lambda: desk.grade(1),
            "a run's priority": lambda: campaign.runs.prioritize(run, 9),
            "a setting": lambda: campaign.configure(name="Another name"),
            "reassigning": lambda: campaign.team.hand_on(SOMEBODY),
        }
        for name, write in writes.items():
            write()
            meter.start()
            shown.view.catch_up()
            _settle(shown)
            meter.note(f"Refresh of Team after {name}")
    else:
        _settle(shown)
        meter.start()
        page = shown.view.show_step(work)
        _settle(shown)
        meter.note(f"{work} page")
        _show_tabs(meter, shown, page, f"{work} page")
    # Closing would try a backup.
    os._exit(0)


def _note_failures() -> None:
    from assessor.gui.work import Loader

    make = Loader.__init__

    def noting(loader: Loader, *arguments: Any, **options: Any) -> None:
        make(loader, *arguments, **options)
        loader.failed.connect(lambda message: _failures.append(message))

    Loader.__init__ = noting  # type: ignore[method-assign, assignment]


def _show_tabs(meter: Meter, window: "QWidget", page: "QWidget", name: str) -> None:
    from PySide6.QtWidgets import QTabWidget

    for tabs in [each for each in page.findChildren(QTabWidget) if each.isVisible()][:1]:
        for index in range(1, tabs.count()):
            if tabs.isTabVisible(index):
                tabs.setCurrentIndex(index)
                _settle(window)
                meter.note(inner := f"{name}: {tabs.tabText(index).partition(' (')[0]}")
                _show_tabs(meter, window, tabs.currentWidget(), inner)


def _settle(window: "QWidget") -> None:
    """Until nothing loads any more, and all is painted. What failed to load must not pass for quick."""
    from assessor.gui.work import Loader

    for _ in range(2):
        while busy := [each for each in window.findChildren(Loader) if each.busy]:
            _wait_until(lambda: not any(each.busy for each in busy))
        _wait_until(lambda: True)
    if _failures:
        raise SystemExit(_failures[0])


def _wait_until(is_done: Callable[[], bool]) -> None:
    from PySide6.QtWidgets import QApplication

    QApplication.processEvents()
    while not is_done():
        time.sleep(0.01)
        QApplication.processEvents()


def main() -> None:
    report, clock, campaign, work, *arguments = sys.argv[1:]
    meter = Meter(Path(report), getattr(time, clock))
    os.chdir(Path(report).parent)
    os.environ["XDG_CACHE_HOME"] = str(Path.cwd())  # For the search index.
    if arguments:
        command(meter, work, arguments)
    elif work == PACKETS:
        packets(meter, Path(campaign))
    else:
        window(meter, Path(campaign), work)


if __name__ == "__main__":
    main()
