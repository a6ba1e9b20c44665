"""The form in which the organizer confirms that answers go back, and says why."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from assessor.campaign.team.sending_back import SendBackSummary
from assessor.errors import AssessorError
from assessor.gui.dialogs import Form, show_note
from assessor.gui.page import Page
from assessor.gui.widgets import column, label, without_mnemonics
from assessor.gui.work import run_task

Answers = Sequence[Sequence[object]]


def ask_to_send_back(page: Page, parent: QWidget, answers: Answers, *, choose: bool = False) -> bool:
    """Whether any went back. With `choose`, the answers are several people's, and each has a box to tick."""
    with page.acting():
        preview = run_task(parent, "Checking", lambda _: page.campaign.judgments.send_back(answers, dry_run=True))
        if preview.sent:
            return SendBackForm(page, parent, answers, preview, choose=choose and len(preview.sent) > 1).ask()
        show_note(parent, str(preview))
    return False


class SendBackForm(Form):
    def __init__(
        self, page: Page, parent: QWidget, answers: Answers, preview: SendBackSummary, *, choose: bool
    ) -> None:
        super().__init__(parent, "Send answers back", "Send back", self._send)
        self._page, self._answers = page, answers
        self._people = {name: QCheckBox(without_mnemonics(name)) for name in preview.sent} if choose else {}
        self._reason = QLineEdit(placeholderText="Shown with each document, if you give one")
        about = "An answer that is sent back no longer counts." if choose else str(preview)
        self.body.insertWidget(0, label(about, wrap=True))
        if choose:
            self.add_field("To", column(*self._people.values(), spacing=2))
        self.add_field("Reason", self._reason)
        self._reason.setFocus()

    def _send(self) -> None:
        answers, reason, judgments = self._answers, self._reason.text(), self._page.campaign.judgments
        if self._people:
            ticked = {name for name, box in self._people.items() if box.isChecked()}
            if not (answers := [each for each in answers if each[2] in ticked]):
                raise AssessorError("Tick those who are to judge it again.")
        self._page.notice.tell(run_task(self, "Sending back", lambda _: judgments.send_back(answers, reason)))
