"""The window's menu bar."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from assessor.formats.options import FORMATS, Kind
from assessor.gui import theme
from assessor.gui.campaign_view import STEPS, CampaignView
from assessor.gui.team.packet_actions import choose_older_packets

if TYPE_CHECKING:
    from assessor.gui.window import Window


def fill_menu_bar(window: "Window") -> None:
    bar, view = window.menuBar(), window.view
    for old in bar.findChildren(QMenu):
        old.deleteLater()
    bar.clear()
    _fill_file_menu(bar.addMenu("&File"), window)
    _fill_view_menu(bar.addMenu("&View"), view)
    for menu in view.page.menus() if view else []:
        bar.addMenu(menu)


def _fill_file_menu(menu: QMenu, window: "Window") -> None:
    view = window.view
    menu.addAction("&New campaign…", QKeySequence("Ctrl+N"), window.new_campaign)
    menu.addAction("&Open…", QKeySequence("Ctrl+O"), window.choose_campaign)
    menu.addAction("Open on a &server…", window.connect_to_server)
    menu.addSeparator()
    if view and not view.desk_only:
        imports = menu.addMenu("&Import")
        for kind in FORMATS:
            imports.addAction(f"{kind.capitalize()}…", partial(_import, view, kind))
        menu.addAction("&Export…", partial(_export, view))
        menu.addAction("Campaign se&ttings…", QKeySequence("Ctrl+,"), window.edit_settings)
        menu.addAction("Cop&y to a file or server…", window.copy_campaign)
    if view and view.campaign.packet_owner:
        menu.addAction("&Bring in an earlier packet…", partial(choose_older_packets, view.page))
    if view and view.campaign.path:
        menu.addAction("&Restore from a backup…", partial(window.restore, view.campaign.path))
    if view:
        menu.addSeparator()
        menu.addAction("&Close", QKeySequence("Ctrl+W"), window.show_start)
    menu.addAction("&Quit", QKeySequence("Ctrl+Q"), window.close)


def _fill_view_menu(menu: QMenu, view: CampaignView | None) -> None:
    if view and not view.desk_only:
        for number, step in enumerate(STEPS, 1):
            menu.addAction(step, QKeySequence(f"Alt+{number}"), partial(view.show_step, step))
        menu.addSeparator()
    themes = QActionGroup(menu)
    for name in theme.THEMES:
        action = themes.addAction(menu.addAction(f"{name.capitalize()} theme", partial(theme.choose_theme, name)))
        action.setCheckable(True)
        action.setChecked(name == theme.chosen_theme())


# These load the file readers and the array libraries, which an assessor's window does without.
def _import(view: CampaignView, kind: Kind) -> None:
    from assessor.gui.importing.dialog import import_files

    import_files(view.organizer_page(), kind)


def _export(view: CampaignView) -> None:
    from assessor.gui.exporting import export_dialog

    export_dialog(view.organizer_page())
