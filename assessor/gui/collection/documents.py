"""Browsing documents."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QLineEdit, QWidget

from assessor.errors import AssessorError, Cancelled
from assessor.gui.collection.reader import Reader
from assessor.gui.importing.dialog import import_files
from assessor.gui.importing.wording import naming_controls
from assessor.gui.logging_in import run_logging_in
from assessor.gui.page import OrEmpty, Page
from assessor.gui.settings import choose_shown_fields
from assessor.gui.table import Table
from assessor.gui.widgets import button, column, label, named, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Document, counted, examples

if TYPE_CHECKING:
    from pandas import DataFrame

MOST_LISTED = 1000


class DocumentsTab(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._documents = page, page.campaign.documents
        self._loader, self._document_loader = Loader(self), Loader(self)
        for loader in (self._loader, self._document_loader):
            loader.failed.connect(page.notice.warn)
        self._search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search documents")
        self._search.setFixedWidth(220)
        self._search.textChanged.connect(self.refresh)
        self._listed = label(role="muted")
        self._missing = label(role="warning", wrap=True)
        self._fetch = button("Fetch missing text", self._fetch_missing, "primary")
        self._table = Table("Documents", stretch="begins")
        self._table.selection_changed.connect(self._load_selected)
        self._reader = Reader("Document", "Select a document to read it.")
        self._body = OrEmpty(side_by_side(self._table, self._reader))
        tools = row(
            self._search, self._listed, None, self._fetch, button("Fields that assessors see…", self._choose_fields)
        )
        self.setLayout(column(tools, self._missing, self._body))
        self.setContentsMargins(0, 10, 0, 0)

    def refresh(self) -> None:
        documents, words = self._documents, self._search.text().strip()
        self._loader.load(
            lambda: (documents.table(words, MOST_LISTED), documents.missing(), documents.can_fetch()),
            lambda loaded: self._show(*loaded),
        )

    def _show(self, documents: "DataFrame", missing: list[str], can_fetch: bool) -> None:
        rows = [(key, title or text[:300]) for key, title, text in documents.itertuples(index=False)]
        self._table.set_rows(("document", "begins"), rows)
        self._table.ensure_selection()
        self._listed.setText(f"The first {MOST_LISTED:,}; search to find others" if len(rows) == MOST_LISTED else "")
        self._missing.setText(f"{counted(len(missing), 'pooled document')} without text: {examples(missing, 8)}.")
        self._missing.setVisible(bool(missing))
        self._fetch.setVisible(bool(missing) and can_fetch)
        if rows or self._search.text():
            self._body.show_content()
        else:
            advice = "Assessors need the text of the pooled documents. Of a large corpus, only that is kept."
            self._body.show_empty(
                "No documents yet", advice, "Import documents…", lambda: import_files(self._page, "documents")
            )

    def _load_selected(self) -> None:
        documents, selected = self._documents, self._table.selected()
        self._document_loader.load(lambda: documents.get(selected[0]["document"]) if selected else None, self._read)

    def _read(self, document: Document | None) -> None:
        sections = [("Title", document.title), ("Text", document.text), *document.fields.items()] if document else []
        self._reader.show_sections(sections)

    def _fetch_missing(self) -> None:
        with self._page.acting():
            try:
                summary = run_logging_in(
                    self, "Fetching text", lambda login, step: self._documents.fetch_missing(**login, progress=step)
                )
            except Cancelled:
                raise
            except AssessorError as error:
                self._page.notice.warn(naming_controls(error.message))
            else:
                self._page.notice.tell(summary, *map(naming_controls, summary.notes))

    def _choose_fields(self) -> None:
        with self._page.acting():
            choose_shown_fields(self, self._page.campaign)
