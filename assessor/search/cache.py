"""Keeping an index in a folder. A file that is missing, damaged or cannot be written only costs a new build."""

import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from assessor.search.index import Index, Vocabulary

Part = TypeVar("Part", Index, Vocabulary)

_FORMAT = 1
"""Raise it with any change to what is stored, or to how text becomes forms and terms."""
_OWN_FILE = re.compile(r"[0-9a-f]{32}\.[\w.-]+")


class IndexCache:
    """The parts of one index: each a ZIP file of arrays, whose checksums are tested as they are read."""

    def __init__(self, folder: Path, made_from: object) -> None:
        """The index is good for as long as `made_from` prints the same."""
        self._folder = folder
        self._key = sha256(repr((_FORMAT, made_from)).encode()).hexdigest()[:32]

    def part(self, name: str, kind: type[Part], build: Callable[[], Part]) -> Part:
        path = self._folder / f"{self._key}.{name}"
        # A changed byte in a ZIP file's directory can raise nearly anything.
        with suppress(Exception):
            return _read(path, kind)
        part = build()
        with suppress(OSError):
            self._write(path, part)
        return part

    def _write(self, path: Path, part: Index | Vocabulary) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        for old in self._folder.iterdir():
            # If this takes another process's draft away, that process carries on from memory.
            if _OWN_FILE.fullmatch(old.name) and (old.name.startswith(path.name) or not old.name.startswith(self._key)):
                old.unlink(missing_ok=True)
        draft = path.with_name(f"{path.name}.{secrets.token_hex(6)}.part")
        try:
            with ZipFile(draft, "x") as archive:
                archive.comment = path.name.encode()
                for name, array in _arrays(part):
                    with archive.open(f"{name} {array.dtype.str}", "w", force_zip64=True) as member:
                        member.write(np.ascontiguousarray(array).view(np.uint8).data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


def _arrays(part: Index | Vocabulary) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in vars(part).items():
        if isinstance(value, np.ndarray):
            yield name, value
        else:
            _, ends, letters = value.buffers()
            yield f"{name}.ends", np.frombuffer(ends, np.int32, len(value) + 1, 4 * value.offset)
            yield f"{name}.letters", np.frombuffer(letters or b"", np.uint8)


def _read(path: Path, kind: type[Part]) -> Part:
    with ZipFile(path) as archive:
        if archive.comment != path.name.encode():
            raise ValueError("The file was written under another name.")
        arrays = {name.split()[0]: np.frombuffer(archive.read(name), name.split()[1]) for name in archive.namelist()}

    def value(name: str) -> Any:
        if name in arrays:
            return arrays[name]
        ends, letters = arrays[f"{name}.ends"], arrays[f"{name}.letters"]
        return pa.Array.from_buffers(pa.string(), len(ends) - 1, [None, pa.py_buffer(ends), pa.py_buffer(letters)])

    return kind(*(value(field.name) for field in fields(kind)))
