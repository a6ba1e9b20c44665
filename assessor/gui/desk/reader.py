"""The document, with finding and the other keys for reading."""

from bisect import bisect_left
from functools import partial

from PySide6.QtWidgets import QLineEdit

from assessor.gui.desk.controls import action_button
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.keys import Handlers
from assessor.gui.widgets import label, named, panel, row


class Reader(DocumentPane):
    def __init__(self) -> None:
        super().__init__()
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
        self.body.addWidget(self._bar)

    def take_selected(self) -> str:
        """The selected text, which is then no longer selected."""
        selected = self.view.selected_text()
        self.view.clear_selection()
        return selected

    def handlers(self) -> Handlers:
        return {
            **super().handlers(),
            "find": self._open_find,
            "find_next": partial(self._find, 1),
            "find_previous": partial(self._find, -1),
        }

    def close_find(self) -> None:
        if self._bar.isVisible():
            self.view.setFocus()
            self._bar.hide()

    def select_sentence(self) -> None:
        self.view.select_sentence()

    def _open_find(self) -> None:
        self._count.clear()
        self._bar.show()
        self._words.setFocus()
        self._words.selectAll()

    def _find(self, direction: int) -> None:
        """Go to the next (1) or previous (-1) match. With 0, a match at the reading position counts as the next."""
        found = self.matches(self._words.text())
        if not found:
            self._count.setText("Not found" if self._words.text().strip() else "")
            self.view.stop_pointing()
            return
        after = self.view.reading_position() + (direction > 0 and self.view.is_pointing())
        number = (bisect_left(found, after, key=lambda mark: mark.start) - (direction < 0)) % len(found)
        self._count.setText(f"{number + 1:,} of {len(found):,}")
        self.view.point_at(found[number].start, found[number].end)
