"""The manual, in a window of its own."""

from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import QFontDatabase, QImage, QKeySequence, QResizeEvent, QShortcut, QTextDocument
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QListWidgetItem, QTextBrowser, QWidget

from assessor.gui.help import pages
from assessor.gui.theme import colors
from assessor.gui.widgets import button, column, label, named, row
from assessor.model import counted

_WIDEST_TEXT, _WIDEST_PICTURE = 900, 820
_HTML = QTextDocument.ResourceType.HtmlResource


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual – Assessor")
        self._pages = pages.titles()
        self._text = named(_Browser(), "Page of the manual")
        self._contents = named(QListWidget(), "Contents")
        self._contents.setWordWrap(True)
        self._contents.setSpacing(3)
        self._contents.setFixedWidth(250)
        self._contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for title in self._pages.values():
            self._contents.addItem(QListWidgetItem(title))
        self._contents.currentRowChanged.connect(self._choose)
        self._text.historyChanged.connect(self._follow_page)
        self._query = named(QLineEdit(placeholderText="Find in the manual", clearButtonEnabled=True), "Find")
        self._query.setFixedWidth(250)
        self._query.textChanged.connect(self._filter)
        self._query.returnPressed.connect(self._find_next)
        self._found = label(role="muted")
        back, forward = button("Back", self._text.backward), button("Forward", self._text.forward)
        for each, is_available in ((back, self._text.backwardAvailable), (forward, self._text.forwardAvailable)):
            each.setEnabled(False)
            is_available.connect(each.setEnabled)
        for keys, act in (
            (QKeySequence.StandardKey.Find, self._begin_finding),
            (QKeySequence.StandardKey.FindNext, self._find_next),
            (QKeySequence.StandardKey.Back, self._text.backward),
            (QKeySequence.StandardKey.Forward, self._text.forward),
            (QKeySequence.StandardKey.Close, self.close),
        ):
            QShortcut(keys, self, act)
        tools = row(self._query, self._found, None, back, forward)
        self.setLayout(column(tools, row(self._contents, self._text), margin=12))
        self.resize((self.screen().availableSize() - QSize(80, 80)).boundedTo(QSize(1220, 900)))

    def show_page(self, page: Path) -> None:
        self.show()
        self._text.setSource(QUrl.fromLocalFile(page))
        self._text.setFocus()

    def _choose(self, place: int) -> None:
        if place >= 0:
            self._text.setSource(QUrl.fromLocalFile(list(self._pages)[place]))
            self._find_first()

    def _follow_page(self) -> None:
        page, listed = Path(self._text.source().toLocalFile()), list(self._pages)
        self._contents.blockSignals(True)
        self._contents.setCurrentRow(listed.index(page) if page in listed else -1)
        self._contents.blockSignals(False)

    def _begin_finding(self) -> None:
        self._query.setFocus()
        self._query.selectAll()

    def _filter(self, query: str) -> None:
        """The contents keep the pages that have the text."""
        for place, page in enumerate(self._pages):
            self._contents.setRowHidden(place, bool(query.strip()) and not pages.has_text(page, query))
        count = len(self._listed())
        self._found.setText(f"On {counted(count, 'page')}. Enter goes to the next place." if count else "Not found.")
        self._found.setVisible(bool(query.strip()))
        self._find_first()

    def _listed(self) -> list[int]:
        return [place for place in range(self._contents.count()) if not self._contents.isRowHidden(place)]

    def _find_first(self) -> None:
        found = self._text.document().find(self._query.text().strip())
        if not found.isNull():
            self._text.setTextCursor(found)

    def _find_next(self) -> None:
        query, listed = self._query.text().strip(), self._listed()
        if query and listed and not self._text.find(query):
            self._contents.setCurrentRow(next((at for at in listed if at > self._contents.currentRow()), listed[0]))
            self._find_first()


class _Browser(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openExternalLinks=True)
        self.setProperty("role", "document")
        self.document().setDocumentMargin(24)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.setFont(font)
        self.document().setDefaultStyleSheet(_style())

    def doSetSource(self, name: QUrl | str, type: QTextDocument.ResourceType = _HTML) -> None:
        # Qt's own Markdown has no anchors, and takes no style sheet.
        super().doSetSource(name, _HTML)

    def loadResource(self, type: int, name: QUrl | str) -> object:
        file = Path(self.source().resolved(name).toLocalFile())
        if type == _HTML.value:
            return pages.as_html(file)
        # Scaled here, because the layout would do it coarsely.
        picture, ratio = QImage(file), self.devicePixelRatio()
        if picture.width() > _WIDEST_PICTURE:
            picture = picture.scaledToWidth(round(_WIDEST_PICTURE * ratio), Qt.TransformationMode.SmoothTransformation)
            picture.setDevicePixelRatio(ratio)
        return picture

    def resizeEvent(self, event: QResizeEvent) -> None:
        margin = max(self.width() - _WIDEST_TEXT, 0) // 2
        if margin != self.viewportMargins().left():
            self.setViewportMargins(margin, 0, margin, 0)
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.document().defaultStyleSheet() != _style():
            self.document().setDefaultStyleSheet(_style())
            self.reload()


def _style() -> str:
    theme, fixed = colors(), QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    return f"""
        p, li {{ line-height: 125%; }}
        h2, h3 {{ margin-top: 24px; }}
        a {{ color: {theme.accent}; }}
        p.picture {{ line-height: 100%; }}
        img {{ max-width: 100%; }}
        code, pre {{ font-family: "{fixed}", monospace; }}
        pre {{ background: {theme.window}; white-space: pre-wrap; }}
        table {{ border-collapse: collapse; margin: 8px 0; }}
        th, td {{ border: 1px solid {theme.line}; padding: 5px 8px; }}
        th {{ background: {theme.window}; text-align: left; }}
    """
