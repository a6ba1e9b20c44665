"""What the screens of one assessor's desk share: the scene, and the one way to change it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from assessor.campaign.judging.desk import Desk
from assessor.campaign.judging.session import Scene, Sitting
from assessor.gui.desk.clerk import RETRY_MILLISECONDS, Clerk
from assessor.gui.work import Loader


class Session(QObject):
    moved = Signal()
    """There is a new scene."""
    interrupted = Signal()
    """A change made elsewhere took the document away."""

    def __init__(self, sitting: Sitting, scene: Scene) -> None:
        super().__init__()
        self.sitting = sitting
        self.desk = sitting.desk
        self.scene = scene
        self.clerk = Clerk(self)
        self.reader = Loader(self)
        self._behind = False
        self.clerk.failed.connect(self._catch_up)
        self.reader.failed.connect(lambda: QTimer.singleShot(RETRY_MILLISECONDS, self, self.refresh))

    def do(self, step: Callable[[Desk], object], last: str | None = None) -> None:
        self.clerk.write(self.sitting.do(step, last), self._take)

    def undo(self) -> None:
        self.clerk.write(self.sitting.reverse(redo=False), self._take)

    def redo(self) -> None:
        self.clerk.write(self.sitting.reverse(redo=True), self._take)

    def open_topic(self, topic_id: str) -> None:
        self.do(lambda desk: desk.open_topic(topic_id))

    def refresh(self) -> None:
        # Not between the attempts of a write: a repeat is recognised by the place that the desk still has.
        self._behind = self.clerk.occupied
        if not self._behind:
            self.reader.load(self.sitting.refresh, self._take_refreshed)

    def _take(self, scene: Scene) -> None:
        self.scene = scene
        self.moved.emit()
        self._catch_up()

    def _take_refreshed(self, scene: Scene) -> None:
        if self.clerk.occupied:
            self._behind = True
        elif scene.number > self.scene.number:
            taken_away = self.scene.pair not in (None, scene.pair)
            self._take(scene)
            if taken_away:
                self.interrupted.emit()

    def _catch_up(self) -> None:
        if self._behind:
            self.refresh()
