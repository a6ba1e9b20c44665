"""An open campaign: the sidebar and its pages, kept current."""

from importlib import import_module
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.gui.page import Page
from assessor.gui.sidebar import Sidebar
from assessor.gui.widgets import row
from assessor.gui.work import Loader

if TYPE_CHECKING:
    from assessor.gui.desk.page import JudgePage
    from assessor.gui.team.page import TeamPage

# Each page is loaded when first shown, so that an assessor never waits for pandas or matplotlib.
STEPS = {
    "Collection": "collection",
    "Runs": "runs",
    "Pool": "pool",
    "Team": "team",
    "Judge": "desk",
    "Quality": "quality",
    "Results": "results",
}
WATCH_MILLISECONDS = 1000


class CampaignView(QWidget):
    page_shown = Signal()

    def __init__(self, campaign: Campaign, *, desk_only: bool) -> None:
        super().__init__()
        self.campaign = campaign
        self.desk_only = desk_only
        self._pages: dict[str, Page] = {}
        self._shown_versions: dict[QWidget, object] = {}
        self._stack = QStackedWidget()
        self.sidebar = Sidebar(list(STEPS))
        self.sidebar.currentTextChanged.connect(self.show_step)
        self.setLayout(row(self.sidebar, self._stack, spacing=0))
        self.sidebar.setVisible(not desk_only)
        self._watcher, self._status_loader = Loader(self), Loader(self)
        self._timer = QTimer(self, interval=WATCH_MILLISECONDS)
        self._timer.timeout.connect(self.catch_up)
        self._timer.start()

    @property
    def page(self) -> Page:
        return self._pages[self.sidebar.currentItem().text()]

    def show_step(self, step: str) -> Page:
        if step not in self._pages:
            page: Page = getattr(import_module(f"assessor.gui.{STEPS[step]}.page"), f"{step}Page")(self.campaign)
            page.changed.connect(self.catch_up)
            page.step_wanted.connect(self.show_step)
            self._pages[step] = page
            self._stack.addWidget(page)
        self.sidebar.blockSignals(True)
        self.sidebar.setCurrentRow(list(STEPS).index(step))
        self.sidebar.blockSignals(False)
        self._stack.setCurrentWidget(self.page)
        self.catch_up()
        self.page_shown.emit()
        return self.page

    def desk(self) -> "JudgePage":
        return cast("JudgePage", self.show_step("Judge"))

    def team(self) -> "TeamPage":
        return cast("TeamPage", self.show_step("Team"))

    def organizer_page(self) -> Page:
        """A page on which to report an import or an export: the one in view, unless that is the desk."""
        return self.show_step("Collection") if self.sidebar.currentItem().text() == "Judge" else self.page

    def catch_up(self) -> None:
        # In the background, because a locked file or a lost server makes even this wait.
        self._watcher.load(self.campaign.version, self._refresh)

    def close_pages(self) -> None:
        self._timer.stop()
        for page in self._pages.values():
            page.close()
        for loader in self.findChildren(Loader):
            loader.stop()

    def _refresh(self, version: object) -> None:
        if self._is_behind(self.page, version):
            self.page.refresh()
        if not self.desk_only and self._is_behind(self.sidebar, version):
            self._status_loader.load(self.campaign.status, self.sidebar.show_status)

    def _is_behind(self, view: QWidget, version: object) -> bool:
        behind = self._shown_versions.get(view) != version
        self._shown_versions[view] = version
        return behind
