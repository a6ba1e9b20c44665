"""The files that a folder stands for."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from assessor.errors import InputError
from assessor.formats.options import Source

_SYSTEM_FILES = {"__macosx", "desktop.ini", "thumbs.db"}


def files(sources: Sequence[Source]) -> list[Path]:
    """The files named, and those in the folders named, at any depth, less hidden ones."""
    found: list[Path] = []
    for path in map(Path, sources):
        inside = list(_walk(path)) if os.path.isdir(path) else [path]  # noqa: PTH112 (Path.is_dir may raise)
        if not inside:
            raise InputError(path, "The folder holds no files to read.", "Choose another folder.")
        found += inside
    return found


def _walk(folder: Path) -> Iterator[Path]:
    def shown(names: list[str]) -> list[str]:
        return sorted(name for name in names if not name.startswith((".", "~$")) and name.lower() not in _SYSTEM_FILES)

    def refuse(error: OSError) -> NoReturn:
        raise InputError(error.filename, f"The folder cannot be read: {error.strerror}.")

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = shown(folders)
        yield from (Path(parent, name) for name in shown(names))
