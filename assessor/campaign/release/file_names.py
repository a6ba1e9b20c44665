"""Names for the files and folders that are called after a run or a group."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

_LONGEST_NAME = 60
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def file_stems(names: Iterable[str]) -> dict[str, str]:
    """A name may be any text, and a file's must suit every system, some of which ignore case."""
    return _unique({name: _safe(name) for name in names})


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """Windows drops a dot from the end of a folder's name, which would make one folder of two."""
    return _unique({name: re.sub(r"\.$", "_", _safe(name)) for name in names})


def _unique(safe: Mapping[str, str]) -> dict[str, str]:
    wanted, taken, stems = set(map(_key, safe.values())), set(), {}
    # A name that needs no change goes first, so that no other takes its place.
    for name in sorted(safe, key=lambda name: safe[name] != name):
        stem, copy = safe[name], 1
        while _key(stem) in taken or (copy > 1 and _key(stem) in wanted):
            copy += 1
            stem = f"{safe[name]}-{copy}"
        stems[name] = stem
        taken.add(_key(stem))
    return stems


def _safe(name: str) -> str:
    safe = re.sub(r"[^\w.+-]|^[.-]", "_", name)[:_LONGEST_NAME]
    return f"_{safe}" if _WINDOWS_DEVICE.match(safe) else safe


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).upper().casefold()
