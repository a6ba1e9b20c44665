"""Make the manual's screenshots from the sample: xvfb-run .venv-check/bin/python scripts/screenshots.py"""

import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from assessor import Campaign
from assessor.campaign.sample import SAMPLE_MODEL, ensure_sample
from assessor.gui import theme
from assessor.gui.window import Window
from assessor.gui.work import Loader

DOCS = Path(__file__).parents[1] / "docs"


def save(window: Window, name: str) -> None:
    quiet_since = time.monotonic()
    while time.monotonic() - quiet_since < 0.5:
        QApplication.processEvents()
        time.sleep(0.01)
        if any(loader.busy for loader in window.findChildren(Loader)):
            quiet_since = time.monotonic()
    window.grab().save(str(DOCS / name))


def judge_until_a_good_document(campaign: Campaign, name: str) -> None:
    desk, grades = campaign.desk(name), campaign.qrels.grades(SAMPLE_MODEL)
    answered = 0
    while desk.topic and desk.document:
        grade = grades[desk.topic.id][desk.document.id]
        if answered >= 5 and grade == 3:
            return
        desk.grade(grade, seconds=12)
        answered += 1


def main(folder: Path) -> None:
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    application = QApplication([])
    application.setStyle("Fusion")
    theme.choose_theme("light")
    path = folder / "sample.assessor"
    ensure_sample(path)
    window = Window()
    window.resize(1300, 660)
    window.show()
    window.show_campaign(Campaign.open(path), step="Results")
    save(window, "results.png")
    campaign = Campaign.open(path)
    judge_until_a_good_document(campaign, "You")
    window.show_campaign(campaign, "You")
    save(window, "desk.png")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
