"""A document as its text or, if it is a PDF, as its pages."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedLayout, QWidget

from assessor.campaign.campaign import Settings
from assessor.gui.desk.actions import ACTIONS
from assessor.gui.desk.controls import Line, action_button
from assessor.gui.desk.document_text import marker_for
from assessor.gui.desk.document_view import USUAL_TEXT_SIZE, DocumentView, is_marking, text_size
from assessor.gui.desk.keys import Handlers
from assessor.gui.widgets import column, label, panel, row
from assessor.model import PDF, Document, Topic
from assessor.text.marks import Mark, utf16_marks

if TYPE_CHECKING:
    from assessor.gui.pdf.page_view import PageView

NOT_DRAWN = "That was not taken, because the page was not on the screen yet. Answer again."

_CARRIED_CHARACTERS = 80
_LONGEST_HEADING = 500


def has_pages(document: Document | None, settings: Settings) -> bool:
    return bool(document and document.original and document.original.kind == PDF and "text" in settings.shown_fields)


class DocumentPane(QWidget):
    selection_changed = Signal()
    scrolled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.text = DocumentView()
        self.view: DocumentView | PageView = self.text
        """The one that is shown."""
        self._document: Document | None = None
        self._show: Callable[[], None] = lambda: None
        self._prefers_pages = True
        self._title, self._place = Line("title", "strong"), label(role="muted")
        self._switch = action_button("pages_or_text", "Text", self._switch_view, "quiet")
        heading = row(self._title, self._place, self._switch, spacing=12)
        heading.setStretch(0, 1)
        self._heading = panel(heading)
        self._heading.hide()
        self._views = QStackedLayout()
        self.body = column(self._heading, spacing=2)
        self.body.addLayout(self._views, 1)
        self.setLayout(self.body)
        self._add(self.text)
        self.setFocusProxy(self.text)

    def show_document(
        self, document: Document | None, topic: Topic | None, settings: Settings, own_terms: Sequence[str] = ()
    ) -> None:
        """Showing the same document again keeps the place and the selection."""
        self._show = partial(self.show_document, document, topic, settings, own_terms)
        self._document = document if has_pages(document, settings) else None
        self._heading.setVisible(self._document is not None)
        if self._document and (self._prefers_pages or not self._document.text):
            marker = marker_for(settings.language, settings.matching, topic.title, tuple(own_terms)) if topic else None
            self.text.show_document(None, None, settings)
            self._pages.show_document(document, marker if is_marking() else None)
            self._use(self._pages)
            self._pages.wait_briefly()
        else:
            if self.view is not self.text:
                self._pages.show_document(None, None)
                self._use(self.text)
            self.text.show_document(document, topic, settings, own_terms)
        if self._document:
            self._describe(self._document, settings)

    def prepare(self, document: Document | None, settings: Settings) -> None:
        """Do in the background what is slow about showing this document, which probably comes next."""
        if document and has_pages(document, settings) and (self._prefers_pages or not document.text):
            if self.view is self.text:
                self._pages.resize(self.text.size())
            self._pages.prepare(document)

    @property
    def is_drawn(self) -> bool:
        """False until a page has been on the screen. No grade may be taken before."""
        return self.view is self.text or self._pages.was_seen

    def handlers(self) -> Handlers:
        return {
            "page_down": partial(self.view.page, 1),
            "page_up": partial(self.view.page, -1),
            "next_mark": partial(self.view.go_to_mark, 1),
            "previous_mark": partial(self.view.go_to_mark, -1),
            **({"pages_or_text": self._switch_view} if self._document and self._document.text else {}),
        }

    def follow_preferences(self) -> None:
        self.text.follow_preferences()
        if "_pages" in vars(self):
            self._pages.zoom_to(text_size() / USUAL_TEXT_SIZE)
            self._show()

    def matches(self, words: str) -> list[Mark]:
        """Where these words stand together, in the positions of `view`."""
        text, pattern = self.view.full_text(), r"\s+".join(map(re.escape, words.split()))
        matches = re.finditer(pattern.replace("'", "['’]"), text, re.IGNORECASE) if pattern else ()
        found = [Mark(*match.span(), 0) for match in matches]
        return utf16_marks(text, found) if self.view is self.text else found

    @cached_property
    def _pages(self) -> "PageView":
        # Imported late, because most desks never show a PDF.
        from assessor.gui.pdf.page_view import PageView

        pages = PageView()
        pages.zoom_to(text_size() / USUAL_TEXT_SIZE)
        pages.moved.connect(self._show_place)
        self._add(pages)
        return pages

    def _add(self, view: "DocumentView | PageView") -> None:
        self._views.addWidget(view)
        view.selectionChanged.connect(self.selection_changed)
        view.verticalScrollBar().actionTriggered.connect(self.scrolled)

    def _use(self, view: "DocumentView | PageView") -> None:
        if view is not self.view:
            had_focus, self.view = self.window().focusWidget() is self.view, view
            self._views.setCurrentWidget(view)
            self.setFocusProxy(view)
            self.body.activate()
            if had_focus:
                view.setFocus()

    def _describe(self, document: Document, settings: Settings) -> None:
        is_text = self.view is self.text
        others = (document.content(name)[:_LONGEST_HEADING] for name in settings.shown_fields if name != "text")
        self._title.setText("" if is_text else "  ·  ".join(filter(None, others)))
        name = "Pages" if is_text else "Text"
        self._switch.setText(f"{name} ({ACTIONS['pages_or_text'].key_names[0]})")
        self._switch.setAccessibleName(name)
        self._switch.setVisible(bool(document.text))
        self._show_place()

    def _show_place(self) -> None:
        place = "" if self.view is self.text else self._pages.place_in_words()
        is_scan = self._document and not self._document.text
        self._place.setText(f"No text to mark or find  ·  {place}" if place and is_scan else place)

    def _switch_view(self) -> None:
        """The selection, or else the place, goes along."""
        text, position, selected = self.view.full_text(), self.view.reading_position(), self.view.selected_text()
        share, is_at_top = position / max(len(text), 1), not self.view.verticalScrollBar().value()
        if self.view is self.text:
            position = len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))
        self._prefers_pages = self.view is self.text
        self._show()
        found, length = (
            self.matches(selected or text[position : position + _CARRIED_CHARACTERS]),
            len(self.view.full_text()),
        )
        if found and (selected or not is_at_top):
            start, end = min(((each.start, each.end) for each in found), key=lambda span: abs(span[0] - share * length))
            self.view.point_at(start, start)
            self.view.select(start, end if selected else start)
