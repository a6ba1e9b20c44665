"""The one window: its menus, and either the start screen or an open campaign."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import cast

from PySide6.QtCore import QByteArray, QSize, QTimer
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from assessor.campaign.campaign import Campaign
from assessor.campaign.sample import ensure_sample
from assessor.errors import AssessorError, Damaged
from assessor.formats.options import KINDS
from assessor.gui import dialogs, settings, theme
from assessor.gui.backups import Alerts, AutoBackup, offer_way_out, restore_dialog
from assessor.gui.campaign_view import STEPS, CampaignView
from assessor.gui.help.menu import fill_help_menu
from assessor.gui.new_campaign import NewCampaignForm
from assessor.gui.notice import show_messages
from assessor.gui.preferences import data_folder, preferences, remember_campaign
from assessor.gui.server import ask_server_url, copy_dialog
from assessor.gui.start import StartScreen
from assessor.gui.team.packet_actions import choose_older_packets
from assessor.gui.work import run_task


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.view: CampaignView | None = None
        self._backups: AutoBackup | None = None
        self._alerts: Alerts | None = None
        self._assessor: str | None = None
        self.setAcceptDrops(True)
        if not self.restoreGeometry(cast(QByteArray, preferences().value("geometry", QByteArray()))):
            # The margin leaves room for the frame, which is unknown until the window is shown.
            self.resize((self.screen().availableSize() - QSize(16, 48)).boundedTo(QSize(1366, 860)))
        self.show_start()

    def show_start(self) -> None:
        self._close_campaign()
        start = StartScreen()
        start.new_wanted.connect(self.new_campaign)
        start.open_wanted.connect(self.choose_campaign)
        start.sample_wanted.connect(self.open_sample)
        start.recent_chosen.connect(self._open_recent)
        self.setCentralWidget(start)
        start.setFocus()
        self.setWindowTitle("Assessor")
        self._fill_menu_bar()

    def show_campaign(self, campaign: Campaign, assessor: str | None = None, step: str = "Overview") -> None:
        """If an assessor is named, or the packet or the account is one's own, the window shows only the desk."""
        self._assessor = assessor = assessor or campaign.packet_owner or campaign.account_owner
        self._close_campaign()
        self.view = view = CampaignView(campaign, desk_only=assessor is not None)
        view.page_shown.connect(self._follow_page)
        self.setCentralWidget(view)
        remember_campaign(campaign.location)
        view.show_step("Judge" if assessor else step)
        if assessor:
            view.desk().start(assessor)
        self._backups = AutoBackup(self, campaign)
        self._backups.failed.connect(self._warn)
        self._alerts = Alerts(self, campaign)
        self._alerts.noticed.connect(self._warn)
        self._alerts.damaged.connect(self._offer_way_out)

    def new_campaign(self, start: str = "") -> None:
        if not self._may_leave():
            return
        form = NewCampaignForm(self, start)
        if form.ask() and form.created:
            self.show_campaign(form.created)

    def choose_campaign(self) -> None:
        if path := dialogs.choose_file(self, "Open a campaign or a packet", dialogs.CAMPAIGN_FILES):
            self.open_campaign(str(path))

    def connect_to_server(self, known: str = "") -> None:
        if url := ask_server_url(self, "Open a campaign on a server", known):
            self.open_campaign(url)

    def open_campaign(self, location: str, assessor: str | None = None, step: str = "Overview") -> None:
        if not self._may_leave():
            return
        try:
            self.show_campaign(run_task(self, "Opening", lambda _: Campaign.open(location)), assessor, step)
        except AssessorError as error:
            if "://" in location:
                dialogs.show_problem(self, str(error))
            elif offer_way_out(self, Path(location), error, self.show_start):
                self.open_campaign(location, assessor)

    def open_sample(self, location: str | None = None) -> None:
        path = Path(location) if location else data_folder() / "sample.assessor"
        try:
            run_task(self, "Preparing the sample", lambda _: ensure_sample(path))
        except AssessorError as error:
            dialogs.show_problem(self, str(error))
        else:
            self.open_campaign(str(path), step="Judge")

    def restore(self, path: Path, assessor: str | None = None) -> None:
        if not self._may_leave():
            return
        is_open = self.view is not None and self.view.campaign.path == path
        # Reopen for the same assessor, or restoring would show them the organizer's pages and the runs.
        assessor = self._assessor if is_open else assessor
        if restore_dialog(self, path, self.show_start) or (is_open and self.view is None):
            self.open_campaign(str(path), assessor)

    def edit_settings(self) -> None:
        if self.view:
            with self.view.page.acting():
                if notes := settings.edit_settings(self, self.view.campaign):
                    self.view.page.notice.warn(*notes)
                self._follow_page()

    def copy_campaign(self) -> None:
        if self.view and (message := copy_dialog(self, self.view.campaign)):
            self.view.organizer_page().notice.tell(message)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # Deferred, because the program that the files came from hangs until the drop returns.
        QTimer.singleShot(0, self, lambda: self._take_dropped(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_leave():
            event.ignore()
            return
        preferences().setValue("geometry", self.saveGeometry())
        self._close_campaign()

    def _leave(self) -> None:
        if self._may_leave():
            self.show_start()

    def _may_leave(self) -> bool:
        question = (
            "A model is still judging, and leaving the campaign stops it.\n\n"
            "Its grades so far are saved, and it can go on later from the Team page."
        )
        return not (self.view and self.view.is_model_judging) or dialogs.confirm(self, question, "Leave")

    def _fill_menu_bar(self) -> None:
        bar = self.menuBar()
        for old in bar.findChildren(QMenu):
            old.deleteLater()
        bar.clear()
        self._fill_file_menu(bar.addMenu("&File"))
        self._fill_view_menu(bar.addMenu("&View"))
        for menu in self.view.page.menus() if self.view else []:
            bar.addMenu(menu)
        fill_help_menu(bar.addMenu("&Help"), self, self.view)

    def _fill_file_menu(self, menu: QMenu) -> None:
        view = self.view
        menu.addAction("&New campaign…", QKeySequence("Ctrl+N"), lambda: self.new_campaign())
        menu.addAction("&Open…", QKeySequence("Ctrl+O"), self.choose_campaign)
        menu.addAction("Open on a &server…", self.connect_to_server)
        menu.addSeparator()
        if view and not view.desk_only:
            imports = menu.addMenu("&Import")
            for kind in KINDS:
                imports.addAction(f"{kind.capitalize()}…", partial(view.import_files, kind))
            menu.addAction("&Export…", view.export)
            menu.addAction("Campaign se&ttings…", QKeySequence("Ctrl+,"), self.edit_settings)
            menu.addAction("Cop&y to a file or server…", self.copy_campaign)
        if view and view.campaign.packet_owner:
            menu.addAction("&Bring in an earlier packet…", partial(choose_older_packets, view.page))
        if view and view.campaign.path:
            menu.addAction("&Restore from a backup…", partial(self.restore, view.campaign.path))
        if view:
            menu.addSeparator()
            menu.addAction("&Close", QKeySequence("Ctrl+W"), self._leave)
        menu.addAction("&Quit", QKeySequence("Ctrl+Q"), self.close)

    def _fill_view_menu(self, menu: QMenu) -> None:
        if self.view and not self.view.desk_only:
            for number, step in enumerate(STEPS, 1):
                menu.addAction(step, QKeySequence(f"Alt+{number}"), partial(self.view.show_step, step))
            menu.addSeparator()
        if self.view:
            menu.addAction("Recent &messages…", partial(show_messages, self.view))
            menu.addSeparator()
        themes = QActionGroup(menu)
        for name in theme.THEMES:
            action = themes.addAction(menu.addAction(f"{name.capitalize()} theme", partial(theme.choose_theme, name)))
            action.setCheckable(True)
            action.setChecked(name == theme.chosen_theme())

    def _take_dropped(self, paths: list[Path]) -> None:
        """An organizer's window takes the files into its campaign. The start screen and a desk open the first."""
        if self.view and not self.view.desk_only:
            self.view.take_dropped(paths)
        else:
            self.open_campaign(str(paths[0]))

    def _open_recent(self, location: str) -> None:
        self.connect_to_server(location) if "://" in location else self.open_campaign(location)

    def _follow_page(self) -> None:
        self._fill_menu_bar()
        if self.view:
            with suppress(AssessorError):
                self.setWindowTitle(f"{self.view.campaign.settings.name} – Assessor")

    def _warn(self, text: str) -> None:
        if self.view:
            self.view.page.notice.warn(text)

    def _offer_way_out(self, damage: Damaged) -> None:
        if self.view and (path := self.view.campaign.path):
            assessor = self._assessor
            if offer_way_out(self, path, damage, self.show_start) or self.view is None:
                self.open_campaign(str(path), assessor)

    def _close_campaign(self) -> None:
        if self._alerts:
            self._alerts.stop()
            self._alerts.deleteLater()
            self._alerts = None
        view, backups, self.view, self._backups = self.view, self._backups, None, None
        if view:
            view.close_pages()
        if backups:
            backups.stop()
            backups.deleteLater()
        if view:
            view.campaign.close()
