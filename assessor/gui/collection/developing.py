"""Trying a topic: the organizer searches, grades what turns up, and keeps or drops it."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from assessor.campaign.judging.session import DeskState, Session
from assessor.errors import AssessorError
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.keys import Handlers, Keys
from assessor.gui.desk.searching import SearchScreen
from assessor.gui.desk.writer import Writer
from assessor.gui.dialogs import Form, confirm
from assessor.gui.notice import Notice
from assessor.gui.page import Page
from assessor.gui.preferences import preferences
from assessor.gui.widgets import column, label
from assessor.gui.work import run_task
from assessor.model import counted, is_made_up


def ask_name(page: Page) -> str | None:
    """Under which the grades are kept."""

    def check() -> None:
        run_task(form, "Opening the desk", lambda _: page.campaign.desk(name.text(), as_organizer=True))

    form = Form(page, "Try the topic", "Go on", check)
    name = QLineEdit(str(preferences().value("desk/name", "") or "organizer"), maxLength=80)
    name.selectAll()
    advice = "The grades that you give in a search count as yours. Their pairs join the pool, as not judged blind."
    form.body.insertWidget(0, label(advice, "muted", wrap=True))
    form.add_field("Your name", name)
    return name.text().strip() if form.ask() else None


def try_topic(page: Page, topic_id: str, name: str, edit: Callable[[QWidget], object]) -> None:
    def open_session() -> tuple[Session, DeskState]:
        desk = page.campaign.desk(name, as_organizer=True)
        desk.open_topic(topic_id)
        session = Session(desk)
        return session, session.state()

    dialog = _TopicDialog(page, Writer(*run_task(page, "Opening the topic", lambda _: open_session())), topic_id, edit)
    dialog.exec()
    dialog.deleteLater()


class _TopicDialog(QDialog):
    def __init__(self, page: Page, writer: Writer, topic_id: str, edit: Callable[[QWidget], object]) -> None:
        super().__init__(page)
        self.setWindowTitle("Try the topic" if is_made_up(topic_id) else f"Try topic {topic_id}")
        self.resize(page.window().size() * 0.96)
        self._page, self._writer, self._topic_id, self._edit_form = page, writer, topic_id, edit
        writer.setParent(self)
        self._notice, self._is_dropped = Notice(self), False
        actions: Handlers = {"edit_topic": self._edit, "drop_topic": self._drop}
        self._screen = SearchScreen(page.campaign, writer, self.accept, lambda: actions)
        self.setLayout(column(self._screen, margin=10))
        self._notice.keeps_clear_of = (DocumentPane,)
        self._keys = Keys(self, self._screen.available_actions)
        for failed in (writer.warned, self._screen.loader.failed):
            failed.connect(self._notice.warn)
        writer.saved.connect(self._notice.hide)
        writer.state_changed.connect(self._screen.show_state)
        self._screen.take_focus()
        self._screen.show_state()

    def done(self, result: int) -> None:
        self._writer.finish()
        is_unsaved = self._writer.is_writing
        self._writer.stop()
        self._screen.loader.stop()
        state = self._writer.state
        if is_unsaved:
            self._page.notice.warn("The campaign is out of reach, so your last grade may not have been saved.")
        elif state.topic and state.topic.id == self._topic_id:
            outcome = "is set aside, and can be restored" if self._is_dropped else "is kept"
            found = f"{counted(state.relevant, 'relevant document')} among {len(state.grades):,} graded"
            called = "The topic" if is_made_up(self._topic_id) else f"Topic {self._topic_id}"
            self._page.notice.tell(f"{called} {outcome}. You have found {found}.")
        super().done(result)

    def _edit(self) -> None:
        self._edit_form(self)
        self._writer.refresh()

    def _drop(self) -> None:
        question = "Drop the topic? It is set aside with its grades, and can be restored."
        if not confirm(self, question, "Drop the topic"):
            return
        try:
            run_task(self, "Setting the topic aside", lambda _: self._page.campaign.topics.set_aside(self._topic_id))
        except AssessorError as error:
            self._notice.warn(str(error))
        else:
            self._is_dropped = True
            self.accept()
