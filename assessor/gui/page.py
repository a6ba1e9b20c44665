"""What every step of the sidebar has in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QStackedWidget, QWidget

from assessor.campaign.campaign import Campaign
from assessor.errors import AssessorError, Cancelled
from assessor.gui.notice import Notice
from assessor.gui.widgets import button, column, label, panel, row
from assessor.gui.work import Loader


class OrEmpty(QStackedWidget):
    """Shows its content or, while there is nothing to show, advice and a button for the next step."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self._heading = label(role="heading")
        self._advice = label(role="muted", wrap=True)
        self._advice.setFixedWidth(520)
        self._act: Callable[[], object] | None = None
        self._button = button("", lambda: self._act and self._act(), "primary")
        for text in (self._heading, self._advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lines = (row(None, each, None) for each in (self._heading, self._advice, self._button))
        self.addWidget(content)
        self.addWidget(panel(column(None, *lines, None, spacing=12)))

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_empty(self, heading: str, advice: str, action: str = "", act: Callable[[], object] | None = None) -> None:
        self._heading.setText(heading)
        self._advice.setText(advice)
        self._act = act
        self._button.setText(action)
        self._button.setAccessibleName(action)
        self._button.setVisible(act is not None)
        self.setCurrentIndex(1)


class Page(QWidget):
    """Lays out widgets and calls the campaign; it computes nothing."""

    changed = Signal()
    """The page wrote to the campaign. Others' writes are noticed within a second, too."""
    step_wanted = Signal(str)

    def __init__(self, campaign: Campaign) -> None:
        super().__init__()
        self.campaign = campaign
        self.notice = Notice(self)
        self.loader = Loader(self)
        self.loader.failed.connect(self.notice.warn)

    def lay_out(self, title: str, content: QWidget, *actions: QWidget) -> None:
        layout = column(row(label(title, "title"), None, *actions), content, spacing=10, margin=18)
        layout.setStretchFactor(content, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        """Called while the page is in view, whenever the campaign differs from what it last showed."""
        raise NotImplementedError

    def menus(self) -> list[QMenu]:
        """The page's own menus, which the menu bar has while it is in view."""
        return []

    @contextmanager
    def acting(self) -> Iterator[None]:
        """Wrap a user's action in this: an error is shown as a notice, and the views refresh afterwards."""
        try:
            yield
        except Cancelled as cancelled:
            self.notice.mention(cancelled)
        except AssessorError as error:
            self.notice.warn(str(error))
        finally:
            self.changed.emit()


class Tab(QWidget):
    """A tab of a page that loads its own content."""

    def refresh(self) -> None:
        """Called when the tab comes into view and, while it is in view, whenever the campaign has changed."""
        raise NotImplementedError
