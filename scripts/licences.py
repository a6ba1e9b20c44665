"""Gather the licence texts of everything in this environment into a folder: python scripts/licences.py FOLDER"""

import re
import shutil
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


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


if __name__ == "__main__":
    gather(Path(sys.argv[1]))
