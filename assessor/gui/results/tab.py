"""What the tabs of the Results page have in common."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from assessor.gui.page import Page
from assessor.gui.results.loading import Scored
from assessor.gui.widgets import Item, column
from assessor.gui.work import Loader


class ResultsTab(QWidget):
    ranking_wanted = Signal(str, str, str)
    """A run, a topic and a measure. The last two may be empty."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page = page
        self.scored: Scored | None = None
        self.loader = Loader(self)
        self.loader.failed.connect(page.notice.warn)

    def lay_out(self, content: QWidget, *below: Item, above: Item = None) -> None:
        layout = column(*([] if above is None else [above]), content, *below)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.setStretchFactor(content, 1)
        self.setLayout(layout)

    def follow(self, scored: Scored) -> None:
        """Take new scores. Only the tab in view gets them, so the others cost nothing while judging goes on."""
        if scored is not self.scored:
            self.scored = scored
            self.refresh(scored)

    def refresh_again(self) -> None:
        if self.scored:
            self.refresh(self.scored)

    def refresh(self, scored: Scored) -> None:
        raise NotImplementedError
