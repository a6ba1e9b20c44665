"""The Quality step: agreement, adjudication, soundness and release."""

from collections.abc import Callable

from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.gui.page import Page, Tab
from assessor.gui.widgets import column, named


# Each tab is imported when first shown, because some load libraries that take a second.
def _agreement_tab(page: Page) -> Tab:
    from assessor.gui.quality.agreement import AgreementTab

    return AgreementTab(page)


def _adjudication_tab(page: Page) -> Tab:
    from assessor.gui.quality.adjudication import AdjudicationTab

    return AdjudicationTab(page)


def _soundness_tab(page: Page) -> Tab:
    from assessor.gui.quality.soundness import SoundnessTab

    return SoundnessTab(page)


def _release_tab(page: Page) -> Tab:
    from assessor.gui.quality.release import ReleaseTab

    return ReleaseTab(page)


TABS: dict[str, Callable[[Page], Tab]] = {
    "Agreement": _agreement_tab,
    "Adjudication": _adjudication_tab,
    "Soundness": _soundness_tab,
    "Release": _release_tab,
}


class QualityPage(Page):
    """A tab is made when it is first shown. Only the one in view is kept current."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._made: dict[str, Tab] = {}
        self.tabs = named(QTabWidget(), "Quality")
        for name in TABS:
            self.tabs.addTab(QWidget(), name)
        self.tabs.currentChanged.connect(self._switched)
        self.lay_out("Quality", self.tabs)

    def refresh(self) -> None:
        name = list(TABS)[self.tabs.currentIndex()]
        if name not in self._made:
            self._made[name] = tab = TABS[name](self)
            layout = column(tab)
            layout.setContentsMargins(0, 12, 0, 0)
            self.tabs.currentWidget().setLayout(layout)
            tab.show()
        self._made[name].refresh()

    def _switched(self) -> None:
        self.notice.hide()
        self.refresh()
