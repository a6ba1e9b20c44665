"""Stored pictures on the screen."""

from contextlib import suppress
from functools import lru_cache

from PySide6.QtCore import QBuffer, QByteArray, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QImageReader, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from assessor.campaign.campaign import Settings
from assessor.errors import AssessorError
from assessor.gui import theme
from assessor.gui.work import Loader
from assessor.model import Document, Original
from assessor.structure import PLAIN

_MISSING = "No picture"

_MOST_THUMBNAILS = 500


def is_card(document: Document, settings: Settings) -> bool:
    """A formatted text or a passage that names no picture is no product that lacks one."""
    is_prose = document.structure != PLAIN or document.passage is not None
    return bool(settings.picture_field) and not document.original and (bool(document.picture) or not is_prose)


def missing_note(document: Document | None, settings: Settings) -> str:
    """What stands where its picture would. Empty if it is no card."""
    if document is None or not is_card(document, settings):
        return ""
    return "Picture not fetched" if document.picture else _MISSING


@lru_cache(maxsize=4)
def decoded(original: Original) -> QImage:
    """Works on any thread, so that the next picture can be decoded ahead."""
    return _decode(original)


def _decode(original: Original, within: QSize | None = None) -> QImage:
    buffer = QBuffer()
    buffer.setData(QByteArray(original.read()))
    reader = QImageReader(buffer, b"jpeg")
    reader.setAutoDetectImageFormat(False)
    if within:
        reader.setScaledSize(fitted(reader.size(), within))
    return reader.read()


def fitted(size: QSize, room: QSize) -> QSize:
    """Never enlarged."""
    return size.scaled(size.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio).expandedTo(QSize(1, 1))


def draw_blank(painter: QPainter, box: QRect, text: str = "") -> None:
    """The quiet frame that stands where a picture would."""
    painter.save()
    painter.setPen(QColor(theme.colors().line))
    painter.drawRect(box.adjusted(0, 0, -1, -1))
    painter.setPen(QColor(theme.colors().muted))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
    painter.restore()


class PictureView(QWidget):
    """A picture, or the words that it is missing. Its parent places it, at the size that `size_within` gives."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.image = QImage()
        self._scaled = QImage()
        self._note = ""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_picture(self, original: Original | None, missing: str) -> None:
        """With neither, it hides."""
        self.image, self._scaled = QImage(), QImage()
        self._note = "The picture cannot be read" if original else missing
        if original:
            with suppress(AssessorError):
                self.image = decoded(original)
        self.setAccessibleName(self._note if self.image.isNull() else "Picture")
        self.setVisible(bool(self._note))
        self.update()

    def size_within(self, room: QSize) -> QSize:
        if self.image.isNull():
            metrics = self.fontMetrics()
            return QSize(metrics.horizontalAdvance(self._note) + 3 * metrics.height(), 3 * metrics.height()).boundedTo(
                room
            )
        return fitted(self.image.size(), room)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image.isNull():
                draw_blank(painter, self.rect(), self._note)
                return
            if self._scaled.size() != (pixels := self.size() * self.devicePixelRatioF()):
                # A painter's own scaling skips pixels, which breaks up small print.
                self._scaled = self.image.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
            painter.drawImage(self.rect(), self._scaled)


class Thumbnails:
    """Small pictures for the rows of a list. Each is read in the background when its row is first painted."""

    def __init__(self, viewport: QWidget) -> None:
        self._viewport = viewport
        self._loader = Loader(viewport)
        self._images: dict[Original, QImage] = {}
        self._wanted: dict[Original, QSize] = {}
        self._soon = QTimer(viewport, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)

    def draw(self, painter: QPainter, box: QRect, original: Original | None) -> None:
        image = self._images.get(original) if original else QImage()
        if original and image is None:
            self._wanted[original] = box.size() * self._viewport.devicePixelRatioF()
            self._soon.start()
        elif image is None or image.isNull():
            draw_blank(painter, box, _MISSING)
        else:
            place = QRect(box.topLeft(), fitted(image.size(), box.size()))
            place.moveCenter(box.center())
            painter.drawImage(place, image)

    def _load(self) -> None:
        """Rows that are still in view when the loader is done are painted again, and so ask again."""
        wanted, self._wanted = self._wanted, {}
        if not self._loader.busy:
            self._loader.load(lambda: {each: _thumbnail(each, size) for each, size in wanted.items()}, self._keep)

    def _keep(self, loaded: dict[Original, QImage]) -> None:
        if len(self._images) >= _MOST_THUMBNAILS:
            self._images.clear()
        self._images |= loaded
        self._viewport.update()


def _thumbnail(original: Original, within: QSize) -> QImage:
    with suppress(AssessorError):
        return _decode(original, within)
    return QImage()
