"""Rows from a file that SQLite refuses to read, found page by page.

SQLite gives up when the header, the schema or an inner page is damaged, though the leaves that hold the rows are
whole. Its own recovery extension is not part of Python. The layout is SQLite's documented file format.
"""

import struct
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from assessor.model import Progress
from assessor.store.recovery.integrity import lenient_text

_MAGIC = b"SQLite format 3\0"
_TABLE_LEAF = b"\x0d"
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT, _FIRST_STRING = 7, 12
_GARBLED = (IndexError, KeyError, OverflowError, ValueError, struct.error)


def carve(path: Path, page_size: int, widths: Collection[int], progress: Progress) -> Iterator[tuple[int, list[Any]]]:
    """The row id and the values of every row that has one of these numbers of columns."""
    with path.open("rb") as file:
        pages = _Pages(file, page_size, path.stat().st_size // page_size)
        free = pages.free()
        for number in range(2, pages.count + 1):
            progress("Searching for judgments", number / pages.count)
            page = pages.read(number)
            if page[:1] != _TABLE_LEAF or number in free:
                continue
            for pointer in range(8, min(8 + 2 * _number(page, 3, 2), page_size), 2):
                with suppress(*_GARBLED):
                    if row := _row(pages, page, _number(page, pointer, 2), widths):
                        yield row


class _Pages:
    def __init__(self, file: BinaryIO, size: int, count: int) -> None:
        self._file = file
        self.size = size
        self.count = count

    def read(self, number: int) -> bytes:
        try:
            self._file.seek((number - 1) * self.size)
            return self._file.read(self.size)
        except OSError:
            # A bad spot on the disk costs only its own page.
            return b""

    def free(self) -> set[int]:
        """Pages that are not in use may hold rows that were never committed."""
        header, free = self.read(1), set()
        trunk = _number(header, 32) if header.startswith(_MAGIC) else 0
        while 1 < trunk <= self.count and trunk not in free:
            page = self.read(trunk)
            if 8 + 4 * _number(page, 4) > self.size:
                break
            free |= {trunk, *(_number(page, 8 + 4 * leaf) for leaf in range(_number(page, 4)))}
            trunk = _number(page, 0)
        return free

    def payload(self, page: bytes, start: int, length: int) -> bytes:
        """A row's bytes: some in its leaf, and the rest in a chain of overflow pages."""
        most, least = self.size - 35, (self.size - 12) * 32 // 255 - 23
        if length <= most:
            return page[start : start + length]
        local = least + (length - least) % (self.size - 4)
        end = start + (local if local <= most else least)
        payload, following, seen = bytearray(page[start:end]), _number(page, end), set()
        while len(payload) < length and 1 < following <= self.count and following not in seen:
            seen.add(following)
            overflow = self.read(following)
            payload += overflow[4:]
            following = _number(overflow, 0)
        return bytes(payload[:length])


def _row(pages: _Pages, page: bytes, cell: int, widths: Collection[int]) -> tuple[int, list[Any]] | None:
    length, at = _varint(page, cell)
    row_id, start = _varint(page, at)
    header_length, at = _varint(page, start)
    kinds: list[int] = []
    while at < start + header_length and len(kinds) <= max(widths):
        kind, at = _varint(page, at)
        kinds.append(kind)
    if len(kinds) not in widths:
        return None
    payload, at, values = pages.payload(page, start, length), header_length, []
    for kind in kinds:
        value, at = _value(payload, at, kind)
        values.append(value)
    return (row_id - (row_id >> 63 << 64), values) if at == len(payload) == length else None


def _value(payload: bytes, at: int, kind: int) -> tuple[object, int]:
    if kind in _CONSTANTS:
        return _CONSTANTS[kind], at
    if kind == _FLOAT:
        return struct.unpack_from(">d", payload, at)[0], at + 8
    if kind < _FIRST_STRING:
        end = at + _INTEGER_SIZES[kind]
        return int.from_bytes(payload[at:end], signed=True), end
    end = at + (kind - _FIRST_STRING) // 2
    return lenient_text(payload[at:end]) if kind % 2 else payload[at:end], end


def _varint(data: bytes, start: int) -> tuple[int, int]:
    value = 0
    for at in range(start, start + 8):
        value = value << 7 | data[at] & 0x7F
        if data[at] < 0x80:
            return value, at + 1
    return value << 8 | data[start + 8], start + 9


def _number(data: bytes, at: int, size: int = 4) -> int:
    return int.from_bytes(data[at : at + size])
