"""Build the double-click application for this system, check it, and pack it into dist/."""

import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT, ensure_environment
from licences import gather_from_system

WORK = ROOT / "build" / "app"
DIST = ROOT / "dist"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
BUNDLE = DIST / ("Assessor.app" if SYSTEM == "macos" else "Assessor")
PROGRAM = BUNDLE / {"windows": "Assessor.exe", "macos": "Contents/MacOS/Assessor"}.get(SYSTEM, "Assessor")

PYINSTALLER = ("pyinstaller==6.22.3", "pyinstaller-hooks-contrib==2026.11")
# Loaded by name, so that PyInstaller cannot see them in the code.
HIDDEN = (
    "psycopg",
    "psycopg_binary",
    "sqlalchemy.dialects.postgresql.psycopg",
    "matplotlib.backends.backend_pdf",
    "matplotlib.backends.backend_svg",
)
DRAW_ICON = """
import sys
from PySide6.QtGui import QGuiApplication, QIcon
application = QGuiApplication(["icon", "-platform", "offscreen"])
sys.exit(not QIcon(sys.argv[1]).pixmap(512).save(sys.argv[2]))
"""
# Ancient Greek and Latin, which Assessor does not offer, are licensed for non-commercial use only.
DROP_WORD_LISTS = """
import pathlib, simplemma
for language in ("grc", "la"):
    for file in pathlib.Path(simplemma.__file__).parent.rglob(f"{language}.plzma"):
        file.unlink()
"""


def freeze(python: Path) -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    icon = WORK / "icon.png"
    subprocess.run([python, "-c", DRAW_ICON, ROOT / "resources" / "icon.svg", icon], check=True)
    subprocess.run([python, ROOT / "scripts" / "licences.py", WORK / "licences"], check=True)
    subprocess.run([python, "-c", DROP_WORD_LISTS], check=True)
    options = [
        *("--name=Assessor", "--windowed", "--noconfirm", "--log-level=WARN", f"--icon={icon}"),
        *(f"--paths={ROOT}", f"--workpath={WORK}", f"--specpath={WORK}", f"--distpath={DIST}"),
        *("--collect-submodules=assessor", "--copy-metadata=assessor", "--collect-data=simplemma"),
        # PDFium is a library that ctypes loads, and both packages read their versions from files.
        *("--collect-all=pypdfium2_raw", "--collect-data=pypdfium2"),
        # Readline is under the GPL, and of no use without a console.
        *("--exclude-module=tkinter", "--exclude-module=readline"),
        *(f"--hidden-import={name}" for name in HIDDEN),
        *(f"--add-data={ROOT / name}{os.pathsep}assessor/_data/{name}" for name in ("db", "docs", "resources")),
        *(f"--add-data={ROOT / name}{os.pathsep}assessor/_data" for name in ("README.md", "LICENSE")),
        f"--add-data={ROOT / 'LICENSE'}{os.pathsep}.",
        f"--add-data={WORK / 'licences'}{os.pathsep}licences",
    ]
    subprocess.run([python, "-m", "PyInstaller", *options, ROOT / "scripts" / "app.py"], check=True)
    if SYSTEM == "linux":
        # PyInstaller links to the wheels' libraries, and copies the system's.
        inside = BUNDLE / "_internal"
        gather_from_system(
            [each.name for each in inside.glob("lib*.so*") if not each.is_symlink()], inside / "licences"
        )


def check() -> None:
    log = WORK / "check.log"
    log.write_text("", encoding="utf-8")
    if subprocess.run([PROGRAM, "--check", log], cwd=WORK, timeout=600).returncode:
        raise SystemExit(f"The application was built but does not work.\n{log.read_text(encoding='utf-8')}")


def pack() -> str:
    name = DIST / f"Assessor-{SYSTEM}-{platform.machine().lower()}"
    if SYSTEM == "macos":
        # Python's zip would follow the bundle's links, which breaks its signature.
        subprocess.run(["ditto", "-c", "-k", "--keepParent", BUNDLE, f"{name}.zip"], check=True)
        return f"{name}.zip"
    return shutil.make_archive(str(name), "zip" if SYSTEM == "windows" else "gztar", DIST, BUNDLE.name)


if __name__ == "__main__":
    freeze(ensure_environment(ROOT / ".venv-app", "--editable", f"{ROOT}[postgres]", *PYINSTALLER))
    check()
    print(pack())
