"""The line that offers to requeue stale answers."""

from PySide6.QtWidgets import QFrame

from assessor.gui.dialogs import confirm
from assessor.gui.page import Page
from assessor.gui.widgets import button, label, row
from assessor.gui.work import Loader, run_task
from assessor.model import counted


class StaleBanner(QFrame):
    """Out of sight unless there are some that can be judged again."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.setProperty("role", "problem")
        self._page = page
        self._loader = Loader(self)
        self._loader.failed.connect(page.notice.warn)
        self._text = label(wrap=True)
        layout = row(self._text, button("Requeue them…", self._requeue))
        layout.setContentsMargins(12, 6, 6, 6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def refresh(self) -> None:
        judgments = self._page.campaign.judgments
        self._loader.load(
            lambda: (judgments.requeue_stale(dry_run=True).total, judgments.what_changed()),
            lambda loaded: self._show(*loaded),
        )

    def _show(self, count: int, what: str) -> None:
        answers = counted(count, "answer is", "answers are")
        self._text.setText(f"{answers} stale: the meaning of {what} has changed since. A stale grade still counts.")
        self.setVisible(count > 0)

    def _requeue(self) -> None:
        requeue = self._page.campaign.judgments.requeue_stale
        with self._page.acting():
            if confirm(self, str(run_task(self, "Counting the answers", lambda _: requeue(dry_run=True))), "Requeue"):
                self._page.notice.tell(run_task(self, "Requeueing", lambda _: requeue()))
