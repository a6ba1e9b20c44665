"""Where the files that ship with the program are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries db/ and resources/ under _data/; a checkout has them beside the package.
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

MIGRATIONS = _ROOT / "db"
RESOURCES = _ROOT / "resources"
