"""Writing files so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from assessor.errors import StorageError
from assessor.formats.options import Source
from assessor.paths import is_open_in_sqlite
from assessor.stopping import ignore_checkpoints

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def is_database(path: Path) -> bool:
    """Whether this is an SQLite file, as campaigns and packets are."""
    if is_open_in_sqlite(path):
        return True
    try:
        with path.open("rb") as file:
            return file.read(16) == b"SQLite format 3\0"
    except OSError:
        return False


@contextmanager
def atomic_path(path: Source, *, over_database: bool = False) -> Iterator[Path]:
    """A path to write to, beside `path` and with its suffix, which takes its place when the block succeeds."""
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{secrets.token_hex(6)}.part{target.suffix}"
    try:
        if target.exists() and not target.is_file():
            raise StorageError(f"{path} is a folder or a device. Give the name of a file.")
        if not over_database and is_database(target):
            raise StorageError(
                f"{path} is a campaign or a packet, and writing here would destroy it. Give another name."
            )
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        ignore_checkpoints()
        temporary.replace(target)
    except OSError as error:
        raise StorageError(
            f"{path} could not be written: {error.strerror or error}. "
            "Check that the folder exists and has room, and that no other program has the file open."
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_text(path: Source, chunks: Iterable[str]) -> None:
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        file.writelines(chunks)


def spreadsheet_safe(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    # Text that already looks guarded gets one more, so that `unguarded` can tell the two apart.
    return f"'{text}" if text.lstrip("'").startswith(_FORMULA_STARTS) else text


def unguarded(text: str) -> str:
    """Undo `spreadsheet_safe`."""
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(_FORMULA_STARTS) else text
