"""The document, with finding and the other keys for reading."""

import re
from bisect import bisect_left
from functools import partial

from PySide6.QtCore import QTextBoundaryFinder
from PySide6.QtWidgets import QLineEdit, QWidget

from assessor.gui.desk.controls import action_button
from assessor.gui.desk.document_view import DocumentView
from assessor.gui.desk.keys import Handlers
from assessor.gui.widgets import column, label, named, panel, row
from assessor.text.marks import Mark, utf16_marks


class Reader(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = DocumentView()
        self._words = named(QLineEdit(placeholderText="Find in this document"), "Find in this document")
        self._words.textEdited.connect(lambda: self._find(0))
        self._words.returnPressed.connect(partial(self._find, 1))
        self._count = label(role="muted")
        self._bar = panel(
            row(
                self._words,
                self._count,
                action_button("find_next", "Next", partial(self._find, 1), "quiet"),
                action_button("back", "Close", self.close_find, "quiet"),
            )
        )
        self._bar.hide()
        self.setLayout(column(self.view, self._bar, spacing=6))
        self.setFocusProxy(self.view)

    def handlers(self) -> Handlers:
        return {
            "page_down": partial(self.view.page, 1),
            "page_up": partial(self.view.page, -1),
            "next_mark": partial(self.view.go_to_mark, 1),
            "previous_mark": partial(self.view.go_to_mark, -1),
            "find": self._open_find,
            "find_next": partial(self._find, 1),
            "find_previous": partial(self._find, -1),
        }

    def close_find(self) -> None:
        if self._bar.isVisible():
            self.view.setFocus()
            self._bar.hide()

    def select_sentence(self) -> None:
        """Select the sentence at the reading position, or extend the selection by one sentence."""
        cursor = self.view.textCursor()
        start = cursor.selectionStart() if cursor.hasSelection() else None
        position = self.view.reading_position() if start is None else cursor.selectionEnd()
        block = self.view.document().findBlock(position)
        while position >= block.position() + block.length() - 1 and block.next().isValid():
            block = block.next()
        sentences = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Sentence, block.text())
        sentences.setPosition(max(position - block.position(), 0))
        if sentences.toNextBoundary() >= 0:
            end = block.position() + sentences.position()
            start = block.position() + sentences.toPreviousBoundary() if start is None else start
            self.view.setExtraSelections([])
            self.view.setTextCursor(self.view.span(start, end))

    def _open_find(self) -> None:
        self._count.clear()
        self._bar.show()
        self._words.setFocus()
        self._words.selectAll()

    def _find(self, direction: int) -> None:
        """Go to the next (1) or previous (-1) match. With 0, a match at the reading position counts as the next."""
        text, pattern = self.view.full_text(), r"\s+".join(map(re.escape, self._words.text().split()))
        matches = re.finditer(pattern.replace("'", "['’]"), text, re.IGNORECASE) if pattern else ()
        found = utf16_marks(text, [Mark(*match.span(), 0) for match in matches])
        if not found:
            self._count.setText("Not found" if pattern else "")
            self.view.setExtraSelections([])
            return
        after = self.view.reading_position() + (direction > 0 and self.view.is_pointing())
        number = (bisect_left(found, after, key=lambda mark: mark.start) - (direction < 0)) % len(found)
        self._count.setText(f"{number + 1:,} of {len(found):,}")
        self.view.point_at(found[number].start, found[number].end)
