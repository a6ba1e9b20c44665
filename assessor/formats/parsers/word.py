"""Word files: the .docx archive, its parts and its limits."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from functools import partial

from assessor.formats.io.source import MAX_RECORD, MB, InputFile, Placed
from assessor.formats.parsers.whole_files import file_document, titled_by_heading
from assessor.formats.parsers.word_numbering import Element
from assessor.formats.parsers.word_text import word_text
from assessor.model import Document

_MOST_ELEMENTS = 2_000_000
_BESIDE_THE_BODY = ("styles", "numbering", "footnotes", "endnotes", "header", "footer")


def is_word(file: InputFile) -> bool:
    is_archive = file.start.startswith(b"PK\x03\x04") and file.suffix not in (".xlsx", ".xlsm")
    return file.suffix in (".docx", ".docm") or (is_archive and b"word/document.xml" in file.start)


def document(file: InputFile) -> Iterator[Placed]:
    return file_document(file, partial(_read, file))


def _read(file: InputFile, data: bytes) -> Document:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise file.error(
            "The file is locked with a password, or in Word's old format.", "Save it as .docx without one."
        )
    with file.parsing("Word file"), zipfile.ZipFile(io.BytesIO(data)) as archive:
        package = _Package(file, archive)
        main = next((name for kind, name in package.related("") if kind == "officeDocument"), None)
        body = package.part(main).find("{*}body") if main else None
        if main is None or body is None:
            raise file.error("This is not a Word file.", "Save it as .docx or PDF.")
        names = [(kind, name) for kind, name in package.related(main) if kind in _BESIDE_THE_BODY]
        text, structure = word_text(body, [(kind, package.part(name)) for kind, name in names])
    return titled_by_heading(Document("", "", text, structure=structure))


class _Package:
    """Only XML is unpacked, and never more of it than the archive declares."""

    def __init__(self, file: InputFile, archive: zipfile.ZipFile) -> None:
        self._file, self._archive, self._names = file, archive, set(archive.namelist())
        self._size = self._elements = 0

    def related(self, name: str) -> Iterator[tuple[str, str]]:
        """The kind and the name of each part that this one refers to."""
        folder, own = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{own}.rels")
        for relation in self.part(listing).iterfind("{*}Relationship") if listing in self._names else ():
            target = posixpath.normpath(posixpath.join(folder, relation.get("Target", ""))).lstrip("/")
            if target in self._names:
                yield relation.get("Type", "").rpartition("/")[2], target

    def part(self, name: str) -> Element:
        from lxml import etree

        self._size += self._archive.getinfo(name).file_size
        if self._size <= MAX_RECORD:
            data = self._archive.open(name).read(MAX_RECORD)
            self._elements += data.count(b"<") - data.count(b"</")
            if self._elements <= _MOST_ELEMENTS:
                return etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))
        limit = f"{MAX_RECORD // MB} MB or {_MOST_ELEMENTS:,} elements"
        raise self._file.error(f"The Word file's text unpacks to more than the limit of {limit}.", "Split it.")
