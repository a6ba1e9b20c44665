"""Cards and picture files at the desk."""

from itertools import pairwise

from PySide6.QtCore import QPoint, QSize
from PySide6.QtWidgets import QTextEdit

from assessor.campaign.campaign import Settings
from assessor.gui.desk.document_text import Part, parts_of
from assessor.gui.pictures import PictureView, decoded, is_card, missing_note
from assessor.model import Document, Original, picture_of
from assessor.text.display import is_right_to_left

_GAP = 12
_SHORT = 50
_SHARE_OF_A_CARD = 0.42
"""Of the view's height, so that the title and the first fields are in sight too."""
_LINES_BELOW_A_FILE = 3


def card_parts(document: Document, settings: Settings) -> list[Part]:
    """The title first, and a short value beside its caption, so that a product fits the screen."""
    parts = parts_of(document, sorted(settings.shown_fields, key=lambda name: name != "title"))
    return [
        parts[0],
        *(part._replace(is_beside=before.kind == "caption" and _is_short(part)) for before, part in pairwise(parts)),
    ]


def _is_short(part: Part) -> bool:
    return len(part.text) <= _SHORT and not ("\n" in part.text or part.structure or is_right_to_left(part.text))


def prepare_picture(document: Document | None, settings: Settings) -> None:
    """Off the GUI thread, for the document that probably comes next."""
    if picture := _shown_picture(document, settings):
        decoded(picture)


def _shown_picture(document: Document | None, settings: Settings) -> Original | None:
    return (
        picture_of(document.only(settings.shown_fields))
        if document and (document.original or document.picture)
        else None
    )


class TopPicture(PictureView):
    """It lies in the text's top margin, so that no position in the text changes."""

    def __init__(self, view: QTextEdit) -> None:
        super().__init__(view.viewport())
        self._view = view
        self._is_card = False
        self._corner = QPoint()
        view.verticalScrollBar().valueChanged.connect(self._follow_scrolling)

    def show_for(self, document: Document | None, settings: Settings) -> None:
        self._is_card = document is not None and is_card(document, settings)
        self.show_picture(_shown_picture(document, settings), missing_note(document, settings))

    def place(self, left: int, top: int, zoom: float) -> int:
        """At the head of the column that starts there. Gives the height that it takes."""
        if self.isHidden():
            return 0
        room = self._view.viewport().size()
        if self._is_card:
            # The same for every card, so that the eye finds each title in one place.
            height = round(room.height() * _SHARE_OF_A_CARD * zoom)
            size = self.size_within(QSize(room.width() - 2 * left, height))
        else:
            free = room.height() - top - _LINES_BELOW_A_FILE * self._view.fontMetrics().lineSpacing()
            size = self.size_within(QSize(room.width() - 2 * top, round(free * zoom)))
            left, height = min(left, (room.width() - size.width()) // 2), size.height()
        self._corner = QPoint(left, top + height - size.height())
        self.resize(size)
        self._follow_scrolling()
        return height + _GAP

    def _follow_scrolling(self) -> None:
        self.move(self._corner - QPoint(0, self._view.verticalScrollBar().value()))
