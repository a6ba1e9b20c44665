"""From a key press to the next document painted, beside a bare commit and a bare text widget.

Run: python -m benchmarks.desk [PAIRS...]. Half of the pairs are judged already. It needs no data. Without a
display, set QT_QPA_PLATFORM=offscreen.
"""

import json
import random
import sqlite3
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEvent, QObject, QSettings, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from assessor import Campaign
from assessor.gui import theme
from assessor.gui.desk.workspace import Workspace
from assessor.gui.garbage import collect_in_gui_thread
from assessor.gui.window import Window
from assessor.paths import RESOURCES
from assessor.reports.tables import table_text

PAIRS_PER_TOPIC = 1000
DOCUMENTS = 5000
DOCUMENT_BYTES = 3000
PRESSES = 400
LARGE_PRESSES = 7
REST_SECONDS = 0.02
"""Between presses, so that the window's background work goes on as it does for a fast assessor."""
TITLE = "why bread goes stale in cold water"
WORDS = [
    word
    for line in (RESOURCES / "sample" / "documents.jsonl").read_text(encoding="utf-8").splitlines()
    for word in json.loads(line)["text"].split()
]


def prose(chance: random.Random, size: int, between_paragraphs: str = "\n\n") -> str:
    starts = (chance.randrange(len(WORDS) - 90) for _ in range(size // 300 + 1))
    return between_paragraphs.join(" ".join(WORDS[start : start + 90]) for start in starts)[:size]


LARGE: dict[str, Callable[[random.Random], str]] = {
    "in paragraphs": lambda chance: prose(chance, 10**6),
    "as one paragraph": lambda chance: prose(chance, 10**6, " "),
    "as one word": lambda chance: "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=10**6)),
}


def build(folder: Path, pairs: int) -> Campaign:
    """Topics of 1,000 pairs, half of each judged; and for each kind of large document, a topic named by its number."""
    chance = random.Random(1)
    texts = {f"d{number}": prose(chance, DOCUMENT_BYTES) for number in range(DOCUMENTS)}
    pools = {str(topic): chance.sample(list(texts), PAIRS_PER_TOPIC) for topic in range(pairs // PAIRS_PER_TOPIC)}
    qrels = [f"{topic} 0 {each} {chance.randrange(4)}" for topic, pool in pools.items() for each in pool[::2]]
    for kind, make in enumerate(LARGE.values()):
        large = {f"large{kind}-{number}": make(chance) for number in range(LARGE_PRESSES + 1)}
        texts, pools[f"large{kind}"] = texts | large, list(large)
    files = {
        "topics.tsv": [f"{topic}\t{TITLE}" for topic in pools],
        "documents.jsonl": [json.dumps({"id": key, "text": text}) for key, text in texts.items()],
        "pool.txt": [f"{topic} {each}" for topic, pool in pools.items() for each in pool],
        "qrels.txt": qrels,
    }
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    campaign = Campaign.create(folder / "desk.assessor", seed=1)
    campaign.topics.add(folder / "topics.tsv")
    campaign.documents.add(folder / "documents.jsonl")
    campaign.pool.add_pairs(folder / "pool.txt")
    campaign.qrels.add(folder / "qrels.txt", assessor="ana")
    return campaign


class PaintWatch(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._painted = False
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self._painted |= event.type() == QEvent.Type.Paint
        return False

    def seconds_until_painted(self, act: Callable[[], object]) -> float:
        rest_until = time.perf_counter() + REST_SECONDS
        while time.perf_counter() < rest_until:
            QApplication.processEvents()
            time.sleep(0.002)
        start = time.perf_counter()
        act()
        self._painted = False
        while not self._painted:
            QApplication.processEvents()
        return time.perf_counter() - start


def commit_and_show(database: sqlite3.Connection, editor: QPlainTextEdit, text: str) -> None:
    with database:
        database.execute("INSERT INTO judgment VALUES ('topic', 'document', 1)")
    editor.setPlainText(text)


def measure(folder: Path, pairs: int) -> Iterator[tuple[object, ...]]:
    window, editor = Window(), QPlainTextEdit()
    window.resize(1366, 730)
    window.show()
    window.show_campaign(build(folder, pairs), "ana")
    workspace = window.findChild(Workspace)
    assert workspace is not None
    view, writer = workspace.judging.reader.view, workspace.writer
    QTest.qWait(200)
    editor.resize(view.size())
    editor.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    editor.show()
    desk_watch, floor_watch = PaintWatch(view.viewport()), PaintWatch(editor.viewport())

    def press() -> float:
        before = writer.state.pair
        seconds = desk_watch.seconds_until_painted(partial(QTest.keyClick, view, Qt.Key.Key_1))
        if writer.state.pair in (before, None):
            raise SystemExit("A key press did not bring up the next document.")
        return seconds

    desk, floor = [], []
    with closing(sqlite3.connect(folder / "floor.db")) as database:
        database.execute("CREATE TABLE judgment (topic, document, grade)")
        # In turns, so that whatever else the machine does slows both alike.
        for _ in range(PRESSES):
            desk.append(press())
            floor.append(
                floor_watch.seconds_until_painted(partial(commit_and_show, database, editor, view.full_text()))
            )
    unit = statistics.median(floor)

    def row(work: str, seconds: float, aim: int) -> tuple[object, ...]:
        verdict = f"{aim}: {'met' if seconds <= aim * unit else 'missed'}"
        return pairs, work, seconds * 1000, unit * 1000, seconds / unit, verdict

    yield row("3 KB, median", statistics.median(desk), 3)
    yield row("3 KB, 99th percentile", statistics.quantiles(desk, n=100)[-1], 5)
    for kind, name in enumerate(LARGE):
        writer.open_topic(f"large{kind}")
        yield row(f"1 MB {name}, median", statistics.median(press() for _ in range(LARGE_PRESSES)), 20)
    editor.close()
    window.close()


def main() -> None:
    application = QApplication(["desk"])
    collect_in_gui_thread(application)
    application.setStyle("Fusion")
    rows: list[tuple[object, ...]] = []
    for pairs in map(int, sys.argv[1:] or ["50000", "500000"]):
        with TemporaryDirectory() as folder:
            QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
            theme.apply_theme()
            rows += measure(Path(folder), pairs)
    header = ("Pooled pairs", "Key to paint", "Milliseconds", "Floor", "Times the floor", "Aim")
    print(table_text(header, rows, "markdown", digits=2))


if __name__ == "__main__":
    main()
