"""The Overview page."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QProgressBar, QPushButton, QScrollArea, QSizePolicy, QWidget

from assessor.campaign.campaign import Campaign
from assessor.campaign.overview.milestones import Milestone
from assessor.campaign.overview.overview import Standing
from assessor.campaign.overview.tasks import Dialog, Link, Task
from assessor.gui.page import Page
from assessor.gui.permissions import edit_permissions
from assessor.gui.preferences import read_notes, stated_start
from assessor.gui.settings import edit_settings
from assessor.gui.widgets import button, column, label, named, panel, row
from assessor.gui.work import Loader

_ATTENTION_BUTTON_WIDTH = 180
_BAR_STEPS = 1000


class OverviewPage(Page):
    tab_wanted = Signal(str, str)
    model_wanted = Signal(str)
    """With the name of the one that is to go on judging, or with none for a new one."""

    def __init__(self, campaign: Campaign) -> None:
        super().__init__(campaign)
        self.shown: Standing | None = None
        self._overview = campaign.overview
        self._inspector = Loader(self)
        self._inspector.failed.connect(self.notice.warn)
        self._tiles = [_Tile() for _ in range(6)]
        for tile in self._tiles:
            tile.clicked.connect(partial(self._follow_tile, tile))
        self._title, self._advice = label("Reading the judgments…", "title", wrap=True), label(wrap=True)
        self._links, self._waiting = row(None), column(spacing=0)
        self._attention = panel(column(label("Needs attention", "heading"), panel(self._waiting, "card")))
        self._attention.hide()
        next_step = column(label("Next", "muted"), self._title, self._advice, spacing=6, margin=20)
        next_step.addSpacing(8)
        next_step.addLayout(self._links)
        content = panel(column(row(*self._tiles, spacing=10), panel(next_step, "card"), self._attention, spacing=18))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(panel(column(content, None)))
        self.lay_out("Overview", scroller)

    def refresh(self) -> None:
        start = stated_start(self.campaign.location)
        if self.shown is None:
            self.loader.load(partial(self._overview.outline, start), self._show_outline)
        else:
            self.loader.load(partial(self._overview.standing, start), self._show_standing)

    def showEvent(self, event: QShowEvent) -> None:
        # Writing a packet or reading the notes changes what is shown here, but not the campaign's version.
        if self.shown:
            self.refresh()

    def _show_outline(self, outline: Standing) -> None:
        self._show(outline, outline.attention)
        self.refresh()

    def _show_standing(self, standing: Standing) -> None:
        # An earlier list stays until the whole of the new one is here, so that it does not jump while people judge.
        earlier = self.shown.attention if self.shown else ()
        self._show(standing, tuple(each for each in earlier if each != standing.next_step) or standing.attention)
        inspect = partial(self._overview.inspected, standing, read_notes(self.campaign.location))
        self._inspector.load(inspect, self._show_inspected)

    def _show_inspected(self, inspected: Standing) -> None:
        if self.shown:
            self._show(self.shown, inspected.attention)

    def _show(self, standing: Standing, attention: tuple[Task, ...]) -> None:
        before = self.shown
        self.shown = replace(standing, attention=attention)
        for tile, milestone in zip(self._tiles, standing.milestones, strict=True):
            tile.show_milestone(milestone)
        if standing.next_step:
            self._show_next_step(standing.next_step, before.next_step if before else None)
        if before is None or before.attention != attention:
            _clear(self._waiting)
            for task in attention:
                if self._waiting.count():
                    self._waiting.addWidget(_rule())
                self._waiting.addWidget(self._line(task))
            self._attention.setVisible(bool(attention))

    def _show_next_step(self, task: Task, before: Task | None) -> None:
        self._title.setText(task.title)
        self._advice.setText(task.advice)
        if before and (before.link, before.others) == (task.link, task.others):
            return
        focus = self.window().focusWidget()
        takes_focus = not self.isHidden() and (before is None or focus is None or self.isAncestorOf(focus))
        _clear(self._links)
        buttons = [self._button(task.link, "primary"), *(self._button(link, "quiet") for link in task.others)]
        for place, each in enumerate(buttons):
            self._links.insertWidget(place, each)
            each.show()
        self._links.addStretch(1)
        if takes_focus:
            buttons[0].setFocus()

    def _line(self, task: Task) -> QWidget:
        texts = column(label(task.title, "strong", wrap=True), label(task.advice, "muted", wrap=True), spacing=2)
        action = self._button(task.link)
        action.setMinimumWidth(max(_ATTENTION_BUTTON_WIDTH, action.sizeHint().width()))
        action.setAccessibleDescription(task.title)
        layout = row(texts, action, spacing=16)
        layout.setContentsMargins(20, 10, 20, 10)
        layout.setStretch(0, 1)
        return panel(layout)

    def _button(self, link: Link, role: str = "") -> QPushButton:
        made = button(link.text, partial(self._follow, link), role)
        made.setAutoDefault(True)
        return made

    def _follow_tile(self, tile: "_Tile") -> None:
        if tile.link:
            self._follow(tile.link)

    def _follow(self, link: Link) -> None:
        if link.dialog:
            # Later, since the dialog's result replaces the very button that is being clicked.
            QTimer.singleShot(0, self, partial(self._open, link.dialog, link.model))
        else:
            self.tab_wanted.emit(link.step, link.tab)

    def _open(self, dialog: Dialog, model: str) -> None:
        # Imported late: they load the readers, NumPy and pandas.
        from assessor.gui.importing.dialog import import_files, import_folder
        from assessor.gui.runs.making import make_run, make_varied

        match dialog:
            case "document folder":
                import_folder(self, "documents")
            case "run folder":
                import_folder(self, "runs")
            case "engine":
                make_run(self)
            case "varied runs":
                make_varied(self)
            case "model":
                self.model_wanted.emit(model)
            case "permissions":
                with self.acting():
                    edit_permissions(self, self.campaign)
            case "settings":
                with self.acting():
                    if notes := edit_settings(self, self.campaign):
                        self.notice.warn(*notes)
            case kind:
                import_files(self, kind)


class _Tile(QPushButton):
    def __init__(self) -> None:
        super().__init__()
        self.link: Link | None = None
        self._name, self._figure, self._detail = label(" ", "strong"), label(" ", "title"), label(" ", "muted")
        self._tick = label(role="muted")
        self._bar = QProgressBar(textVisible=False, maximum=_BAR_STEPS)
        self._detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        layout = column(row(self._name, None, self._tick), self._figure, self._detail, self._bar, spacing=4, margin=14)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(layout.sizeHint().height() + 4)

    def show_milestone(self, milestone: Milestone) -> None:
        self.link = milestone.link
        self._name.setText(milestone.link.text)
        self._figure.setText(milestone.figure)
        self._detail.setText(milestone.detail)
        self._tick.setText("✓" if milestone.done == 1 else "")
        named(self._bar, milestone.link.text).setValue(int(milestone.done * _BAR_STEPS))
        self.setAccessibleName(f"{milestone.link.text}: {milestone.figure} {milestone.detail}".strip())


def _rule() -> QFrame:
    rule = QFrame(frameShape=QFrame.Shape.HLine)
    rule.setForegroundRole(QPalette.ColorRole.Button)
    return rule


def _clear(layout: QBoxLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
