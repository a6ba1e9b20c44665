"""The Quality step: agreement, judgments, adjudication, models, soundness and release."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.state.assessors import MODEL, Assessor
from assessor.gui.page import Page, Tab
from assessor.gui.stale import StaleBanner
from assessor.gui.widgets import column, named, panel
from assessor.gui.work import Loader


# Each tab is imported when first shown, because some load libraries that take a second.
def _agreement_tab(page: Page) -> Tab:
    from assessor.gui.quality.agreement import AgreementTab

    return AgreementTab(page)


def _judgments_tab(page: Page) -> Tab:
    from assessor.gui.quality.judgments import JudgmentsTab

    return JudgmentsTab(page)


def _adjudication_tab(page: Page) -> Tab:
    from assessor.gui.quality.adjudication import AdjudicationTab

    return AdjudicationTab(page)


def _models_tab(page: Page) -> Tab:
    from assessor.gui.quality.models import ModelsTab

    return ModelsTab(page)


def _soundness_tab(page: Page) -> Tab:
    from assessor.gui.quality.soundness import SoundnessTab

    return SoundnessTab(page)


def _release_tab(page: Page) -> Tab:
    from assessor.gui.quality.release import ReleaseTab

    return ReleaseTab(page)


TABS: dict[str, Callable[[Page], Tab]] = {
    "Agreement": _agreement_tab,
    "Judgments": _judgments_tab,
    "Adjudication": _adjudication_tab,
    "Models": _models_tab,
    "Soundness": _soundness_tab,
    "Release": _release_tab,
}


class QualityPage(Page):
    """A tab is made when it is first shown. Only the one in view is kept current."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._made: dict[str, Tab] = {}
        self._is_offered = False
        self._dispute_loader = Loader(self)
        self.tabs = named(QTabWidget(), "Quality")
        for name in TABS:
            self.tabs.addTab(QWidget(), name)
        for name in ("Adjudication", "Models"):
            self._offer_tab(name, False)
        self.tabs.currentChanged.connect(self._switched)
        self._stale = StaleBanner(self)
        self.lay_out("Quality", panel(column(self._stale, self.tabs)))

    def refresh(self) -> None:
        self._stale.refresh()
        self.loader.load(self.campaign.assessors, self._offer)
        if self._is_offered:
            self._refresh_tab()

    def _refresh_tab(self) -> None:
        name = list(TABS)[self.tabs.currentIndex()]
        if name not in self._made:
            self._made[name] = tab = TABS[name](self)
            layout = column(tab)
            layout.setContentsMargins(0, 12, 0, 0)
            self.tabs.currentWidget().setLayout(layout)
            tab.show()
        self._made[name].refresh()

    def _offer(self, assessors: list[Assessor]) -> None:
        """The tabs that compare grades appear once there are any to compare."""
        self._offer_tab("Models", any(each.kind == MODEL and not each.set_aside for each in assessors))
        self._offer_tab("Agreement", len(assessors) > 1)
        if sum(each.kind != MODEL for each in assessors) > 1:
            self._offer_tab("Adjudication", True)
        else:
            # Somebody who judges alone can still answer differently on two machines.
            disputes = partial(self.campaign.adjudication.disputes, decided=True)
            self._dispute_loader.load(disputes, lambda found: self._offer_tab("Adjudication", bool(found)))
        if not self._is_offered:
            self._is_offered = True
            self._refresh_tab()

    def _offer_tab(self, name: str, applies: bool) -> None:
        self.tabs.setTabVisible(list(TABS).index(name), applies)

    def _switched(self) -> None:
        self.notice.hide()
        self.refresh()
