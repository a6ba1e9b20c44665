"""Where the double-click application starts. scripts/build_app.py freezes this file."""

import sys
import traceback
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from tempfile import TemporaryDirectory

import assessor
from assessor.errors import AssessorError
from assessor.gui.launch import launch


def check() -> None:
    """Use what is loaded late or by name, which is what a build can leave out unnoticed."""
    from PySide6.QtGui import QIcon, QImage, QPdfWriter, QTextDocument
    from PySide6.QtWidgets import QApplication

    from assessor.campaign.campaign import Campaign
    from assessor.campaign.sample import ensure_sample
    from assessor.formats.pdf.drawing import draw_page
    from assessor.formats.pictures import scaled_down
    from assessor.gui.help.pages import titles
    from assessor.paths import RESOURCES
    from assessor.store.engines import server_engine

    application = QApplication(["check", "-platform", "offscreen"])
    for module in walk_packages(assessor.__path__, "assessor."):
        if module.name != "assessor.__main__":
            import_module(module.name)
    if QIcon(str(RESOURCES / "icon.svg")).pixmap(32).isNull():
        raise RuntimeError("The icon cannot be drawn.")
    if lacking := [page for page in titles() if not page.is_file()]:
        raise RuntimeError(f"The manual lacks {lacking}.")
    server_engine("postgresql://").dispose()
    with TemporaryDirectory() as folder:
        ensure_sample(Path(folder, "sample"))
        with Campaign.open(Path(folder, "sample")) as campaign:
            campaign.desk("check").grade(1)
            campaign.configure(matching="lemmas")
            campaign.release.write_report(Path(folder, "report.html"))
        QTextDocument("check").print_(QPdfWriter(str(Path(folder, "check.pdf"))))
        draw_page(Path(folder, "check.pdf").read_bytes(), 0, "check", 60, 80)
        QIcon(str(RESOURCES / "icon.svg")).pixmap(32).save(str(Path(folder, "check.png")))
        if QImage.fromData(scaled_down(Path(folder, "check.png").read_bytes(), 16)).isNull():
            raise RuntimeError("A stored picture cannot be drawn.")
    import_module("simplemma").lemmatize("ran", lang="en")
    application.shutdown()


def main() -> None:
    match sys.argv[1:]:
        case ["--check", log]:
            # Into a file, because on Windows the application has no console.
            try:
                check()
            except Exception:
                Path(log).write_text(traceback.format_exc(), encoding="utf-8")
                sys.exit(1)
        case files:
            try:
                launch(files[0] if files else None)
            except AssessorError as error:
                sys.exit(str(error))


if __name__ == "__main__":
    main()
