"""The desk's small dialogs."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QDialog, QLabel, QWidget

from assessor.campaign.campaign import Settings
from assessor.errors import AssessorError
from assessor.gui.desk.actions import ACTIONS, MENUS
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.dialogs import Form
from assessor.gui.widgets import button, column, label, row

REASONS = (
    "The text is missing or broken",
    "It is in a language that I do not read",
    "I do not know enough about the subject",
)


def ask_reason(parent: QWidget, note: str) -> str | None:
    def check() -> None:
        if not reason.currentText().strip():
            raise AssessorError("Say why, so that the organizer can act on it.")

    form = Form(parent, "Cannot judge", "Save", check)
    reason = QComboBox(editable=True)
    reason.setCompleter(None)  # type: ignore[arg-type]
    reason.addItems([note, *REASONS] if note else REASONS)
    form.add_field("Reason", reason)
    form.body.addWidget(label("Choose a reason with the arrow keys, or type your own.", "muted"))
    reason.setFocus()
    if line := reason.lineEdit():
        line.selectAll()
    return reason.currentText().strip() if form.ask() else None


def show_keys(parent: QWidget, settings: Settings) -> None:
    sections = {
        menu.replace("&", ""): [
            (" or ".join(each.key_names[:2]), each.text.rstrip("…"))
            for each in actions
            if each.keys and each.is_offered(settings)
        ]
        for menu, actions in MENUS.items()
    }
    sections["Answer"][:0] = [(str(grade.value), grade.label[:40]) for grade in settings.scale.grades]
    columns = []
    for name, lines in sections.items():
        table = QLabel(textFormat=Qt.TextFormat.RichText)
        cells = (f"<tr><td><b>{escape(key)}</b>&nbsp;&nbsp;</td><td>{escape(text)}</td></tr>" for key, text in lines)
        table.setText(f'<table cellpadding="3">{"".join(cells)}</table>')
        columns.append(column(label(name, "heading"), table, None))
    content = QWidget()
    content.setLayout(row(*columns, spacing=24))
    _show(parent, "keys", content)


def show_guidelines(parent: QWidget, settings: Settings) -> None:
    text = TopicPanel("Guidelines and grades")
    text.show_topic(None, settings)
    text.setMinimumSize(680, 500)
    _show(parent, "guidelines", text)


def _show(parent: QWidget, action: str, content: QWidget) -> None:
    """The key that opens a dialog closes it too."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(ACTIONS[action].text)
    close = button("Close", dialog.accept)
    close.setDefault(True)
    dialog.setLayout(column(content, row(None, close), margin=18))
    QShortcut(QKeySequence(ACTIONS[action].keys[0]), dialog, dialog.accept).setAutoRepeat(False)
    dialog.exec()
    dialog.deleteLater()
