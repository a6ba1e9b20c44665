import struct
import zlib
from io import BytesIO

import pytest
from PIL import Image

from assessor.errors import PictureError
from assessor.formats import pictures
from assessor.formats.pictures import read_within, scaled_down
from assessor.model import CorpusFolder
from tests.painting import BLUE, RED, encoded, has_colour, plain

WHITE, GREY = (255, 255, 255), (128, 128, 128)


def half_clear(colour):
    image = Image.new("RGBA", (40, 30), (0, 0, 0, 0))
    image.paste(colour, (20, 0, 40, 30))
    return image


def announcing(width, height):
    """A PNG file that is only its header."""
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    small = plain(RED)
    return small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]


def test_every_kind_of_picture_keeps_its_look():
    red, blue = Image.new("RGB", (40, 30), RED), Image.new("RGB", (40, 30), BLUE)
    ramp = Image.new("F", (40, 30), 0.5)
    ramp.putpixel((39, 29), 0.0), ramp.putpixel((39, 0), 1.0)
    cases = {
        **{format: (encoded(red, format), RED) for format in ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")},
        "CMYK": (encoded(Image.new("CMYK", (40, 30), (0, 255, 255, 0)), "JPEG"), RED),
        "16 bits": (encoded(Image.new("I;16", (40, 30), 32896)), GREY),
        "16 bits, high byte first": (encoded(Image.new("I;16B", (40, 30), 32896), "TIFF"), GREY),
        "fractions": (encoded(ramp, "TIFF"), GREY),
        "1 bit": (encoded(Image.new("1", (40, 30), 1)), WHITE),
        "transparent": (encoded(half_clear(RED)), WHITE),
        "transparent palette": (encoded(half_clear(RED), "GIF"), WHITE),
        "white on nothing": (encoded(half_clear(WHITE)), (105, 105, 105)),
        "animated GIF": (encoded(red, "GIF", save_all=True, append_images=[blue]), RED),
        "animated WebP": (encoded(red, "WEBP", save_all=True, append_images=[blue]), RED),
        "a broken colour profile": (encoded(red, "JPEG", icc_profile=b"nonsense"), RED),
        "broken EXIF data": (encoded(red, "JPEG", exif=b"Exif\0\0nonsense"), RED),
    }
    assert [name for name, (data, colour) in cases.items() if not has_colour(scaled_down(data, 800), colour)] == []


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_picture_is_turned_upright_and_scaled_down_and_loses_its_metadata(format):
    lying = Image.new("RGB", (200, 100), BLUE)
    lying.paste(RED, (0, 0, 100, 100))
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "the photographer"  # 6: turn it clockwise, so that its left goes to the top.
    data = scaled_down(encoded(lying, format, exif=exif), 50)
    stored = Image.open(BytesIO(data))
    assert (stored.format, stored.size) == ("JPEG", (25, 50))
    assert has_colour(data, RED, (20, 5))
    assert has_colour(data, BLUE, (5, 45))
    assert b"photographer" not in data


def test_what_is_no_picture_or_is_beyond_the_limits_is_refused(monkeypatch):
    pages = encoded(Image.new("L", (9, 9)), "TIFF", save_all=True, append_images=[Image.new("L", (9, 9))])
    noise = encoded(Image.effect_noise((100, 100), 50), "JPEG")
    for data, cause in (
        (b"", "not a JPEG"),
        (b"<html>Not found</html>", "not a JPEG"),
        (encoded(Image.new("L", (9, 9)), "EPS"), "not a JPEG"),
        (noise[: len(noise) // 2], "truncated"),
        (pages, "several pages"),
        *((announcing(side, side), "80 million pixels") for side in (9000, 10_000, 60_000)),
    ):
        with pytest.raises(PictureError, match=cause):
            scaled_down(data, 800)
    monkeypatch.setattr(pictures, "MAX_BYTES", 10)
    with pytest.raises(PictureError, match="larger than the limit"):
        scaled_down(plain(RED), 800)


def test_nothing_outside_the_folder_is_read(tmp_path):
    (folder := tmp_path / "shop").mkdir()
    (folder / "img").mkdir()
    (folder / "img" / "a b.png").write_bytes(b"inside")
    (outside := tmp_path / "shop-private.png").write_bytes(b"outside")
    (folder / "link.png").symlink_to(outside)
    (folder / "up").symlink_to(tmp_path)
    (folder / "loop").symlink_to(folder / "loop")
    (tmp_path / "alias").symlink_to(folder)
    for path in ("img/a b.png", "./img/../img/a b.png", "img\\a b.png", str(folder / "img" / "a b.png")):
        assert read_within(CorpusFolder(str(tmp_path / "alias")), path) == b"inside"
    for path in ("../shop-private.png", "..\\shop-private.png", str(outside), "link.png", "up/shop-private.png"):
        with pytest.raises(PictureError, match="leads out"):
            read_within(CorpusFolder(str(folder)), path)
    for path in ("img", "none.png", "loop", "a\0b", "x" * 5000):
        with pytest.raises(PictureError, match=r"no such file|cannot be read"):
            read_within(CorpusFolder(str(folder)), path)
