"""The Help menu. What it opens is imported late, so that the window starts no slower."""

import platform
from functools import partial

from PySide6.QtCore import qVersion
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from assessor.campaign.campaign import Settings
from assessor.errors import AssessorError
from assessor.gui import dialogs
from assessor.gui.campaign_view import CampaignView
from assessor.model import Scale


def fill_help_menu(menu: QMenu, window: QWidget, view: CampaignView | None) -> None:
    at_desk = view is not None and view.sidebar.currentItem().text() == "Judge"
    menu.addAction("&Manual", QKeySequence("F1"), partial(_show_manual, window, at_desk))
    menu.addAction("&Keys for judging", partial(_show_keys, window, view))
    menu.addSeparator()
    menu.addAction("&About Assessor", partial(_show_about, window))


def _show_manual(window: QWidget, at_desk: bool) -> None:
    """One that is open already stays where the reader is."""
    from assessor.gui.help.manual import Manual
    from assessor.gui.help.pages import ASSESSORS_GUIDE, FRONT_PAGE

    manual = window.findChild(Manual) or Manual(window)
    if not manual.isVisible():
        manual.show_page(ASSESSORS_GUIDE if at_desk else FRONT_PAGE)
    manual.raise_()
    manual.activateWindow()


def _show_keys(window: QWidget, view: CampaignView | None) -> None:
    from assessor.gui.desk.dialogs import show_keys

    try:
        show_keys(window, view.campaign.settings if view else Settings("", Scale.parse("four-point")))
    except AssessorError as error:
        dialogs.show_problem(window, str(error))


def _show_about(window: QWidget) -> None:
    from importlib import metadata

    dialogs.show_note(
        window,
        f"Assessor {metadata.version('assessor')}\n\nBuilds information-retrieval test collections.\n"
        f"MIT licence. Runs on Python {platform.python_version()} and Qt {qVersion()}.",
    )
