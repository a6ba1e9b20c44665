"""All use of PDFium: opening a PDF, reading a page's characters, and drawing a page.

PDFium is not thread-safe, so every call holds one lock. Its plain C functions are used, because pypdfium2's objects
are closed by the garbage collector, in any thread. No form environment is made, and without one a PDF runs nothing.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import c_char, c_double, c_int, c_ushort, create_string_buffer
from math import hypot
from threading import RLock
from typing import Any, NamedTuple

from pypdfium2 import raw

from assessor.errors import AssessorError

_LOCK = RLock()
_FINE = 1_000_000
"""PDFium places points on a page only in whole pixels, so it is asked about a page of this many."""
_WHITE = 0xFFFFFFFF
_BLANK_LOOKS = 40
"""Fewer bytes of UTF-16 than this cannot draw a field's value. LibreOffice leaves that to the viewer so."""
_AGAIN = "Download, copy or save it again."

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page as it is shown: cropped and rotated."""


class PdfError(AssessorError):
    def __init__(self, cause: str, remedy: str = _AGAIN) -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy


class Type(NamedTuple):
    """Where a character is set, in points, measured along and across its own line."""

    along: float
    baseline: float
    size: float


class Page:
    """Valid only within `Pdf.page`."""

    def __init__(self, page: Any, text: Any) -> None:
        self._page, self._text = page, text
        (self._x, self._y), right, up = self._on_page(0, 0), self._on_page(100, 0), self._on_page(0, 100)
        self._xx, self._xy = (right[0] - self._x) / 100, (right[1] - self._y) / 100
        self._yx, self._yy = (up[0] - self._x) / 100, (up[1] - self._y) / 100

    def characters(self) -> str:
        """In reading order, with line ends. Beyond U+FFFF, one may come as the two halves of a surrogate pair."""
        code, text = raw.FPDFText_GetUnicode, self._text
        return "".join([chr(min(code(text, index), 0x10FFFF)) for index in range(raw.FPDFText_CountChars(text))])

    def boxes(self, indexes: Sequence[int]) -> list[Box]:
        """Of these characters, each as high as its line."""
        boxes, at = [], raw.FS_RECTF()
        for index in indexes:
            raw.FPDFText_GetLooseCharBox(self._text, index, at)
            x1, y1 = self._shares(at.left, at.top)
            x2, y2 = self._shares(at.right, at.bottom)
            boxes.append((min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))
        return boxes

    def type_of(self, index: int) -> Type:
        x, y, matrix = c_double(), c_double(), raw.FS_MATRIX(1, 0, 0, 1, 0, 0)
        raw.FPDFText_GetCharOrigin(self._text, index, x, y)
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        stretch = hypot(matrix.a, matrix.b) or 1
        cosine, sine = matrix.a / stretch, matrix.b / stretch
        size = abs(raw.FPDFText_GetFontSize(self._text, index)) * hypot(matrix.c, matrix.d)
        return Type(x.value * cosine + y.value * sine, y.value * cosine - x.value * sine, size or 1)

    def pixels(self, width: int, height: int) -> bytearray:
        """Four bytes each: blue, green, red and one unused."""
        pixels = bytearray(4 * width * height)
        memory = (c_char * len(pixels)).from_buffer(pixels)
        bitmap = raw.FPDFBitmap_CreateEx(width, height, raw.FPDFBitmap_BGRx, memory, 4 * width)
        raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, _WHITE)
        raw.FPDF_RenderPageBitmap(bitmap, self._page, 0, 0, width, height, 0, raw.FPDF_ANNOT)
        raw.FPDFBitmap_Destroy(bitmap)
        return pixels

    def _shares(self, x: float, y: float) -> tuple[float, float]:
        return self._x + x * self._xx + y * self._yx, self._y + x * self._xy + y * self._yy

    def _on_page(self, x: float, y: float) -> tuple[float, float]:
        across, down = c_int(), c_int()
        raw.FPDF_PageToDevice(self._page, 0, 0, _FINE, _FINE, 0, x, y, across, down)
        return across.value / _FINE, down.value / _FINE


class Pdf:
    """Valid only within `open_pdf`."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self.page_count: int = raw.FPDF_GetPageCount(document)

    def title(self) -> str:
        with _LOCK:
            length = raw.FPDF_GetMetaText(self._document, b"Title", None, 0)
            buffer = create_string_buffer(length)
            raw.FPDF_GetMetaText(self._document, b"Title", buffer, length)
        return buffer.raw.decode("utf-16-le", "ignore").replace("\0", "")

    def sizes(self) -> list[tuple[float, float]]:
        """Each page's width and height in points, as it is shown."""
        sizes, size = [], raw.FS_SIZEF()
        with _LOCK:
            for number in range(self.page_count):
                if not raw.FPDF_GetPageSizeByIndexF(self._document, number, size):
                    raise _damaged_page(number)
                sizes.append((max(size.width, 1), max(size.height, 1)))
        return sizes

    @contextmanager
    def page(self, number: int) -> Iterator[Page]:
        """Counted from 0."""
        with _LOCK:
            page = self._load(number)
            if _has_typed_text(page):
                _flatten(page)
                raw.FPDF_ClosePage(page)
                page = self._load(number)
            text = raw.FPDFText_LoadPage(page)
            try:
                yield Page(page, text)
            finally:
                raw.FPDFText_ClosePage(text)
                raw.FPDF_ClosePage(page)

    def _load(self, number: int) -> Any:
        if not (page := raw.FPDF_LoadPage(self._document, number)):
            raise _damaged_page(number)
        return page


@contextmanager
def open_pdf(data: bytes) -> Iterator[Pdf]:
    with _LOCK:
        if not (document := raw.FPDF_LoadMemDocument64(data, len(data), None)):
            if raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise PdfError("The PDF is locked with a password.", "Open it, and save or print a copy without one.")
            raise PdfError("The PDF is truncated or damaged.")
        pdf = Pdf(document)
    try:
        yield pdf
    finally:
        with _LOCK:
            raw.FPDF_CloseDocument(document)


def _annotations(page: Any) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        yield annotation
        raw.FPDFPage_CloseAnnot(annotation)


def _has_typed_text(page: Any) -> bool:
    """In a form's fields or in text boxes, which lie over the page and are no part of its text."""
    kinds = set(map(raw.FPDFAnnot_GetSubtype, _annotations(page)))
    return bool(kinds & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT})


def _flatten(page: Any) -> None:
    """Make what lies over the page part of it, in memory only. It shows once the page is loaded again."""
    for annotation in _annotations(page):
        is_filled = raw.FPDFAnnot_GetValueType(annotation, b"V") == raw.FPDF_OBJECT_STRING
        if is_filled and raw.FPDFAnnot_GetAP(annotation, raw.FPDF_ANNOT_APPEARANCEMODE_NORMAL, None, 0) < _BLANK_LOOKS:
            raw.FPDFAnnot_SetStringValue(annotation, b"AP", (c_ushort * 1)())
    # Drawing makes PDFium work out the looks of the fields that have none.
    bitmap = raw.FPDFBitmap_Create(1, 1, 0)
    raw.FPDF_RenderPageBitmap(bitmap, page, -2, -2, 1, 1, 0, raw.FPDF_ANNOT)
    raw.FPDFBitmap_Destroy(bitmap)
    # Flattening would take a page that inherits its size for US Letter.
    raw.FPDF_GetPageBoundingBox(page, box := raw.FS_RECTF())
    raw.FPDFPage_SetMediaBox(page, box.left, box.bottom, box.right, box.top)
    raw.FPDFPage_SetCropBox(page, box.left, box.bottom, box.right, box.top)
    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)


def _damaged_page(number: int) -> PdfError:
    return PdfError(f"Page {number + 1:,} of the PDF is missing or damaged.")
