"""The Collection page."""

from functools import partial

from PySide6.QtWidgets import QTabWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.state.status import Status
from assessor.gui.collection.documents import DocumentsTab
from assessor.gui.collection.topics import TopicsTab
from assessor.gui.importing.dialog import import_data_set, import_files, import_folder
from assessor.gui.importing.passages import find_parents
from assessor.gui.menu_button import MenuButton
from assessor.gui.page import Page
from assessor.gui.settings import edit_settings
from assessor.gui.stale import StaleBanner
from assessor.gui.widgets import button, column, named, panel


class CollectionPage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self._topics, self._documents = TopicsTab(self), DocumentsTab(self)
        self._tabs = named(QTabWidget(), "Collection")
        self._tabs.addTab(self._topics, "Topics")
        self._tabs.addTab(self._documents, "Documents")
        importer = MenuButton("Import", "primary")
        importer.add("Topics…", partial(import_files, self, "topics"))
        importer.add("Documents…", partial(import_files, self, "documents"))
        importer.add("A folder of documents…", partial(import_folder, self, "documents"))
        importer.add("Qrels…", partial(import_files, self, "qrels"))
        importer.add("A folder of qrels…", partial(import_folder, self, "qrels"))
        importer.add("From ir_datasets…", partial(import_data_set, self))
        importer.add("Parents of passages…", partial(find_parents, self))
        self._stale = StaleBanner(self)
        content = panel(column(self._stale, self._tabs))
        self.lay_out("Collection", content, button("Scale and guidelines…", self._edit_settings), importer)

    def refresh(self) -> None:
        self._stale.refresh()
        self._topics.refresh()
        self._documents.refresh()
        self.loader.load(self.campaign.status, self._show_counts)

    def _show_counts(self, status: Status) -> None:
        self._tabs.setTabText(0, f"Topics ({status.topics:,})")
        self._tabs.setTabText(1, f"Documents ({status.documents:,})")

    def _edit_settings(self) -> None:
        with self.acting():
            if notes := edit_settings(self, self.campaign):
                self.notice.warn(*notes)
