"""Install a built wheel, then the git URL of this checkout, outside it, and do the main job with each."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from environment import ROOT, ensure_environment, install

JUDGE_IN_THE_WINDOW = """
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from assessor import Campaign
from assessor.gui import theme
from assessor.gui.help.pages import titles
from assessor.gui.window import Window

assert all(page.is_file() for page in titles()), "The manual is not installed."
application = QApplication([])
theme.apply_theme()
window, campaign = Window(), Campaign.open("job.assessor")
window.show()
window.show_campaign(campaign, "me")
QTest.qWaitForWindowActive(window)
for _ in range(3):
    QTest.qWait(200)
    QTest.keyClick(application.focusWidget(), "2")
window.close()
"""


def do_main_job(python: Path, folder: Path) -> None:
    folder.mkdir()
    shutil.copytree(ROOT / "resources" / "sample", folder, dirs_exist_ok=True)
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(folder)}

    def run(program: str, *arguments: str) -> list[str]:
        command = [str(python.parent / program), *arguments]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True).splitlines()

    for command in (
        "new job.assessor",
        "import topics job.assessor topics.jsonl",
        "import documents job.assessor documents.jsonl",
        "import runs job.assessor runs --groups groups.tsv",
        "pool job.assessor --depth 10",
    ):
        run("assessor", *command.split())
    run("python", "-c", JUDGE_IN_THE_WINDOW)
    grades = [line.split()[3] for line in run("assessor", "export", "qrels", "job.assessor")]
    if grades != ["2"] * 3:
        raise SystemExit(f"Three documents were graded 2, but the qrels have {grades}.")
    scores = run("assessor", "evaluate", "job.assessor", "-m", "P@10", "--format", "csv")[1:]
    if len(scores) != len(list((folder / "runs").iterdir())) or not any(float(row.split(",")[3]) for row in scores):
        raise SystemExit(f"Each run should have a score, and one of them above 0: {scores}")
    run("assessor", "release", "job.assessor", "-o", "release")


def main() -> None:
    # Only what is used gets compiled, but it must be kept for the next command.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        python = ensure_environment(folder / "environment", "pip")
        pip = [str(python), "-m", "pip", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", str(folder), str(ROOT)], check=True)
        for name, source in ("wheel", str(next(folder.glob("*.whl")))), ("git URL", f"git+{ROOT.as_uri()}"):
            install(python, "--no-compile", source)
            do_main_job(python, folder / name)
            subprocess.run([*pip, "uninstall", "--yes", "assessor"], check=True)
            print(f"The main job works when installed from the {name}.")


if __name__ == "__main__":
    main()
