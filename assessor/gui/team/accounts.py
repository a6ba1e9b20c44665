"""The form that gives a database role an assessor's rights."""

from PySide6.QtWidgets import QLineEdit

from assessor.errors import AssessorError
from assessor.gui.dialogs import Form
from assessor.gui.page import Page
from assessor.gui.table import Table
from assessor.gui.team.forms import chosen_name, name_box
from assessor.gui.widgets import button, label, row
from assessor.gui.work import run_task


class AccountsForm(Form):
    def __init__(self, page: Page, assessor: str = "") -> None:
        super().__init__(page, "Accounts", "Give the rights", self._grant)
        self._page, self._accounts = page, page.campaign.accounts
        self._name = name_box(page.campaign)
        self._name.setCurrentText(assessor)
        self._role = QLineEdit(placeholderText="A role that the server already has")
        self._given = Table(
            "Roles with an assessor's rights", stretch="assessor", empty="No role has been given an assessor's rights."
        )
        self._revoke = button("Take the rights away", self._take_away)
        self._given.selection_changed.connect(lambda: self._revoke.setEnabled(bool(self._given.selected())))
        advice = (
            "Such a role can judge under that one name. The server refuses it the runs, and other people's grades "
            "and notes. Any other rights that it has in this campaign are taken away."
        )
        self.body.insertWidget(0, label(advice, "muted", wrap=True))
        self.add_field("Assessor", self._name)
        self.add_field("Database role", self._role)
        self.add_field("Already given", self._given)
        self.add_field("", row(None, self._revoke))
        self.setMinimumWidth(560)
        self._show_given()
        (self._role if assessor else self._name).setFocus()

    def _show_given(self) -> None:
        self._given.set_frame(run_task(self, "Reading the accounts", lambda _: self._accounts.table()))
        self._revoke.setEnabled(bool(self._given.selected()))

    def _grant(self) -> None:
        name, role = chosen_name(self._name), self._role.text().strip()
        if not role:
            raise AssessorError("Type the name of the database role.")
        run_task(self, "Giving the rights", lambda _: self._accounts.grant(role, assessor=name))
        self._page.notice.tell(f'The role "{role}" can now judge as {name}, and do nothing else.')

    def _take_away(self) -> None:
        roles = [each["role"] for each in self._given.selected()]

        def revoke(_: object) -> None:
            for role in roles:
                self._accounts.revoke(role)

        try:
            run_task(self, "Taking the rights away", revoke)
            self._show_given()
        except AssessorError as error:
            self.show_problem(error.message)
