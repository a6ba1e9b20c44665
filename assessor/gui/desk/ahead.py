"""Reading the next document while the assessor reads this one, so that its page or picture can be prepared."""

from PySide6.QtCore import QObject, QTimer

from assessor.gui.desk.card import prepare_picture
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.writer import Writer
from assessor.gui.work import Loader
from assessor.model import Document, Topic

_PAINT_FIRST_MILLISECONDS = 30


class Ahead(QObject):
    """It only saves time: a failure is ignored here, and shows when the document comes up."""

    def __init__(self, pane: DocumentPane, writer: Writer) -> None:
        super().__init__(pane)
        self._pane, self._writer = pane, writer
        self._plain_topic: Topic | None = None
        """The topic in which the campaign was last found to have only text, for which nothing is prepared."""
        self._loader = Loader(self)
        self._soon = QTimer(self, singleShot=True, interval=_PAINT_FIRST_MILLISECONDS)
        self._soon.timeout.connect(self._read)

    def look(self) -> None:
        state = self._writer.state
        if state.document and (state.topic != self._plain_topic or state.document.original or state.document.picture):
            self._soon.start()

    def _read(self) -> None:
        desk, state = self._writer.session.desk, self._writer.state

        def read() -> Document | None:
            self._plain_topic = None if desk.has_originals() else state.topic
            prepare_picture(document := desk.following(), state.settings)
            return document

        if self._pane.isVisible():
            self._loader.load(read, self._pane.prepare)
