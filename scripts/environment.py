"""Virtual environments with pinned versions. Needs only the standard library."""

import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "scripts" / "constraints.txt"
OLDEST_PYTHON = (3, 11)


def ensure_environment(folder: Path, *requirements: str) -> Path:
    """The Python of an environment that has these arguments of `pip install`. It is remade when the pins change."""
    if sys.version_info < OLDEST_PYTHON:
        raise SystemExit(f"Assessor needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    recipe = (sys.version, str(folder), requirements, PINS.read_bytes(), (ROOT / "pyproject.toml").read_bytes())
    wanted, stamp = hashlib.sha256(repr(recipe).encode()).hexdigest(), folder / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return python
    print(f"Installing the libraries into {folder}. This happens once, and takes a minute or two.", file=sys.stderr)
    if subprocess.call([sys.executable, "-m", "venv", "--clear", str(folder)]):
        raise SystemExit(
            "Python could not make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv"
        )
    install(python, *requirements)
    stamp.write_text(wanted)
    return python


def install(python: Path, *requirements: str) -> None:
    pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--constraint", str(PINS)]
    if subprocess.call([*pip, *requirements], stdout=sys.stderr):
        raise SystemExit(
            "pip could not install the libraries; its message is above. Check the connection and try again."
        )
