"""The Quality step: agreement, adjudication, soundness and release."""

from importlib import import_module
from typing import Any

from PySide6.QtWidgets import QTabWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.gui.page import Page
from assessor.gui.widgets import column, named

TABS = ("Agreement", "Adjudication", "Soundness", "Release")


class QualityPage(Page):
    """Each tab is a widget with `refresh`, made when it is first shown. Only the one in view is kept current."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._made: dict[str, Any] = {}
        self.tabs = named(QTabWidget(), "Quality")
        for name in TABS:
            self.tabs.addTab(QWidget(), name)
        self.tabs.currentChanged.connect(self._switched)
        self.lay_out("Quality", self.tabs)

    @property
    def tab(self) -> Any:
        """The one in view."""
        name = TABS[self.tabs.currentIndex()]
        if name not in self._made:
            self._made[name] = getattr(import_module(f"assessor.gui.quality.{name.lower()}"), f"{name}Tab")(self)
            layout = column(self._made[name])
            layout.setContentsMargins(0, 12, 0, 0)
            self.tabs.currentWidget().setLayout(layout)
            self._made[name].show()
        return self._made[name]

    def show_tab(self, name: str) -> Any:
        self.tabs.setCurrentIndex(TABS.index(name))
        return self.tab

    def refresh(self) -> None:
        self.tab.refresh()

    def _switched(self) -> None:
        self.notice.hide()
        self.refresh()
