"""Gather the licence texts of everything in this environment into a folder: python scripts/licences.py FOLDER"""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice|authors", re.IGNORECASE)


def gather(folder: Path) -> None:
    shutil.copytree(Path(__file__).with_name("licence_texts"), folder, dirs_exist_ok=True)
    for library in metadata.distributions():
        for file in library.files or []:
            if file.parts[0].endswith(".dist-info") and _LICENCE_FILE.search("/".join(file.parts[1:])):
                _copy(Path(file.locate()), folder.joinpath(library.name, *file.parts[1:]))
    for home in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (own := Path(home, "LICENSE.txt")).is_file():
            _copy(own, folder / "Python" / own.name)


def gather_from_system(libraries: list[str], folder: Path) -> None:
    """The copyright files of the Debian packages that hold these libraries, and the licences that they refer to."""
    if not shutil.which("dpkg-query"):
        print(f"Add the licences of these libraries to {folder} yourself: {', '.join(libraries)}", file=sys.stderr)
        return
    # It fails if any is in no package, such as a Python that was built here, but still lists the others.
    owners = subprocess.run(["dpkg-query", "-S", *(f"*/{name}" for name in libraries)], capture_output=True, text=True)
    for package in {line.partition(":")[0] for line in owners.stdout.splitlines()}:
        if (file := Path("/usr/share/doc", package, "copyright")).is_file():
            _copy(file, folder / "system" / f"{package}.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "system" / "common-licenses", dirs_exist_ok=True)


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


if __name__ == "__main__":
    gather(Path(sys.argv[1]))
