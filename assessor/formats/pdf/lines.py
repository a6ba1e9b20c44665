"""A page's lines of text, spelled as a person would type them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from assessor.formats.pdf.pdfium import Page, Type

_LINE = re.compile(r"[^ \t\r\n\xa0\x02](?:[^\r\n\x02]*[^ \t\r\n\xa0\x02])?\x02?")
"""PDFium gives U+0002 in place of a hyphen and the line end after it."""
_LEAST_LEADING = 0.9
"""From baseline to baseline, in ems."""
_ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
_OF_TEX = {"\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x88": "•"} | dict(
    zip("\x1b\x1c\x1d\x1e\x1f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)
"""LaTeX's bitmap fonts do not name their characters, so these come as their places in the T1 encoding."""
_ODD = re.compile(
    r"(?P<pair>[\ud800-\udbff][\udc00-\udfff])"
    rf"|(?P<accented>(?:[{''.join(_ACCENTS)[1:]}][A-Za-zı]|(?<=\w)`[aeiouı])|[^\W\d_][\u0300-\u036f]+)"
    r"|(?P<shaped>[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc])"
    r"|(?P<bullet>^[\ue000-\uf8ff](?= ))"
    r"|(?P<hyphen>[\x02\xad\u2010]$)"
    r"|(?P<space>[ \t\xa0]{2,}|[\t\xa0\u2028\u2029])"
    r"|[\x00-\x1f\x7f-\x9f\xad\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffc\ufffe\uffff]"
)


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float


def lines_of(page: Page) -> list[Line]:
    """Without those that are cropped away."""
    return [line for found in _LINE.finditer(page.characters()) for line in _placed(page, *_spelled(found))]


def _placed(page: Page, text: str, indexes: Sequence[int], may_be_several: bool = True) -> Iterator[Line]:
    letters = [place for place, character in enumerate(text) if character != " "]
    if not letters:
        return
    # Several, because one may be a footnote's number or a capital in another size.
    sample = [indexes[letters[(len(letters) - 1) * quarter // 4]] for quarter in range(5)]
    along, baselines, sizes = zip(*map(page.type_of, sample), strict=True)
    if may_be_several and baselines[0] - baselines[-1] > _LEAST_LEADING * min(sizes):
        # Where each letter is drawn by itself, as by Qt, PDFium may miss a line end after punctuation.
        set_at = [(place, page.type_of(indexes[place])) for place in letters]
        starts = [place for (_, before), (place, after) in pairwise(set_at) if _starts_a_line(before, after)]
        for start, end in pairwise([0, *starts, len(text)]):
            yield from _placed(page, text[start:end], indexes[start:end], may_be_several=False)
    elif any(left < 1 and top < 1 and right > 0 and bottom > 0 for left, top, right, bottom in page.boxes(sample)):
        yield Line(text.strip(), min(along), max(along), median(baselines), median(sizes))


def _starts_a_line(before: Type, letter: Type) -> bool:
    """Lower and far aside, unlike a subscript or the next letter of vertical writing."""
    drop, aside = before.baseline - letter.baseline, abs(before.along - letter.along)
    return drop > _LEAST_LEADING * letter.size and aside > 2 * letter.size


def spelling_of(page: Page) -> tuple[str, list[int]]:
    """The lines' texts in one, and for each character its index among the page's."""
    spelled = [_spelled(found) for found in _LINE.finditer(page.characters())]
    return "".join(text for text, _ in spelled), [index for _, indexes in spelled for index in indexes]


def _spelled(line: re.Match[str]) -> tuple[str, Sequence[int]]:
    given, first, copied = line[0], line.start(), 0
    text, indexes = list[str](), list[int]()
    for odd in _ODD.finditer(given):
        usual = _usual(odd)
        text += given[copied : odd.start()], usual
        indexes += range(first + copied, first + odd.start())
        indexes += [first + odd.end() - 1] * len(usual)
        copied = odd.end()
    return "".join([*text, given[copied:]]), [*indexes, *range(first + copied, line.end())]


def _usual(odd: re.Match[str]) -> str:
    text = odd[0]
    match odd.lastgroup:
        case "pair":
            return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le")
        case "accented" if text[0] in _ACCENTS:
            # LaTeX sets an accent, and then the letter under it.
            composed = unicodedata.normalize("NFC", text[1].replace("ı", "i") + _ACCENTS[text[0]])
            return composed if len(composed) == 1 else text
        case "accented":
            return unicodedata.normalize("NFC", text)
        case "shaped":
            return unicodedata.normalize("NFKC", text)
        case "bullet":
            return "•"
        case "hyphen":
            return "-"
        case "space":
            return " "
    return _OF_TEX.get(text, "")
