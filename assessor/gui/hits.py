"""Ranked search results, with marked snippets."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QPainter, QPalette, QTextLayout, QTextOption
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from assessor.gui import theme
from assessor.gui.desk.marks import mark_format
from assessor.gui.grade_cells import paint_answer, scale_above
from assessor.gui.grades import chip_size
from assessor.gui.pictures import Thumbnails
from assessor.search.hits import Hit, Marked
from assessor.text.display import is_right_to_left
from assessor.text.marks import utf16_marks

Index = QModelIndex | QPersistentModelIndex

_NO_PARENT = QModelIndex()
_MARGIN = 8
_SNIPPET_LINES = 2


class HitList(QListView):
    """Each hit's title and snippet, over its rank, id and score. Letters and digits are left to the parent."""

    current_changed = Signal()

    def __init__(self, name: str, *, scores: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._content = _Hits(scores)
        self.setModel(self._content)
        self.setItemDelegate(_HitPainter(self, self._content))
        self.setUniformItemSizes(True)
        self.setTabKeyNavigation(False)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selectionModel().currentChanged.connect(self.current_changed)

    @property
    def hits(self) -> Sequence[Hit]:
        return self._content.hits

    def set_hits(self, hits: Sequence[Hit]) -> None:
        """The first becomes current. The same hits again change nothing."""
        if tuple(hits) != self._content.hits:
            self._content.beginResetModel()
            self._content.hits = tuple(hits)
            self._content.has_pictures = any(hit.picture for hit in hits)
            self._content.endResetModel()
            self.select(0) if hits else self.current_changed.emit()

    def set_badges(self, badges: Mapping[str, str]) -> None:
        """A few words, such as a grade, at the right of these documents."""
        self._content.badges = dict(badges)
        if self.hits:
            self._content.dataChanged.emit(self._content.index(0), self._content.index(len(self.hits) - 1))

    def current(self) -> Hit | None:
        return self.hits[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def select(self, row: int) -> None:
        if 0 <= row < len(self.hits):
            self.setCurrentIndex(self._content.index(row))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text() and event.text().isprintable():
            event.ignore()
        else:
            super().keyPressEvent(event)


class _Hits(QAbstractListModel):
    def __init__(self, scores: bool) -> None:
        super().__init__()
        self.hits: tuple[Hit, ...] = ()
        self.has_pictures = False
        self.badges: Mapping[str, str] = {}
        self._scores = scores

    def facts(self, hit: Hit) -> str:
        if not hit.rank:
            return f"{hit.document}  ·  found by its id"
        return f"{hit.rank}.  {hit.document}" + (f"  ·  score {hit.score:.2f}" if self._scores else "")

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.hits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        hit = self.hits[index.row()]
        parts = self.facts(hit), self.badges.get(hit.document), hit.heading.text, hit.snippet.text
        return ". ".join(filter(None, parts))


class _HitPainter(QStyledItemDelegate):
    """Plain text with formats on top, so that a document's markup stays text."""

    def __init__(self, parent: QListView, content: _Hits) -> None:
        super().__init__(parent)
        self._content = content
        self._thumbnails = Thumbnails(parent.viewport())

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(200, (_SNIPPET_LINES + 2) * _line_height(option) + 2 * _MARGIN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        hit, colors, height = self._content.hits[index.row()], theme.colors(), _line_height(option)
        box = option.rect.adjusted(_MARGIN + 4, _MARGIN, -_MARGIN, -_MARGIN)
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.Bold)
        painter.save()
        painter.setClipRect(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            # Only a tint, so that the marks stay legible; the bar says the same without colour.
            tint = option.palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Accent)
            painter.fillRect(QRect(option.rect.topLeft(), QSize(4, option.rect.height())), tint)
            tint.setAlpha(45 if option.state & QStyle.StateFlag.State_HasFocus else 22)
            painter.fillRect(option.rect, tint)
        painter.setPen(colors.line)
        painter.drawLine(option.rect.bottomLeft(), option.rect.bottomRight())
        if hit.picture:
            self._thumbnails.draw(painter, QRect(box.topLeft(), QSize(box.height(), box.height())), hit.picture)
        if self._content.has_pictures:
            box.adjust(box.height() + _MARGIN, 0, 0, 0)
        painter.setPen(option.palette.color(QPalette.ColorRole.Text))
        titled = int(bool(hit.heading.text))
        _draw(painter, hit.heading, bold, box, height, titled)
        _draw(painter, hit.snippet, option.font, box.adjusted(0, titled * height, 0, 0), height, 3 - titled)
        painter.setFont(bold)
        badge = self._content.badges.get(hit.document, "")
        chip = chip_size(painter.fontMetrics(), 0).width() if badge else 0
        room = box.width() - painter.fontMetrics().horizontalAdvance(f"{badge} ") - chip
        paint_answer(painter, box.adjusted(room, box.height() - height + 1, 0, 1), scale_above(self), badge)
        facts = option.fontMetrics.elidedText(self._content.facts(hit), Qt.TextElideMode.ElideMiddle, room)
        painter.setFont(option.font)
        painter.setPen(colors.muted)
        painter.drawText(box, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft, facts)
        painter.restore()


def _line_height(option: QStyleOptionViewItem) -> int:
    return option.fontMetrics.height() + 2


def _draw(painter: QPainter, marked: Marked, font: QFont, box: QRect, height: int, lines: int) -> None:
    """A title shows its first line, and a long snippet its lines with the most marks."""
    layout, wrapping = QTextLayout(marked.text, font), QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    if is_right_to_left(marked.text):
        wrapping.setTextDirection(Qt.LayoutDirection.RightToLeft)
        wrapping.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    layout.setTextOption(wrapping)
    ranges = []
    for mark in utf16_marks(marked.text, marked.marks):
        ranges.append(each := QTextLayout.FormatRange())
        each.start, each.length, each.format = mark.start, mark.end - mark.start, mark_format(0)
    layout.setFormats(ranges)
    layout.beginLayout()
    laid_out = []
    while (line := layout.createLine()).isValid():
        line.setLineWidth(box.width() - painter.fontMetrics().horizontalAdvance(" …"))
        laid_out.append(line)
    layout.endLayout()
    marked_lines = [layout.lineForTextPosition(each.start).lineNumber() for each in ranges]
    starts = range(max(len(laid_out) - lines, 0) + 1) if lines > 1 else [0]
    first = max(starts, key=lambda start: sum(start <= number < start + lines for number in marked_lines))
    for place, line in enumerate(laid_out[first : first + lines]):
        line.draw(painter, origin := QPointF(box.left(), box.top() + place * height))
        if place == lines - 1 and first + lines < len(laid_out) and not is_right_to_left(marked.text):
            painter.drawText(origin + QPointF(line.naturalTextWidth(), line.ascent()), " …")
