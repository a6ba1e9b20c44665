"""Pages one below the other, of which only those in view and beside them are drawn."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QAbstractSlider

from assessor.gui.pdf.drawer import Drawer, Wish
from assessor.gui.pdf.pages import Pages
from assessor.model import Document

_GAP = 10
_LINE = 24
_WAIT_SECONDS = 0.1
_AFTER_PAINTING_MILLISECONDS = 10

_ACTION = QAbstractSlider.SliderAction
_SCROLLING: dict[int, QAbstractSlider.SliderAction] = {
    Qt.Key.Key_Home: _ACTION.SliderToMinimum,
    Qt.Key.Key_End: _ACTION.SliderToMaximum,
}


class PageScroller(QAbstractScrollArea):
    moved = Signal()
    """Other pages may be in view."""

    def __init__(self) -> None:
        super().__init__()
        self.pages: Pages | None = None
        self.was_seen = False
        """Whether a page of this document has been on the screen."""
        self._following: Pages | None = None
        self._zoom = 1.0
        self._sizes: list[QSize] = []
        self._tops = [_GAP]
        """Of each page, and of what would come after the last."""
        self._widest = 0
        self._drawer = Drawer(self, self._wishes)
        self._drawer.progressed.connect(self._take_progress)
        self._later = QTimer(self, singleShot=True, interval=_AFTER_PAINTING_MILLISECONDS)
        self._later.timeout.connect(self._drawer.wake)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_pages(self, document: Document | None) -> None:
        if document and self._following and self._following.document == document:
            self.pages, self._following = self._following, None
            self.pages.problems.clear()
        else:
            self.pages = Pages(document) if document else None
        self.was_seen, self._sizes = False, []
        self._lay_out()

    def wait_briefly(self) -> None:
        """For the first page in view. What has failed is tried again."""
        if pages := self.pages:
            pages.problems.clear()
            self._drawer.wait(lambda: any(place in pages.drawn for place in self.in_view()), _WAIT_SECONDS)

    def prepare(self, document: Document) -> None:
        """Draw the first pages of the document that will probably be shown next."""
        if self._following is None or self._following.document != document:
            self._following = Pages(document)
            self._drawer.wake()

    def zoom_to(self, zoom: float) -> None:
        self._zoom = zoom
        self._lay_out()

    def in_view(self) -> range:
        top = self.verticalScrollBar().value()
        return range(self.place_at(top), self.place_at(top + self.viewport().height()) + 1) if self._sizes else range(0)

    def place_in_words(self) -> str:
        bar = self.verticalScrollBar()
        if not (self.pages and self._sizes):
            return ""
        # From the viewport's top to its bottom on the way down, so that the first and the last page have their turn.
        sheet = self.pages.sheets[self.place_at(bar.value() + bar.pageStep() * bar.value() // max(bar.maximum(), 1))]
        return f"Page {sheet.number + 1:,} of {len(self.pages.points):,}"

    def place_at(self, height: int) -> int:
        return max(min(bisect_right(self._tops, height), len(self._sizes)) - 1, 0)

    def height_at(self, place: int, share: float) -> int:
        """From the top of the first page."""
        return self._tops[place] + round(share * self._sizes[place].height())

    @property
    def whole_height(self) -> int:
        return self._tops[-1]

    def frame_of(self, place: int) -> QRect:
        """Where the page is in the viewport."""
        size, across = self._sizes[place], max(self._widest + 2 * _GAP, self.viewport().width())
        left = (across - size.width()) // 2 - self.horizontalScrollBar().value()
        return QRect(left, self._tops[place] - self.verticalScrollBar().value(), size.width(), size.height())

    def page(self, direction: int) -> None:
        """Scroll by a little less than a screen, so that the last lines read stay in view."""
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + direction * max(bar.pageStep() - 3 * _LINE, _LINE))

    def decorate(self, painter: QPainter, pages: Pages, place: int) -> None:
        """Paint on a page that is drawn."""

    def paintEvent(self, event: QPaintEvent) -> None:
        self._later.start()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), self.palette().window().color().darker(112))
            if self.pages and not self._sizes:
                painter.setPen(self.palette().text().color())
                _say(painter, self.viewport().rect(), self.pages.problems.get(None, "Opening the PDF…"))
            for place in self.in_view():
                self._paint_page(painter, place)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
            self.page(1 if event.key() == Qt.Key.Key_PageDown else -1)
        elif event.key() in _SCROLLING:
            self.verticalScrollBar().triggerAction(_SCROLLING[event.key()])
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.viewport().update()
        self._drawer.wake()
        self.moved.emit()

    def _paint_page(self, painter: QPainter, place: int) -> None:
        assert self.pages
        frame, drawn, ratio = self.frame_of(place), self.pages.drawn.get(place), self.devicePixelRatioF()
        if drawn is None:
            painter.fillRect(frame, Qt.GlobalColor.white)
            painter.setPen(Qt.GlobalColor.darkGray)
            _say(painter, frame & self.viewport().rect(), self.pages.problems.get(place, "Drawing the page…"))
            return
        # On whole pixels of the screen, since print that is scaled even a little is blurred.
        size = self._sizes[place] * ratio
        corner = round(frame.x() * ratio) / ratio, round(frame.y() * ratio) / ratio
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, drawn.image.size() != size)
        painter.drawImage(QRectF(*corner, size.width() / ratio, size.height() / ratio), drawn.image)
        self.decorate(painter, self.pages, place)
        self.was_seen = True

    def _room(self) -> int:
        """The width for a page. Not the viewport's, which is unknown while the pages are hidden."""
        return max(self.width() - self.verticalScrollBar().sizeHint().width() - 2 * (_GAP + self.frameWidth()), 50)

    def _lay_out(self) -> None:
        down, across, pages = self.verticalScrollBar(), self.horizontalScrollBar(), self.pages
        place = self.place_at(down.value())
        share = (
            (down.value() - self._tops[place]) / self._sizes[place].height() if self._sizes and down.value() else None
        )
        middle = across.value() / across.maximum() if self._sizes and across.maximum() else 0.5
        places, room = range(len(pages.sheets) if pages and pages.points else 0), self._room()
        self._sizes = [pages.size(each, room, self._zoom) for each in places] if pages else []
        self._tops = list(accumulate((size.height() + _GAP for size in self._sizes), initial=_GAP))
        self._widest = max((size.width() for size in self._sizes), default=0)
        for bar, beyond, step in (
            (across, self._widest - room, room),
            (down, self.whole_height - self.viewport().height(), self.viewport().height()),
        ):
            bar.setRange(0, max(beyond, 0))
            bar.setPageStep(step)
            bar.setSingleStep(_LINE)
        across.setValue(round(middle * across.maximum()))
        down.setValue(0 if share is None else self.height_at(place, share))
        self.viewport().update()
        down.update()
        self.moved.emit()

    def _take_progress(self) -> None:
        if pages := self.pages:
            if pages.points and not self._sizes:
                self._lay_out()
            near = self.in_view()
            for place in [each for each in pages.drawn if not near.start - 2 <= each < near.stop + 2]:
                del pages.drawn[place]
            self.viewport().update()

    def _wishes(self) -> Iterator[Wish]:
        """What is in view, then the next document's first screen, then the pages on either side."""
        ratio, pages, following, in_view = self.devicePixelRatioF(), self.pages, self._following, self.in_view()
        if pages and not pages.points:
            yield pages, None, QSize()
        if pages:
            yield from ((pages, place, self._sizes[place] * ratio) for place in in_view)
        if following and not following.points:
            yield following, None, QSize()
        elif following:
            top = _GAP
            for place in range(len(following.sheets)):
                size = following.size(place, self._room(), self._zoom)
                yield following, place, size * ratio
                if (top := top + size.height() + _GAP) > self.height():
                    break
        for place in (in_view.stop, in_view.start - 1):
            if pages and 0 <= place < len(self._sizes):
                yield pages, place, self._sizes[place] * ratio


def _say(painter: QPainter, within: QRect, text: str) -> None:
    painter.drawText(within.adjusted(40, 0, -40, 0), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
