"""A page as pixels, with the place of each character of its imported text."""

import re
from dataclasses import dataclass

from assessor.formats.pdf.lines import spelling_of
from assessor.formats.pdf.pdfium import Box, Page, open_pdf

MOST_PIXELS = 25_000_000
LONGEST_SIDE = 30_000
"""Qt paints no picture with a side of more than 32,767."""

_INK = re.compile(r"[^\s-]+")
"""Importing changes only white space and hyphens, and leaves out whole lines."""
_SEARCHED_AHEAD = 500


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    pixels: bytearray
    boxes: dict[int, Box]
    """By position in the page's text."""


def page_sizes(data: bytes) -> list[tuple[float, float]]:
    with open_pdf(data) as pdf:
        return pdf.sizes()


def draw_page(data: bytes, number: int, text: str, width: int, height: int) -> Drawing:
    """In this size, or as near to it as the limits allow. `text` is what was imported from the page."""
    shrink = min(1, (MOST_PIXELS / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))
    width, height = max(int(width * shrink), 1), max(int(height * shrink), 1)
    with open_pdf(data) as pdf, pdf.page(number) as page:
        return Drawing(width, height, page.pixels(width, height), _boxes(page, text))


def _boxes(page: Page, text: str) -> dict[int, Box]:
    """Word by word, so that text which another version of PDFium has read is still placed."""
    spelling, indexes = spelling_of(page)
    runs = list(_INK.finditer(spelling))
    ink, indexes = (
        "".join(run[0] for run in runs),
        [index for run in runs for index in indexes[run.start() : run.end()]],
    )
    words = list(_INK.finditer(text))
    placed: dict[int, int] = {}
    at = max(ink.find("".join(word[0] for word in words)), 0)
    for number, word in enumerate(words):
        found = at if ink.startswith(word[0], at) else _resume(ink, at, words[number : number + 4])
        if found >= 0:
            at = found + len(word[0])
            placed.update(zip(range(*word.span()), indexes[found:at], strict=True))
    return dict(zip(placed, page.boxes(list(placed.values())), strict=True))


def _resume(ink: str, at: int, words: list[re.Match[str]]) -> int:
    """Where these words come next, after lines that were left out; or else the first of them, close by."""
    found = ink.find("".join(word[0] for word in words), at)
    return found if found >= 0 else ink.find(words[0][0], at, at + _SEARCHED_AHEAD)
