"""The Judge step: choosing a name, then that assessor's desk."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QCloseEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.judging.session import DeskState, Session
from assessor.campaign.state.assessors import PERSON
from assessor.errors import AssessorError
from assessor.gui import dialogs
from assessor.gui.desk.actions import MENUS
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.grade_bar import GradeBar
from assessor.gui.desk.keys import Handlers, Keys
from assessor.gui.desk.names import NameScreen
from assessor.gui.desk.workspace import Workspace
from assessor.gui.desk.writer import Writer
from assessor.gui.page import Page
from assessor.gui.widgets import button, column, without_mnemonics
from assessor.gui.work import Loader, run_task


class JudgePage(Page):
    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self.workspace: Workspace | None = None
        self._in_packet = campaign.packet_owner is not None
        self._last_warning = ""
        self._names = NameScreen()
        self._names.chosen.connect(self.start)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._names)
        self.setLayout(column(self._stack, margin=10))
        self.notice.keeps_clear_of = (DocumentPane,)
        self._keys = Keys(self, self._available_actions)

    def start(self, name: str) -> None:
        """Go straight to this person's next document."""

        def open_session(chosen: str) -> tuple[Session, DeskState]:
            session = Session(self.campaign.desk(chosen))
            return session, session.state()

        with self.acting():
            if not (chosen := self._names.confirmed(name, self.campaign.doubt_name(name))):
                return
            writer = Writer(*run_task(self, "Opening the desk", lambda _: open_session(chosen)))
            self._leave()
            self.notice.hide()
            self._enter(writer)
            if self._in_packet:
                from assessor.gui.team.packet_actions import offer_older_packets

                offer_older_packets(self)

    def refresh(self) -> None:
        if self.workspace:
            self.workspace.writer.refresh()
        else:
            self.loader.load(self._people, self._names.show_names)

    def menus(self) -> list[QMenu]:
        menus = [QMenu(title, self) for title in MENUS]
        for menu in menus:
            menu.aboutToShow.connect(partial(self._fill_menu, menu))
            self._fill_menu(menu)
        for old in self.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if old not in menus:
                old.deleteLater()
        return menus

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.take_focus() if self.workspace else self._names.setFocus()
        self._keys.follow_focus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._leave()

    def _people(self) -> list[str]:
        return [each.name for each in self.campaign.assessors() if each.kind == PERSON and not each.set_aside]

    def _enter(self, writer: Writer) -> None:
        send = button("Save for the organizer", self._save_for_organizer, "primary") if self._in_packet else None
        if send:
            send.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.workspace = workspace = Workspace(self.campaign, writer, send)
        writer.warned.connect(self._warn)
        workspace.failed.connect(self._warn)
        writer.saved.connect(self._clear_warning)
        writer.state_changed.connect(self._explain_if_idle_or_set_aside)
        self._keys.pressed.connect(workspace.note_activity)
        self._keys.activated.connect(workspace.follow_activation)
        self._stack.addWidget(workspace)
        self._stack.setCurrentWidget(workspace)
        writer.state_changed.emit()
        workspace.take_focus()
        self._keys.follow_focus()

    def _leave(self) -> None:
        workspace, self.workspace = self.workspace, None
        if workspace is None:
            return
        # A note in the review is saved when its field loses the focus.
        if focus := workspace.focusWidget():
            focus.clearFocus()
        workspace.writer.finish()
        if workspace.writer.is_writing:
            dialogs.show_problem(
                self,
                "The campaign is still out of reach. If your last answer did not get there, you will be asked again.",
            )
        try:
            workspace.judging.notes.flush()
        except AssessorError as error:
            dialogs.show_problem(self, f"The last change to your terms and notes was not saved. {error}")
        workspace.writer.stop()
        for loader in workspace.findChildren(Loader):
            loader.stop()
        self._stack.removeWidget(workspace)
        workspace.deleteLater()

    def _change_name(self) -> None:
        self._leave()
        self._names.setFocus()
        self.refresh()

    def _save_for_organizer(self) -> None:
        from assessor.gui.team.packet_actions import save_for_organizer

        with self.acting():
            if self.workspace:
                self.workspace.writer.finish()
                self.workspace.judging.notes.flush()
            save_for_organizer(self)

    def _choose_older_packets(self) -> None:
        from assessor.gui.team.packet_actions import choose_older_packets

        choose_older_packets(self)

    def _explain_if_idle_or_set_aside(self) -> None:
        if self.workspace is None:
            return
        desk = self.workspace.writer.session.desk
        if desk.is_set_aside:
            self._warn(
                f"{desk.assessor.name} is set aside, so these answers are kept but do not count. Ask the organizer."
            )
        if not self.workspace.is_idle:
            return
        if desk.settings.allow_topics:
            advice = "Think of something that a person could want to find out from these documents, and write it down."
            if desk.settings.allow_search:
                advice += " Search (S) shows what they are about."
            self.workspace.body.show_empty(
                "Write your first topic", advice, "Write a topic…", self.workspace.write_topic
            )
        else:
            advice = "Nothing is pooled yet, or the pool is assigned to others. New work appears here by itself."
            if self._in_packet:
                advice = "This packet has no pairs. Ask the organizer for a new one."
            change = None if self._in_packet else self._change_name
            self.workspace.body.show_empty(
                f"{desk.assessor.name} has nothing to judge", advice, "Change assessor", change
            )

    def _warn(self, text: str) -> None:
        self._last_warning = text
        self.notice.warn(text)

    def _clear_warning(self) -> None:
        if self._last_warning and self.notice.message.text() == self._last_warning:
            self.notice.hide()
        self._last_warning = ""

    def _available_actions(self) -> tuple[Handlers, GradeBar | None]:
        if self.workspace is None:
            return {}, None
        handlers, grades = self.workspace.available_actions()
        own = {"older_packets": self._choose_older_packets} if self._in_packet else {"change_name": self._change_name}
        return {**handlers, **own}, grades

    def _fill_menu(self, menu: QMenu) -> None:
        handlers, grades = self._available_actions()
        menu.clear()
        if grades and menu.title() == next(iter(MENUS)):
            for value, each in grades.buttons.items():
                text = without_mnemonics(each.accessibleName().partition(" ")[2])
                menu.addAction(f"{text}\t{value}", each.click)
            menu.addSeparator()
        settings = self.workspace.writer.state.settings if self.workspace else None
        for action in (each for each in MENUS[menu.title()] if each.is_offered(settings)):
            item = QAction(action.text, menu)
            item.setShortcuts(action.sequences[:1])
            # The menu only displays the shortcut; `Keys` handles the key press.
            item.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            item.setEnabled(action.name in handlers)
            item.triggered.connect(partial(self._perform, action.name))
            menu.addAction(item)

    def _perform(self, name: str) -> None:
        if act := self._available_actions()[0].get(name):
            act()
