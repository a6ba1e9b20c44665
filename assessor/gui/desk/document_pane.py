"""A document for judging: its text or, if it is a PDF, its pages, with the topic's terms marked."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from assessor.campaign.campaign import Settings
from assessor.gui.desk.document_text import marker_for
from assessor.gui.desk.document_view import DocumentView, is_marking, text_size, usual_text_size
from assessor.gui.desk.keys import Handlers
from assessor.gui.desk.passage_view import PassageView
from assessor.gui.pdf.pages_or_text import PagesOrText
from assessor.model import Document, Topic
from assessor.text.marks import Mark, utf16_marks

if TYPE_CHECKING:
    from assessor.gui.pdf.page_view import PageView

NOT_DRAWN = "That was not taken, because the page was not on the screen yet. Answer again."

_CARRIED_CHARACTERS = 80
_LONGEST_HEADING = 500


class DocumentPane(PagesOrText):
    def __init__(self) -> None:
        super().__init__(text := PassageView())
        self.text = text
        text.selectionChanged.connect(self.selection_changed)
        text.verticalScrollBar().actionTriggered.connect(self.scrolled)
        self.zoom_to(text_size() / usual_text_size())

    @property
    def view(self) -> "DocumentView | PageView":
        """The one that is shown."""
        return self.pages or self.text

    def show_document(
        self, document: Document | None, topic: Topic | None, settings: Settings, own_terms: Sequence[str] = ()
    ) -> None:
        """Showing the same document again keeps the place and the selection."""
        self.show_again = partial(self.show_document, document, topic, settings, own_terms)
        if document and document.original and "text" in settings.shown_fields:
            others = (document.content(name)[:_LONGEST_HEADING] for name in settings.shown_fields if name != "text")
            marker = marker_for(settings.language, settings.matching, topic.title, tuple(own_terms)) if topic else None
            self.offer(document, "  ·  ".join(filter(None, others)), marker if is_marking() else None)
        else:
            self.offer(None)
        self.text.show_document(None if self.pages else document, topic, settings, own_terms)

    def fits(self, height: int) -> bool:
        """Whether all of the document would be in view. Pages and pictures grow with the view, and so never are."""
        text = self.text
        is_whole_text = not (self.pages or text.is_loading) and text.picture.isHidden()
        return is_whole_text and text.document().size().height() < height - 2 * text.frameWidth()

    def handlers(self) -> Handlers:
        return {
            "page_down": partial(self.view.page, 1),
            "page_up": partial(self.view.page, -1),
            "next_mark": partial(self.view.go_to_mark, 1),
            "previous_mark": partial(self.view.go_to_mark, -1),
            **({"pages_or_text": self.switch} if self.can_switch else {}),
        }

    def follow_preferences(self) -> None:
        self.text.follow_preferences()
        self.zoom_to(text_size() / usual_text_size())
        if self.pages:
            self.show_again()

    def matches(self, words: str) -> list[Mark]:
        """Where these words stand together, in the positions of `view`."""
        text, pattern = self.view.full_text(), r"\s+".join(map(re.escape, words.split()))
        matches = re.finditer(pattern.replace("'", "['’]"), text, re.IGNORECASE) if pattern else ()
        found = [Mark(*match.span(), 0) for match in matches]
        return found if self.pages else utf16_marks(text, found)

    def switch(self) -> None:
        """The selection, or else the place, goes along."""
        text, position, selected = self.view.full_text(), self.view.reading_position(), self.view.selected_text()
        share, is_at_top = position / max(len(text), 1), not self.view.verticalScrollBar().value()
        if not self.pages:
            position = len(text.encode("utf-16-le")[: 2 * position].decode("utf-16-le", "ignore"))
        super().switch()
        found = self.matches(selected or text[position : position + _CARRIED_CHARACTERS])
        if found and (selected or not is_at_top):
            expected = share * len(self.view.full_text())
            nearest = min(found, key=lambda each: abs(each.start - expected))
            self.view.point_at(nearest.start, nearest.start)
            self.view.select(nearest.start, nearest.end if selected else nearest.start)
