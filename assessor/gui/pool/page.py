"""The Pool step."""

from PySide6.QtWidgets import QSpinBox

from assessor.campaign.campaign import Campaign
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.gui.work import run_task


class PoolPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self.depth = named(QSpinBox(minimum=1, maximum=10_000, value=10), "Depth")
        self.topics = Table("Pool per topic", stretch="title")
        controls = row(label("Depth"), self.depth, button("Add to pool", self._add, "primary"), None)
        self.lay_out("Pool", panel(column(controls, self.topics)))

    def refresh(self) -> None:
        self.loader.load(self.campaign.pool.table, self.topics.set_frame)

    def _add(self) -> None:
        self.depth.interpretText()
        depth = self.depth.value()
        with self.acting():
            pool = self.campaign.pool
            self.notice.tell(run_task(self, "Pooling", lambda progress: pool.add_depth(depth, progress=progress)))
