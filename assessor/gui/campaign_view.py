"""An open campaign: the sidebar and its pages, kept current."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.formats.io.output import is_database
from assessor.formats.options import Kind
from assessor.gui.grade_cells import KnowingScale
from assessor.gui.page import Page
from assessor.gui.sidebar import Sidebar
from assessor.gui.topic_names import NamingTopics
from assessor.gui.widgets import row
from assessor.gui.work import Loader
from assessor.model import Scale

if TYPE_CHECKING:
    from assessor.gui.desk.page import JudgePage
    from assessor.gui.overview import OverviewPage
    from assessor.gui.team.page import TeamPage

WATCH_MILLISECONDS = 1000


# Each page is imported when first shown, so that an assessor never waits for pandas or matplotlib.
def _overview_page(campaign: Campaign) -> Page:
    from assessor.gui.overview import OverviewPage

    return OverviewPage(campaign)


def _collection_page(campaign: Campaign) -> Page:
    from assessor.gui.collection.page import CollectionPage

    return CollectionPage(campaign)


def _runs_page(campaign: Campaign) -> Page:
    from assessor.gui.runs.page import RunsPage

    return RunsPage(campaign)


def _pool_page(campaign: Campaign) -> Page:
    from assessor.gui.pool.page import PoolPage

    return PoolPage(campaign)


def _team_page(campaign: Campaign) -> Page:
    from assessor.gui.team.page import TeamPage

    return TeamPage(campaign)


def _judge_page(campaign: Campaign) -> Page:
    from assessor.gui.desk.page import JudgePage

    return JudgePage(campaign)


def _quality_page(campaign: Campaign) -> Page:
    from assessor.gui.quality.page import QualityPage

    return QualityPage(campaign)


def _results_page(campaign: Campaign) -> Page:
    from assessor.gui.results.page import ResultsPage

    return ResultsPage(campaign)


STEPS: dict[str, Callable[[Campaign], Page]] = {
    "Overview": _overview_page,
    "Collection": _collection_page,
    "Runs": _runs_page,
    "Pool": _pool_page,
    "Team": _team_page,
    "Judge": _judge_page,
    "Quality": _quality_page,
    "Results": _results_page,
}


class CampaignView(NamingTopics, KnowingScale):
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

    @property
    def is_model_judging(self) -> bool:
        return "Team" in self._pages and cast("TeamPage", self._pages["Team"]).model_progress.is_running

    def show_step(self, step: str) -> Page:
        if step not in self._pages:
            page = STEPS[step](self.campaign)
            page.changed.connect(self.catch_up)
            page.step_wanted.connect(self.show_step)
            if step == "Overview":
                overview = cast("OverviewPage", page)
                overview.tab_wanted.connect(self.show_tab)
                overview.model_wanted.connect(lambda name: cast("TeamPage", self.show_step("Team")).add_model(name))
            elif step == "Team":
                cast("TeamPage", page).model_progress.ended.connect(self._tell_of_model)
            self._pages[step] = page
            self._stack.addWidget(page)
        self.sidebar.blockSignals(True)
        self.sidebar.setCurrentRow(list(STEPS).index(step))
        self.sidebar.blockSignals(False)
        self._stack.setCurrentWidget(self.page)
        self.catch_up()
        self.page_shown.emit()
        return self.page

    def show_tab(self, step: str, name: str) -> None:
        """A tab's text may go on after its name, with a count."""
        for tabs in self.show_step(step).findChildren(QTabWidget):
            for place in range(tabs.count()):
                if tabs.tabText(place).partition(" (")[0] == name:
                    # A page that is new has not yet learned that the tab applies.
                    tabs.setTabVisible(place, True)
                    tabs.setCurrentIndex(place)
                    return

    def desk(self) -> "JudgePage":
        return cast("JudgePage", self.show_step("Judge"))

    def organizer_page(self) -> Page:
        """A page on which to report an import or an export: the one in view, unless that is the desk."""
        return self.show_step("Overview") if self.sidebar.currentItem().text() == "Judge" else self.page

    # The dialogs for files are imported late: they load the readers and NumPy, which an assessor does not need.
    def import_files(self, kind: Kind) -> None:
        from assessor.gui.importing.dialog import import_files

        import_files(self.organizer_page(), kind)

    def export(self) -> None:
        from assessor.gui.exporting import export_dialog

        export_dialog(self.organizer_page())

    def take_dropped(self, paths: Sequence[Path]) -> None:
        """Merge the packets among these files, and import the others."""
        if packets := [path for path in paths if is_database(path)]:
            cast("TeamPage", self.show_step("Team")).merge_files(packets)
        if others := [path for path in paths if path not in packets]:
            from assessor.gui.importing.dialog import import_dropped

            import_dropped(self.organizer_page(), others)

    def catch_up(self) -> None:
        """Refresh the page in view and the sidebar, if the campaign has changed."""
        # Even reading the version waits for a locked file or a lost server, so it runs in the background.
        campaign = self.campaign
        self._watcher.load(lambda: (campaign.version(), campaign.topic_names(), campaign.settings.scale), self._refresh)

    def close_pages(self) -> None:
        self._timer.stop()
        # All before any is waited for, since one may be waiting for what another holds.
        for loader in self.findChildren(Loader):
            loader.abandon()
        for page in self._pages.values():
            page.close()
        for loader in self.findChildren(Loader):
            loader.stop()

    def _tell_of_model(self, outcome: str, is_warning: bool) -> None:
        if self.page is not self._pages["Team"]:
            self.page.notice.warn(outcome) if is_warning else self.page.notice.tell(outcome)

    def _refresh(self, loaded: tuple[object, Mapping[str, str], Scale]) -> None:
        version, self.topic_names, self.scale = loaded
        if self._is_behind(self.page, version):
            self.page.refresh()
        if not self.desk_only and self._is_behind(self.sidebar, version):
            self._status_loader.load(self.campaign.status, self.sidebar.show_status)

    def _is_behind(self, view: QWidget, version: object) -> bool:
        behind = self._shown_versions.get(view) != version
        self._shown_versions[view] = version
        return behind
