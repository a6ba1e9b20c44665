"""What has changed in the topic, the guidelines or the document."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QTextBlockFormat, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QFrame, QSizePolicy, QTextEdit

from assessor.campaign.judging.changes import Change
from assessor.gui.desk.controls import action_button
from assessor.gui.widgets import column, label, named, row
from assessor.text.display import display_text

_MOST_HEIGHT = 210
_LONGEST_PIECE = 3000


class ChangesPanel(QFrame):
    """Out of sight unless there is a change that the assessor has not dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "problem")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._shown: list[Change] = []
        self._dismissed: set[Change] = set()
        self._text = named(QTextEdit(readOnly=True), "What changed")
        self._text.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._text.document().documentLayout().documentSizeChanged.connect(self._fit)
        legend = label("New words are underlined.", "muted")
        dismiss = action_button("back", "Got it", self.dismiss, "quiet")
        self.setLayout(column(self._text, row(legend, None, dismiss), spacing=2, margin=6))
        self.hide()

    def show_changes(self, changes: Sequence[Change]) -> None:
        wanted = [each for each in changes if each not in self._dismissed]
        if wanted != self._shown:
            self._shown = wanted
            self._write()
            self.setVisible(bool(wanted))

    def dismiss(self) -> None:
        self._dismissed.update(self._shown)
        self.show_changes([])

    def _write(self) -> None:
        self._text.clear()
        styles = {kind: QTextCharFormat() for kind in ("heading", "kept", "removed", "added")}
        for kind in ("heading", "added"):
            styles[kind].setFontWeight(QFont.Weight.DemiBold)
        styles["removed"].setFontStrikeOut(True)
        styles["added"].setFontUnderline(True)
        cursor, paragraph = QTextCursor(self._text.document()), QTextBlockFormat()
        paragraph.setTopMargin(5)
        for change in self._shown:
            if not cursor.atStart():
                cursor.insertBlock(paragraph)
            cursor.insertText(change.heading, styles["heading"])
            for name, pieces in change.fields:
                cursor.insertBlock(paragraph)
                cursor.insertText(display_text(f"{name.capitalize()}: "), styles["kept"])
                for kind, text in pieces:
                    words = " ".join(text[:_LONGEST_PIECE].split()) + "…" * (len(text) > _LONGEST_PIECE)
                    cursor.insertText(display_text(words), styles[kind])
                    cursor.insertText(" " * text[-1].isspace(), styles["kept"])
        self._text.moveCursor(QTextCursor.MoveOperation.Start)

    def _fit(self) -> None:
        margins = self._text.height() - self._text.viewport().height()
        self._text.setFixedHeight(min(round(self._text.document().size().height()) + margins + 2, _MOST_HEIGHT))
