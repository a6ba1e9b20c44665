"""What PDFium does not refuse: it reads what it can of a damaged file, in silence, and unpacks without limit."""

import re
import zlib

from assessor.formats.io.source import MAX_RECORD, MAX_UNPACKED, MB
from assessor.formats.pdf.pdfium import PdfError

MOST_PICTURE_PIXELS = 300_000_000

_STREAM = re.compile(rb">>\s*stream\r?\n")
_PACKED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_PICTURE_OR_ATTACHMENT = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_SIDE = re.compile(rb"/(?:Width|Height)\s+(\d{1,10})\b(?!\s+\d+\s+R)")
_LONGEST_DICTIONARY = 2000
_PIECE = 16_384
_FLUSHED = b"\0\0\xff\xff"
_SMALLER = "Save or print a simpler copy."


def check_bytes(data: bytes) -> None:
    if b"%PDF-" not in data[:1024]:
        raise PdfError("The file is named as a PDF, but is none." if data.strip() else "The file is empty.")
    if max(map(data.rfind, (b"%%EOF", b"startxref", b"trailer"))) < data.rfind(b" 0 obj"):
        raise PdfError("The PDF is truncated.")
    # A file that only forbids printing or copying is encrypted too, and then its streams cannot be checked.
    is_encrypted, position, unpacked = b"/Encrypt" in data, 0, 0
    while stream := _STREAM.search(data, position):
        before, position = data[max(stream.start() - _LONGEST_DICTIONARY, position) : stream.start()], stream.end()
        dictionary = before.rpartition(b"obj")[2]
        if _PICTURE_OR_ATTACHMENT.search(dictionary):
            _check_pixels(dictionary)
        elif _PACKED.search(dictionary) and not is_encrypted:
            size, position = _unpack(data, position)
            if (unpacked := unpacked + size) > MAX_UNPACKED:
                raise PdfError(f"The PDF unpacks to more than the limit of {MAX_UNPACKED // MB:,} MB.", "Split it.")


def _check_pixels(dictionary: bytes) -> None:
    sides = [int(side) for side in _SIDE.findall(dictionary)]
    if len(sides) == 2 and sides[0] * sides[1] > MOST_PICTURE_PIXELS:
        limit = f"the limit of {MOST_PICTURE_PIXELS // 10**6} megapixels"
        raise PdfError(f"A picture in the PDF has {sides[0]:,} × {sides[1]:,} pixels, beyond {limit}.", _SMALLER)


def _unpack(data: bytes, start: int) -> tuple[int, int]:
    """The stream's unpacked size, and where to go on."""
    unpacker, size, position = zlib.decompressobj(), 0, start
    try:
        while not unpacker.eof and position < len(data):
            size += len(unpacker.decompress(data[position : position + _PIECE]))
            position = min(position + _PIECE, len(data))
            if size > MAX_RECORD:
                raise PdfError(f"A part of the PDF unpacks to more than the limit of {MAX_RECORD // MB} MB.", _SMALLER)
    except zlib.error:
        if not _is_only_unfinished(data[start : data.find(b"endstream", start)].rstrip(b"\r\n")):
            raise PdfError(f"The PDF is damaged after byte {start:,}.") from None
        return size, start
    return size, position - len(unpacker.unused_data)


def _is_only_unfinished(stream: bytes) -> bool:
    """Some programs write an empty stream, or leave off its last block or its checksum. Nothing is missing then."""
    unpacker = zlib.decompressobj(-zlib.MAX_WBITS)
    try:
        unpacker.decompress(stream[2:], MAX_RECORD)
    except zlib.error:
        return False
    return not stream or stream.endswith(_FLUSHED) or (unpacker.eof and len(unpacker.unused_data) < 4)
