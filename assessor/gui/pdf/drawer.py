"""Opening PDFs and drawing their pages in the background, the most needed first."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Signal

from assessor.errors import AssessorError
from assessor.gui.pdf.pages import Pages
from assessor.gui.work import Loader

Result = TypeVar("Result")
Wish = tuple[Pages, int | None, QSize]
"""A page in a size, in the screen's own pixels. Without a page, only that the PDF is opened."""


class Drawer(QObject):
    """It asks anew after each page, so it never works through pages that have been scrolled past."""

    progressed = Signal()

    def __init__(self, parent: QObject, wishes: Callable[[], Iterable[Wish]]) -> None:
        super().__init__(parent)
        self._wishes = wishes
        self._loader = Loader(self)

    def wake(self) -> None:
        if self._loader.busy:
            return
        for pages, place, size in self._wishes():
            if place in pages.problems:
                continue
            if place is None:
                self._start(pages, None, pages.open, pages.points.extend)
                return
            if place not in pages.drawn or pages.drawn[place].asked != size:
                self._start(pages, place, partial(pages.draw, place, size), partial(pages.keep, place))
                return

    def wait(self, is_enough: Callable[[], bool], seconds: float) -> None:
        """Most pages are ready so soon that an empty one in between would only flicker."""
        until = time.monotonic() + seconds
        while not is_enough() and time.monotonic() < until:
            self.wake()
            if not (self._loader.busy and self._loader.finish(until - time.monotonic())):
                return

    def _start(
        self, pages: Pages, place: int | None, job: Callable[[], Result], keep: Callable[[Result], None]
    ) -> None:
        def attempt() -> Result | AssessorError:
            try:
                return job()
            except AssessorError as error:
                return error

        def take(result: Result | AssessorError) -> None:
            if isinstance(result, AssessorError):
                pages.problems[place] = str(result)
            else:
                keep(result)
            self.progressed.emit()
            self.wake()

        self._loader.load(attempt, take)
