"""Where the files that ship with the program are, and which files SQLite has open."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries db/, resources/ and the manual under _data/; a checkout has them beside the package.
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

MIGRATIONS = _ROOT / "db"
RESOURCES = _ROOT / "resources"
MANUAL = _ROOT
"""README.md, docs/ and what they link to, in their places in the repository."""

FileId = tuple[int, int]

open_in_sqlite: dict[int, FileId | None] = {}
"""The file of each of this process's connections."""


def file_id(path: Path) -> FileId | None:
    """The same for all names of one file, and different once another file has taken the name."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


def is_open_in_sqlite(path: Path) -> bool:
    """If so, nothing else in this process may open it: on POSIX, closing it again would drop SQLite's locks."""
    file = file_id(path)
    return file is not None and file in open_in_sqlite.copy().values()
