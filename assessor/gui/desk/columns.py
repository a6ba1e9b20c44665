"""How the topic, the document and the guidelines share the window."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from assessor.campaign.campaign import Settings
from assessor.gui.desk.document_view import DocumentView
from assessor.gui.desk.topic_panel import TopicPanel
from assessor.gui.preferences import preferences
from assessor.gui.widgets import column, panel
from assessor.model import Topic

_NARROWEST_SIDE, _GOOD_SIDE, _WIDEST_SIDE = 300, 380, 480
_TOPIC_SHARE = 0.55
"""Of the height, at most, where the guidelines stand below the topic."""


class Columns(QSplitter):
    """The guidelines scroll apart from the topic: below it or, in a wide window, on the document's other side."""

    def __init__(
        self, middle: QWidget, text: DocumentView, *, above: Sequence[QWidget] = (), below: Sequence[QWidget] = ()
    ) -> None:
        """`text` is the view in `middle`. `above` and `below` go in the topic's column."""
        super().__init__(childrenCollapsible=False, handleWidth=10)
        self._text = text
        self.topic, self.guidelines = TopicPanel(guidelines=False), TopicPanel("Grades and guidelines")
        self._left = column(*above, self.topic, self.guidelines, *below, spacing=4)
        self.addWidget(panel(self._left))
        self.addWidget(middle)
        self.splitterMoved.connect(self._remember_width)

    def show_topic(self, topic: Topic, settings: Settings) -> None:
        self.topic.show_topic(topic, settings)
        self.guidelines.show_topic(None, settings)

    def put_below(self, widget: QWidget) -> None:
        if not self.isAncestorOf(widget):
            self._left.addWidget(widget)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.arrange()

    def arrange(self) -> None:
        spare = self.width() - self._text.comfortable_width()
        is_wide = spare >= 2 * _GOOD_SIDE
        if is_wide != (self.guidelines.parent() is self):
            if is_wide:
                self.addWidget(self.guidelines)
            else:
                self._left.insertWidget(self._left.indexOf(self.topic) + 1, self.guidelines)
            self.guidelines.show()
        self.topic.fit_to_text(None if is_wide else round(self.height() * _TOPIC_SHARE))
        side = max(min(spare // (1 + is_wide), _WIDEST_SIDE), _NARROWEST_SIDE)
        stored = str(preferences().value("desk/topic_width", ""))
        left, right = int(stored) if stored.isdecimal() else side, side * is_wide
        self.setSizes([left, max(self.width() - left - right, 1), right][: self.count()])

    def _remember_width(self, position: int, handle: int) -> None:
        if handle == 1:
            preferences().setValue("desk/topic_width", position)
