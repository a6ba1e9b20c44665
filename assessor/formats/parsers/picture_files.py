"""Picture files, each of which is a document with no text."""

import re
from collections.abc import Iterator

from assessor.errors import PictureError
from assessor.formats.io.source import InputFile, Placed
from assessor.formats.parsers.whole_files import file_document
from assessor.model import PICTURE, Document, Original

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".avif", ".bmp", ".tif", ".tiff")

_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG\r\n|GIF8[79]a.{0,40}\0|RIFF....WEBP|II\*\0|MM\0\*|\0...ftypavi[fs]", re.DOTALL
)


def is_picture(file: InputFile) -> bool:
    return file.suffix in PICTURE_SUFFIXES or bool(_SIGNATURE.match(file.start))


def document(file: InputFile) -> Iterator[Placed]:
    # Imported late, because every file of documents is asked whether it is a picture.
    from assessor.formats.pictures import FILE_SIDE, check_bytes, scaled_down

    try:
        check_bytes(file.path.stat().st_size)
        yield from file_document(
            file, lambda data: Document("", original=Original.of(PICTURE, scaled_down(data, FILE_SIDE)))
        )
    except PictureError as error:
        raise file.error(str(error), "Save it again, as a JPEG or PNG file within the limits.") from None
