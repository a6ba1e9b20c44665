"""Pictures as they are stored: upright, scaled down and encoded anew, so that a desk only ever decodes our own JPEG."""

import re
import warnings
from base64 import b64decode
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from threading import Semaphore
from typing import cast

from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from assessor.errors import PictureError
from assessor.model import CorpusFolder

MAX_BYTES = 64 << 20
MAX_PIXELS = 80_000_000
FIELD_SIDE, FILE_SIDE = 800, 1600
"""The longest side, in pixels, of a field's picture and of a picture file, which may be a scan that has to be read."""

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
"""Pillow knows more, but would start another program for PostScript."""
_DECODING = Semaphore(2)
"""Pictures are fetched several at a time, and a large one takes hundreds of megabytes while it is decoded."""
_QUALITY = 85
_NEARLY_WHITE = 235
_TIFF_SUBFILE_TYPE, _TIFF_PREVIEW = 254, 1

# Pillow warns of flaws that it gets over, and of sizes that are refused here anyway.
warnings.filterwarnings("ignore", module=r"PIL\.")


def scaled_down(data: bytes, side: int) -> bytes:
    """Of an animation, the first frame. What the file says about itself, such as where it was taken, is left behind."""
    check_bytes(len(data))
    try:
        with _DECODING, Image.open(BytesIO(data), formats=_FORMATS) as opened:
            _check(opened)
            opened.draft(None, (side, side))
            picture = _in_eight_bits(opened)
            picture.thumbnail((side, side), Image.Resampling.LANCZOS)
            with suppress(Exception):  # Broken EXIF data is common, and the picture is still of use.
                ImageOps.exif_transpose(picture, in_place=True)
            picture = _in_srgb(_opaque(picture), opened.info.get("icc_profile"))
            picture.info.clear()
            picture.save(encoded := BytesIO(), "JPEG", quality=_QUALITY)
    except PictureError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise PictureError("It is not a JPEG, PNG, WebP, GIF, AVIF, BMP or TIFF picture.") from None
    except Exception:
        raise PictureError("The picture is truncated or damaged.") from None
    return encoded.getvalue()


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise PictureError(f"The picture is larger than the limit of {MAX_BYTES >> 20} MB.")


def read_within(folder: CorpusFolder | None, path: str) -> bytes:
    """The file at a path that a document gives. Nothing outside the folder is read, wherever a link may point."""
    if re.match(r"\w{2,}://", path):
        raise PictureError("The address is not a valid http or https address.")
    if folder is None:
        raise PictureError("The document came from no folder. Name the one that its picture's path starts at.")
    try:
        inside, path = Path(folder.path).resolve(), path.replace("\\", "/")
        if not inside.is_dir():
            raise PictureError(f"The folder {folder.path} is gone. Name the one that the pictures are in now.")
        files = [inside / folder.subfolder / path, inside / path]
        # On Windows, merely looking for //machine/share would connect to it.
        within = [
            found for each in files if each.drive == inside.drive and (found := each.resolve()).is_relative_to(inside)
        ]
        if not within:
            raise PictureError("The path leads out of the corpus's folder.")
        if (file := next(filter(Path.is_file, within), None)) is None:
            raise PictureError("The corpus's folder has no such file.")
        check_bytes(file.stat().st_size)
        return file.read_bytes()
    except (OSError, ValueError, RuntimeError) as error:
        raise PictureError(f"The file cannot be read: {getattr(error, 'strerror', 'its path is not valid')}.") from None


def read_inline(address: str) -> bytes:
    """What a `data:` address holds."""
    try:
        return b64decode(address.partition(",")[2])
    except ValueError:
        raise PictureError("The picture is truncated or damaged.") from None


def _too_many_pixels() -> PictureError:
    return PictureError(f"The picture has more than the limit of {MAX_PIXELS // 10**6} million pixels.")


def _check(picture: Image.Image) -> None:
    """By its header alone."""
    if picture.width * picture.height > MAX_PIXELS:
        raise _too_many_pixels()
    if picture.format == "TIFF" and getattr(picture, "is_animated", False):
        picture.seek(1)
        if not picture.getexif().get(_TIFF_SUBFILE_TYPE, 0) & _TIFF_PREVIEW:
            raise PictureError("The picture has several pages, which only a PDF file may have.")
        picture.seek(0)


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """In a mode that scales smoothly. Pillow's own conversion clips deeper samples, which makes most pictures white."""
    if picture.mode.startswith("I;16"):
        return picture.convert("I").point(lambda sample: sample / 257).convert("L")
    if picture.mode in ("I", "F"):
        samples = picture.convert("F")
        low, high = cast(tuple[float, float], samples.getextrema())
        return samples.point(lambda sample: (sample - low) * (255 / (high - low or 1))).convert("L")
    if picture.has_transparency_data:
        return picture.convert("RGBA")
    return picture if picture.mode in ("L", "RGB", "CMYK") else picture.convert("RGB")


def _opaque(picture: Image.Image) -> Image.Image:
    """On white, as shops show it, unless it would vanish there."""
    if picture.mode != "RGBA":
        return picture
    on_white, on_grey = (Image.new("RGB", picture.size, ground) for ground in ("white", "dimgray"))
    for ground in (on_white, on_grey):
        ground.paste(picture, mask=picture)
    return on_white if any(on_white.convert("L").histogram()[:_NEARLY_WHITE]) else on_grey


def _in_srgb(picture: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and picture.mode != "L":
        with suppress(ImageCms.PyCMSError, OSError):
            given, wanted = ImageCms.ImageCmsProfile(BytesIO(profile)), ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, given, wanted, outputMode="RGB") or picture
    return picture.convert("RGB") if picture.mode == "CMYK" else picture
