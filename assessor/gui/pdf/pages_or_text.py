"""A pane that shows a PDF's pages in place of its text, under a line with the switch between the two."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from assessor.gui.desk.actions import ACTIONS
from assessor.gui.desk.controls import Line, action_button
from assessor.gui.widgets import column, label, panel, row
from assessor.model import PDF, Document
from assessor.text.marks import Marker

if TYPE_CHECKING:
    from assessor.gui.pdf.page_view import PageView


class PagesOrText(QWidget):
    selection_changed = Signal()
    scrolled = Signal()

    def __init__(self, text: QWidget) -> None:
        super().__init__()
        self.show_again: Callable[[], object] = lambda: None
        """What a subclass last did to show a document."""
        self.pages: PageView | None = None
        """While they are shown."""
        self._page_view: PageView | None = None
        self._text = text
        self._pdf: Document | None = None
        self._zoom = 1.0
        # A passage reads best among its neighbours, and a whole PDF as it is.
        self._prefers_pages = {"passage": False, "whole": True}
        self._title, self._place = Line("title", "strong"), label(role="muted")
        self._switch = action_button("pages_or_text", "Text", self.switch, "quiet")
        heading = row(self._title, self._place, self._switch, spacing=12)
        heading.setStretch(0, 1)
        self._heading = panel(heading)
        self._heading.hide()
        self._views = QStackedLayout()
        self.body = column(self._heading, spacing=2)
        self.body.addLayout(self._views, 1)
        self.setLayout(self.body)
        # Only now, or it would be shown as a window of its own.
        self._views.addWidget(text)
        self.setFocusProxy(text)

    def offer(self, document: Document | None, title: str = "", marker: Marker | None = None) -> bool:
        """Show its pages if it has some and they are wanted. If not, the caller shows its text."""
        self._pdf = pdf = document if _is_pdf(document) else None
        self._heading.setVisible(pdf is not None)
        if pdf and self._wants_pages(pdf):
            pages = self._made_pages()
            pages.show_document(pdf, marker)
            self._use(pages)
            pages.wait_briefly()
        elif self.pages:
            self.pages.show_document(None, None)
            self._use(None)
        if pdf:
            name = "Text" if self.pages else "Pages"
            self._switch.setText(f"{name} ({ACTIONS['pages_or_text'].key_names[0]})")
            self._switch.setAccessibleName(name)
            self._switch.setVisible(self.can_switch)
            self._title.setText(title if self.pages else "")
            self._show_place()
        return self.pages is not None

    def prepare(self, document: Document | None) -> None:
        """Draw in the background the first pages of a document that probably comes next."""
        if document and _is_pdf(document) and self._wants_pages(document):
            if not self.pages:
                self._made_pages().resize(self._text.size())
            self._made_pages().prepare(document)

    @property
    def is_drawn(self) -> bool:
        """False until a page has been on the screen. No grade may be taken before."""
        return self.pages is None or self.pages.was_seen

    @property
    def can_switch(self) -> bool:
        return bool(self._pdf and self._pdf.text)

    def switch(self) -> None:
        if self._pdf and self.can_switch:
            self._prefers_pages[_kind(self._pdf)] = self.pages is None
            self.show_again()

    def zoom_to(self, zoom: float) -> None:
        self._zoom = zoom
        if self._page_view:
            self._page_view.zoom_to(zoom)

    def _wants_pages(self, pdf: Document) -> bool:
        return self._prefers_pages[_kind(pdf)] or not pdf.text

    def _made_pages(self) -> "PageView":
        if self._page_view is None:
            # Imported late, because most campaigns have no PDF.
            from assessor.gui.pdf.page_view import PageView

            self._page_view = pages = PageView()
            pages.zoom_to(self._zoom)
            pages.moved.connect(self._show_place)
            pages.selection_changed.connect(self.selection_changed)
            pages.verticalScrollBar().actionTriggered.connect(self.scrolled)
            self._views.addWidget(pages)
        return self._page_view

    def _use(self, pages: "PageView | None") -> None:
        had_focus = self.window().focusWidget() is self._views.currentWidget()
        self.pages, view = pages, pages or self._text
        self._views.setCurrentWidget(view)
        self.setFocusProxy(view)
        self.body.activate()
        if had_focus:
            view.setFocus()

    def _show_place(self) -> None:
        place = self.pages.place_in_words() if self.pages else ""
        if place and self._pdf and (self._pdf.passage or not self._pdf.text):
            place = f"{'The passage is the clear part' if self._pdf.text else 'No text to mark or find'}  ·  {place}"
        self._place.setText(place)


def _is_pdf(document: Document | None) -> bool:
    return bool(document and document.original and document.original.kind == PDF)


def _kind(document: Document) -> str:
    return "passage" if document.passage else "whole"
