"""An assessor at the desk, who presses keys and reads the screen."""

import json

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication

from tests.building import write


class Seat:
    def __init__(self, user, campaign, name):
        self.user, self.campaign, self.name = user, campaign, name
        self.page = user.open(campaign, assessor=name)
        # On a busy machine a progress dialog shows, and with no window manager nothing is active after it.
        user.window.activateWindow()
        user.wait_until(user.window.isActiveWindow)
        user.settle()

    @property
    def focus(self):
        return self.user.window.focusWidget() or self.user.window

    @property
    def view(self):
        return self.user.find("Document")

    @property
    def shown(self):
        """The id of the document on the screen, in a campaign whose texts read `Text of ID.`"""
        return self.view.toPlainText().removeprefix("Text of ").removesuffix(".")

    def press(self, *keys):
        for key in keys:
            combination = QKeySequence(key)[0]
            self.user.qtbot.keyClick(self.focus, combination.key(), combination.keyboardModifiers())
            self.user.settle()

    def write(self, text):
        self.user.qtbot.keyClicks(self.focus, text)
        self.user.settle()

    def send(
        self, key, *, scan_code=0, modifiers=Qt.KeyboardModifier.NoModifier, text="", held=False, at=0, released=False
    ):
        """A key press as the window system delivers it."""
        kind = QEvent.Type.KeyRelease if released else QEvent.Type.KeyPress
        event = QKeyEvent(kind, key, modifiers, scan_code, 0, 0, text, held)
        event.setTimestamp(at)
        QApplication.sendEvent(self.focus, event)
        self.user.settle()

    def sees(self, text):
        self.user.wait_until(lambda: text in self.user.text())

    def grades(self, topic="1"):
        return self.campaign.qrels.grades().get(topic, {})

    def history(self, document, topic="1"):
        return self.campaign.desk(self.name).review.history((topic, document))

    def marked(self):
        """The stretches of the document that are painted with a background, and their colours."""
        found, block = [], self.view.document().begin()
        while block.isValid():
            for each in block.textFormats():
                if each.format.background().style() != Qt.BrushStyle.NoBrush:
                    units = block.text().encode("utf-16-le")[2 * each.start : 2 * (each.start + each.length)]
                    found.append((units.decode("utf-16-le"), each.format.background().color().name()))
            block = block.next()
        return found

    def marked_words(self):
        return [text for text, _ in self.marked()]


def fill_one_topic(campaign, folder, title, *documents):
    """Topic 1, with all of these documents pooled. Each is a text or a record."""
    records = [
        {"id": f"d{number}"} | (each if isinstance(each, dict) else {"text": each})
        for number, each in enumerate(documents)
    ]
    campaign.topics.add(write(folder / "topics.jsonl", json.dumps({"id": "1", "title": title})))
    campaign.documents.add(write(folder / "documents.jsonl", "\n".join(map(json.dumps, records))))
    campaign.pool.add_pairs(write(folder / "pool.txt", "".join(f"1 {each['id']}\n" for each in records)))
    return campaign
