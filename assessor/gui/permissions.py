"""What assessors may do besides judging their queue."""

from PySide6.QtWidgets import QCheckBox, QWidget

from assessor.campaign.campaign import Campaign, Settings
from assessor.gui.dialogs import Form
from assessor.gui.widgets import column, label
from assessor.gui.work import run_task


class Permissions(QWidget):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._topics, self._search = (
            QCheckBox("Write topics"),
            QCheckBox("Search the documents, and grade what they find"),
        )
        self._topics.setChecked(settings.allow_topics)
        self._search.setChecked(settings.allow_search)
        # A topic can hardly be developed without searching, though that may be unticked again.
        self._topics.toggled.connect(lambda ticked: self._search.setChecked(ticked or self._search.isChecked()))
        self.setLayout(column(self._topics, self._search, spacing=4))

    def values(self) -> dict[str, bool]:
        return {"allow_search": self._search.isChecked(), "allow_topics": self._topics.isChecked()}


def edit_permissions(parent: QWidget, campaign: Campaign) -> None:
    def save() -> None:
        values = permissions.values()
        run_task(form, "Saving the settings", lambda _: campaign.configure(**values))

    form, permissions = Form(parent, "Permissions", "Save", save), Permissions(campaign.settings)
    form.add_field("Assessors may", permissions)
    advice = (
        "Grades that are given in a search are not blind, and the report says how many there are. "
        "To be searched, a packet carries all the documents. Packets that are out keep their permissions."
    )
    form.body.addWidget(label(advice, "muted", wrap=True))
    form.ask()
