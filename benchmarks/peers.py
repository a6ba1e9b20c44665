"""The tools that Assessor is compared with, each installed on first use in an environment of its own.

They go in the folder that ASSESSOR_PEERS names, or else in ~/.cache/assessor-peers.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

FOLDER = Path(os.environ.get("ASSESSOR_PEERS", Path.home() / ".cache" / "assessor-peers"))

_PACKAGES = {"pytrec_eval": ["pytrec-eval-terrier"], "bm25s": ["bm25s", "PyStemmer", "scipy"]}


def peer_program(peer: str, program: str = "python") -> str:
    """A program in the environment of one Python package."""
    folder = FOLDER / peer
    programs = folder / ("Scripts" if sys.platform == "win32" else "bin")
    if not (folder / "ready").exists():
        venv.create(folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")
        install = [str(programs / "python"), "-m", "pip", "install", "--quiet", *_PACKAGES.get(peer, [peer])]
        subprocess.run(install, check=True, stdout=sys.stderr)
        (folder / "ready").touch()
    return str(programs / program)


def trec_eval() -> str:
    """The one on the PATH, or else conda-forge's."""
    folder = FOLDER / "trec_eval"
    if found := shutil.which("trec_eval") or shutil.which("trec_eval", path=folder / "bin"):
        return found
    if not shutil.which("micromamba"):
        raise SystemExit("Put trec_eval on the PATH, or micromamba so that it can be installed from conda-forge.")
    install = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(folder), "-c", "conda-forge", "trec_eval"]
    subprocess.run(install, check=True, stdout=sys.stderr)
    return str(folder / "bin" / "trec_eval")
