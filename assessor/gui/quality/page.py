"""The Quality step: agreement, judgments, adjudication, models, soundness and release."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.state.assessors import MODEL
from assessor.gui.page import Page, Tab
from assessor.gui.stale import StaleBanner
from assessor.gui.widgets import column, named, panel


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
        self.tabs = named(QTabWidget(), "Quality")
        for name in TABS:
            self.tabs.addTab(QWidget(), name)
        self.tabs.setTabVisible(list(TABS).index("Models"), False)
        self.tabs.currentChanged.connect(self._switched)
        self._stale = StaleBanner(self)
        self.lay_out("Quality", panel(column(self._stale, self.tabs)))

    def refresh(self) -> None:
        self._stale.refresh()
        self.loader.load(partial(_applying, self.campaign), self._offer)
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

    def _offer(self, applying: Mapping[str, bool]) -> None:
        # Backwards, so that Qt goes straight to the first tab that stays.
        for name, applies in reversed(list(applying.items())):
            self.tabs.setTabVisible(list(TABS).index(name), applies)
        if not self._is_offered:
            self._is_offered = True
            self._refresh_tab()

    def _switched(self) -> None:
        self.notice.hide()
        self.refresh()


def _applying(campaign: Campaign) -> dict[str, bool]:
    """Whether each tab that compares grades has any to compare."""
    assessors = campaign.assessors()
    are_several = len(assessors) > 1
    # Somebody who judges alone can still answer differently on two machines.
    can_differ = sum(each.kind != MODEL for each in assessors) > 1 or bool(campaign.adjudication.disputes(decided=True))
    has_model = any(each.kind == MODEL and not each.set_aside for each in assessors)
    return {"Agreement": are_several, "Adjudication": can_differ, "Models": has_model}
