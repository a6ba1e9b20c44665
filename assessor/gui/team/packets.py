"""The Packets tab of the Team page."""

from PySide6.QtCore import Signal

from assessor.campaign.team.packet_states import PacketState, packet_table
from assessor.gui.page import Page, Tab
from assessor.gui.table import Table
from assessor.gui.widgets import column, row
from assessor.gui.work import Loader


class PacketsTab(Tab):
    counted = Signal(bool, int)
    """Whether any packet is out, and how many people need one."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._packets = page.campaign.packets
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._table = Table("Packets", stretch="changed", empty="No packet is out.")
        content = column(row(self._table.filter_box(), None), self._table)
        content.setContentsMargins(0, 10, 0, 0)
        self.setLayout(content)

    def refresh(self) -> None:
        self._loader.load(lambda: self._packets.states() if self._packets.are_out() else [], self._show)

    def _show(self, states: list[PacketState]) -> None:
        self._table.set_frame(packet_table(states))
        self._table.resizeColumnsToContents()
        self.counted.emit(bool(states), sum(each.is_needed for each in states))
