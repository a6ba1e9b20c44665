"""Reading the next document while the assessor reads this one, to prepare its marks, page or picture."""

from PySide6.QtCore import QObject, QTimer

from assessor.gui.desk.card import prepare_picture
from assessor.gui.desk.document_pane import DocumentPane
from assessor.gui.desk.writer import Writer
from assessor.gui.work import Loader
from assessor.model import Document

_PAINT_FIRST_MILLISECONDS = 30


class Ahead(QObject):
    """It only saves time: a failure is ignored here, and shows when the document comes up."""

    def __init__(self, pane: DocumentPane, writer: Writer) -> None:
        super().__init__(pane)
        self._pane, self._writer = pane, writer
        self._loader = Loader(self)
        self._soon = QTimer(self, singleShot=True, interval=_PAINT_FIRST_MILLISECONDS)
        self._soon.timeout.connect(self._read)

    def look(self) -> None:
        if self._writer.state.document:
            self._soon.start()

    def _read(self) -> None:
        desk, state = self._writer.session.desk, self._writer.state

        def read() -> Document | None:
            prepare_picture(document := desk.following(), state.settings)
            return document

        def prepare(document: Document | None) -> None:
            self._pane.prepare(document)
            if document:
                self._pane.text.prepare_marks(document, state.settings)

        if self._pane.isVisible():
            self._loader.load(read, prepare)
