"""A PDF file, which is one document."""

import re
from collections.abc import Iterator
from functools import partial

from assessor.formats.io.source import MAX_RECORD, InputFile, Placed
from assessor.formats.parsers.whole_files import file_document
from assessor.model import PDF, Document, Original

MAX_PAGES = 3000

_OPENING_PAGES = 2
_NO_REAL_TITLE = re.compile(
    r"\W*|untitled.*|about:blank|(document|presentation|slide|scan) ?\d*|powerpoint presentation|microsoft \w+ - .*"
    r"|(https?|file)://.*|.*\.(docx?|odt|rtf|txt|md|html?|pptx?|xlsx?|tex|dvi|e?ps|pdf|indd|qxd|png|jpe?g|tiff?)",
    re.IGNORECASE,
)
"""What programs enter when the author has not."""


def is_pdf(file: InputFile) -> bool:
    return file.suffix == ".pdf" or file.start.startswith(b"%PDF-")


def document(file: InputFile) -> Iterator[Placed]:
    return file_document(file, partial(_read, file))


def _read(file: InputFile, data: bytes) -> Document:
    # Imported late, because every file of documents is asked whether it is a PDF.
    from assessor.formats.pdf.checking import check_bytes
    from assessor.formats.pdf.lines import lines_of
    from assessor.formats.pdf.pdfium import PdfError, open_pdf
    from assessor.formats.pdf.prose import largest_print, running_text

    pages, length, on_disk = [], 0, file.path.stat().st_size
    try:
        check_bytes(data)
        with open_pdf(data) as pdf:
            if not pdf.page_count:
                raise PdfError("The PDF has no pages.")
            if pdf.page_count > MAX_PAGES:
                raise PdfError(f"The PDF has {pdf.page_count:,} pages, and the limit is {MAX_PAGES:,}.", "Split it.")
            title = " ".join(pdf.title().split())
            for number in range(pdf.page_count)[: _OPENING_PAGES if file.watcher.needs_only_openings else None]:
                file.watcher.advance(on_disk * number // pdf.page_count)
                with pdf.page(number) as page:
                    pages.append(lines_of(page))
                if (length := length + sum(len(line.text) for line in pages[-1])) > MAX_RECORD:
                    raise file.too_long(None)
    except PdfError as error:
        raise file.error(error.cause, error.remedy) from None
    text, structure = running_text(pages)
    title = largest_print(pages) if _NO_REAL_TITLE.fullmatch(title) else title
    return Document("", title, text, structure=structure, original=Original.of(PDF, data))
