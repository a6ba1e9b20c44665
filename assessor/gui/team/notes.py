"""Assessors' notes and questions, on topics and on answers."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from assessor.gui.collection.reader import Reader
from assessor.gui.page import Page, Tab
from assessor.gui.preferences import remember_read_notes
from assessor.gui.quality.pair_panel import open_pair
from assessor.gui.table import Table
from assessor.gui.topic_names import name_of_topic
from assessor.gui.widgets import button, column, row, side_by_side
from assessor.gui.work import Loader
from assessor.text.display import local_time

if TYPE_CHECKING:
    from pandas import DataFrame

_WIDEST_TOPIC = 200


class NotesTab(Tab):
    counted = Signal(int)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page = page
        self._loader, self._marker = Loader(self), Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._table = Table("Notes", stretch="note", key_columns=3, empty="No assessor has written a note.")
        self._table.is_narrow = True
        self._table.setSelectionMode(Table.SelectionMode.SingleSelection)
        self._table.selection_changed.connect(self._follow_selection)
        self._table.activated.connect(self._open_document)
        self._reader = Reader("The whole note", "Select a note to read it.")
        self._open = button("Open the document…", self._open_document)
        halves = side_by_side(self._table, self._reader)
        halves.setSizes([800, 340])
        content = column(row(self._table.filter_box(), None, self._open), halves)
        content.setStretchFactor(halves, 1)
        content.setContentsMargins(0, 10, 0, 0)
        self.setLayout(content)

    def refresh(self) -> None:
        self._loader.load(self._page.campaign.judgments.notes, self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._mark_read()

    def _mark_read(self) -> None:
        campaign = self._page.campaign
        self._marker.load(campaign.overview.notes, partial(remember_read_notes, campaign.location))

    def _show(self, notes: "DataFrame") -> None:
        self._table.set_frame(notes)
        self._table.hideColumn(notes.columns.tolist().index("time"))
        self._table.setColumnWidth(0, min(self._table.columnWidth(0), _WIDEST_TOPIC))
        self._table.ensure_selection()
        self.counted.emit(len(notes))
        if self.isVisible():
            self._mark_read()

    def _follow_selection(self) -> None:
        selected, sections = self._table.selected(), []
        self._open.setEnabled(any(each["document"] for each in selected))
        for each in selected:
            about = f"{each['document']}, {local_time(each['time'])}" if each["document"] else "the topic"
            sections += [
                (f"{each['assessor']}, on {about}", each["note"]),
                ("Topic", name_of_topic(self, each["topic"])),
            ]
        self._reader.show_sections(sections)

    def _open_document(self) -> None:
        for each in self._table.selected():
            if each["document"]:
                open_pair(self._page, (each["topic"], each["document"]), each["assessor"])
