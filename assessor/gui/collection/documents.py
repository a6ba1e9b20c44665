"""Browsing and searching documents."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.errors import AssessorError, Cancelled
from assessor.gui.collection.pictures import PictureLine
from assessor.gui.collection.reader import DocumentReader, Reading, shown_first
from assessor.gui.hits import HitList
from assessor.gui.importing.dialog import import_files
from assessor.gui.importing.wording import naming_controls
from assessor.gui.logging_in import run_logging_in
from assessor.gui.page import OrEmpty, Page
from assessor.gui.settings import choose_shown_fields
from assessor.gui.table import Table
from assessor.gui.watched import ProgressLine, WatchedLoader
from assessor.gui.widgets import button, column, label, named, row, side_by_side
from assessor.gui.work import Loader
from assessor.model import Document, Progress, counted, examples
from assessor.search.hits import Found, Hit, Marked
from assessor.search.rankers import RANKERS

MOST_LISTED = 1000
MOST_FOUND = 100
_OPENING = 300


class DocumentsTab(QWidget):
    def __init__(self, page: Page) -> None:
        super().__init__()
        self._page, self._documents = page, page.campaign.documents
        self._loader, self._document_loader, self._finder = Loader(self), Loader(self), WatchedLoader(self)
        for loader in (self._loader, self._document_loader, self._finder):
            loader.failed.connect(page.notice.warn)
        hint = 'Search for words, "a phrase" or an id'
        self._search = named(QLineEdit(placeholderText=hint, clearButtonEnabled=True), "Search documents")
        self._search.setFixedWidth(340)
        self._search.textChanged.connect(self._find)
        self._search.returnPressed.connect(self._find)
        self._search.installEventFilter(self)
        self._ranker = named(QComboBox(), "Ranker")
        for name, formula in RANKERS.items():
            self._ranker.addItem(formula.label, name)
        self._ranker.currentIndexChanged.connect(self._find)
        self._ranker.hide()
        self._listed = label(role="muted")
        self._missing = label(role="warning", wrap=True)
        self._pictures = PictureLine(page)
        self._fetch = button("Fetch missing text", self._fetch_missing, "primary")
        self._table, self._hits = (
            Table("Documents", stretch="begins", empty="No documents yet.", by_ids=("document",)),
            HitList("Search results"),
        )
        self._table.selection_changed.connect(self._load_selected)
        self._hits.current_changed.connect(self._load_selected)
        self._nothing = label(role="muted", wrap=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lists = QStackedWidget()
        for each in (self._table, self._hits, self._nothing):
            self._lists.addWidget(each)
        self._reader = DocumentReader()
        self._body = OrEmpty(side_by_side(self._lists, self._reader))
        fields = button("Fields that assessors see…", self._choose_fields)
        tools = row(self._search, self._ranker, self._listed, None, self._fetch, fields)
        self.setLayout(layout := column(tools, ProgressLine(self._finder), self._missing, self._pictures, self._body))
        layout.setStretchFactor(self._body, 1)
        self.setContentsMargins(0, 10, 0, 0)

    def refresh(self) -> None:
        documents = self._documents
        self._loader.load(lambda: (documents.missing(), documents.can_fetch()), lambda got: self._show_missing(*got))
        self._pictures.refresh()
        self._find()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Down leads from the query to what it found."""
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Down:
            (self._lists.currentWidget() or self._search).setFocus()
            return True
        return False

    def _find(self) -> None:
        campaign, query, ranker = self._page.campaign, self._search.text().strip(), self._ranker.currentData()
        self._ranker.setVisible(bool(query))

        def find(progress: Progress) -> tuple[Found, list[Document]]:
            try:
                found = campaign.find(query, ranker, MOST_FOUND, progress=progress) if query else Found("")
            except Cancelled:
                found = Found(query, message="The documents are not indexed yet. Press Enter to start again.")
            return found, campaign.documents.starting_with(query, 1 if found.hits else MOST_LISTED)

        self._finder.watch(find, lambda got: self._show(*got))

    def _show(self, found: Found, by_id: Sequence[Document]) -> None:
        if found.hits:
            self._show_hits(found, [each for each in by_id if each.id == found.query])
        elif by_id:
            self._table.set_rows(("document", "begins"), [(each.id, _opening(each)) for each in by_id])
            self._table.ensure_selection()
            more = f"The first {MOST_LISTED:,}; search to find others" if len(by_id) == MOST_LISTED else ""
            self._show_list(self._table, "Ids that start so" if found.query else more)
        else:
            self._nothing.setText(found.message)
            self._show_list(self._nothing, "")
        if by_id or found.query:
            self._body.show_content()
        else:
            advice = "Assessors need the text of the pooled documents. To search or to make runs, import them all."
            self._body.show_empty(
                "No documents yet", advice, "Import documents…", partial(import_files, self._page, "documents")
            )

    def _show_hits(self, found: Found, with_this_id: Sequence[Document]) -> None:
        unranked = [Hit(0, d.id, 0, d.title, Marked(d.title), Marked(d.text[:_OPENING])) for d in with_this_id]
        self._hits.set_hits([*unranked, *found.hits])
        count = len(found.hits)
        self._show_list(self._hits, f"The best {count}" if count == MOST_FOUND else counted(count, "match", "matches"))

    def _show_list(self, shown: QWidget, note: str) -> None:
        self._lists.setCurrentWidget(shown)
        self._listed.setText(note)
        self._load_selected()

    def _show_missing(self, missing: list[str], can_fetch: bool) -> None:
        self._missing.setText(f"{counted(len(missing), 'pooled document')} without text: {examples(missing, 8)}.")
        self._missing.setVisible(bool(missing))
        self._fetch.setVisible(bool(missing) and can_fetch)

    def _load_selected(self) -> None:
        campaign, shown, hit = self._page.campaign, self._lists.currentWidget(), self._hits.current()
        rows = self._table.selected() if shown is self._table else []
        key = hit.document if hit and shown is self._hits else rows[0]["document"] if rows else None
        self._document_loader.load(lambda: _reading(campaign, key), self._reader.show_reading)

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
        campaign = self._page.campaign
        with self._page.acting():
            before = campaign.settings.picture_field
            choose_shown_fields(self, campaign)
            if campaign.settings.picture_field not in ("", before):
                self._pictures.fetch(only_if_untried=True)


def _reading(campaign: Campaign, key: str | None) -> Reading:
    if not (key and (document := campaign.documents.get(key))):
        return Reading()
    settings = campaign.settings
    sections = [("Title", document.title), ("Text", document.text), *shown_first(document, settings)]
    return Reading.of(document, settings, sections)


def _opening(document: Document) -> str:
    """Passages share their title, so theirs would tell none apart."""
    return ("" if document.passage else document.title) or document.text[:_OPENING]
