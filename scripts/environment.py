"""Virtual environments with pinned versions. Needs only the standard library."""

# So that an older Python gets as far as the message.
from __future__ import annotations

import hashlib
import platform
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PINS = ROOT / "scripts" / "constraints.txt"
NEEDS = (
    "Assessor's libraries need Python 3.11 to 3.14, on Linux with glibc 2.34 or newer, macOS 14 or newer, "
    "or Windows on x86-64."
)


def obstacle() -> str | None:
    """What this computer has, if the libraries are not built for it."""
    libc, libc_version = platform.libc_ver()
    if not (3, 11) <= sys.version_info[:2] <= (3, 14):
        return f"Python {platform.python_version()}"
    if sysconfig.get_platform() in ("win-arm64", "win32"):
        return f"Python for {sysconfig.get_platform()}; install the one for x86-64"
    if libc == "glibc" and _numbers(libc_version) < [2, 34]:
        return f"glibc {libc_version}"
    if (macos := platform.mac_ver()[0]) and _numbers(macos) < [14]:
        return f"macOS {macos}"
    return None


def ensure_environment(folder: Path, *requirements: str) -> Path:
    """The Python of an environment that has these arguments of `pip install`. It is remade when the pins change."""
    if found := obstacle():
        raise SystemExit(f"{NEEDS} This is {found}.")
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
        raise SystemExit(f"pip could not install the libraries; its message above says why. {NEEDS}")


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")[:2]]
