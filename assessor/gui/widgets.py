"""Small widgets and layouts. Each shows text as text: Qt's own guess at rich text would load images from it."""

from collections.abc import Callable, Iterator
from html import escape
from itertools import pairwise
from typing import TypeVar, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPlainTextEdit,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Item = QWidget | QLayout | None
"""In a row or a column, None is a stretch."""


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """The roles are those in resources/window.qss."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    widget = QPushButton(without_mnemonics(text))
    widget.setAccessibleName(text)
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.clicked.connect(lambda: clicked())
    return widget


def named(widget: Widget, name: str) -> Widget:
    """Give the widget the name that a screen reader says, and return it."""
    widget.setAccessibleName(name)
    return widget


def edited_text(field: QPlainTextEdit, original: str) -> str:
    """Qt changes line ends and no-break spaces, so a text that was left alone is returned as it came."""
    text = field.toPlainText()
    return original if text == QTextDocument(original).toPlainText() else text.strip()


def without_mnemonics(text: str) -> str:
    """Escape ampersands, which buttons, tabs and menus would take for the mark of a shortcut."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Tooltips have no plain mode, so this makes rich text that shows exactly `text`."""
    return f'<p style="white-space: pre-wrap">{escape(text)}</p>'


def row(*items: Item, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: Item, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def panel(layout: QLayout, role: str = "") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def side_by_side(main: QWidget, side: QWidget) -> QSplitter:
    splitter = QSplitter(childrenCollapsible=False, handleWidth=10)
    splitter.addWidget(main)
    splitter.addWidget(side)
    splitter.setSizes([600, 400])
    return splitter


def tab_in_reading_order(parent: QWidget) -> list[QWidget]:
    """Have Tab follow the layout, and return the controls in that order."""
    chain: list[QWidget] = []
    each = parent.nextInFocusChain()
    while each is not None and each is not parent:
        # Qt moves a widget that passes the focus to a child as one piece. Moving the child alone would make a loop.
        is_part = any(whole.focusProxy() and whole.isAncestorOf(each) for whole in chain)
        proxy = each.focusProxy()
        if not is_part and (each.isAncestorOf(proxy) if proxy else each.focusPolicy() & Qt.FocusPolicy.TabFocus):
            chain.append(each)
        each = each.nextInFocusChain()
    controls = [each for part in _laid_out(parent.layout()) for each in chain if part.isAncestorOf(each)]
    for first, second in pairwise(controls):
        QWidget.setTabOrder(first, second)
    return controls


def _laid_out(layout: QLayout | None) -> Iterator[QWidget]:
    if layout is None:
        return
    places = list(range(layout.count()))
    if isinstance(layout, QFormLayout):
        places.sort(key=lambda place: cast("tuple[int, object]", layout.getItemPosition(place))[0])
    for item in filter(None, map(layout.itemAt, places)):
        yield from [widget] if (widget := item.widget()) else _laid_out(item.layout())


def _filled(layout: Box, items: tuple[Item, ...], spacing: int, margin: int) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QWidget):
            layout.addWidget(item)
        else:
            layout.addLayout(item)
    return layout
