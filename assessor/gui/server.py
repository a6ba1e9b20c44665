"""Naming a PostgreSQL database, and copying a campaign to one or to a file."""

from PySide6.QtWidgets import QLineEdit, QRadioButton, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.servers import reachable_url
from assessor.errors import Cancelled
from assessor.gui.dialogs import CAMPAIGN_FILES, Form, choose_save_path
from assessor.gui.widgets import label
from assessor.gui.work import run_task


def ask_server_url(parent: QWidget, title: str, known: str = "") -> str | None:
    """The URL that is returned holds the password, so never show or store it."""
    urls: list[str] = []

    def connect() -> None:
        given = address.text(), password.text()
        urls.append(run_task(form, "Connecting", lambda _: reachable_url(*given)))

    form = Form(parent, title, "Connect", connect)
    form.setMinimumWidth(600)
    address = QLineEdit(known, placeholderText="postgresql://user@host:5432/database")
    password = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
    form.add_field("Address", address)
    form.add_field("Password", password)
    form.body.addWidget(label("Whoever runs the server gives you both. The password is not remembered.", "muted"))
    (password if known else address).setFocus()
    return urls[0] if form.ask() else None


def copy_dialog(parent: QWidget, campaign: Campaign) -> str | None:
    """Returns a message for the organizer, or None if no copy was made."""
    copies: list[str] = []

    def copy() -> None:
        if to_server.isChecked():
            destination = ask_server_url(form, "Copy the campaign to a server")
        else:
            path = choose_save_path(form, "Copy the campaign", "copy.assessor", CAMPAIGN_FILES)
            destination = str(path if path.suffix else path.with_suffix(".assessor")) if path else None
        if not destination:
            raise Cancelled
        copies.append(run_task(form, "Copying", lambda progress: campaign.copy_to(destination, progress=progress)))

    form = Form(parent, "Copy the campaign", "Copy…", copy)
    to_file = QRadioButton("To a new file")
    to_server = QRadioButton("To an empty PostgreSQL database, for a team that judges live")
    advice = "The copy holds everything, runs and all grades too. To give an assessor their share, make a packet."
    for widget in (to_file, to_server, label(advice, "muted", wrap=True)):
        form.body.addWidget(widget)
    to_file.setChecked(True)
    return f"Copied to {copies[0]}. This window still shows the original." if form.ask() else None
