"""The one window: the start screen, or an open campaign."""

from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from assessor.campaign.campaign import Campaign
from assessor.gui.campaign_view import CampaignView
from assessor.gui.widgets import label


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.view: CampaignView | None = None
        self.resize(1280, 720)
        self.setCentralWidget(label("Assessor"))

    def show_campaign(self, campaign: Campaign, assessor: str | None = None) -> CampaignView:
        assessor = assessor or campaign.packet_owner
        self.view = view = CampaignView(campaign, desk_only=assessor is not None)
        self.setCentralWidget(view)
        view.page_shown.connect(self._fill_menus)
        page = view.show_step("Judge" if assessor else "Collection")
        if assessor:
            page.start(assessor)
        return view

    def _fill_menus(self) -> None:
        self.menuBar().clear()
        for menu in self.view.page.menus():
            self.menuBar().addMenu(menu)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.view:
            self.view.close_campaign()
            self.view = None
