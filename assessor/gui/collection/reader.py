"""The pane that shows one topic or document in full."""

from collections.abc import Iterable

from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from assessor.text.display import display_text

LONGEST_SHOWN = 200_000


class Reader(QPlainTextEdit):
    def __init__(self, name: str, hint: str) -> None:
        super().__init__(readOnly=True, placeholderText=hint, tabChangesFocus=True)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(12)
        self._sections: list[tuple[str, str]] = []

    def show_sections(self, sections: Iterable[tuple[str, str]]) -> None:
        """Show each heading with its text. Showing the same sections again keeps the scroll position."""
        filled = [(heading, text) for heading, text in sections if text.strip()]
        if filled == self._sections:
            return
        self._sections = filled
        self.clear()
        bold = QTextCharFormat()
        bold.setFontWeight(QFont.Weight.Bold)
        cursor = QTextCursor(self.document())
        for heading, text in filled:
            cut = "…" if len(text) > LONGEST_SHOWN else ""
            cursor.insertText(f"{heading}\n", bold)
            cursor.insertText(f"{display_text(text[:LONGEST_SHOWN])}{cut}\n\n", QTextCharFormat())
        self.moveCursor(QTextCursor.MoveOperation.Start)
