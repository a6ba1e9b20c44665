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
from typing import NamedTuple

from PIL import Image
from PySide6.QtCore import QEvent, QObject, QRect, QSettings, Qt
from PySide6.QtGui import QFont, QPainter, QPdfWriter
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
READING_SECONDS = 0.3
"""Before a press that brings up a picture or a PDF, which is prepared meanwhile. Nobody judges one faster."""
PATIENCE_SECONDS = 20
PDF_PAGES = 100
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


def write_markdown(chance: random.Random, path: Path) -> None:
    """About 3 KB, with every kind of block."""

    def words(size: int) -> str:
        return prose(chance, size, " ").strip()

    items = "\n".join(f"- **{words(15)}** {words(60)}" for _ in range(4))
    rows = "\n".join(f"| {words(20)} | {words(30)} | {number} |" for number in range(4))
    table, code = f"| What | Why | Days |\n|---|---|--:|\n{rows}", f"```\n{words(50)}\n{words(50)}\n```"
    blocks = f"# {words(40)}", words(700), f"## {words(30)}", items, words(700), table, code, words(750)
    path.write_text("\n\n".join(blocks), encoding="utf-8")


def write_photograph(chance: random.Random, path: Path) -> None:
    Image.frombytes("RGB", (400, 300), chance.randbytes(400 * 300 * 3)).resize((2000, 1500)).save(path)


def write_pdf(chance: random.Random, path: Path) -> None:
    """With 3 KB of text on each page, in a font that the file carries."""
    writer = QPdfWriter(str(path))
    writer.setResolution(72)
    with QPainter(writer) as painter:
        painter.setFont(QFont("serif", 10))
        for number in range(PDF_PAGES):
            if number:
                writer.newPage()
            painter.drawText(QRect(50, 50, 480, 730), Qt.TextFlag.TextWordWrap, prose(chance, DOCUMENT_BYTES))


class Files(NamedTuple):
    name: str
    write: Callable[[random.Random, Path], None]
    presses: int
    rest: float
    aim: int


FILES = {
    "md": Files("3 KB formatted", write_markdown, 100, REST_SECONDS, 3),
    "jpg": Files("A photograph", write_photograph, 21, READING_SECONDS, 10),
    "pdf": Files(f"A PDF of {PDF_PAGES} pages", write_pdf, 11, READING_SECONDS, 10),
}


def build(folder: Path, pairs: int) -> Campaign:
    """Topics of 1,000 pairs, half of each judged; and a topic for each kind of large document and of file."""
    chance = random.Random(1)
    texts = {f"d{number}": prose(chance, DOCUMENT_BYTES) for number in range(DOCUMENTS)}
    pools = {str(topic): chance.sample(list(texts), PAIRS_PER_TOPIC) for topic in range(pairs // PAIRS_PER_TOPIC)}
    qrels = [f"{topic} 0 {each} {chance.randrange(4)}" for topic, pool in pools.items() for each in pool[::2]]
    for kind, make in enumerate(LARGE.values()):
        large = {f"large{kind}-{number}": make(chance) for number in range(LARGE_PRESSES + 1)}
        texts, pools[f"large{kind}"] = texts | large, list(large)
    files = {
        "topics.tsv": [f"{topic}\t{TITLE}" for topic in (*pools, *FILES)],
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
    add_files(campaign, folder / "files", chance)
    campaign.qrels.add(folder / "qrels.txt", assessor="ana")
    return campaign


def add_files(campaign: Campaign, folder: Path, chance: random.Random) -> None:
    folder.mkdir()
    for suffix, kind in FILES.items():
        for number in range(kind.presses + 1):
            kind.write(chance, folder / f"{suffix}{number}.{suffix}")
    campaign.documents.add(folder)
    pairs = (f"{suffix} {each.id}" for each in campaign.documents for suffix in FILES if each.id.startswith(suffix))
    pool = folder.with_name("pool-of-files.txt")
    pool.write_text("\n".join(pairs), encoding="utf-8")
    campaign.pool.add_pairs(pool)


class PaintWatch(QObject):
    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._painted = False
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        self._painted |= event.type() == QEvent.Type.Paint
        return False

    def seconds_until_painted(
        self, act: Callable[[], object], rest: float = REST_SECONDS, is_whole: Callable[[], bool] = lambda: True
    ) -> float:
        rest_until = time.perf_counter() + rest
        while time.perf_counter() < rest_until:
            QApplication.processEvents()
            time.sleep(0.002)
        start = time.perf_counter()
        act()
        self._painted = False
        while not (self._painted and is_whole()):
            if time.perf_counter() > start + PATIENCE_SECONDS:
                raise SystemExit("No document was painted.")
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
    reader, writer = workspace.judging.reader, workspace.writer
    view = reader.text
    QTest.qWait(200)
    editor.resize(view.size())
    editor.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
    editor.show()
    desk_watch, floor_watch = PaintWatch(view.viewport()), PaintWatch(editor.viewport())

    def press(rest: float = REST_SECONDS) -> float:
        before, grade = writer.state.pair, partial(QTest.keyClick, reader.view, Qt.Key.Key_1)
        seconds = desk_watch.seconds_until_painted(grade, rest, lambda: reader.is_drawn)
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

    yield row("3 KB, median", statistics.median(desk), 2)
    yield row("3 KB, 99th percentile", statistics.quantiles(desk, n=100)[-1], 5)
    for kind, name in enumerate(LARGE):
        writer.open_topic(f"large{kind}")
        yield row(f"1 MB {name}, median", statistics.median(press() for _ in range(LARGE_PRESSES)), 20)
    for suffix, files in FILES.items():
        writer.open_topic(suffix)
        reader.view.viewport().installEventFilter(desk_watch)
        desk_watch.seconds_until_painted(reader.view.viewport().update, 0, lambda: reader.is_drawn)
        yield row(
            f"{files.name}, median", statistics.median(press(files.rest) for _ in range(files.presses)), files.aim
        )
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
