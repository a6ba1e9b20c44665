"""The form that renames an assessor, or joins them with another."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QLineEdit

from assessor.campaign.state.assessors import PERSON, assessor_named
from assessor.errors import AssessorError, Cancelled
from assessor.gui.dialogs import Form, confirm
from assessor.gui.page import Page
from assessor.gui.widgets import label
from assessor.gui.work import run_task


class NameForm(Form):
    def __init__(self, page: Page, name: str) -> None:
        super().__init__(page, f"Rename {name}", "Rename", self._rename)
        self._page, self._old = page, name
        assessors = {each.id: each for each in page.campaign.assessors()}
        people = {who: each for who, each in assessors.items() if each.kind == PERSON}
        self._others = {who: each for who, each in people.items() if each.name != name}
        if len(self._others) == len(people):
            self._others = {}
        self._new = QComboBox()
        self._new.setLineEdit(field := QLineEdit())
        # Completing "An" to a colleague's "Ana" would turn a new name into a join.
        self._new.setCompleter(None)  # type: ignore[arg-type]
        self._new.addItems([each.name for each in self._others.values()])
        self._new.setCurrentIndex(-1)
        self._new.setEditText(name)
        self._new.editTextChanged.connect(self._name_action)
        field.selectAll()
        self.add_field("New name", self._new)
        advice = "Packets that are out still merge."
        if self._others:
            advice += " If two assessors are one person, choose the other's name to join them."
        self.body.addWidget(label(advice, "muted", wrap=True))
        self._new.setFocus()

    def _name_action(self, name: str) -> None:
        self.action.setText("Join…" if assessor_named(self._others, name) else "Rename")

    def _rename(self) -> None:
        team, new = self._page.campaign.team, self._new.currentText().strip()
        if not new:
            raise AssessorError("Type the new name.")
        if not assessor_named(self._others, new):
            team.rename(self._old, new)
            self._page.notice.tell(f"{self._old} is now called {new}.")
            return
        join = partial(team.join, self._old, new)
        if not confirm(self, str(run_task(self, "Comparing their answers", lambda _: join(dry_run=True))), "Join"):
            raise Cancelled
        self._page.notice.tell(run_task(self, "Joining", lambda _: join()))
