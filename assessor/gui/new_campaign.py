"""The form that creates a campaign."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from assessor.campaign.campaign import Campaign
from assessor.errors import Cancelled
from assessor.gui.dialogs import CAMPAIGN_FILES, Form, choose_save_path
from assessor.gui.preferences import remember_start
from assessor.gui.server import ask_server_url
from assessor.gui.start import STARTS
from assessor.gui.widgets import label
from assessor.gui.work import run_task
from assessor.model import SCALE_PRESETS


class NewCampaignForm(Form):
    def __init__(self, parent: QWidget, start: str = "") -> None:
        """It asks what the user has unless `start` says so."""
        super().__init__(parent, "New campaign", "Create…", self._create)
        self.created: Campaign | None = None
        self._name = QLineEdit()
        self._start, self._scale = QComboBox(), QComboBox()
        for key, (text, _) in STARTS.items():
            self._start.addItem(text, key)
        self._start.setCurrentIndex(max(self._start.findData(start), 0))
        self._grades = label(role="muted", wrap=True)
        self._scale.currentTextChanged.connect(self._show_grades)
        self._scale.addItems(list(SCALE_PRESETS))
        self._scale.setCurrentText("four-point")
        self._on_server = QCheckBox("Keep it on a PostgreSQL server, for a team that judges live")
        self.add_field("Name", self._name)
        self.add_field("I have", self._start)
        self.fields.setRowVisible(self._start, not start)
        self.add_field("Scale", self._scale)
        self.add_field("", self._grades)
        self.add_field("", label("Guidelines, a language and your own scale can be set later.", "muted"))
        self.add_field("", self._on_server)
        self.setMinimumWidth(620)
        self._name.setFocus()

    def _show_grades(self, preset: str) -> None:
        self._grades.setText(",  ".join(f"{grade.value} {grade.label}" for grade in SCALE_PRESETS[preset]))

    def _create(self) -> None:
        name, scale = self._name.text().strip(), self._scale.currentText()
        if self._on_server.isChecked():
            location = ask_server_url(self, "Create the campaign on a server")
        else:
            stem = "".join(each if each.isalnum() else "-" for each in name) or "campaign"
            path = choose_save_path(self, "Create the campaign", f"{stem}.assessor", CAMPAIGN_FILES)
            location = str(path if path.suffix else path.with_suffix(".assessor")) if path else None
        if not location:
            raise Cancelled
        self.created = run_task(
            self, "Creating the campaign", lambda _: Campaign.create(location, name=name, scale=scale)
        )
        remember_start(self.created.location, self._start.currentData())
