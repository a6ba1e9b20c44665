"""Small pictures for tests."""

import json
from io import BytesIO

from PIL import Image

from tests.building import write

RED, GREEN, BLUE = (255, 0, 0), (0, 128, 0), (0, 0, 255)


def encoded(image, format="PNG", **options):
    image.save(saved := BytesIO(), format, **options)
    return saved.getvalue()


def plain(colour, size=(40, 30), format="PNG"):
    return encoded(Image.new("RGB", size, colour), format)


def has_colour(data, colour, place=(2, 2)):
    """Near enough, since JPEG is lossy."""
    found = Image.open(BytesIO(data)).convert("RGB").getpixel(place)
    return max(abs(a - b) for a, b in zip(found, colour, strict=True)) < 12


def host(service):
    return service.url.removeprefix("http://")


def write_products(file, places, title="Mug"):
    file.parent.mkdir(parents=True, exist_ok=True)
    return write(
        file,
        "".join(json.dumps({"id": k, "title": title, "brand": "Acme", "image": v}) + "\n" for k, v in places.items()),
    )
