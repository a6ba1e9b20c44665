"""Files as streams of bytes and lines: compression, decoding and the limits on size."""

import codecs
import io
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, ClassVar, Final

from xopen import xopen

from assessor.errors import AssessorError, InputError, Message, Option
from assessor.formats.io.file_ids import file_ids
from assessor.formats.options import Kind, ReadOptions
from assessor.model import Document
from assessor.paths import is_open_in_sqlite

MB = 1 << 20
MAX_RECORD = 64 * MB
"""The most that one line, cell or document may hold."""
MAX_FILE = {
    "runs": 2000 * MB,
    "qrels": 500 * MB,
    "pool": 500 * MB,
    "topics": 250 * MB,
    "groups": 10 * MB,
    "times": 500 * MB,
}
"""Unpacked sizes. Documents are streamed, so a corpus has no limit."""
MAX_UNPACKED = 1000 * MB
"""The most that is unpacked in memory, as a workbook is."""
MAX_EXPANSION = 80 * MB
MAX_BYTES_PER_BYTE, MAX_LINES_PER_BYTE, MAX_EXTRA_LINES = 100, 4, 200_000
"""What a packed file may unpack to. Real text packs to a tenth, and no real record to less than two bits."""
CHUNK = 2 * MB
HEAD = 64 * 1024

ENCODING_REMEDY = Message(
    "Name its encoding with ", Option("encoding"), " (such as utf-16 or cp1252), or save it as UTF-8."
)
COMPRESSION_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)
_SKIPPABLE_FRAME = re.compile(rb"[\x50-\x5f]\x2a\x4d\x18")

Line = tuple[int, str]
"""A line's number, from 1, and its text without the line end."""
Placed = tuple[int | None, Document]
"""A document and the line on which it begins, in formats that have lines."""


class Watcher:
    """Told how the reading goes. This one refuses a broken record, and ignores the rest."""

    needs_only_openings: ClassVar[bool] = False
    """If so, a parser may stop early in a document that is slow to read."""

    def broken(self, error: InputError) -> None:
        """A record cannot be read. Reading goes on if this returns."""
        raise error

    def advance(self, position: int) -> None:
        """So many of the file's bytes on disk have been read."""

    def found_columns(self, file: "InputFile", columns: tuple[str, ...]) -> None:
        """These may be the file's columns, even if it is then refused."""

    def found_records(self, file: "InputFile", records: Iterable[Mapping[str, str]]) -> None:
        """Its first ones, with a cell for each column that they have."""


class InputFile:
    """One file being read as one kind of input. Each method reads it from the start."""

    in_memory = False
    is_incidental = False
    """It lies among a folder's documents of another kind. If it cannot be read, it is named and not refused."""

    def __init__(
        self,
        path: Path,
        kind: Kind,
        options: ReadOptions,
        *,
        watcher: Watcher | None = None,
        wanted: Set[str] | None = None,
        folder: Path | None = None,
    ) -> None:
        self.path: Final = path
        self.kind: Final = kind
        self.options: Final = options
        self.watcher: Final = watcher or Watcher()
        self.wanted: Final = wanted
        """The ids of the only documents needed. A parser may leave out the others, or their text."""
        self.folder: Final = folder
        """The folder that was given, if the file was found in one."""
        self.suffix: Final = Path(COMPRESSION_SUFFIX.sub("", path.name)).suffix.lower()

    @property
    def name(self) -> str:
        """What notes call it."""
        return self.path.name

    @property
    def own_path(self) -> str:
        """Within the folder that was given, and as it would be if unpacked."""
        return COMPRESSION_SUFFIX.sub("", self.path.relative_to(self.folder).as_posix() if self.folder else self.name)

    @cached_property
    def document_id(self) -> str:
        """Its id if it is one document. In a folder that depends on the other files, and is set from outside."""
        return file_ids([self.own_path])[self.own_path]

    def anew(self) -> "InputFile":
        """The same file, holding nothing of what was read."""
        return InputFile(self.path, self.kind, self.options, folder=self.folder)

    def place(self, line: int) -> str:
        """What messages call a line."""
        return f"line {line}"

    def broken(self, error: InputError) -> None:
        """Report a record that cannot be read. Reading goes on if this returns."""
        self.watcher.broken(error)

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> InputError:
        return InputError(self.path, cause, remedy, line=line)

    def too_long(self, line: int | None) -> InputError:
        cause = f"A line or record is longer than the limit of {MAX_RECORD // MB} MB."
        return self.error(cause, "Check that this is the right file, or split the record.", line)

    @contextmanager
    def parsing(self, what: str) -> Iterator[None]:
        """Turn the many errors that a library raises for damaged bytes into one of ours."""
        try:
            yield
        except AssessorError:
            raise
        except MemoryError:
            raise self.error(
                f"There is not enough memory to read the {what}.", "Split it, or save it as CSV."
            ) from None
        except Exception as error:
            cause = f"The {what} is truncated or damaged ({ascii(str(error))[1:-1][:200]})."
            raise self.error(cause, "Download, copy or save it again.") from error

    def open(self) -> BinaryIO:
        """The bytes on disk."""
        try:
            if self.path.exists() and not self.path.is_file():
                raise self.error("This is a pipe or a device.", "Save its content to a file, and give that.")
            if is_open_in_sqlite(self.path):
                raise self.error("This is an open campaign or packet.", "Choose the files to import without it.")
            # A file opened by descriptor has no name, so xopen goes by its content and not by a wrong suffix.
            return os.fdopen(os.open(self.path, os.O_RDONLY | getattr(os, "O_BINARY", 0)), "rb")
        except (OSError, ValueError) as error:
            cause = f"The file cannot be opened: {getattr(error, 'strerror', error)}."
            raise self.error(cause, "Check its name and its permissions.") from error

    def chunks(self, size: int = 0) -> Iterator[bytes]:
        """The unpacked bytes."""
        limit = MAX_FILE.get(self.kind)
        unpacked = lines = 0
        # A run of the usual 100,000 lines then comes in one piece, which spares joining its parts.
        usual = 4 * CHUNK if self.kind == "runs" else CHUNK
        for chunk, position in self._unpack(size or usual):
            if not size:  # A look at the head is no progress.
                self.watcher.advance(position)
            unpacked += len(chunk)
            if limit and unpacked >= CHUNK and self._may_exceed(limit, unpacked, position):
                self.check_size(limit)
                limit = None
            if unpacked > MAX_LINES_PER_BYTE * position:  # Counting is needless until then.
                lines += max(chunk.count(b"\n"), chunk.count(b"\r"))
                self.check_expansion(unpacked, lines, position)
            yield chunk

    def check_expansion(self, size: int, lines: int, packed: int) -> None:
        """Refuse early what a few packed bytes would make endless, whatever the kind of input."""
        if size > MAX_EXPANSION + MAX_BYTES_PER_BYTE * packed or lines > MAX_EXTRA_LINES + MAX_LINES_PER_BYTE * packed:
            raise self.too_repetitive()

    def too_repetitive(self) -> InputError:
        cause = "The file unpacks to more than the limit for its size: it repeats the same bytes, lines or rows."
        return self.error(cause, "Check that this is the right file. If it is, give it as plain, unpacked text.")

    def _may_exceed(self, limit: int, unpacked: int, position: int) -> bool:
        """Measuring costs a second pass, so it waits for a sign of great size or of extreme compression."""
        if self.kind == "topics":
            return True  # They are far slower to parse than to measure.
        on_disk = self.path.stat().st_size
        # The decompressor reads ahead, so this estimate of the unpacked size is too low.
        estimate = unpacked * on_disk // max(position, 1)
        return on_disk > limit or (unpacked > position and estimate > limit // 2) or unpacked > 20 * position

    def check_size(self, limit: int) -> None:
        unpacked = 0
        for chunk, position in self._unpack(CHUNK):
            self.watcher.advance(position)
            unpacked += len(chunk)
            if max(unpacked, self.path.stat().st_size) > limit:
                cause = f"The file holds more than the limit of {limit // MB:,} MB."
                raise self.error(cause, "Check that this is the right file, or split it.")

    def _unpack(self, size: int) -> Iterator[tuple[bytes, int]]:
        """Each chunk, with how many of the bytes on disk have been read."""
        with self.open() as raw:
            with self.parsing("archive"):
                # pzstd begins with a frame that is to be skipped, by which xopen does not know the format.
                is_zstd = _SKIPPABLE_FRAME.fullmatch(raw.read(4))
                raw.seek(0)
                stream = xopen(raw, "rb", threads=0, format="zst" if is_zstd else None)
            with stream:
                while True:
                    with self.parsing("archive"):
                        chunk = stream.read(size)
                    if not chunk:
                        return
                    yield chunk, raw.tell()

    @cached_property
    def start(self) -> bytes:
        """The first unpacked bytes, by which the format is recognised."""
        return next(self.chunks(HEAD), b"")

    @cached_property
    def head(self) -> str:
        """The first text, for recognition only: what cannot be decoded is refused when the file is read."""
        first = next(self.utf8_chunks(HEAD), b"") if self.options.encoding else self.start
        return first.decode("utf-8-sig", "replace")

    @cached_property
    def head_lines(self) -> list[str]:
        """The first lines that are not blank."""
        lines = (re.sub(r"\r+\n?", "\n", self.head) if "\r" in self.head else self.head).split("\n", 200)
        if len(lines) > 200 or (len(lines) > 1 and len(self.start) == HEAD):
            lines.pop()
        return [line for line in lines if line.strip()]

    def seekable(self) -> BinaryIO:
        """For formats that are read from the end. A compressed file is unpacked in memory."""
        with self.open() as raw:
            packed = raw.read(4) != self.start[:4]
        if not packed:
            return self.open()
        self.check_size(MAX_UNPACKED)
        return io.BytesIO(b"".join(self.chunks()))

    def check_record_size(self, cells: Iterable[str], line: int) -> None:
        if sum(map(len, cells)) > MAX_RECORD:
            raise self.too_long(line)

    def check_encoding(self) -> None:
        encoding = self.options.encoding or "utf-8"
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)  # Unlike a codec look-up, this refuses base64 and the like.
        except (LookupError, ValueError):
            raise self.error(f'"{encoding}" is not a known encoding.', ENCODING_REMEDY) from None

    def utf8_chunks(self, size: int = 0) -> Iterator[bytes]:
        """The bytes, recoded if an encoding was named."""
        encoding = self.options.encoding
        if not encoding:
            yield from self.chunks(size)
            return
        self.check_encoding()
        if codecs.lookup(encoding).name in ("utf-8", "utf-8-sig"):
            yield from self.chunks(size)
            return
        if self.start.startswith(codecs.BOM_UTF8):
            raise self.error(
                f"The file is marked as UTF-8, not {encoding}.", Message("Give ", Option("encoding", "utf-8"), "."), 1
            )
        decoder, line = codecs.getincrementaldecoder(encoding)(), 1
        try:
            for chunk in self.chunks(size):
                text = decoder.decode(chunk)
                yield text.encode()
                line += text.count("\n")
            yield decoder.decode(b"", final=True).encode()
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].decode(encoding, "replace").count("\n")
            raise self.undecodable(line) from None

    def undecodable(self, line: int) -> InputError:
        return self.error(f"The text is not {self.options.encoding or 'UTF-8'}.", ENCODING_REMEDY, line)

    def decode(self, data: bytes, line: int) -> str:
        """Whole characters from `utf8_chunks`, beginning on the given line."""
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise self.undecodable(line + error.object.count(b"\n", 0, error.start)) from None
        if "\0" in text:
            cause = "The text has NUL characters, as UTF-16 or binary files do."
            raise self.error(cause, ENCODING_REMEDY, line + text.count("\n", 0, text.index("\0")))
        return text

    def blocks(self) -> Iterator[bytes]:
        """Runs of whole lines in UTF-8, each ending with a line feed."""
        ends_with_cr = "\n" not in self.head and "\r" in self.head[:-1]
        return self.whole_lines(chunk.replace(b"\r", b"\n") if ends_with_cr else chunk for chunk in self.utf8_chunks())

    def whole_lines(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        pending: list[bytes] = []
        length = passed = 0
        for chunk in chunks:
            end = chunk.rfind(b"\n") + 1
            if length + (chunk.find(b"\n") if end else len(chunk)) > MAX_RECORD:
                raise self.too_long(self._line_after(passed))
            if end:
                yield chunk if end == len(chunk) and not length else b"".join([*pending, memoryview(chunk)[:end]])
                passed += length + end
                pending, length = [], 0
            pending.append(chunk[end:])
            length += len(chunk) - end
        if length:
            yield b"".join([*pending, b"\n"])

    def _line_after(self, offset: int) -> int:
        """Counting lines slows the fast paths, so it is done again when a message needs it."""
        line = 1
        for chunk in self.utf8_chunks():
            line += chunk.count(b"\n", 0, offset)
            offset -= len(chunk)
            if offset <= 0:
                break
        return line

    def lines(self, *, one_per_record: bool = False) -> Iterator[Line]:
        first = 1
        for block in self.blocks():
            yield from self.lines_of(block, first, one_per_record=one_per_record)
            first += block.count(b"\n")

    def lines_of(self, block: bytes, first: int, *, one_per_record: bool) -> Iterator[Line]:
        """Where each line is a record, one that cannot be decoded is a broken record. Elsewhere it ends the reading."""
        try:
            text = self.decode(block, first)
        except InputError:
            if not one_per_record:
                raise
            return self._decodable_lines(block, first)
        if "\r" in text:
            text = text.replace("\r\n", "\n")
        # Files that were joined end to end have a BOM at each seam.
        return enumerate(text.replace("\n\ufeff", "\n").split("\n")[:-1], first)

    def _decodable_lines(self, block: bytes, first: int) -> Iterator[Line]:
        for number, data in enumerate(block.split(b"\n")[:-1], first):
            try:
                yield number, self.decode(data, number).removesuffix("\r")
            except InputError as error:
                self.broken(error)

    def whole(self, chunks: Iterator[bytes]) -> bytes:
        """All of a file that is one record."""
        data = bytearray()
        for chunk in chunks:
            data += chunk
            if len(data) > MAX_RECORD:
                cause = f"The file is larger than the limit of {MAX_RECORD // MB} MB."
                raise self.error(cause, "Check that this is the right file, or split it.")
        return bytes(data)


class Origin(InputFile):
    """Stands for the code that made some values, such as a ranker, so that a file's checks can refuse them."""

    def __init__(self, label: str, kind: Kind) -> None:
        super().__init__(Path(), kind, ReadOptions())
        self._label = label

    def error(self, cause: str, remedy: str = "", line: int | None = None) -> InputError:
        return InputError(self._label, cause, remedy)
