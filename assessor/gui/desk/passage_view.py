"""A passage within its neighbours, which are dimmed, and have no marks and give no evidence."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent, QTextCursor

from assessor.campaign.campaign import Settings
from assessor.gui import theme
from assessor.gui.desk.document_text import Part, parts_of
from assessor.gui.desk.document_view import DocumentView
from assessor.model import Document

_VEIL = 0.38
"""How much of the background is laid over the neighbours. More would leave too little contrast to read them."""
_PADDING = 12
_EMPTY_LINE = Part("context", "")
_MOST_ABOVE = 0.25
"""The share of the view that the neighbours may take above a passage that has just come up."""


class PassageView(DocumentView):
    """Any other document is shown as by `DocumentView`."""

    _judged: range | None = None
    """Positions, from the line that says which part is judged to that part's end."""
    _text_start = 0
    _opened_at: int | None = None

    def open_document(self, document: Document | None, settings: Settings) -> None:
        self._judged = self._opened_at = None
        super().open_document(document, settings)
        if self._judged:
            self.select(self._text_start, self._text_start)
            self._scroll_to_passage(self._judged)

    def parts_to_show(self, document: Document, settings: Settings) -> list[Part]:
        own = super().parts_to_show(document, settings)
        if not (document.passage and document.neighbours):
            return own
        sides: tuple[list[Part], list[Part]] = [], []
        for each in document.neighbours:
            is_later = bool(each.passage and each.passage.number > document.passage.number)
            if parts := _context(each, document, settings.shown_fields):
                sides[is_later].extend([_EMPTY_LINE, *parts] if sides[is_later] else parts)
        before, after = (
            [Part("sign", f"{where} the passage: for context only"), *parts] if parts else []
            for where, parts in zip(("Before", "After"), sides, strict=True)
        )
        if not (before or after):
            return own
        judged = [Part("sign", "Judge only this passage"), *own]
        start = _length(before)
        self._judged, self._text_start = range(start, start + _length(judged) - 1), start + _length(judged[:1])
        return [*before, *judged, *after]

    def selection(self) -> QTextCursor:
        cursor = self.textCursor()
        if self._judged is None or not cursor.hasSelection():
            return cursor
        return self.span(self._within(cursor.selectionStart()), self._within(cursor.selectionEnd()))

    def select_sentence(self) -> None:
        if (
            self._judged
            and not self.selected_text()
            and self._within(self.reading_position()) != self.reading_position()
        ):
            self.select(self._text_start, self._text_start)
            self._scroll_to_passage(self._judged)
        super().select_sentence()
        if self._judged:
            self.setTextCursor(self.selection())

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_untouched = self._opened_at == self.verticalScrollBar().value()
        super().resizeEvent(event)
        if self._judged and is_untouched:
            self._scroll_to_passage(self._judged)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._judged is None:
            return
        box, whole, veil = self._box(self._judged), QRectF(self.viewport().rect()), self.palette().base().color()
        veil.setAlphaF(_VEIL)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(QRectF(0, 0, whole.width(), max(box.top(), 0)), veil)
            painter.fillRect(QRectF(0, box.bottom(), whole.width(), max(whole.bottom() - box.bottom(), 0)), veil)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.colors().accent), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(box, 6, 6)

    def _within(self, position: int) -> int:
        return min(max(position, self._text_start), self._judged.stop) if self._judged else position

    def _box(self, judged: range) -> QRectF:
        """Around the passage, in the view's coordinates."""
        layout, text = self.document().documentLayout(), self.document()
        first = layout.blockBoundingRect(text.findBlock(judged.start))
        last = layout.blockBoundingRect(text.findBlock(min(judged.stop, text.characterCount() - 1)))
        side = text.rootFrame().frameFormat().leftMargin()
        box = QRectF(side, first.top(), self.viewport().width() - 2 * side, last.bottom() - first.top())
        return box.translated(0, -self.verticalScrollBar().value()).adjusted(-_PADDING, -_PADDING, _PADDING, _PADDING)

    def _scroll_to_passage(self, judged: range) -> None:
        """With as much of what comes before as leaves room for all of it."""
        self.span(judged.stop, judged.stop)
        box, height = self._box(judged), self.viewport().height()
        above = max(min(height * _MOST_ABOVE, height - box.height() - _PADDING), 2 * self.fontMetrics().lineSpacing())
        self.scroll_to(self.verticalScrollBar().value() + round(box.top() - above))
        self._opened_at = self.verticalScrollBar().value()


def _context(neighbour: Document, passage: Document, shown_fields: Sequence[str]) -> list[Part]:
    """Its text or, if that is kept in other fields, those in which it differs from the passage."""
    filled = [name for name in shown_fields if neighbour.content(name).strip()]
    names = ["text"] if "text" in filled else [n for n in filled if neighbour.content(n) != passage.content(n)]
    parts = parts_of(neighbour, names) if names else []
    return [part._replace(kind="context") for part in parts if part.kind != "caption"]


def _length(parts: Sequence[Part]) -> int:
    """In Qt's positions, with a line end after each."""
    return sum(len(part.shown_text.encode("utf-16-le")) // 2 + 1 for part in parts)
