"""My terms and my notes, saved as they are typed."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QSyntaxHighlighter, QTextCursor, QTextDocument
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QSizePolicy, QWidget

from assessor.campaign.judging.notes import TopicNotes
from assessor.gui.desk.controls import fit_to_lines
from assessor.gui.desk.marks import mark_format
from assessor.gui.widgets import label, named
from assessor.gui.work import Loader
from assessor.text.marks import Mark, utf16_marks

Save = Callable[[str, TopicNotes, TopicNotes], TopicNotes]

_SAVE_DELAY_MILLISECONDS = 500
_RETRY_MILLISECONDS = 5000
_TERM = re.compile(r"[^\s,;，、،](?:[^\n,;，、،]|(?<=\d),(?=\d))*")
"""Commas separate terms, except within a number."""


class _TermColors(QSyntaxHighlighter):
    """Each term looks as it does in the document."""

    def __init__(self, document: QTextDocument, terms: Callable[[], tuple[str, ...]]) -> None:
        super().__init__(document)
        self._terms = terms

    def highlightBlock(self, text: str) -> None:
        groups = {term: group for group, term in enumerate(self._terms(), 1)}
        spans = [
            Mark(m.start(), m.start() + len(m[0].rstrip()), groups.get(_tidy(m[0]), 1)) for m in _TERM.finditer(text)
        ]
        for span in utf16_marks(text, spans):
            self.setFormat(span.start, span.end - span.start, mark_format(span.group))


class _TermsField(QPlainTextEdit):
    entered = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.entered.emit()
        else:
            super().keyPressEvent(event)


class NotesPanel(QWidget):
    terms_changed = Signal()
    finished = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.save: Save | None = None
        self._topic = ""
        self._filling = False
        self._known: dict[str, TopicNotes] = {}
        self._unsaved: dict[str, TopicNotes] = {}
        self._terms = named(_TermsField(placeholderText="Words to mark, with commas"), "My terms")
        self._terms.entered.connect(self.finished)
        self._colors = _TermColors(self._terms.document(), self.terms)
        self._notes = named(QPlainTextEdit(placeholderText="The organizer can read these"), "My notes")
        for field, lines in ((self._terms, 3), (self._notes, 6)):
            field.setTabChangesFocus(True)
            fit_to_lines(field, lines)
            field.textChanged.connect(self._edited)
        self._save_timer = QTimer(self, singleShot=True)
        self._save_timer.timeout.connect(self._save_in_background)
        self._saver = Loader(self, writes=True)
        self._saver.failed.connect(self._warn)
        form = QFormLayout(self, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.setContentsMargins(12, 4, 0, 0)
        form.addRow(label("My terms (A)", "muted"), self._terms)
        form.addRow(label("My notes (W)", "muted"), self._notes)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def terms(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(_tidy(term) for term in _TERM.findall(self._terms.toPlainText())))

    def show_notes(self, topic_id: str, stored: TopicNotes) -> None:
        """Show the stored terms and notes, unless the topic has edits that are not saved yet."""
        known = self._known.get(topic_id)
        newer = topic_id not in self._unsaved and (known is None or stored.version > known.version)
        if newer:
            self._known[topic_id] = stored
        if newer or topic_id != self._topic:
            self._topic = topic_id
            self._fill(self._unsaved.get(topic_id, self._known[topic_id]))

    def add_term(self, term: str) -> None:
        """Without a term, let the assessor type one."""
        self._terms.moveCursor(QTextCursor.MoveOperation.End)
        typed = self._terms.toPlainText().rstrip()
        self._terms.insertPlainText(("" if not typed or typed.endswith(",") else ", ") + _tidy(term))
        if not term:
            self._terms.setFocus()

    def write_notes(self) -> None:
        self._notes.moveCursor(QTextCursor.MoveOperation.End)
        self._notes.setFocus()

    def flush(self) -> None:
        """Save now, or raise."""
        self._saver.finish()
        self._save_timer.stop()
        self._saved(self._write(dict(self._unsaved), dict(self._known)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._colors.rehighlight()

    def _fill(self, notes: TopicNotes) -> None:
        self._filling = True
        if notes.terms != self.terms():
            self._terms.setPlainText(", ".join(notes.terms))
        if notes.notes != self._notes.toPlainText():
            self._notes.setPlainText(notes.notes)
        self._filling = False

    def _edited(self) -> None:
        before = self._unsaved.get(self._topic) or self._known.get(self._topic)
        now = TopicNotes(self.terms(), self._notes.toPlainText())
        if self._filling or before is None or (now.terms, now.notes) == (before.terms, before.notes):
            return
        self._unsaved[self._topic] = now
        self._save_timer.start(_SAVE_DELAY_MILLISECONDS)
        if now.terms != before.terms:
            self.terms_changed.emit()

    def _save_in_background(self) -> None:
        if self._saver.busy:
            self._save_timer.start(_SAVE_DELAY_MILLISECONDS)
        else:
            self._saver.load(partial(self._write, dict(self._unsaved), dict(self._known)), self._saved)

    def _write(
        self, edits: dict[str, TopicNotes], known: dict[str, TopicNotes]
    ) -> list[tuple[str, TopicNotes, TopicNotes]]:
        save = self.save
        return [(topic, edit, save(topic, edit, known[topic])) for topic, edit in edits.items()] if save else []

    def _saved(self, results: list[tuple[str, TopicNotes, TopicNotes]]) -> None:
        for topic, edit, stored in results:
            if self._unsaved.get(topic) is edit:
                del self._unsaved[topic]
                self._known[topic] = stored
                if topic == self._topic:
                    self._fill(stored)
            else:
                # The assessor typed more during the save, so another window's additions are not on the screen.
                # Leaving them out of `_known` makes the next save keep them.
                self._known[topic] = edit

    def _warn(self, problem: str) -> None:
        self._save_timer.start(_RETRY_MILLISECONDS)
        self.failed.emit(f"Your terms and notes are not saved yet. {problem}")


def _tidy(term: str) -> str:
    return " ".join(term.split())
